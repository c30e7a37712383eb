"""Running the command against the strict Google server."""

import json

from servers.google import SECRET


class CloudDns:
    """Starts with an empty example.com. No run may show a secret."""

    def __init__(self, clouddns, google):
        self.clouddns, self.google = clouddns, google
        self.zone = google.add_zone("example.com")

    def flags(self, endpoints, owner="me", spec=None, **document):
        file = self.clouddns.folder / f"{owner}.json"
        file.write_text(json.dumps({"endpoints": endpoints, **document}))
        return ["-f", file, "--owner", owner, "--provider", spec or self.google.spec()]

    def run(self, *args, **options):
        result = self.clouddns(*args, "-o", "json", "--verbose", **options)
        assert SECRET not in result.stdout + result.stderr
        assert "PRIVATE KEY" not in result.stdout + result.stderr
        return result

    def apply(self, endpoints, *args, status=0, env=None, **more):
        return self.run("apply", *self.flags(endpoints, **more), *args, status=status, env=env)

    def converge(self, endpoints, *args, **more):
        """Apply, and see that a second run writes nothing."""
        result = self.apply(endpoints, *args, **more)
        writes = len(self.google.writes())
        assert self.apply(endpoints, *args, **more).json["changes"] == []
        assert len(self.google.writes()) == writes
        return result

    def records(self):
        """The zone's own sets by label and type, as Google's client reads them."""
        sets = self.google.client("dns").resourceRecordSets()
        request = sets.list(project=self.google.project, managedZone=self.zone.name)
        found = {}
        while request:
            page = request.execute()
            for rrset in page["rrsets"]:
                label = rrset["name"].removesuffix("example.com.").rstrip(".") or "@"
                if "_clouddns" not in label and (label, rrset["type"]) not in APEX:
                    found[label, rrset["type"]] = rrset["rrdatas"] or items(rrset["routingPolicy"])
            request = sets.list_next(request, page)
        return found


APEX = (("@", "SOA"), ("@", "NS"))


def items(policy):
    """A policy's items as (weight or location, values)."""
    found = (policy.get("wrr") or policy.get("geo") or {}).get("items", [])
    return [(item.get("location", item.get("weight", 0)), item.get("rrdatas")) for item in found]
