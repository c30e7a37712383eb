"""Policies, and the limit on removing much at once."""

import pytest
from clouds import CloudDns, Route53, ingress, many, want


@pytest.mark.parametrize(
    ("owned", "removed", "flags", "held"),
    [
        (10, 10, [], False),
        (11, 11, [], True),
        (40, 12, [], False),
        (40, 13, [], True),
        (11, 11, ["--allow-mass-delete"], False),
        (20, 20, ["--max-delete", "20"], False),
        (40, 3, ["--max-delete", "2"], True),
        (20, 12, ["--max-delete", "60%"], False),
        (5, 4, ["--max-delete", "60%"], True),
    ],
)
def test_the_line_of_a_mass_delete(cloud, owned, removed, flags, held):
    cloud.run("apply", many(owned))
    wanted = [*many(owned - removed), want("new", "192.0.2.2")]
    result = cloud.sync(wanted, *flags, problems=["mass-delete"] * held, status=3 * held)
    assert len(result.json["changes"]) == (1 if held else removed + 1)
    assert len(cloud.zone.lines()) == 1 + owned - (0 if held else removed)


def test_a_mass_delete_holds_its_own_zone_only(cloud):
    other = cloud.add_zone("other.test")
    elsewhere = [{"name": f"n{i}.other.test", "targets": ["192.0.2.1"]} for i in range(40)]
    cloud.sync([*many(11), *elsewhere])
    cloud.blocked(elsewhere[1:], by="mass-delete")
    assert (len(cloud.zone.lines()), len(other.lines())) == (11, 39)


def test_upsert_only_replaces_but_never_removes(cloud):
    cloud.sync([want("a", "192.0.2.1"), want("b", "192.0.2.1"), want("c", "192.0.2.1")])
    cloud.sync(
        [want("a", "192.0.2.2"), want("b", "cdn.example.net")],
        "--policy",
        "upsert-only",
        problems=["held"],
    )
    expected = ["a A 300 192.0.2.2", "b CNAME 300 cdn.example.net.", "c A 300 192.0.2.1"]
    assert cloud.zone.lines() == expected


def test_create_only_changes_nothing_that_exists(cloud):
    cloud.sync([want(label, "192.0.2.1") for label in "abc"])
    wanted = [want("a", "192.0.2.2"), want("b", "cdn.example.net"), want("d", "192.0.2.1")]
    cloud.sync(wanted, "--policy", "create-only", problems=["held"])
    assert cloud.zone.lines() == [f"{label} A 300 192.0.2.1" for label in "abcd"]


def test_a_kind_that_is_not_read_keeps_its_records(cloud):
    cloud.sync([ingress("web", "www.example.com", "192.0.2.1")])
    cloud.sync([], "--source", "service")
    cloud.blocked([want("www", "192.0.2.2")], "--source", "service", by="conflict")
    assert cloud.zone.lines() == ["www A 300 192.0.2.1"]
    cloud.sync([])
    assert cloud.zone.lines() == []


def test_an_object_with_a_broken_name_keeps_its_records(cloud):
    gone = ingress("gone", "gone.example.com", "192.0.2.1")
    cloud.sync([ingress("web", "www.example.com", "192.0.2.1"), gone])
    cloud.blocked([ingress("web", "shop..example.com", "192.0.2.1")], by="invalid")
    assert cloud.zone.lines() == ["www A 300 192.0.2.1"]


@pytest.mark.parametrize("line", ["many", "101%", "-1", "1" * 9 + "%"])
def test_a_line_that_is_no_count_or_share_is_refused(cloud, line):
    assert "--max-delete is" in cloud.run("apply", [], f"--max-delete={line}", status=2).stderr


@pytest.mark.parametrize(("policy", "left"), [("upsert-only", 1), ("create-only", 2)])
def test_a_policy_and_a_routed_set_that_others_replace(cloud, policy, left):
    sets = [want("a", f"192.0.2.{n}", set_id=str(n), routing={"weight": n}) for n in (1, 2)]
    cloud.sync(sets)
    cloud.sync(sets[:1], "--policy", policy, problems=["held"] * (left - 1))
    assert len(cloud.zone.marker("a")) == left


def test_a_mass_delete_also_holds_a_cname_that_would_remove_mail(cloud):
    mail = want("a", "10 mx.example.net", type="MX")
    cloud.sync([*many(11), mail])
    before = cloud.zone.lines()
    cloud.blocked([want("a", "cdn.example.net")], by="held mass-delete")
    assert cloud.zone.lines() == before


def test_what_an_unread_kind_holds_may_be_agreed_with_but_not_added_to(cloud):
    both = ("192.0.2.1", "2001:db8::1")
    cloud.sync([ingress("web", "www.example.com", both[0])])
    assert cloud.sync([want("www", both[0])], "--source", "service").json["changes"] == []
    cloud.blocked([want("www", *both)], "--source", "service", by="conflict")
    assert cloud.zone.lines() == ["www A 300 192.0.2.1"]


def test_routed_sets_share_the_lowest_ttl(cloud):
    sets = [want("a", f"192.0.2.{n}", set_id=str(n), routing={"weight": n}, ttl=n) for n in (9, 5)]
    cloud.sync(sets, problems=["shared-ttl"])
    assert {line.split()[2] for line in cloud.zone.lines()} == {"5"}


def test_an_edit_that_is_now_wanted_is_no_drift(cloud):
    cloud.sync([want("a", "192.0.2.1")])
    cloud.zone.put("a A 300 192.0.2.2")
    cloud.sync([want("a", "192.0.2.2")])
    cloud.sync([])
    assert cloud.zone.lines() == []


@pytest.mark.parametrize("line", ["a AAAA 300 2001:db8::9", "a CNAME 300 edited.example.net."])
def test_an_edited_set_that_gives_way_is_not_said_to_be_put_back(cloud, line):
    cloud.sync([want("a", "2001:db8::1" if "AAAA" in line else "cdn.example.net")])
    cloud.zone.put(line)
    [warning] = cloud.sync([want("a", "192.0.2.1")], problems=["drift"]).json["problems"]
    assert "it is deleted" in warning["message"]
    assert cloud.zone.lines() == ["a A 300 192.0.2.1"]


def test_an_edited_mail_record_does_not_give_way_to_a_cname(cloud):
    cloud.sync([want("a", "10 mx.example.net", type="MX")])
    cloud.zone.put("a MX 300 10 other.example.net.")
    assert "remove it by hand" in cloud.blocked([want("a", "cdn.example.net")], by="not-owned")
    assert cloud.zone.lines() == ["a MX 300 10 other.example.net."]


def test_two_owners_may_share_multivalue_answers_but_not_a_region(clouddns, aws):
    hosted = Route53(clouddns, aws)

    def sets(owner, address):
        policies = {"many": {"multivalue": True}, "near": {"region": "eu-west-1"}}
        return [want(name, address, set_id=owner, routing=how) for name, how in policies.items()]

    hosted.sync(sets("me", "192.0.2.1"))
    hosted.blocked(sets("you", "192.0.2.2"), owner="you", by="not-owned")
    assert [line.split()[0] for line in hosted.zone.lines()] == ["many", "many", "near"]


@pytest.mark.parametrize("routed", [{}, {"set_id": "mine", "routing": {"region": "eu-west-1"}}])
def test_no_advice_would_delete_another_owners_record(clouddns, aws, routed):
    cloud = Route53(clouddns, aws)
    cloud.sync([want("a", "192.0.2.1", set_id="yours", routing={"weight": 1})], owner="you")
    assert "--adopt" not in cloud.blocked([want("a", "192.0.2.2", **routed)], by="not-owned")


def test_a_routed_item_that_was_edited_by_hand_is_reported_until_it_is_gone(clouddns, google):
    cloud = CloudDns(clouddns, google)
    wanted = [want("a", "192.0.2.1", set_id="blue", routing={"weight": 1})]
    cloud.sync(wanted)
    routed = cloud.zone.stored.sets["a.example.com.", "A"]
    routed["routingPolicy"]["wrr"]["items"][0]["rrdatas"] = ["192.0.2.99"]
    for _ in range(2):
        [problem] = cloud.sync(wanted, problems=["modified"]).json["problems"]
        assert "192.0.2.99" in problem["message"]
