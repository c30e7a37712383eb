"""Which zone a name goes to, and which source gets it."""

import itertools

from clouds import ingress, want
from servers.loopback import Reply

HERE = "192.0.2.1"


def test_a_misspelt_zone_is_reported_with_the_nearest(cloud):
    cloud.add_zone("io.test")
    wanted = [{"name": name, "targets": [HERE]} for name in ("a.exmple.com", "a.notexample.com")]
    said = cloud.blocked([*wanted, want("ok", HERE)], by="no-zone")
    assert said.count("nearest zone is example.com") == 2
    assert cloud.zone.lines() == [f"ok A 300 {HERE}"]


def test_a_misspelt_zone_flag_is_reported_and_nothing_falls_to_the_parent(cloud):
    cloud.add_zone("prod.example.com")
    flags = ["--zone", "example.com", "--zone", "prd.example.com"]
    assert "nearest is prod.example.com" in cloud.blocked(
        [want("a.prd", HERE)], *flags, by="no-zone"
    )
    assert cloud.writes() == []


def test_twins_get_what_their_visibility_asks(cloud):
    private = cloud.add_zone("example.com", private=True)
    split = [want("api", HERE, visibility="public"), want("api", "10.0.0.2", visibility="private")]
    cloud.sync([want("www", HERE), *split])
    assert cloud.zone.lines() == [f"api A 300 {HERE}", f"www A 300 {HERE}"]
    assert private.lines() == ["api A 300 10.0.0.2", f"www A 300 {HERE}"]


def test_zones_that_nothing_tells_apart_need_a_pick(cloud):
    staging, production = (cloud.add_zone("corp.test", private=True) for _ in range(2))
    wanted = [{"name": "db.corp.test", "targets": ["10.0.0.1"]}]
    said = cloud.blocked(wanted, by="ambiguous-zone")
    assert said.count("corp.test (") == 2 and cloud.writes() == []
    cloud.server.requests.clear()
    cloud.sync(wanted, "--zone", staging.id)
    assert (staging.lines(), production.lines()) == (["db A 300 10.0.0.1"], [])
    assert not cloud.server.calls("ListHostedZones") + cloud.server.calls("dns.managedZones.list")


def test_what_scope_leaves_out_is_neither_touched_nor_an_error(cloud):
    other = cloud.add_zone("other.test")
    cloud.sync([want("a.in", HERE), want("a.out", HERE), {"name": "other.test", "targets": [HERE]}])
    wanted = [want("a.in", HERE), {"name": "x.nowhere.test", "targets": ["not an address"]}]
    writes = len(cloud.writes())
    cloud.sync(wanted, "--domain", "in.example.com")
    cloud.sync(wanted, "--zone", "example.com", "--exclude-domain", "out.example.com")
    cloud.sync(wanted, "--zone-type", "private")
    assert len(cloud.writes()) == writes and other.lines()


def test_gossip_names_are_skipped(cloud):
    zone = cloud.add_zone("corp.local", private=True)
    names = ["api.dev.k8s.local", "api.k8s.corp.local"]
    cloud.sync([{"name": name, "targets": ["10.0.0.1"]} for name in names], problems=["gossip"])
    assert zone.lines() == ["api.k8s A 300 10.0.0.1"]


def test_a_name_follows_a_new_child_zone_once_it_is_delegated(cloud):
    cloud.sync([want("a.sub", HERE)])
    child = cloud.add_zone("sub.example.com")
    wanted = [want("a.sub", "192.0.2.2"), want("b.sub", HERE)]
    cloud.sync(wanted)
    assert cloud.zone.lines() == ["a.sub A 300 192.0.2.2"] and len(child.lines()) == 2
    wanted.append(want("sub", "ns.example.net", type="NS"))
    cloud.refuse("sub.example.com")
    cloud.run("apply", wanted, status=3)
    assert cloud.zone.lines() == ["a.sub A 300 192.0.2.2"]
    cloud.refuse()
    cloud.sync(wanted)
    assert cloud.zone.lines() == ["sub NS 300 ns.example.net."] and len(child.lines()) == 2


def test_a_name_below_a_foreign_delegation_has_no_zone(cloud):
    cloud.zone.put("team NS 300 ns.example.net.")
    assert "delegates team.example.com" in cloud.blocked([want("a.b.team", HERE)], by="no-zone")
    assert cloud.writes() == []


def test_a_delegation_of_ours_can_give_way_to_records(cloud):
    cloud.sync([want("sub", "ns.example.net", type="NS")])
    cloud.sync([want("sub", HERE), want("a.sub", HERE)])
    assert cloud.zone.lines() == [f"a.sub A 300 {HERE}", f"sub A 300 {HERE}"]


def test_a_name_leaves_a_zone_only_after_its_copy_is_written(cloud):
    private = cloud.add_zone("example.com", private=True)
    cloud.sync([want("a", HERE, visibility="public")])
    moved = [want("a", HERE, visibility="private")]
    cloud.refuse("a.example.com")
    results = [change["result"] for change in cloud.run("apply", moved, status=3).json["changes"]]
    assert results == ["skipped", "failed"] and cloud.zone.lines()
    cloud.refuse()
    private.put("a CNAME 60 theirs.example.net.")
    cloud.blocked(moved, by="not-owned")
    assert cloud.zone.lines()
    private.remove("a", "CNAME")
    cloud.sync(moved)
    assert (cloud.zone.lines(), private.lines()) == ([], [f"a A 300 {HERE}"])


def test_a_zone_that_cannot_be_read_fails_alone(cloud):
    cloud.sync([want("old.sub", HERE)])
    child = cloud.add_zone("sub.example.com")
    ids = (child.id, getattr(child.stored, "name", child.id))

    def garble(request):
        mine = any(f"/{each}/" in request.path for each in ids)
        return Reply("<html>Sign in to the proxy</html>") if mine else None

    cloud.server.before(cloud.read, garble, times=None)
    cloud.blocked([want("old.sub", HERE), want("new.sub", HERE), want("a", HERE)], by="zone-failed")
    assert cloud.zone.lines() == [f"a A 300 {HERE}", f"old.sub A 300 {HERE}"]


def test_addresses_merge_within_a_namespace_only(cloud):
    host = "www.example.com"
    objects = [
        ingress("one", host, "192.0.2.1"),
        ingress("two", host, "192.0.2.2"),
        ingress("zzz", host, "192.0.2.3", namespace="tenant"),
    ]
    plans = {cloud.run("plan", list(o), status=3).stdout for o in itertools.permutations(objects)}
    assert len(plans) == 1
    assert "ingress/shop/one" in cloud.blocked(objects, by="conflict")
    assert cloud.zone.lines() == ["www A 300 192.0.2.1 | 192.0.2.2"]
    assert cloud.zone.marker("www")[0].endswith(' merged=1"')


def test_the_holder_keeps_a_name_and_no_rival_can_pin_it(cloud):
    def objects(holder, *rival):
        first = ingress("aaa", "www.example.com", *rival, namespace="aaa")
        return [first, ingress("web", "www.example.com", holder)]

    cloud.sync(objects(HERE)[1:])
    cloud.blocked(objects(HERE, "192.0.2.66"), by="conflict")
    cloud.sync(objects(HERE, HERE))
    cloud.sync(objects("192.0.2.2"), problems=["pending"])
    assert cloud.zone.lines() == ["www A 300 192.0.2.2"]
    cloud.sync(objects(HERE, "192.0.2.66")[:1])
    assert cloud.zone.lines() == ["www A 300 192.0.2.66"]


def test_a_second_line_in_a_file_does_not_flip_a_live_record(cloud):
    cloud.sync([want("a", "z.example.net")])
    rivals = [want("a", "a.example.net"), want("a", "x", type="TXT"), want("a", "z.example.net")]
    cloud.blocked(rivals, by="conflict")
    assert cloud.zone.lines() == ["a CNAME 300 z.example.net."]
