"""The permissions that the manual lists are enough."""

import re

import pytest
from harness import ROOT
from zonefiles import endpoint


def documented(page):
    """Those under "Permissions", where `.get` stands for the same resource as the one before."""
    section = (ROOT / "doc" / page).read_text().split("## Permissions")[1].split("\n## ")[0]
    found, resource = set(), ""
    for named, verb in re.findall(r"`((?:\w+\.\w+)?)\.(\w+)`", section):
        resource = named or resource
        found.add(f"{resource}.{verb}")
    return found


def test_for_records_zones_and_lookups(cloud_dns, google):
    google.granted, compute = documented("google.md"), google.compute
    compute.add_instance("us-east1-c", "a", outer="192.0.2.9")
    compute.add_group("us-east1", "pool", ["us-east1-c/a"], managed=True)
    targets = [f"gce-group://{google.project}/us-east1/pool"]
    for location in ("global", "us-east1"):
        compute.add(location, "forwardingRule", "front", IPAddress="192.0.2.7")
        targets.append(f"gce-rule://{google.project}/{location}/front")
    wanted = [endpoint(f"n{i}", target) for i, target in enumerate(targets)]
    spec = google.spec(quota_project="billed")
    for networks, endpoints in ((["a"], wanted), (["a", "b"], [endpoint("n0", "192.0.2.1")])):
        zone = {"name": "corp.example", "private": True, "networks": networks}
        cloud_dns.converge(endpoints, zones=[zone], spec=spec)
    assert cloud_dns.records() == {("n0", "A"): ["192.0.2.1"]}
    google.granted.remove("dns.resourceRecordSets.delete")
    assert "dns.resourceRecordSets.delete" in cloud_dns.apply([], status=None).stderr


@pytest.mark.parametrize(
    ("region", "check"),
    [
        ("global", "global/healthChecks"),
        ("global", "global/httpHealthChecks"),
        ("global", "global/httpsHealthChecks"),
        ("us-east1", "regions/us-east1/healthChecks"),
    ],
)
def test_for_instance_groups(clouddns, google, region, check):
    google.granted = documented("instance-groups.md")
    service = google.compute.add_service("web", region, healthChecks=[f"{check}/alive"])
    flags = ["--provider", google.spec("gce"), "--name", "ig"]
    flags += ["--backend-service", "web" if region == "global" else f"{region}/web"]
    for port, name in enumerate("ab", 80):
        google.compute.add_instance("us-east1-b", name)
        member = ["--instance", f"us-east1-b/{name}", "--named-port", f"http:{port}"]
        clouddns("groups", "apply", *flags, *member)
    assert (google.compute.groups("ig"), len(service["backends"])) == ({"us-east1-b": ["b"]}, 1)
