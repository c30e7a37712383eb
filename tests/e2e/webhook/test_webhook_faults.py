"""Webhooks that fail, lie or lag, and a command that is killed between two writes."""

import json
import subprocess
import time

import pytest
from clouds import digest, many, want
from cost import Stepper
from objects import eventually
from servers.loopback import Reply
from servers.webhook import Failure

A, B = "192.0.2.1", "192.0.2.2"


def test_a_refused_name_fails_alone(any_hook):
    any_hook.server.refused = {"n3.example.com"}
    result = any_hook.run("apply", many(6), status=3).json
    assert [c["name"] for c in result["changes"] if c["result"] != "applied"] == ["n3.example.com"]
    (problem,) = result["problems"]
    hidden = any_hook.server.habits.hides_failures
    assert ("did not take effect" if hidden else "HTTP 500") in problem["message"]
    assert len(any_hook.zone.values()) == 5
    # After a 204 the record may still appear, so its marker stays.
    assert any_hook.zone.marker_count() == 5 + hidden
    any_hook.server.refused = set()
    any_hook.sync(many(6))


@pytest.mark.parametrize("habits", ["hides-failures"])
def test_no_record_is_written_without_its_marker(hook):
    hook.server.refused = {"TXT"}
    said = hook.run("apply", many(2), status=3).stderr
    assert "the create of the marker" in said and hook.server.sets == {}


@pytest.mark.parametrize("habits", ["hides-failures"])
def test_a_delete_that_did_not_take_effect_keeps_the_marker(hook):
    hook.sync(many(1))
    hook.server.refused = {"A"}
    assert "did not take effect" in hook.run("apply", [], status=3).stderr
    assert hook.run("apply", [want("n0", "to.example.net")], status=3).codes == ["rejected"]
    assert hook.zone.values() == [f"n0 A {A}"] and hook.zone.marker("n0")


def test_a_refused_change_of_type_puts_the_old_record_back(hook):
    hook.sync([want("www", A)])
    before = dict(hook.server.sets)
    hook.server.refused = {"CNAME"}
    assert hook.run("apply", [want("www", "to.example.net")], status=3).codes == ["rejected"]
    assert hook.server.sets == before


@pytest.mark.parametrize("habits", ["deletes-first"])
def test_an_update_that_stops_half_way_is_finished_later(hook):
    hook.sync([want("www", A)])
    hook.server.refused = {B}
    hook.run("apply", [want("www", B)], status=3)
    assert hook.zone.values() == [f"www A {A}"], "what the webhook deleted is put back"
    hook.server.refused = set()
    hook.sync([want("www", B)])
    assert hook.zone.values() == [f"www A {B}"]


@pytest.mark.parametrize("habits", ["deletes-first"])
def test_a_marker_that_an_update_has_lost_is_put_back(hook):
    def delete_and_fail(_request):
        hook.zone.remove(hook.zone.marker_label("www"), "TXT")
        return Failure()

    hook.sync([want("www", A)])
    hook.server.before("apply", delete_and_fail)
    hook.run("apply", [want("www", B)], status=3)
    hook.sync([want("www", B)])


@pytest.mark.parametrize("habits", ["deletes-first"])
def test_a_type_that_is_stored_but_not_listed_is_reported(hook):
    hook.spec = hook.server.spec(type="MX")
    result = hook.run("apply", [want("@", "10 mx.example.net", type="MX")], status=3)
    assert "did not take effect" in result.stderr


def test_a_ttl_that_the_provider_raises_is_reported(hook):
    hook.server.min_ttl = 600
    said = hook.run("apply", [want("www", A, ttl=60)], status=3).stderr
    assert f"only in part; the provider now has 600 {A}" in said
    assert hook.sync([want("www", A, ttl=600)]).json["changes"] == []


def test_a_listing_that_lags_is_read_again(hook):
    hook.server.after("apply", lambda *_: hook.server.before("list", Reply("[]")))
    hook.sync(many(1))
    assert len(hook.writes()) == 2


@pytest.mark.parametrize("when", ["before", "after"])
@pytest.mark.parametrize("fault", [Reply(lost=True), Reply(status=504)], ids=["lost", "504"])
def test_a_lost_response_is_read_back(hook, when, fault):
    getattr(hook.server, when)("apply", fault)
    assert [change["result"] for change in hook.sync(many(3)).json["changes"]] == ["applied"] * 3
    assert len(hook.writes()) == (7 if when == "before" else 6)


def test_a_write_that_fails_and_takes_effect_counts(hook):
    hook.server.after("apply", Failure(), None)
    hook.sync(many(2))
    assert len(hook.writes()) == 4


def test_a_record_that_appears_after_the_marker_is_not_taken(any_hook):
    any_hook.server.after("apply", lambda *_: any_hook.zone.put("n0 A 60 192.0.2.9"))
    assert any_hook.run("apply", many(1), status=3).codes == ["not-owned"]
    assert (any_hook.zone.values(), any_hook.zone.marker_count()) == (["n0 A 192.0.2.9"], 0)


@pytest.mark.parametrize("habits", ["drops-ttls"])
@pytest.mark.parametrize(("other", "winner"), [("ash", "ash"), ("yew", "me")])
def test_of_two_claims_the_lower_owner_id_stays(hook, other, winner):
    claim = f"v=1 name=n0.example.com type=A owner={other} rev=1 sum={digest(B, 8)} source=file"
    marker = f"{hook.zone.marker_label('n0')} TXT 0 {claim}"
    hook.server.before("apply", lambda _: hook.zone.put(marker))
    result = hook.run("apply", many(1), status=0 if winner == "me" else 3)
    (left,) = hook.zone.marker("n0")
    assert f"owner={winner} " in left
    assert hook.zone.values() == ([f"n0 A {A}"] if winner == "me" else [])
    assert winner == "me" or "ash has claimed the name at the same time" in result.stderr


@pytest.mark.parametrize("target", [B, "to.example.net", None])
def test_the_command_is_killed_after_each_write(hook, target):
    wanted = [want("www", target)] if target else []
    for writes in range(1, 5):
        hook.sync([want("www", A)])
        hook.server.hooks["after"].clear()
        hook.server.after("apply", lambda *_: None, writes - 1)
        hook.server.after("apply", lambda *_: hook.clouddns.started[-1].kill())
        hook.clouddns.start("apply", *hook.flags(wanted)).wait(60)
        hook.server.hooks["after"].clear()
        hook.sync(wanted)
        assert [line.split()[-1] for line in hook.zone.values()] == [target] * bool(target)
        assert len(hook.zone.marker("www")) == bool(target) and "next=" not in str(hook.server.sets)


@pytest.mark.parametrize("habits", ["hides-failures"])
@pytest.mark.parametrize("registry", ["clouddns", "external-dns"])
def test_a_listing_that_has_lost_the_markers_is_a_failure(hook, registry):
    def lose_the_zone(*_):
        hook.server.unreadable = {"example.com"}

    hook.sync(many(3), "--registry", registry)
    hook.actions()
    hook.server.after("list", lose_the_zone)
    result = hook.run("apply", many(4), "--registry", registry, status=3)
    assert result.codes == ["zone-failed"] and "lost all 3 ownership markers" in result.stderr
    assert hook.writes() == []


def test_a_running_sync_writes_nothing_until_it_believes_an_empty_zone(hook):
    for grace, changes in ("1h", 0), ("0s", 3):
        hook.server.sets.clear()
        hook.spec = hook.server.spec(marker_grace=grace)
        with Stepper(hook, many(3)) as sync:
            sync.apply()
            sync.timed()
            hook.server.sets.clear()
            sync.timed()
            assert len(hook.zone.values()) == changes


@pytest.mark.parametrize(
    ("fault", "says"),
    [
        (Failure(), "HTTP 500"),
        (Reply(""), "GET /records"),
        (Reply("<html>"), "GET /records"),
        (Reply("{}"), "not a JSON array"),
        (Reply('[{"dnsName": "a.example.com"}]'), "no recordType"),
        (Reply('[{"dnsName": "a", "recordType": "A", "targets": "x"}]'), "wrong kind"),
        (Reply("[" + " " * 100 + "]", cut=True), "GET /records"),
        (Reply("404 page not found\n", 404), "version 1 of the protocol"),
    ],
)
def test_a_bad_listing_fails_the_zone(hook, fault, says):
    hook.server.before("list", fault, None)
    result = hook.run("apply", many(1), status=3)
    assert result.codes == ["zone-failed"] and says in result.stderr and hook.writes() == []


def test_what_we_cannot_express_is_left_alone(hook):
    listed = [
        {"dnsName": "n0.example.com", "recordType": "A", "targets": [B], "setIdentifier": "eu"},
        {"dnsName": "N1.example.com.", "recordType": "A", "targets": ["alias.example.net"]},
        {"dnsName": "bücher.example.com", "recordType": "A", "targets": [B]},
        {"dnsName": "no name..", "recordType": "LOC", "targets": None},
    ]
    hook.server.before("list", Reply(json.dumps(listed)), None)
    result = hook.run("apply", [*many(2), want("bücher", A)], status=3)
    assert [problem["code"] for problem in result.json["problems"]] == ["not-owned"] * 3


@pytest.mark.parametrize("habits", ["hides-failures"])
def test_a_hold_that_did_not_take_effect_holds_new_names_back(hook):
    hook.sync(many(12))
    hook.server.refused = {f"hold-{digest('me', 13)}._clouddns.example.com"}
    result = hook.run("apply", [want("new", A)], status=3)
    assert "cannot write the hold record" in result.stderr
    assert len(hook.zone.values()) == 12 and not hook.zone.marker("new")


@pytest.mark.parametrize("habits", ["deletes-first"])
def test_a_write_without_effect_is_not_repeated_in_every_cycle(hook):
    hook.spec = hook.server.spec(type="MX")
    with Stepper(hook, [want("@", "10 mx.example.net", type="MX")]) as sync:
        assert ["apply" in sync.apply() for _ in range(5)] == [True, True, False, False, False]


def test_a_controller_finishes_its_names_when_input_changes_and_at_a_stop(hook):
    file = hook.clouddns.folder / "input.yaml"
    hook.server.after("apply", lambda *_: time.sleep(0.02), None)
    flags = hook.flags(many(60))
    process = hook.clouddns.start("run", *flags, "--interval=200ms", stderr=subprocess.DEVNULL)
    eventually(lambda: len(hook.writes()) > 5)
    file.with_suffix(".new").write_text(json.dumps({"endpoints": [*many(60), want("late", A)]}))
    file.with_suffix(".new").replace(file)
    eventually(lambda: ("late.example.com", "A") in hook.server.sets, seconds=60)
    eventually(lambda: len(hook.server.sets) == 122, seconds=60)
    assert len(hook.writes()) == 122
    hook.flags([want(f"n{i}", B) for i in range(10)] + many(60)[10:] + [want("late", A)])
    eventually(lambda: len(hook.writes()) > 123)
    process.terminate()
    assert process.wait(60) == 0 and "next=" not in str(hook.server.sets)


def test_a_silent_webhook_times_out(hook):
    hook.spec = hook.server.spec(timeout="200ms")
    hook.server.before("apply", Reply(stall=True), None)
    assert "timed out" in hook.run("apply", many(20), status=1).stderr
    assert len(hook.writes()) < 20, "it stops after a few lost responses"


def test_a_zone_that_cannot_be_read_is_not_called_unchanged(clouddns, tmp_path, closed_port):
    (tmp_path / "none.yaml").write_text("endpoints: []")
    spec = f"webhook:url=http://127.0.0.1:{closed_port},zone=example.com"
    result = clouddns("plan", "-f", "none.yaml", "--owner=me", "--provider", spec, status=3)
    assert result.stdout == "No changes, but a zone or a source could not be read.\n"
