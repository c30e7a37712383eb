"""A pending or invalid endpoint protects its own sets, and no others."""

import pytest
from clouds import Route53, ingress, want
from objects import dns_endpoint

WWW = "www.example.com"
V4, V6 = "192.0.2.1", "2001:db8::1"
MAIL = want("a", "10 mx.example.net", type="MX")


def test_a_leftover_ingress_does_not_pin_the_old_address(cloud):
    cloud.sync([ingress("web", WWW, "192.0.2.1")])
    cloud.sync([ingress("web", WWW, "192.0.2.2"), ingress("old", WWW)], problems=["pending"])
    assert cloud.zone.lines() == ["www A 300 192.0.2.2"]


def test_a_pending_source_gives_nothing_to_a_merged_set(cloud):
    one = ingress("one", WWW, "192.0.2.1")
    cloud.sync([one, ingress("two", WWW, "192.0.2.2")])
    cloud.sync([one, ingress("two", WWW)], problems=["pending"])
    assert cloud.zone.lines() == ["www A 300 192.0.2.1"]


@pytest.mark.parametrize("namespace, address", [("shop", "192.0.2.2"), ("blog", "192.0.2.1")])
def test_only_its_own_namespace_takes_a_set_from_a_pending_source(cloud, namespace, address):
    cloud.sync([ingress("web", WWW, "192.0.2.1")])
    wanted = [ingress("web", WWW), ingress("new", WWW, "192.0.2.2", namespace=namespace)]
    loses = namespace == "blog"
    cloud.sync(wanted, problems=["pending"] + ["conflict"] * loses, status=3 * loses)
    assert cloud.zone.lines() == [f"www A 300 {address}"]


def test_a_set_stays_while_every_source_is_pending(cloud):
    cloud.sync([ingress("web", WWW, "192.0.2.1")])
    cloud.sync([ingress("renamed", WWW)], problems=["pending"])
    assert cloud.zone.lines() == ["www A 300 192.0.2.1"]


@pytest.mark.parametrize(
    "source", [lambda name, *a: ingress(name, WWW, *a), lambda _, *a: want("www", *a)]
)
def test_beside_an_invalid_source_values_are_added_and_none_is_dropped(cloud, source):
    cloud.sync([source("one", "192.0.2.1"), source("two", "192.0.2.2")])
    for _ in range(2):
        cloud.blocked([source("one", "192.0.2.3"), source("two", "192.0.2.999")], by="invalid")
        assert cloud.zone.lines() == ["www A 300 192.0.2.1 | 192.0.2.2 | 192.0.2.3"]
    cloud.sync([source("one", "192.0.2.3"), source("two", "192.0.2.2")])
    assert cloud.zone.lines() == ["www A 300 192.0.2.2 | 192.0.2.3"]


@pytest.mark.parametrize("targets, code", [([], "pending"), (["192.0.2.999"], "invalid")])
def test_other_types_at_the_name_change_and_go_as_usual(cloud, targets, code):
    cloud.sync([want("a", "192.0.2.1"), MAIL, want("a", "old", type="TXT")])
    wanted = [want("a", *targets), want("a", "new", type="TXT")]
    cloud.sync(wanted, problems=[code], status=3 * (code == "invalid"))
    assert cloud.zone.lines() == ["a A 300 192.0.2.1", 'a TXT 300 "new"']


def test_an_endpoint_that_lost_its_type_keeps_its_record(cloud):
    cloud.sync([want("a", "192.0.2.1"), MAIL])
    cloud.blocked([want("a", "192.0.2.1"), want("a", "10 mx.example.net")], by="invalid")
    assert cloud.zone.lines() == ["a A 300 192.0.2.1", "a MX 300 10 mx.example.net."]


def entry(kind, *targets):
    return {"dnsName": WWW, "targets": list(targets)} | ({"recordType": kind} if kind else {})


@pytest.mark.parametrize("partner", ["a", "z"])
@pytest.mark.parametrize(
    "kind, beside",
    [
        ("MXX", [entry("A", "192.0.2.2")]),
        (None, [entry("A", "192.0.2.2")]),
        (None, [entry("A")]),
        (None, [entry("A", "192.0.2.999")]),
        ("MXX", []),
    ],
)
def test_a_wrong_type_keeps_its_record_beside_a_merged_set(cloud, partner, kind, beside):
    def objects(*entries):
        address = [entry("A", "192.0.2.1")]
        return [dns_endpoint(partner, entries=address), dns_endpoint("mail", entries=entries)]

    cloud.sync(objects(entry("A", "192.0.2.2"), entry("MX", "10 mx.example.net")))
    for _ in range(2):
        cloud.run("apply", objects(*beside, entry(kind, "10 mx.example.net")), status=3)
        assert "www MX 300 10 mx.example.net." in cloud.zone.lines()


@pytest.mark.parametrize("registry", ["clouddns", "external-dns"])
@pytest.mark.parametrize(
    "right, mistake, beside",
    [
        (want("a", V4, V6), {"type": "AAAA"}, []),
        (want("a", V4, "2001:DB8:0::1"), {"type": "A"}, []),
        (want("a", V4, type="A"), {"type": "AAAA"}, [want("a", V6, type="AAAA")]),
        (want("a", V4, type="A"), {"type": "MX"}, [want("a", V6, type="AAAA")]),
        (want("a", V4), {"set_id": "x"}, [want("a", "192.0.2.2")]),
        (want("a", V4), {"set_id": "x"}, [want("a", V6)]),
        (want("a", V4), {"zone_id": "nope"}, [want("a", V6)]),
        (want("a", V4), {"visibility": "private"}, [want("a", "192.0.2.2")]),
        (want("a", "v=spf1 -all", type="TXT"), {"type": "TXTT"}, [want("a", "b", type="TXT")]),
        (MAIL, {"type": "CNAME"}, [want("a", "20 b.example.net", type="MX")]),
    ],
)
def test_a_mistake_in_an_endpoint_drops_none_of_its_values(cloud, registry, right, mistake, beside):
    flags = ["--registry", registry] + ["--types", "A,AAAA,TXT,MX"] * (registry != "clouddns")
    cloud.sync([right, *beside], *flags)
    before = cloud.zone.lines()
    for _ in range(2):
        cloud.run("apply", [right | mistake, *beside], *flags, status=3)
        assert cloud.zone.lines() == before


def test_a_value_that_two_routed_sets_have_protects_only_the_invalid_one(clouddns, aws):
    def routed(set_id, address, **more):
        return want("a", address, set_id=set_id, routing={"weight": 1}, **more)

    cloud = Route53(clouddns, aws)
    cloud.sync([routed("blue", V4), routed("green", V4)])
    cloud.blocked([routed("blue", "192.0.2.2"), routed("green", V4, ttl="x")], by="invalid")
    assert sorted(line.split()[3] for line in cloud.zone.lines()) == [V4, "192.0.2.2"]


def test_an_endpoint_without_a_zone_does_not_freeze_the_other_at_its_name(cloud):
    private = want("a", "10.0.0.1", visibility="private")
    for address in (V4, "192.0.2.2"):
        cloud.blocked([want("a", address), private], by="no-zone")
        assert cloud.zone.lines() == [f"a A 300 {address}"]


def test_another_namespace_does_not_take_the_values_of_an_invalid_source(cloud):
    flags = "--registry", "external-dns"
    cloud.sync([ingress("a", WWW, V4), ingress("b", WWW, "192.0.2.2")], *flags)
    before = cloud.zone.lines()
    invalid = ingress("b", WWW, "192.0.2.2")
    invalid["metadata"]["annotations"] = {"external-dns.alpha.kubernetes.io/ttl": "x"}
    cloud.run("apply", [invalid, ingress("c", WWW, "192.0.2.3", namespace="y")], *flags, status=3)
    assert cloud.zone.lines() == before


def test_a_pending_ipv6_endpoint_keeps_its_set_while_ipv4_changes(cloud):
    cloud.sync([want("a", "192.0.2.1", type="A"), want("a", "2001:db8::1", type="AAAA")])
    cloud.sync([want("a", "192.0.2.2", type="A"), want("a", type="AAAA")], problems=["pending"])
    assert cloud.zone.lines() == ["a A 300 192.0.2.2", "a AAAA 300 2001:db8::1"]


@pytest.mark.parametrize(
    "kind, values",
    [
        ("TXT", ["a", "b"]),
        ("MX", ["10 a.example.net", "20 b.example.net"]),
        ("SRV", ["1 1 1 a.example.net", "1 1 1 b.example.net"]),
        ("CAA", ['0 issue "a.example"', '0 issue "b.example"']),
        ("NS", ["a.example.net", "b.example.net"]),
    ],
)
def test_values_of_other_types_merge_like_addresses(cloud, kind, values):
    cloud.sync([want("a", value, type=kind) for value in values])
    assert [line.count(" | ") for line in cloud.zone.lines()] == [1]


def service(address):
    annotations = {"external-dns.alpha.kubernetes.io/hostname": WWW}
    return {
        "apiVersion": "v1",
        "kind": "Service",
        "metadata": {"name": "web", "namespace": "shop", "annotations": annotations},
        "spec": {"type": "LoadBalancer"},
        "status": {"loadBalancer": {"ingress": [{"ip": address}]}},
    }


@pytest.mark.parametrize("kind", ["service", "ingress"])
@pytest.mark.parametrize("written_by_1_0", [False, True])
def test_narrowing_the_kinds_drops_no_value_of_a_merged_set(cloud, kind, written_by_1_0):
    both = [ingress("web", WWW, "192.0.2.1"), service("192.0.2.2")]
    cloud.sync(both)
    if written_by_1_0:
        [marker] = cloud.zone.marker("www")
        words = [word for word in marker.split() if not word.startswith("sources=")]
        cloud.zone.put(f"{cloud.zone.marker_label('www')} TXT 300 {' '.join(words)}")
    for wanted in (both, []):
        cloud.run("apply", wanted, "--source", kind)
        assert cloud.zone.lines() == ["www A 300 192.0.2.1 | 192.0.2.2"]
    # A marker of 1.0 names only the Ingress. The Service then just agrees with the record.
    named = kind == "ingress" or not written_by_1_0
    assert cloud.run("plan", both, "--source", kind).codes == ["held"] * named
    cloud.sync(both[:1])
    assert cloud.zone.lines() == ["www A 300 192.0.2.1"]


def test_a_set_of_one_kind_still_shrinks_when_only_that_kind_is_read(cloud):
    one = ingress("one", WWW, "192.0.2.1")
    cloud.sync([one, ingress("two", WWW, "192.0.2.2")], "--source", "ingress")
    cloud.sync([one], "--source", "ingress")
    assert cloud.zone.lines() == ["www A 300 192.0.2.1"]


def test_a_held_change_is_never_no_changes_alone(cloud):
    cloud.sync([want("a", "192.0.2.1")])
    result = cloud.clouddns("apply", *cloud.flags([want("a", "192.0.2.2")]), "--policy=create-only")
    assert result.stdout == "No changes, but some are held back.\n"
    assert "[held] a.example.com" in result.stderr
