"""The webhook provider against a strict server, with the habits of real webhooks."""

import json

import pytest
from clouds import digest, many, want
from cost import Stepper
from objects import dns_endpoint, ingress
from servers.webhook import PROXIED, Failure, Stored

A, B = "192.0.2.1", "192.0.2.2"


def bodies(hook):
    """Each write, without its empty lists."""
    changes = [json.loads(request.body) for request in hook.writes()]
    return [{key: value for key, value in each.items() if value} for each in changes]


def test_a_name_is_created_changed_and_removed(any_hook):
    any_hook.zone.put("theirs A 60 192.0.2.9")
    for wanted, values in [
        ([want("www", A, B)], [f"www A {A} | {B}"]),
        ([want("www", B, "2001:db8::1", ttl=60)], [f"www A {B}", "www AAAA 2001:db8::1"]),
        ([want("www", "to.example.net")], ["www CNAME to.example.net"]),
        ([want("www", "1 2 3 a.example.net", type="SRV")], ["www SRV 1 2 3 a.example.net."]),
        ([], []),
    ]:
        any_hook.sync(wanted)
        assert any_hook.zone.values() == ["theirs A 192.0.2.9", *values]
        any_hook.actions()
        any_hook.run("apply", wanted)
        assert "apply" not in any_hook.actions()
    assert any_hook.zone.marker_count() == 0


def test_the_order_of_the_writes(hook):
    def steps(wanted):
        hook.actions()
        hook.run("apply", wanted)
        return [
            (action, "marker" if "._clouddns." in endpoint["dnsName"] else endpoint["recordType"])
            for body in bodies(hook)
            for action, (endpoint,) in body.items()
            if action != "updateOld"
        ]

    assert steps([want("www", A)]) == [("create", "marker"), ("create", "A")]
    update = ("updateNew", "marker")
    assert steps([want("www", B)]) == [update, ("updateNew", "A"), update]
    first, pair, last = bodies(hook)
    assert f"sum={digest(A, 8)} next={digest(B, 8)} " in first["updateNew"][0]["targets"][0]
    assert f"sum={digest(B, 8)} source" in last["updateNew"][0]["targets"][0]
    assert pair["updateOld"][0]["labels"] == {"id": "www.example.com/A"}
    to_host = steps([want("www", "to.example.net")])
    assert to_host == [update, ("delete", "A"), ("create", "CNAME"), update]
    assert steps([]) == [("delete", "CNAME"), ("delete", "marker")]


def test_one_listing_serves_a_round_of_writes_and_all_zones(hook):
    hook.spec = hook.server.spec("example.com", "example.org", "sub.example.com")
    wanted = [*many(40), want("a.sub", A)]
    hook.run("apply", many(40))
    marked = ["apply"] * 40 + ["list"]
    assert hook.actions() == ["negotiate", "list", "adjust", "list", *marked, *marked]
    hook.sync(wanted)
    assert ("a.sub.example.com", "A") in hook.server.sets
    assert sum(name.endswith("._clouddns.sub.example.com") for name, _ in hook.server.sets) == 1
    with Stepper(hook, wanted) as sync:
        sync.apply()
        assert sync.timed() == {"list": 1, "adjust": 2}


@pytest.mark.parametrize("habits", ["skips-creates"])
def test_a_ttl_that_is_not_given_is_the_providers(hook):
    with Stepper(hook, [want("www", A)]) as sync:
        sync.apply()
        assert hook.zone.lines() == [f"www A 3600 {A}"]
        sync.want([want("www", A, ttl=60)])
        sync.apply()
        assert hook.zone.lines() == [f"www A 60 {A}"]
    assert hook.sync([want("www", A)]).json["changes"] == []


@pytest.mark.parametrize("habits", ["skips-creates"])
def test_merged_sources_converge_with_the_providers_ttl(hook):
    host = {"rules": [{"host": "www.example.com"}]}
    hook.sync([ingress("a", A, spec=host), ingress("b", B, spec=host)])
    assert hook.zone.lines() == [f"www A 3600 {A} | {B}"]


@pytest.mark.parametrize("habits", ["proxies"])
def test_properties_are_adjusted_and_passed_through(hook):
    notes = {"cloudflare-proxied": "true", "webhook-tier": "a=b", "ttl": "60"}
    entry = {"dnsName": "c.example.com", "recordType": "A", "targets": [A]}
    entry["providerSpecific"] = [{"name": "anything", "value": "é"}]
    others = [ingress("b", A), dns_endpoint("c", entries=[entry])]
    hook.sync([ingress("a", A, annotations=notes), *others])
    stored = {name[0]: each for (name, kind), each in hook.server.sets.items() if kind == "A"}
    assert stored == {
        "a": Stored([A], 1, {PROXIED: "true", "webhook/tier": "a=b"}),
        "b": Stored([A], 1, {PROXIED: "false"}),
        "c": Stored([A], 1, {PROXIED: "false", "anything": "é"}),
    }
    (change,) = hook.sync([ingress("a", A), *others]).json["changes"]
    assert change["after"]["properties"] == {PROXIED: "false"}


def test_properties_survive_an_export_and_a_saved_plan(hook):
    properties = {"webhook/a: b": True, "x": "#1"}
    hook.run("plan", [want("www", A, ttl=60, properties=properties)], "--save", "plan.json")
    hook.clouddns("apply", "--plan", "plan.json", "--provider", hook.spec)
    assert hook.server.sets["www.example.com", "A"].properties == {
        "webhook/a: b": "true",
        "x": "#1",
    }
    exported = hook.clouddns("export", "--provider", hook.spec).stdout
    assert hook.sync(exported).json["changes"] == []


def test_another_provider_warns_of_properties(zones):
    result = zones.apply([want("www", A, properties={"webhook/x": "y"})])
    assert result.codes == ["unsupported-annotation"] and "webhook/x" in result.stderr
    assert zones.records() == [f"www.example.com 300 A {A}"]


def test_what_the_webhook_changes_in_a_target_is_what_is_wanted(hook):
    def rewrite(_request, reply):
        reply.body = reply.body.replace("old.example.net", "NEW.example.net.")

    hook.server.after("adjust", rewrite, None)
    hook.sync([want("www", "old.example.net")])
    assert hook.zone.values() == ["www CNAME new.example.net"]


@pytest.mark.parametrize("how", ["drops", "fails"])
def test_an_endpoint_that_the_webhook_does_not_take_fails_alone(hook, how):
    def choose(request, reply):
        if how == "fails" and b"n3." in request.body:
            return Failure()
        reply.body = json.dumps([e for e in json.loads(reply.body) if "n3." not in e["dnsName"]])

    hook.sync([want("n3", B)])
    hook.server.after("adjust", choose, None)
    assert "does not take" in hook.blocked(many(9), by="invalid")
    assert len(hook.zone.values()) == 9 and f"n3 A {B}" in hook.zone.values()


def test_texts(hook):
    texts = ['say "hi"', "é" * 200]
    hook.sync([want("t", *texts, type="TXT")])
    assert sorted(hook.server.sets["t.example.com", "TXT"].targets)[1] == r'"say \"hi\""'
    hook.sync([])
    hook.spec = hook.server.spec(quote_txt="false")
    hook.sync([want("t", *texts, type="TXT")])
    assert hook.server.sets["t.example.com", "TXT"].targets == texts
    assert hook.zone.marker("t")[0].startswith('"v=1 ')


def test_a_type_that_many_webhooks_do_not_list_must_be_named(hook):
    wanted = [want("@", "10 mx.example.net", type="MX")]
    assert "cannot store MX" in hook.blocked(wanted, by="invalid")
    hook.spec = hook.server.spec(type="MX")
    hook.sync(wanted)
    assert hook.zone.values() == ["@ MX 10 mx.example.net"]


def test_the_domain_filter_is_obeyed(hook):
    hook.server.filter = {"include": [".example.com"], "exclude": ["private.example.com"]}
    hook.spec = hook.server.spec("example.com", "example.org")
    wanted = [want("@", A), want("a.private", A), want("b", A)]
    result = hook.run("apply", [*wanted, {"name": "a.example.org", "targets": [A]}], status=3)
    assert result.codes == ["rejected", "zone-failed"]
    assert result.stderr.count("domain filter") == 3
    assert (hook.zone.values(), hook.zone.marker_count()) == ([f"b A {A}"], 1)


def test_zones_are_named_or_come_from_the_filter(hook):
    hook.spec = f"webhook:url={hook.server.url}/"
    assert "zone" in hook.run("apply", many(1), status=2).stderr
    hook.spec += ",zones_from_filter=true"
    assert "names no domain" in hook.run("apply", many(1), status=None).stderr
    hook.server.filter = {"include": ["Example.com."]}
    hook.sync(many(1))
    assert hook.zone.values() == [f"n0 A {A}"]


def test_the_registry_of_external_dns(any_hook):
    registry = "--registry", "external-dns"
    for wanted in [want("www", A)], [want("www", B)], [want("www", "to.example.net")]:
        any_hook.sync(wanted, *registry)
    assert [line.split()[:2] for line in any_hook.zone.lines()] == [
        ["cname-www", "TXT"],
        ["www", "CNAME"],
    ]
    any_hook.sync([want("www", "to.example.net")], "--adopt", "external-dns:me")
    assert any_hook.zone.values() == ["www CNAME to.example.net"]
    any_hook.sync([])
    assert any_hook.server.sets == {}


def test_a_mass_delete_is_held(any_hook):
    any_hook.sync(many(12))
    for _ in range(2):
        assert "mass-delete" in any_hook.run("apply", [], status=3).codes
    assert len(any_hook.zone.values()) == 12
    any_hook.sync([], "--allow-mass-delete")
    assert any_hook.server.sets == {}


def test_export_does_not_turn_the_hosts_default_into_a_ttl_of_zero(hook):
    hook.sync([want("a", A), want("b", B, ttl=60)])
    exported = hook.clouddns.json("export", "--provider", hook.spec)["endpoints"]
    assert [each.get("ttl") for each in exported] == [None, 60]
    assert hook.run("plan", exported).json["changes"] == []


def test_two_owners_share_a_set(any_hook):
    any_hook.sync([want("www", A, shared=True)], owner="eu")
    any_hook.sync([want("www", B, shared=True)])
    assert any_hook.zone.values() == [f"www A {A} | {B}"]
    any_hook.sync([], owner="eu")
    assert any_hook.zone.values() == [f"www A {B}"]


def test_an_apply_is_undone(any_hook):
    any_hook.sync([want("www", A)])
    any_hook.run("apply", [want("www", B), want("new", B)], "--save-undo", "undo.json")
    any_hook.clouddns("apply", "--plan", "undo.json", "--provider", any_hook.spec)
    assert (any_hook.zone.values(), any_hook.zone.marker_count()) == ([f"www A {A}"], 1)


def test_wait_says_that_it_has_no_effect(hook):
    assert "--wait has no effect" in hook.run("apply", [want("www", A)], "--wait").stderr
