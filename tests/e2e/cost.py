"""Large zones, and counting the requests of a cycle. The benchmark uses these too."""

import json
import subprocess
from collections import Counter

from clouds import digest, want
from harness import BUILD

CYCLES_IN_AUDIT = 60  # at the default interval and audit
KINDS = {
    "ListHostedZones": "zones",
    "ListResourceRecordSets": "read",
    "ChangeResourceRecordSets": "write",
    "dns.managedZones.list": "zones",
    "dns.resourceRecordSets.list": "read",
    "dns.changes.create": "write",
    "dns.changes.list": "log",
}


def label(index):
    return f"svc-{index}.team-{index % 97}"


def address(index):
    return f"198.18.{index >> 8 & 255}.{index & 255}"


def endpoints(count):
    return [want(label(i), address(i)) for i in range(count)]


def raise_quota(cloud):
    if hasattr(cloud.server, "dns"):
        cloud.server.dns.quota["rrsetsPerManagedZone"] = 10**7
    else:
        cloud.zone.stored.quota = 10**7


def own(zone, name, target, source="file", owner="me"):
    """Store an A record and its marker, as a sync would have."""
    fields = f"name={zone.full(name)} type=A owner={owner} rev=1 sum={digest(target, 8)}"
    zone.put(f"{name} A 300 {target}")
    zone.put(f'{zone.marker_label(name)} TXT 300 "v=1 {fields} source={source}"')


def fill(cloud, count):
    """Make the zone hold `endpoints(count)`, which is quicker than a sync."""
    raise_quota(cloud)
    for i in range(count):
        own(cloud.zone, label(i), address(i))


def crowd(cloud, count):
    """Add records that nobody has marked."""
    raise_quota(cloud)
    for i in range(count):
        cloud.zone.store(f"host-{i}.team-{i % 97}.example.com", "A", 300, [address(i)])


def tally(requests):
    actions = (getattr(request, "action", request) for request in requests)
    return dict(Counter(KINDS.get(action, action) for action in actions))


class Stepper:
    """Runs stepper.c in a `with` block. A step gives the requests that it took, by kind."""

    def __init__(self, cloud, wanted):
        self.server, self.file = cloud.server, cloud.clouddns.folder / "wanted.jsonl"
        self.want(wanted)
        self.process = subprocess.Popen(
            [BUILD / "tests" / "stepper", cloud.spec, self.file],
            env=cloud.clouddns.environment,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.communicate(timeout=60)
        assert self.process.returncode == 0

    def want(self, wanted):
        self.file.write_text("".join(json.dumps(endpoint) + "\n" for endpoint in wanted))

    def step(self, word):
        before = len(self.server.requests)
        print(word, file=self.process.stdin, flush=True)
        self.changes = int(self.process.stdout.readline())
        return tally(self.server.requests[before:])

    def apply(self):
        return self.step("apply")

    def timed(self):
        return self.step("timed")
