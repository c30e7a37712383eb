"""`apply --save-undo`, and the controller's folder of undo plans."""

import json
import random
import signal

import pytest
from clouds import BALANCER, many, want
from objects import Controller, a_records
from servers.loopback import Reply
from test_saved_plan_files import with_checksum
from zonefiles import HEAD, endpoint

A, B = "192.0.2.1", "192.0.2.2"
SAVE = "--save-undo", "undo.json"


def contents(*zones):
    """Every record set, with the markers. The order of values has no meaning."""
    sets = [line.split(" ", 3) for zone in zones for _, line in zone.relative()]
    return sorted((*head, sorted(values.split(" | "))) for *head, values in sets)


def undo(cloud, *args, status=0):
    return cloud.clouddns(
        "apply", "--plan", "undo.json", "--provider", cloud.spec, *args, status=status
    )


def is_undone(cloud, wanted, *args, status=0, zones=()):
    before = contents(cloud.zone, *zones)
    cloud.run("apply", wanted, *SAVE, *args, status=status)
    assert contents(cloud.zone, *zones) != before
    shown = undo(cloud).stdout
    assert contents(cloud.zone, *zones) == before
    return shown


def random_input(rng):
    wanted = []
    for label in rng.sample(["@", "a", "b", "*.c"], rng.randint(1, 4)):
        ttl, address = rng.choice([60, 300]), rng.choice([A, B])
        weighted = [
            want(label, f"192.0.2.{i}", set_id=f"s{i}", routing={"weight": rng.randint(0, 2)})
            for i in rng.sample(range(1, 4), 2)
        ]
        text = want(label, {"strings": ["v=1", address]}, "é" * 20 + "x" * 250, type="TXT")
        choices = [
            [want(label, address, "2001:db8::1", ttl=ttl)],
            weighted,
            [*weighted, text],
            [text],
        ]
        wanted += rng.choice(choices + ([] if label == "@" else [[want(label, BALANCER)]]))
    return wanted


def test_any_apply_is_undone_and_the_undo_too(cloud):
    rng = random.Random(1)
    cloud.zone.put("@ MX 300 10 mx.example.net.")
    for _ in range(8):
        before = contents(cloud.zone)
        cloud.run("apply", random_input(rng), *SAVE)
        after = contents(cloud.zone)
        for expected in (before, after):
            undo(cloud, *SAVE)
            assert contents(cloud.zone) == expected


def test_the_wrong_file_is_undone_with_its_hold(cloud):
    cloud.sync(many(20))
    shown = is_undone(cloud, [*many(50, "wrong"), want("n0", B)], status=3)
    assert "1 updated, 50 deleted" in shown
    cloud.run("apply", many(50, "wrong"), status=3)
    is_undone(cloud, many(50, "wrong"), "--allow-mass-delete")
    assert cloud.run("plan", many(50, "wrong"), status=3).codes == ["mass-delete"]


def test_a_hold_stays_if_other_names_were_added_since(cloud):
    cloud.sync(many(20))
    cloud.run("apply", many(1, "first"), *SAVE, status=3)
    cloud.run("apply", many(1, "first") + many(60, "later"), status=3)
    undo(cloud)
    assert cloud.run("apply", many(60, "later"), status=3).codes == ["mass-delete"]
    assert len(cloud.zone.lines()) == 80


def test_adopted_and_released_records_go_back(cloud):
    marker = '"heritage=external-dns,external-dns/owner=old"'
    cloud.zone.put(
        f"hand A 17 {B}", "host CNAME 60 old.example.net.", f"x A 300 {A}", f"a-x TXT 300 {marker}"
    )
    cloud.sync([want("theirs", A)], owner="you")
    cloud.sync([want("edited", A)])
    cloud.zone.put(f"edited A 300 {B}")
    wanted = [want(label, A) for label in ("hand", "host", "x", "theirs")]
    adoptions = [f"--adopt={each}" for each in ("unowned", "owner:you", "external-dns:old")]
    is_undone(cloud, wanted, *adoptions)


@pytest.mark.parametrize("registry", ["external-dns", "none"])
def test_other_registries(cloud, registry):
    flag = f"--registry={registry}"
    cloud.sync([want("a", A), want("b", A)], flag, "--zone=example.com")
    before = contents(cloud.zone)
    cloud.run(
        "apply", [want("a", "x.example.net"), want("c", A)], flag, "--zone=example.com", *SAVE
    )
    undo(cloud, flag)
    assert contents(cloud.zone) == before


def test_a_name_that_moved_to_another_zone_returns_before_its_copy_goes(cloud):
    cloud.sync([want("www.sub", A)])
    child = cloud.add_zone("sub.example.com")
    is_undone(cloud, [want("www.sub", A)], zones=[child])
    assert child.id in cloud.writes()[-1].path or child.stored.name in cloud.writes()[-1].path


def test_aliases_are_undone_in_order(route53):
    def chain(prefix):
        links = [want(f"{prefix}{i}", f"{prefix}{i + 1}.example.com", alias=True) for i in range(2)]
        return [*links, want(f"{prefix}2", A)]

    route53.apply(chain("a"))
    before = route53.zone.lines()
    route53.apply(chain("b"), *SAVE)
    undo(route53)
    assert route53.zone.lines() == before


def test_a_name_that_is_too_large_for_one_batch(route53):
    def pods(first):
        numbers = range(first, first + 260)
        return [
            want(
                "pods",
                *(f"10.0.{n // 256}.{n % 256}" for n in numbers),
                *(f"fd00::{n}" for n in numbers),
            )
        ]

    route53.apply(pods(1))
    before = [str(each) for each in route53.zone.sets()]
    route53.apply(pods(2), *SAVE)
    undo(route53)
    assert [str(each) for each in route53.zone.sets()] == before


def test_after_a_partial_failure(cloud):
    cloud.sync([want("a", A), want("b", A)])
    cloud.refuse("b.example.com")
    assert "b.example.com" not in is_undone(
        cloud, [want("a", B), want("b", B), want("c", B)], status=3
    )


@pytest.mark.parametrize("when", ["before", "after"])
def test_after_a_write_whose_outcome_is_unknown(cloud, when):
    cloud.sync([want("a", A)])
    before, server = contents(cloud.zone), cloud.server

    def lose(*_):
        server.denied.add(cloud.read)
        return Reply(lost=True)

    getattr(server, when)(cloud.write, lose)
    cloud.run("apply", [want("a", B), want("b", B)], *SAVE, status=1)
    server.denied.clear()
    assert (contents(cloud.zone) == before) == (when == "before")
    undo(cloud)
    assert contents(cloud.zone) == before


def test_after_an_interrupt(cloud, clouddns):
    cloud.add_zone("example.org")
    wanted = [want("a", A), {"name": "a.example.org", "targets": [A]}]
    started = []
    cloud.server.after(cloud.write, lambda *_: started[0].send_signal(signal.SIGTERM))
    started.append(clouddns.start("apply", *cloud.flags(wanted), *SAVE))
    started[0].communicate(timeout=30)
    undo(cloud)
    assert clouddns.json("list", "--provider", cloud.spec)["owners"] == []


@pytest.mark.parametrize("edit", [f"a A 300 {A}", 'a TXT 300 "new"', f"gone A 300 {B}"])
def test_it_is_refused_if_a_name_has_changed(cloud, edit):
    cloud.sync([want("a", A), want("gone", A)])
    cloud.run("apply", [want("a", B), want("b", B)], *SAVE)
    cloud.zone.put(edit)
    before = contents(cloud.zone)
    assert f"{edit.split()[0]}.example.com" in undo(cloud, status=1).stderr
    assert contents(cloud.zone) == before


def apply_plan(zones, path, *args, status=0):
    return zones.clouddns("apply", "--plan", path, *zones.provider, *args, status=status)


def test_repeating_the_command_keeps_the_first_plan(zones):
    zones.apply([endpoint("@", A)])
    zones.apply([endpoint("@", B)], *SAVE)
    assert "undo.json.old" in zones.apply([endpoint("@", B)], *SAVE).stderr
    zones.apply([endpoint("@", B)], *SAVE)
    assert "No changes" in apply_plan(zones, "undo.json").stdout
    apply_plan(zones, "undo.json.old")
    assert zones.records() == [f"example.com 300 A {A}"]
    apply_plan(zones, "undo.json.old", status=1)


@pytest.mark.parametrize("path", ["missing/undo.json", "zones", "-"])
def test_nothing_is_applied_if_the_plan_cannot_be_saved(zones, path):
    assert path in zones.apply([endpoint("a", A)], "--save-undo", path, status=2).stderr
    assert zones.records() == []


def test_flags_still_limit_it(zones):
    zones.apply(many(12), *SAVE)
    for flag in (
        "--policy=upsert-only",
        "--max-delete=3",
        "--domain=n1.example.com",
        "--owner=you",
    ):
        apply_plan(zones, "undo.json", flag, status=2)
    assert len(zones.records()) == 12


@pytest.mark.parametrize(
    ("forgery", "says"),
    [("owner", "another owner's marker"), ("unmarked", "not ours"), ("hidden", "do not show")],
)
def test_an_edited_plan_gains_nothing(zones, forgery, says):
    zones.apply([endpoint("a", A)], *SAVE)
    file = zones.path.parent / "undo.json"
    plan = json.loads(file.read_text())
    (name,) = plan["found_names"]
    if forgery == "owner":
        plan["owner"] = "you"
    elif forgery == "unmarked":
        zones.file.write_text(HEAD + f"a A {A}\n")
        name["delete"] = [each for each in name["delete"] if each["type"] == "A"]
    else:
        plan["changes"] = []
    file.write_text(with_checksum(plan))
    assert says in apply_plan(zones, file, status=2).stderr
    assert zones.records() == a_records(a=A)


def test_the_controller_keeps_the_newest_plans(zones, tmp_path):
    folder = tmp_path / "un[d]o"
    folder.mkdir()
    (folder / "notes.json").write_text("x" * 50000)
    flags = ["--once", "--undo-folder", folder, "--undo-max-bytes", 3 * 4096]
    for number in (1, 2, 3, 4, 5, 5):
        zones.clouddns("run", *zones.flags([endpoint("a", f"192.0.2.{number}")]), *flags)
    plans = sorted(folder.glob("undo-*"), reverse=True)
    assert len(plans) == 3 and (folder / "notes.json").exists()
    for plan in plans:
        apply_plan(zones, plan)
    assert zones.records() == a_records(a=B)
    assert "raise --undo-max-bytes" in zones.clouddns("run", *zones.flags(many(30)), *flags).stderr
    assert len(zones.records()) == 30 and sorted(folder.glob("undo-*"), reverse=True) == plans


def test_a_folder_that_goes_away_stops_no_sync(zones, tmp_path):
    flags = zones.flags([])
    zones.clouddns("run", *flags, "--undo-folder", "me.json", status=2)
    running = Controller(zones, "-f", "me.json", "--undo-folder", "undo", "--interval=50ms")
    running.until((tmp_path / "undo").exists)
    (tmp_path / "undo").rmdir()
    zones.flags([endpoint("a", A)])
    running.reaches(a=A)
    running.until(lambda: "no undo plan is kept" in running.file.read_text())


@pytest.mark.parametrize("words", ["apply --save-undo", "plan --save", "terraform --save"])
@pytest.mark.parametrize("path", ["dns/../dns/input.yaml", "config.yaml"])
def test_an_output_file_never_replaces_an_input(clouddns, zones, tmp_path, words, path):
    (tmp_path / "dns").mkdir()
    (tmp_path / "dns/input.yaml").write_text(json.dumps({"endpoints": [endpoint("a", A)]}))
    (tmp_path / "config.yaml").write_text("owner: me")
    before = (tmp_path / path).read_text()
    for source in "dns/input.yaml", "dns":
        flags = ["-f", source, "--config", "config.yaml", *zones.provider]
        assert "an input" in clouddns(*words.split(), path, *flags, status=2).stderr
    assert (tmp_path / path).read_text() == before and zones.records() == []


def test_a_saved_plan_is_not_an_input_file(clouddns, zones):
    clouddns("apply", *zones.flags([endpoint("a", A)]), *SAVE)
    refused = clouddns("apply", "-f", "undo.json", "--owner", "me", *zones.provider, status=2)
    assert "this is a saved plan" in refused.stderr
