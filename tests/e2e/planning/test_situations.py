"""What users of this kind of tool run into, on both clouds."""

import pytest
from clouds import BALANCER, digest, ingress, many, want
from servers.loopback import Reply


def test_an_ingress_with_only_a_private_address(cloud):
    result = cloud.sync([ingress("a", "a.example.com", "10.1.2.3")], problems=["private-address"])
    assert cloud.zone.lines() == ["a A 300 10.1.2.3"]
    assert "--ingress-service" in result.json["problems"][0]["message"]
    assert result.json["changes"][0]["source"] == "ingress/shop/a"


def test_services_are_named_by_template(cloud):
    def service(name, kind, status):
        metadata = {"name": name, "namespace": "infra"}
        fields = {"metadata": metadata, "spec": {"type": kind}, "status": {"loadBalancer": status}}
        return {"apiVersion": "v1", "kind": "Service", **fields}

    edge = service("edge", "LoadBalancer", {"ingress": [{"hostname": BALANCER}]})
    template = "{{.Name}}.{{.Namespace}}.example.com"
    cloud.sync([edge, service("db", "ClusterIP", {})], "--fqdn-template", template)
    assert cloud.zone.lines() == [f"edge.infra {cloud.to_balancer}"]


def test_the_marker_has_its_documented_form(cloud):
    cloud.sync([ingress("web", "www.example.com", "192.0.2.2", "192.0.2.1")])
    start = '"v=1 name=www.example.com type=A owner=me'
    source = f'source=ingress/{digest("ingress/shop/web", 13)}"'
    both = digest("192.0.2.1\n192.0.2.2", 8)
    assert cloud.zone.marker("www") == [f"{start} rev=1 sum={both} {source}"]
    cloud.sync([want("www", "192.0.2.3")])
    assert cloud.zone.marker("www") == [f'{start} rev=2 sum={digest("192.0.2.3", 8)} source=file"']


def test_a_rename_then_an_empty_list(cloud):
    cloud.zone.put("theirs A 60 192.0.2.9")
    cloud.sync([want("old", "192.0.2.1")])
    cloud.sync([want("new", "192.0.2.1")])
    assert cloud.zone.lines() == ["new A 300 192.0.2.1", "theirs A 60 192.0.2.9"]
    cloud.sync([])
    assert (cloud.zone.lines(), cloud.zone.marker_count()) == (["theirs A 60 192.0.2.9"], 0)


def test_records_of_others_stay(cloud):
    cloud.zone.put(
        "hand A 60 192.0.2.9", "mail MX 60 10 mx.example.net.", "six AAAA 60 2001:db8::9"
    )
    cloud.sync([want("app", "192.0.2.1")], owner="blue")
    before = cloud.zone.lines()
    wanted = [want(label, "192.0.2.2") for label in ("hand", "app", "six")]
    said = cloud.blocked([*wanted, want("mail", "cdn.example.net")], by="not-owned")
    assert "--adopt owner:blue" in said and "--adopt unowned" in said and "the MX record" in said
    cloud.sync([])
    assert cloud.zone.lines() == before


def test_the_apex_a_wildcard_and_the_longest_label(cloud):
    cloud.zone.put('@ TXT 3600 "v=spf1 -all"')
    label = "x" * 63
    cloud.sync([want("@", "192.0.2.1"), want("*", "192.0.2.2"), want(label, "cdn.example.net")])
    assert cloud.zone.lines() == [
        "* A 300 192.0.2.2",
        "@ A 300 192.0.2.1",
        '@ TXT 3600 "v=spf1 -all"',
        f"{label} CNAME 300 cdn.example.net.",
    ]
    cloud.sync([])
    assert cloud.zone.lines() == ['@ TXT 3600 "v=spf1 -all"']


def test_spelling_makes_no_difference(cloud):
    loud = {"name": "WWW.Example.COM.", "targets": ["2001:0DB8:0::1", "192.0.2.1", "192.0.2.1"]}
    cloud.sync([loud, want("Straße", "CDN.Example.NET.")])
    plain = [want("www", "192.0.2.1", "2001:db8::1"), want("xn--strae-oqa", "cdn.example.net")]
    assert cloud.sync(plain).json["changes"] == []
    assert len(cloud.zone.lines()) == 3


def test_a_name_changes_type_in_one_write_each_time(cloud):
    for target, line in [
        ("192.0.2.1", "A 300 192.0.2.1"),
        ("cdn.example.net", "CNAME 300 cdn.example.net."),
        (BALANCER, cloud.to_balancer),
        ("2001:db8::1", "AAAA 300 2001:db8::1"),
    ]:
        writes = len(cloud.writes())
        cloud.sync([want("app", target)])
        assert (cloud.zone.lines(), len(cloud.writes())) == ([f"app {line}"], writes + 1)
        assert len(cloud.zone.marker("app")) == 1


@pytest.mark.parametrize(
    "bad",
    [
        want("a", "192.0.2.999"),
        want("a", "192.0.2.5", ttl=-1),
        want("a", "192.0.2.5", type="AAAA"),
        want("a", "192.0.2.5", type="ANAME"),
        want("a", "192.0.2.5", visibility="secret"),
        want("a", "192.0.2.5", set_id="lonely"),
        want("a", "a.example.com"),
        want("a", "https://cdn.example.net"),
        want("a", "host.example.123"),
        want("a", "cdn.example.net", type="A"),
        want("a", "mx.example.net", type="MX"),
        want("a", "v=1 name=b.example.com type=A owner=me", type="TXT"),
        want("a.", "192.0.2.5"),
        want("a ", "192.0.2.5"),
        {"targets": ["192.0.2.5"]},
    ],
    ids=str,
)
def test_a_bad_endpoint_fails_alone_and_keeps_its_records(cloud, bad):
    cloud.run("apply", [want("a", "192.0.2.1")])
    cloud.blocked([bad, want("b", "192.0.2.2")], by="invalid")
    assert cloud.zone.lines() == ["a A 300 192.0.2.1", "b A 300 192.0.2.2"]


def test_what_no_zone_can_hold(cloud):
    forged = want(cloud.zone.marker_label("a"), "x", type="TXT")
    wanted = [want("@", "cdn.example.net"), want("@", "ns.example.net", type="NS"), forged]
    assert len(cloud.blocked(wanted, by="invalid").splitlines()) == 3
    assert cloud.writes() == []


@pytest.mark.parametrize("text", ["", "endpoints:\n", '{"endpoints": [{"na', "endpoint: []"])
def test_an_unreadable_file_touches_nothing(cloud, text):
    assert "input.yaml" in cloud.run("apply", text, status=2).stderr
    assert cloud.server.requests == []


def test_a_lost_address_or_failed_lookup_keeps_the_record(cloud):
    cloud.sync([ingress("web", "www.example.com", "192.0.2.1")])
    cloud.sync([ingress("web", "www.example.com")], problems=["pending"])
    cloud.blocked([want("www", "nosuch://thing")], by="lookup-failed")
    assert cloud.zone.lines() == ["www A 300 192.0.2.1"]


def test_mixed_targets(cloud):
    wanted = [want("a", "192.0.2.1", "x.example.net"), want("b", "z.example.net", "y.example.net")]
    cloud.sync(wanted, problems=["mixed-targets"])
    assert cloud.zone.lines() == ["a A 300 192.0.2.1", "b CNAME 300 y.example.net."]


def test_a_refused_name_fails_alone(cloud):
    cloud.refuse("n3.example.com", "n8.example.com")
    result = cloud.run("apply", many(20), status=3).json
    failed = [change["name"] for change in result["changes"] if change["result"] != "applied"]
    assert failed == [p["name"] for p in result["problems"]] == ["n3.example.com", "n8.example.com"]
    assert len(cloud.zone.lines()) == cloud.zone.marker_count() == 18


def test_a_changed_record_is_repaired_while_wanted_and_else_given_up(cloud):
    cloud.sync([want(label, "192.0.2.1") for label in "abcd"])
    cloud.zone.put("a A 300 192.0.2.8", "b A 300 192.0.2.9")
    cloud.zone.remove("c", "A")
    cloud.zone.remove("d", "A")
    result = cloud.sync(
        [want(label, "192.0.2.1") for label in "ac"], problems=["drift", "modified"]
    )
    assert [c["action"] for c in result.json["changes"]] == [
        "update",
        "release",
        "create",
        "release",
    ]
    assert cloud.zone.lines() == ["a A 300 192.0.2.1", "b A 300 192.0.2.9", "c A 300 192.0.2.1"]
    assert cloud.zone.marker_count() == 2


def test_a_marker_without_its_record_protects_nothing(cloud):
    cloud.sync([want("a", "192.0.2.1")], owner="gone")
    cloud.zone.remove("a", "A")
    cloud.sync([want("a", "192.0.2.2")])
    [value] = cloud.zone.marker("a")
    assert "owner=me rev=2" in value


def test_what_we_do_not_understand_in_a_marker_is_kept(cloud):
    ours = f"v=1 name=a.example.com type=A owner=me rev=7 sum={digest('192.0.2.1', 8)} source=file"
    label = cloud.zone.marker_label("a")
    cloud.zone.put("a A 300 192.0.2.1", f'{label} TXT 60 "a note" | "{ours} colour=blue"')
    cloud.sync([want("a", "192.0.2.2")])
    note, value = cloud.zone.marker("a")
    assert note == '"a note"' and " rev=8 " in value and value.endswith(' colour=blue"')
    cloud.sync([])
    assert (cloud.zone.lines(), cloud.zone.marker("a")) == ([], ['"a note"'])


def test_markers_that_vouch_for_nothing(cloud):
    claim = f"type=A owner=me rev=1 sum={digest('192.0.2.1', 8)} source=file"
    cloud.zone.put(
        "a A 300 192.0.2.1",
        "b A 300 192.0.2.1",
        f'{cloud.zone.marker_label("elsewhere")} TXT 300 "v=1 name=a.example.com {claim}"',
        f'{cloud.zone.marker_label("b")} TXT 300 "v=1 name=b.example.com {claim}" | "v=2 x=y"',
    )
    cloud.sync([])
    assert "later version" in cloud.blocked([want("b", "192.0.2.2")], by="not-owned")
    assert cloud.writes() == []


def test_a_record_made_just_before_our_write_is_not_overwritten(cloud):
    cloud.server.before(cloud.write, lambda _: cloud.zone.put("n1 A 60 192.0.2.9"))
    result = cloud.run("apply", many(3), status=3)
    assert result.codes == ["not-owned"] and len(result.json["changes"]) == 2
    assert cloud.zone.lines() == ["n0 A 300 192.0.2.1", "n1 A 60 192.0.2.9", "n2 A 300 192.0.2.1"]


@pytest.mark.parametrize("when", ["before", "after"])
def test_a_lost_answer_is_read_back(cloud, when):
    getattr(cloud.server, when)(cloud.write, Reply(lost=True))
    changes = cloud.sync(many(3)).json["changes"]
    assert [change["result"] for change in changes] == ["applied"] * 3
    assert len(cloud.writes()) == (2 if when == "before" else 1)


def test_two_owners_share_a_name_by_weight(cloud):
    def share(colour, weight, address="192.0.2.1"):
        return [want("app", address, set_id=colour, routing={"weight": weight})]

    cloud.sync([want("app", "192.0.2.1")], owner="green")
    cloud.blocked(share("blue", 10), owner="blue", by="not-owned")
    cloud.sync(share("green", 90), owner="green")
    cloud.sync(share("blue", 10), owner="blue")
    assert cloud.sync(share("green", 90), owner="green").json["changes"] == []
    cloud.sync(share("blue", 20, "192.0.2.2"), owner="blue")
    cloud.sync([], owner="green")
    assert cloud.sync(share("blue", 20, "192.0.2.2"), owner="blue").json["changes"] == []
    assert len(cloud.zone.lines()) == len(cloud.zone.marker("app")) == 1


def test_export_then_plan_is_empty(cloud):
    private = cloud.add_zone("example.com", private=True)
    cloud.sync(
        [
            want("www", "192.0.2.1", ttl=60, visibility="public"),
            want("www", "2001:db8::1", ttl=90, visibility="public"),
            want("www", "10.0.0.1", visibility="private"),
            want("lb", BALANCER),
            want("@", 'say "no": 007', "é" * 90, type="TXT"),
            want("@", "10 mx.example.net", type="MX"),
            want("@", '0 issue "ca.example.net"', type="CAA"),
            want("_sip._tcp", "0 5 5060 sip.example.net", type="SRV"),
            want("sub", "ns1.example.net", type="NS", visibility="public"),
            want("w", "192.0.2.1", set_id="one two", routing={"weight": 5}),
        ]
    )
    exported = cloud.clouddns("export", "--provider", cloud.spec).stdout
    assert cloud.sync(exported).json["changes"] == [] and private.lines()


def test_explain(cloud):
    cloud.sync([want("app", "192.0.2.1")], owner="blue")
    told = cloud.run("explain", [want("app", "192.0.2.2")], "App.example.com", status=None).json
    [zone] = told["zones"]
    assert (zone["chosen"], zone["live"][0]["owner"], told["outcome"]) == (True, "blue", "failed")
    assert told["sources"][0]["source"] == "input.yaml:1"
    assert [problem["code"] for problem in told["problems"]] == ["not-owned"]
    text = cloud.clouddns("explain", "new.example.com", *cloud.flags([want("new", "192.0.2.2")]))
    assert "nothing is live" in text.stdout and "+ new.example.com A 300 192.0.2.2" in text.stdout
