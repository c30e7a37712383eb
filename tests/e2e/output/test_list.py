"""`clouddns list`, and `explain` without an input."""

import json
import re

import pytest
from objects import ingress, service
from servers.google import ApiError
from zonefiles import HEAD, endpoint

A = "192.0.2.1"
MARKER = '"heritage=external-dns,external-dns/owner=old,external-dns/resource=service/shop/x"'


def named(*labels):
    return [endpoint(label, A) for label in labels]


def labels(records):
    return [record["name"].split(".")[0] for record in records]


def orphans(clouddns, *flags):
    found = clouddns.json("list", *flags)["orphans"]
    return dict(zip(labels(found), (record["kept_by"] for record in found), strict=True))


def objects(zones, *items):
    (zones.path.parent / "objects.json").write_text(json.dumps({"kind": "List", "items": items}))
    return ["-f", "objects.json", "--owner", "me", *zones.provider]


@pytest.fixture
def shared(clouddns, zones):
    """A zone with two of our owners, one of external-dns, and a record made by hand."""
    zones.file.write_text(HEAD + f"hand A {A}\nx A {A}\na-x TXT {MARKER}\n")
    clouddns("apply", *objects(zones, service("a", A)), "--cluster-id", "east")
    clouddns("apply", *zones.flags(named("b", "c"), owner="you"))
    zones.file.write_text(re.sub(r"(?m)^(c\b.*)\.1$", r"\1.9", zones.file.read_text()))
    return zones


def test_each_owner_has_its_records(clouddns, shared):
    before = shared.file.read_text()
    listing = clouddns.json("list", *shared.provider)
    owners = {owner["owner"]: owner for owner in listing["owners"]}
    found = {name: labels(owner["records"]) for name, owner in owners.items()}
    assert found == {"me": ["a"], "old": ["x"], "you": ["b", "c"]}
    assert (listing["unowned"], "orphans" in listing) == (1, False)
    assert owners["old"]["records"][0]["registry"] == "external-dns"
    assert [record.get("modified") for record in owners["you"]["records"]] == [None, True]
    (cluster,) = owners["me"]["clusters"]
    assert f"cluster={cluster}" in before and shared.file.read_text() == before


def test_the_text_for_one_owner_and_one_domain(clouddns, shared):
    assert clouddns("list", *shared.provider, "--owner", "you").stdout == (
        "Owner you: 2 record sets\n"
        "  example.com\n"
        "    b.example.com A 300 192.0.2.1; source file\n"
        "    c.example.com A 300 192.0.2.9; source file; changed since it was written\n"
    )
    assert (
        clouddns("list", *shared.provider, "--owner", "yuo").stdout == "Owner yuo: 0 record sets\n"
    )
    narrow = clouddns.json("list", *shared.provider, "--owner=", "--domain", "b.example.com")
    assert [labels(owner["records"]) for owner in narrow["owners"]] == [["b"]]


def test_two_clusters_with_one_owner_id(clouddns, zones):
    clouddns("apply", *objects(zones, service("a", A)), "--cluster-id", "east")
    flags = [*objects(zones, service("b", A)), "--cluster-id", "west"]
    clouddns("apply", *flags)
    assert len(clouddns.json("list", *zones.provider)["owners"][0]["clusters"]) == 2
    assert orphans(clouddns, *flags) == {"a": "cluster"}


def test_a_hold_and_what_it_keeps(clouddns, zones):
    zones.apply(named(*range(12)))
    zones.apply(named(0), status=3)
    (hold,) = clouddns.json("list", *zones.provider)["owners"][0]["holds"]
    assert (hold["zone"], hold["owned"]) == ("example.com", 12)
    assert "A mass delete is held in example.com" in clouddns("list", *zones.provider).stdout
    assert orphans(clouddns, *zones.flags(named(0))) == {str(i): "hold" for i in range(1, 12)}


def test_orphans_by_policy_and_scope(clouddns, zones):
    (zones.path / "example.org.zone").write_text(HEAD)
    text = endpoint("a", "text", type="TXT")
    zones.apply([*named("a", "b", "c"), text, {"name": "far.example.org", "targets": [A]}])
    flags = zones.flags(named("a", "c"))
    assert orphans(clouddns, *flags) == {}, "a sync removes them"
    assert orphans(clouddns, *flags, "--policy=upsert-only") == dict.fromkeys(
        ["a", "b", "far"], "policy"
    )
    assert orphans(clouddns, *flags, "--domain=a.example.com") == {"b": "scope", "far": "scope"}
    shown = clouddns("list", *flags, "--exclude-domain=b.example.com").stdout
    assert f"b.example.com A 300 {A}; kept because the domain filters leave" in shown


def test_orphans_by_source_and_by_invalid_input(clouddns, zones):
    clouddns("apply", *objects(zones, service("a", A), ingress("b", A)))
    assert orphans(clouddns, *objects(zones, service("a", A)), "--source=service") == {
        "b": "source"
    }
    flags = objects(zones, service("a", A, host="not valid"), ingress("b", A))
    assert orphans(clouddns, *flags) == {"a": "input"}
    assert orphans(clouddns, *objects(zones, service("a"), ingress("b", A))) == {}, "it is pending"


def test_a_zone_that_cannot_be_read_hides_no_other(cloud_dns, google):
    weighted = [endpoint("w", A, set_id="blue", routing={"weight": 1})]
    cloud_dns.apply(weighted)
    google.add_zone("example.org")
    denial = ApiError(403, "forbidden", "Forbidden")
    google.before("dns.resourceRecordSets.list", lambda r: "-org" in r.path and denial, None)
    result = cloud_dns.run("list", "--provider", google.spec(), status=3)
    assert [record["set_id"] for record in result.json["owners"][0]["records"]] == ["blue"]
    assert result.codes == ["zone-failed"] and "example.org" in result.stderr
    cloud_dns.run("list", *cloud_dns.flags(weighted), "--domain", "example.com")
    assert cloud_dns.run(
        "list", "--provider", google.spec(), "--zone=exmple.com", status=3
    ).codes == ["no-zone"]


def test_an_input_needs_an_owner(clouddns, zones):
    zones.flags([])
    for command in ["list"], ["explain", "a.example.com"]:
        assert "--owner" in clouddns(*command, "-f", "me.json", *zones.provider, status=2).stderr


def test_explain_needs_no_input_and_no_owner(clouddns, shared):
    assert clouddns("explain", "b.example.com", *shared.provider).stdout == (
        "b.example.com\nZones:\n  example.com\n    A 300 192.0.2.1; owner you (clouddns)\n"
    )
    explained = clouddns.json("explain", "x.example.com", *shared.provider)
    (live,) = explained["zones"][0]["live"]
    assert (live["owner"], "ours" in live, "changes" in explained) == ("old", False, False)


@pytest.fixture
def shared_set(clouddns, zones):
    """The Services a and b of `me`, and the owner `you`, each add an address to one name."""
    shared = {"host": "app", "annotations": {"clouddns/shared": "true"}}
    services = service("a", A, **shared), service("b", "192.0.2.2", **shared)
    clouddns("apply", *objects(zones, *services), "--cluster-id", "east")
    clouddns("apply", *zones.flags([endpoint("app", "192.0.2.3", shared=True)], owner="you"))
    return services


def test_each_contributor_of_a_shared_set_has_its_own_values(clouddns, zones, shared_set):
    owners = clouddns.json("list", *zones.provider)["owners"]
    found = [(owner["owner"], each["targets"]) for owner in owners for each in owner["records"]]
    assert sorted(found) == [("me", [A]), ("me", ["192.0.2.2"]), ("you", ["192.0.2.3"])]
    assert all(each["shared"] for owner in owners for each in owner["records"])
    assert "192.0.2.3; source file; shared\n" in clouddns("list", *zones.provider).stdout


@pytest.mark.parametrize(
    ("args", "kept"),
    [
        ([], {}),
        (["--policy", "upsert-only"], {"192.0.2.2": "policy"}),
        (["--cluster-id", "west"], {"192.0.2.2": "cluster"}),
        (["--source", "ingress"], {A: "source", "192.0.2.2": "source"}),
        (["--exclude-domain", "app.example.com"], {"192.0.2.2": "scope"}),
    ],
)
def test_orphans_in_a_shared_set(clouddns, zones, shared_set, args, kept):
    flags = [*objects(zones, shared_set[0], ingress("other", A)), *args]
    found = clouddns.json("list", *flags)["orphans"]
    assert {value: each["kept_by"] for each in found for value in each["targets"]} == kept
    clouddns("apply", *flags)
    assert ("192.0.2.2" in zones.file.read_text()) == bool(kept)


def test_held_values_of_shared_sets_are_orphans(clouddns, zones):
    for owner, value in ("you", "192.0.2.2"), ("me", A):
        wanted = [endpoint(f"n{i}", value, shared=True) for i in range(11)]
        clouddns("apply", *zones.flags(wanted, owner=owner))
    clouddns("apply", *zones.flags([]), status=3)
    assert list(orphans(clouddns, *zones.flags([])).values()) == ["hold"] * 11


def test_a_contributor_whose_value_was_removed_by_hand_is_listed(clouddns, zones, shared_set):
    zones.file.write_text(re.sub(r"(?m)^.*192\.0\.2\.3\n", "", zones.file.read_text()))
    (owner,) = clouddns.json("list", *zones.provider, "--owner", "you")["owners"]
    assert [each.get("targets", []) for each in owner["records"]] == [[]]
