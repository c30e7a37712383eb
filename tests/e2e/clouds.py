"""Route 53 and Cloud DNS behind one face, so that a situation is written once for both.

Names are relative to the zone, with "@" for the apex. A record reads `www A 300 v1 | v2`.
"""

import base64
import hashlib
import json

from hosted import READ, WRITE

BALANCER = "edge-42.eu-west-1.elb.amazonaws.com"
BALANCER_ZONE = "Z32O12XQLNTSW2"


def digest(text, length):
    return base64.b32encode(hashlib.sha256(text.encode()).digest()).decode().lower()[:length]


def want(label, *targets, **more):
    name = "example.com" if label == "@" else f"{label}.example.com"
    return {"name": name, "targets": list(targets), **more}


def many(count, prefix="n"):
    return [want(f"{prefix}{i}", "192.0.2.1") for i in range(count)]


def ingress(name, host, *addresses, namespace="shop"):
    status = [{"ip" if a[0].isdigit() else "hostname": a} for a in addresses]
    return {
        "apiVersion": "networking.k8s.io/v1",
        "kind": "Ingress",
        "metadata": {"name": name, "namespace": namespace},
        "spec": {"rules": [{"host": host}]},
        "status": {"loadBalancer": {"ingress": status}},
    }


class Zone:
    def __init__(self, name, stored):
        self.name, self.stored, self.id = name, stored, stored.id

    def full(self, label):
        return self.name if label == "@" else f"{label}.{self.name}"

    def put(self, *lines):
        for line in lines:
            label, kind, ttl, values = line.split(" ", 3)
            self.store(self.full(label), kind, ttl, values.split(" | "))

    def relative(self):
        for name, kind, data in self.sets():
            label = name.removesuffix(self.name).rstrip(".") or "@"
            if label != "@" or kind not in ("SOA", "NS"):
                yield label, f"{label} {kind} {data}"

    def lines(self):
        return sorted(line for label, line in self.relative() if not label.endswith("._clouddns"))

    def marker_label(self, label):
        return f"{digest(self.full(label), 20)}._clouddns"

    def marker(self, label):
        """The values of a name's marker, with their quotes."""
        found = [line for name, line in self.relative() if name == self.marker_label(label)]
        return found[0].split(" ", 3)[3].split(" | ") if found else []

    def marker_count(self):
        return sum(label.endswith("._clouddns") for label, _ in self.relative())


class HostedZone(Zone):
    def store(self, name, kind, ttl, values):
        if ttl == "alias":
            self.stored.put(name, kind, alias=(values[0], BALANCER_ZONE, "true"))
        else:
            self.stored.put(name, kind, int(ttl), values)

    def remove(self, label, _kind):
        self.stored.remove(self.full(label))

    def sets(self):
        for record in self.stored.sets():
            name, kind, data = str(record).split(" ", 2)
            yield name.replace("\\052", "*"), kind, data


class ManagedZone(Zone):
    def store(self, name, kind, ttl, values):
        self.stored.put(name, kind, *values, ttl=int(ttl))

    def remove(self, label, kind):
        self.stored.remove(self.full(label), kind)

    def sets(self):
        for (name, kind), rrset in self.stored.sets.items():
            yield name[:-1], kind, f"{rrset['ttl']} {' | '.join(rrset.get('rrdatas', []))}"


class Cloud:
    """Starts with an empty example.com, as `zone`."""

    def __init__(self, clouddns, server):
        self.clouddns, self.server = clouddns, server
        self.zone = self.add_zone("example.com")

    def flags(self, wanted, owner="me"):
        """`wanted` is a list of endpoints or of Kubernetes objects, or a file's text."""
        if not isinstance(wanted, str):
            objects = {"apiVersion": "v1", "kind": "List", "items": wanted}
            wanted = json.dumps(
                objects if wanted and "kind" in wanted[0] else {"endpoints": wanted}
            )
        (self.clouddns.folder / "input.yaml").write_text(wanted)
        return ["-f", "input.yaml", "--owner", owner, "--provider", self.spec]

    def run(self, verb, wanted, *args, owner="me", status=0):
        return self.clouddns(verb, *self.flags(wanted, owner), "-o", "json", *args, status=status)

    def sync(self, wanted, *args, owner="me", problems=(), status=0):
        """Apply; see these problems and no others, and that the next plan is empty."""
        result = self.run("apply", wanted, *args, owner=owner, status=status)
        assert result.codes == sorted(problems), result.stdout
        assert self.run("plan", wanted, *args, owner=owner, status=status).json["changes"] == []
        return result

    def blocked(self, wanted, *args, by, **options):
        """A sync that ends with errors. Returns their messages."""
        problems = self.sync(wanted, *args, problems=by.split(), status=3, **options).json[
            "problems"
        ]
        return "\n".join(problem["message"] for problem in problems)

    def writes(self):
        return self.server.calls(self.write)


class Route53(Cloud):
    spec, read, write = "route53:rate=1000", READ, WRITE
    to_balancer = f"A alias {BALANCER} {BALANCER_ZONE}"

    def add_zone(self, name, private=False):
        vpcs = [f"eu-west-1/vpc-{len(self.server.route53.zones)}"] if private else []
        return HostedZone(name, self.server.add_zone(name, vpcs))

    def refuse(self, *names):
        self.server.route53.refused = set(names)


class CloudDns(Cloud):
    read, write = "dns.resourceRecordSets.list", "dns.changes.create"
    to_balancer = f"CNAME 300 {BALANCER}."

    more_settings = ""

    @property
    def spec(self):
        return self.server.spec(rate=1000) + self.more_settings

    def add_zone(self, name, private=False):
        label = f"zone-{len(self.server.dns.zones)}"
        return ManagedZone(name, self.server.add_zone(name, label, private))

    def refuse(self, *names):
        self.server.dns.refused = set(names)
