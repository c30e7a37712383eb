"""Records on real BIND and Knot."""

import subprocess
import threading

import pytest
from clouds import many, want
from harness import ROOT, require_program
from manual import samples
from name_servers import OPEN, READ_ONLY, SIGNED, Bind, Knot
from objects import eventually
from planning import test_situations
from record_samples import ENDPOINTS, PRINTER, SHA256

A, B = "192.0.2.1", "192.0.2.2"
SITUATIONS = [
    test_situations.test_the_marker_has_its_documented_form,
    test_situations.test_a_rename_then_an_empty_list,
    test_situations.test_records_of_others_stay,
    test_situations.test_the_apex_a_wildcard_and_the_longest_label,
    test_situations.test_spelling_makes_no_difference,
    test_situations.test_a_name_changes_type_in_one_write_each_time,
    test_situations.test_a_lost_address_or_failed_lookup_keeps_the_record,
    test_situations.test_a_changed_record_is_repaired_while_wanted_and_else_given_up,
    test_situations.test_a_marker_without_its_record_protects_nothing,
    test_situations.test_what_we_do_not_understand_in_a_marker_is_kept,
    test_situations.test_a_record_made_just_before_our_write_is_not_overwritten,
]


@pytest.mark.unsanitized
@pytest.mark.parametrize("situation", SITUATIONS, ids=lambda test: test.__name__)
def test_it_behaves_as_the_clouds_do(cloud, situation):
    situation(cloud)


def test_every_type_is_stored_and_removed(cloud):
    doh = "1 dns.example.net alpn=h2 dohpath=/q{?dns} ohttp mandatory=dohpath key700=a,ohttp"
    wanted = [
        *ENDPOINTS,
        PRINTER,
        want("_dns", doh, type="SVCB"),
        want("moved", "example.net", type="DNAME"),
        want("@", '0 issue "ca.example.net; account=(1)"', '0 issuewild ""', type="CAA"),
        want("@", "0 .", type="MX"),
        want("long", "é;()\\" * 3000, "", type="TXT"),
    ]
    cloud.sync(wanted)
    assert cloud.primary.query("printer.example.com", "TXT") == [
        '"plain"',
        '"txtvers=1" "" "note=\\"a b\\""',
    ]
    assert cloud.primary.query("child.example.com", "DS") == [f"60485 13 2 {SHA256}"]
    assert cloud.primary.query("host.example.com", "SSHFP") == [f"4 1 {'ab' * 20}"]
    cloud.sync([], "--allow-mass-delete")
    assert (cloud.zone.lines(), cloud.zone.marker_count()) == ([], 0)


def test_a_change_of_the_ttl_alone(cloud):
    cloud.sync([want("a", A, B)])
    cloud.sync([want("a", A, B, ttl=30)])
    assert cloud.zone.lines() == [f"a A 30 {A} | {B}"]


def test_a_wildcard_and_a_delegation_hide_nothing(cloud):
    cloud.zone.put("* A 60 192.0.2.9", "sub NS 60 ns.sub.example.com.", "ns.sub A 60 192.0.2.9")
    cloud.sync([want("a", A)])
    cloud.blocked([want("a", A), want("ns.sub", A)], by="not-owned")


@pytest.mark.parametrize(
    ("theirs", "ours"),
    [
        ("a CNAME 60 other.example.net.", want("a", A)),
        ("a A 60 192.0.2.9", want("a", "to.example.net")),
        ("a A 60 192.0.2.9", want("a", A)),
    ],
)
def test_a_create_that_the_server_would_ignore_or_merge_is_stale(cloud, theirs, ours):
    cloud.server.before("UPDATE", lambda _: cloud.zone.put(theirs))
    assert cloud.run("apply", [ours], status=3).codes == ["not-owned"]
    assert (cloud.zone.lines(), cloud.zone.marker_count()) == ([theirs], 0)


def test_a_change_to_a_cname_notices_a_new_record_of_another_type(cloud):
    cloud.sync([want("a", A)])
    cloud.server.before("UPDATE", lambda _: cloud.zone.put('a TXT 60 "theirs"'))
    assert cloud.run("apply", [want("a", "to.example.net")], status=3).codes == ["not-owned"]
    assert cloud.zone.lines() == [f"a A 300 {A}", 'a TXT 60 "theirs"']


@pytest.mark.parametrize(
    ("wanted", "says"),
    [
        (want("lone", f"1 13 2 {SHA256}", type="DS"), "needs a delegation"),
        (want("used", "example.net", type="DNAME"), "hide the records below"),
        (want("www.moved", A), "DNAME"),
    ],
)
def test_what_the_server_would_drop_or_hide_fails_alone(on_bind, wanted, says):
    theirs = ["moved DNAME 60 example.net.", "www.used A 60 192.0.2.9"]
    on_bind.zone.put(*theirs)
    assert says in on_bind.run("apply", [wanted, want("a", A)], status=3).stderr
    assert on_bind.zone.lines() == [f"a A 300 {A}", *theirs]


def test_a_record_that_bind_refuses_fails_alone(on_bind):
    bad = [
        want("_x", A),
        want("big", *(f"198.51.100.{i}" for i in range(102))),
        want("mail", "10 nowhere.example.com", type="MX"),
    ]
    problems = on_bind.run("apply", [*many(8), *bad], status=3).json["problems"]
    assert [(p["code"], p["name"]) for p in problems] == [("rejected", w["name"]) for w in bad]
    assert "REFUSED" in problems[0]["message"] and "SERVFAIL" in problems[1]["message"]
    assert len(on_bind.zone.lines()) == on_bind.zone.marker_count() == 8


def test_a_batch_that_passes_one_message_is_split(on_bind):
    wanted = [want(f"n{i}", *(f"::{k + 2:x}" for k in range(90))) for i in range(40)]
    on_bind.sync(wanted)
    assert len(on_bind.zone.lines()) == 40 and len(on_bind.writes()) > 1


def test_a_signed_zone(cloud):
    zone = cloud.add_zone(SIGNED)
    cloud.use(SIGNED)
    name = f"www.{SIGNED}"
    eventually(lambda: cloud.primary.query(SIGNED, "RRSIG"))
    for target in A, "one.example.net", "two.example.net", B:
        line = f"A 300 {target}" if target in (A, B) else f"CNAME 300 {target}."
        cloud.sync([{"name": name, "targets": [target]}])
        assert zone.lines() == [f"www {line}"]
        assert (name, "RRSIG") in [each[:2] for each in cloud.primary.transfer(SIGNED)]
    cloud.sync([])
    assert zone.lines() == []


def test_a_zone_that_fails_does_so_alone(cloud):
    cloud.use("example.com", READ_ONLY, "absent.example")
    others = [{"name": f"a.{zone}", "targets": [A]} for zone in ("absent.example", READ_ONLY)]
    problems = cloud.run("apply", [want("a", A), *others], status=3).json["problems"]
    absent, read_only = sorted(problems, key=lambda problem: READ_ONLY in problem["name"])
    assert absent["code"] == "zone-failed" and "absent.example" in absent["message"]
    assert READ_ONLY in read_only["message"]
    assert cloud.zone.lines() == [f"a A 300 {A}"]


def test_unsigned_requests_must_be_asked_for(cloud):
    cloud.use(OPEN, key_file=None)
    assert "key_file" in cloud.run("apply", [], status=2).stderr
    cloud.use(OPEN, key_file=None, unsigned="true")
    cloud.sync([{"name": f"a.{OPEN}", "targets": [A]}])
    assert cloud.primary.query(f"a.{OPEN}", "A") == [A]


def test_two_owners_race_for_the_same_names(cloud):
    """Both have read the empty zone before either writes."""
    both_have_planned = threading.Barrier(2, timeout=30)
    cloud.server.before("UPDATE", lambda _: both_have_planned.wait() and None, times=2)
    writers = []
    for owner, address in ("blue", A), ("green", B):
        wanted = [want(f"n{i}", address) for i in range(250)]
        flags = cloud.flags(wanted, owner)
        (cloud.clouddns.folder / "input.yaml").rename(cloud.clouddns.folder / f"{owner}.yaml")
        writers.append(cloud.clouddns.start("apply", "-f", f"{owner}.yaml", *flags[2:]))
    for writer in writers:
        writer.communicate(timeout=60)
    assert 3 in [writer.returncode for writer in writers]
    sets = dict(cloud.zone.relative())
    for label in (f"n{i}" for i in range(250)):
        owner = {f"{label} A 300 {A}": "blue", f"{label} A 300 {B}": "green"}[sets[label]]
        marker = sets[cloud.zone.marker_label(label)]
        assert marker.count("owner=") == 1 and f"owner={owner} " in marker


@pytest.mark.parametrize(
    ("program", "language", "keygen"),
    [(Bind, "named", ["tsig-keygen"]), (Knot, "knot", ["keymgr", "-t"])],
)
def test_the_manuals_setup_works(clouddns, tmp_path_factory, program, language, keygen):
    folder = tmp_path_factory.mktemp("server")
    primary = program(folder, ["example.com"])
    made = subprocess.check_output([require_program(keygen[0]), *keygen[1:], "clouddns"])
    (folder / "clouddns.key").write_bytes(made)
    (sample,) = samples(language)
    (folder / "server.conf").write_text(primary.options() + sample.text)
    flags = ["--owner", "me", "--provider", primary.spec(key_file=folder / "clouddns.key")]
    with primary:
        clouddns("apply", "-f", ROOT / "examples/endpoints.yaml", *flags)
        assert primary.dig("www.example.com") == ["192.0.2.10"]


def test_zones_are_read_and_written_at_the_same_time(on_bind):
    zones = [on_bind.zone, on_bind.add_zone("example.org")]
    on_bind.use("example.com", "example.org")
    both_arrived = threading.Barrier(2, timeout=20)

    def wait_for_the_other_zone(_):
        both_arrived.wait()

    for kind in "AXFR", "UPDATE":
        on_bind.server.before(kind, wait_for_the_other_zone, 2)
    wanted = [{"name": f"n{i}.{zone.name}", "targets": [A]} for zone in zones for i in range(300)]
    on_bind.sync(wanted)
    assert not both_arrived.broken
    assert [len(zone.lines()) for zone in zones] == [300, 300]
