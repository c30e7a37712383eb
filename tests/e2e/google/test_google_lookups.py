"""gce-group:// and gce-rule:// targets."""

import pytest
from servers.google import Reply
from zonefiles import endpoint

INSTANCES = "compute.instances.aggregatedList"
ZONAL = endpoint("zonal", "gce-group://example-project/us-east1-c/web")
REGIONAL = endpoint("regional", "gce-group://example-project/us-east1/pool")


@pytest.fixture
def compute(google):
    compute = google.compute
    compute.page_size = 2
    both = {"ipv6Address": "fd20::1", "ipv6AccessConfigs": [{"externalIpv6": "2001:db8::1"}]}
    compute.add_instance("us-east1-c", "a", "10.0.0.1", "192.0.2.1", interface=both)
    compute.add_instance("us-east1-c", "inner", "10.0.0.2")
    compute.add_instance("us-east1-c", "off", "10.0.0.3", "192.0.2.3", status="TERMINATED")
    compute.add_instance("us-east1-d", "a", "10.0.0.4", "192.0.2.4")
    compute.add_group("us-east1-c", "web", ["a", "inner", "off"])
    compute.add_group("us-east1", "pool", ["us-east1-c/inner", "us-east1-d/a"], managed=True)
    return compute


def test_each_zone_gets_the_addresses_that_its_clients_can_reach(cloud_dns, google, compute):
    private = google.add_zone("example.com", "inner", private=True)
    cloud_dns.apply([ZONAL, REGIONAL])
    assert cloud_dns.records() == {
        ("zonal", "A"): ["192.0.2.1"],
        ("zonal", "AAAA"): ["2001:db8::1"],
        ("regional", "A"): ["192.0.2.4"],
    }
    assert private.records() == {
        ("zonal.example.com", "A"): ["10.0.0.1", "10.0.0.2"],
        ("zonal.example.com", "AAAA"): ["fd20::1"],
        ("regional.example.com", "A"): ["10.0.0.2", "10.0.0.4"],
    }
    assert len(google.calls(INSTANCES)) == 2, "one list, of two pages, serves both groups"


def test_forwarding_rules(cloud_dns, compute):
    compute.add("global", "forwardingRule", "front", IPAddress="192.0.2.7")
    compute.add("us-east1", "forwardingRule", "six", IPAddress="2001:db8:0:1:0:0:0:0/96")
    rules = ("gce-rule://example-project/global/front", "gce-rule://example-project/us-east1/six")
    cloud_dns.converge([endpoint("a", rules[0]), endpoint("b", rules[1])])
    assert cloud_dns.records() == {("a", "A"): ["192.0.2.7"], ("b", "AAAA"): ["2001:db8:0:1::"]}


def test_a_global_passthrough_rule_has_two_addresses(cloud_dns, compute):
    compute.add("global", "forwardingRule", "both", IPAddresses=["192.0.2.7", "192.0.2.8"])
    cloud_dns.converge([endpoint("a", "gce-rule://example-project/global/both")])
    assert cloud_dns.records() == {("a", "A"): ["192.0.2.7", "192.0.2.8"]}


@pytest.mark.parametrize("fault", ["unreachable", "denied", "gone", "html"])
def test_a_failed_lookup_keeps_the_record(cloud_dns, google, compute, fault):
    cloud_dns.apply([REGIONAL])
    {
        "unreachable": lambda: compute.unreachable.add("us-east1-d"),
        "denied": lambda: google.denied.add(INSTANCES),
        "gone": lambda: compute.resources.pop(compute.path("us-east1", "instanceGroups", "pool")),
        "html": lambda: google.before(INSTANCES, Reply("<html>"), None),
    }[fault]()
    assert cloud_dns.apply([REGIONAL], status=3).codes == ["lookup-failed"]
    assert cloud_dns.records() == {("regional", "A"): ["192.0.2.4"]}


def test_an_unreachable_zone_elsewhere_does_not_matter(cloud_dns, compute):
    compute.unreachable.add("us-east1-d")
    cloud_dns.converge([ZONAL])
    assert cloud_dns.records()["zonal", "A"] == ["192.0.2.1"]


def test_an_empty_group_keeps_the_record(cloud_dns, compute):
    cloud_dns.apply([REGIONAL])
    compute.set_members(compute.path("us-east1", "instanceGroups", "pool"), set())
    assert cloud_dns.apply([REGIONAL]).codes == ["pending"]
    assert cloud_dns.records() == {("regional", "A"): ["192.0.2.4"]}


@pytest.mark.parametrize("path", ["p/global/web", "p/us-east1-c", "../us-east1-c/web", "p/z/a?b"])
def test_a_malformed_reference_is_never_sent(cloud_dns, google, path):
    result = cloud_dns.apply([endpoint("a", f"gce-group://{path}")], status=3)
    assert result.codes in (["invalid"], ["lookup-failed"])
    assert not [request for request in google.requests if request.action.startswith("compute")]
