"""Several owners and sources add values to one record set."""

import pytest
from clouds import digest, ingress, many, want

A, B, C = "192.0.2.1", "192.0.2.2", "192.0.2.3"


def share(*targets, **more):
    return [want("app", *targets, shared=True, **more)]


def shared_ingress(name, address, namespace):
    item = ingress(name, "app.example.com", *filter(None, [address]), namespace=namespace)
    item["metadata"]["annotations"] = {"clouddns/shared": "true"}
    return item


def values(cloud):
    return [line.split(" ", 3)[3] for line in cloud.zone.lines() if line.startswith("app ")]


@pytest.fixture
def both(cloud):
    cloud.sync(share(A, ttl=60), owner="eu")
    cloud.sync(share(B))
    return cloud


def test_each_contributor_has_a_marker_value_and_the_first_sets_the_ttl(both):
    assert both.zone.lines() == [f"app A 60 {A} | {B}"]
    assert both.zone.marker("app") == [
        f'"v=2 name=app.example.com type=A owner={owner} source=file rev=1 '
        f'values={digest(value, 8)}"'
        for owner, value in (("eu", A), ("me", B))
    ]


def test_a_value_stays_while_anyone_claims_it(both):
    both.sync(share(A, C))
    assert values(both) == [f"{A} | {C}"]
    both.sync([], owner="eu")
    assert values(both) == [f"{A} | {C}"]
    both.sync([])
    assert (both.zone.lines(), both.zone.marker_count()) == ([], 0)


def test_address_families_are_shared_each_by_itself(both):
    both.sync(share("2001:db8::1"))
    assert values(both) == [A, "2001:db8::1"]
    both.sync(share(A, ttl=60), owner="eu")


def test_sources_of_different_namespaces_share(cloud):
    one, two = shared_ingress("web", A, "blue"), shared_ingress("web", B, "green")
    cloud.sync([one, two])
    assert values(cloud) == [f"{A} | {B}"]
    cloud.sync([shared_ingress("web", None, "blue"), two], problems=["pending"])
    cloud.sync([], "--source", "service")
    assert values(cloud) == [f"{A} | {B}"]
    cloud.sync([two])
    assert values(cloud) == [B]


@pytest.mark.parametrize("targets", [["192.0.2.999"], ["cdn.example.net"]])
def test_an_invalid_endpoint_keeps_its_values(both, targets):
    both.blocked(share(*targets), by="invalid")
    assert values(both) == [f"{A} | {B}"]


@pytest.mark.parametrize(
    "more", [{"set_id": "a", "routing": {"weight": 1}}, {"type": "CNAME", "targets": ["b.example"]}]
)
def test_routed_sets_and_cnames_cannot_be_shared(cloud, more):
    assert "cannot be shared" in cloud.blocked([share(A)[0] | more], by="invalid")


def test_only_our_own_registry_can_share(cloud):
    assert "registry" in cloud.blocked(share(A), "--registry", "external-dns", by="invalid")


@pytest.mark.parametrize("plain", [want("app", C), want("app", "cdn.example.net")])
def test_a_plain_endpoint_takes_a_shared_set_only_from_its_own_owner(both, plain):
    message = both.blocked([plain], "--adopt", "owner:eu", by="not-owned")
    assert "adopt" not in message and values(both) == [f"{A} | {B}"]
    both.sync([], owner="eu")
    both.sync([plain])
    [marker] = both.zone.marker("app")
    assert marker.startswith('"v=1 ') and values(both)[0].startswith(plain["targets"][0])


def test_an_owner_turns_its_own_set_into_a_shared_one(cloud):
    cloud.sync([want("app", A, "2001:db8::1")])
    assert "has not shared" in cloud.blocked(share(B), owner="eu", by="not-owned")
    cloud.sync(share(A, "2001:db8::1"))
    cloud.sync(share(B), owner="eu")
    assert values(cloud) == [f"{A} | {B}", "2001:db8::1"]


def test_a_shared_address_does_not_go_beside_another_owners_plain_one(cloud):
    cloud.sync([want("app", "2001:db8::1")], owner="eu")
    cloud.blocked(share(A), by="not-owned")


def test_a_shared_and_a_plain_source_conflict(cloud):
    plain = ingress("web", "app.example.com", B, namespace="a")
    cloud.sync([shared_ingress("web", A, "b")])
    cloud.blocked([plain, shared_ingress("web", A, "b")], by="conflict")
    assert values(cloud) == [A]


def test_a_plain_source_that_loses_does_not_keep_a_shared_one_out(cloud):
    cloud.sync([ingress("web", "app.example.com", A, namespace="b")])
    plain = ingress("web", "app.example.com", "192.0.2.9", namespace="a")
    wanted = [plain, shared_ingress("web", A, "b"), shared_ingress("web", B, "c")]
    cloud.blocked(wanted, by="conflict")
    assert values(cloud) == [f"{A} | {B}"]


def test_joined_values_are_never_claimed_or_removed(cloud):
    cloud.zone.put('app TXT 3600 "v=spf1" " -all" | "site=0"')
    before = cloud.zone.lines()
    wanted = share("site=0", "site=1", type="TXT")
    assert "--join TXT" in cloud.blocked(wanted, by="not-owned")
    cloud.sync(wanted, "--join", "TXT")
    assert '"v=spf1" " -all"' in values(cloud)[0] and '"site=1"' in values(cloud)[0]
    assert digest("site=0", 8) not in cloud.zone.marker("app")[0]
    cloud.sync([])
    assert sorted(values(cloud)[0].split(" | ")) == sorted(before[0].split(" ", 3)[3].split(" | "))
    assert cloud.zone.marker_count() == 0


def test_a_value_removed_by_hand_is_put_back_and_one_added_by_hand_stays(both):
    both.zone.put(f"app A 60 {A} | {C}")
    both.sync(share(B))
    both.sync([])
    both.sync([], owner="eu")
    assert values(both) == [C]


@pytest.mark.parametrize("policy, wanted", [("upsert-only", []), ("create-only", share(C))])
def test_a_policy_keeps_our_values(both, policy, wanted):
    both.sync(wanted, "--policy", policy, problems=["held"])
    assert values(both) == [f"{A} | {B}"]


def test_leaving_many_shared_sets_is_a_mass_delete(cloud):
    wanted = [endpoint | {"shared": True} for endpoint in many(20)]
    cloud.sync(wanted)
    cloud.sync([endpoint | {"targets": [B]} for endpoint in wanted], owner="eu")
    for _ in range(2):
        cloud.blocked([], by="mass-delete")
    assert all(line.endswith(f"{A} | {B}") for line in cloud.zone.lines())


@pytest.mark.parametrize("wanted, after", [(share(C), f"{A} | {C}"), ([], A)])
def test_saved_plans_and_undo_change_only_our_values(both, wanted, after):
    provider = ["--provider", both.spec]
    before = both.zone.lines(), both.zone.marker("app")
    both.run("plan", wanted, "--save", "plan.json")
    both.clouddns("apply", "--plan", "plan.json", *provider, "--save-undo", "undo.json")
    assert values(both) == [after] and both.run("plan", wanted).json["changes"] == []
    both.clouddns("apply", "--plan", "undo.json", *provider)
    assert (both.zone.lines(), both.zone.marker("app")) == before


def test_list_shows_each_contributor(both):
    owners = both.clouddns.json("list", "--provider", both.spec)["owners"]
    assert [owner["owner"] for owner in owners] == ["eu", "me"]


def test_explain_names_every_owner_of_a_shared_set(both):
    flags = "explain", "app.example.com", *both.flags(share(B))
    assert f"{A}, {B}; shared by eu, me, partly ours\n" in both.clouddns(*flags).stdout
    (live,) = both.clouddns.json(*flags)["zones"][0]["live"]
    assert (live["shared_by"], live["ours"]) == (["eu", "me"], True)
    other = both.clouddns("explain", "app.example.com", *both.flags([], owner="other"))
    assert "; shared by eu, me, not ours\n" in other.stdout
