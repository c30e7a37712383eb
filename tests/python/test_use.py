"""The package as its user meets it."""

import importlib.resources
import inspect
import logging
import os
import signal
import threading
from datetime import timedelta

import clouddns
import pytest


def test_a_sync_converges(sync, wanted):
    wanted.add("Bücher.example.com.", "2001:DB8::0:1", ttl=timedelta(minutes=1))
    report = sync.apply(wanted)
    assert [(each.name, each.after.ttl, each.after.targets) for each in report.changes] == [
        ("www.example.com", 300, ("192.0.2.1",)),
        ("xn--bcher-kva.example.com", 60, ("2001:db8::1",)),
    ]
    assert {each.result for each in report.changes} == {clouddns.Result.APPLIED}
    assert sync.plan(wanted).is_empty


def test_a_bad_name_is_a_problem_and_no_exception(sync, wanted):
    wanted.add("www.example.org", "192.0.2.1")
    report = sync.apply(wanted)
    assert [(each.code, each.name) for each in report.problems] == [("no-zone", "www.example.org")]
    assert [str(each.outcome) for each in report.verdicts] == ["changed", "failed"]


def test_each_status_has_an_exception():
    statuses = {kind.status for kind in clouddns.Error.__subclasses__()}
    assert statuses == set(clouddns.Status) - {clouddns.Status.OK}
    with pytest.raises(clouddns.InvalidError, match="zonefile") as raised:
        clouddns.Provider.open("zonefil")
    assert not raised.value.retryable
    assert clouddns.RetryError().retryable


def test_it_is_documented_and_typed():
    assert importlib.resources.files("clouddns").joinpath("py.typed").is_file()
    for name in clouddns.__all__:
        value = getattr(clouddns, name)
        assert not (inspect.isclass(value) or inspect.isfunction(value)) or value.__doc__, name
    assert "clouddns_" not in clouddns.Sync.apply.__doc__


def test_logs_go_to_logging(sync, caplog):
    source = clouddns.Source()
    source.add_text("in.yaml", "endpoints: [{name: www.example.com, targets: [192.0.2.1]}]")
    with caplog.at_level(logging.INFO, "clouddns"):
        clouddns.Controller(once=True).run(source, sync)
    assert any("www.example.com" in message for message in caplog.messages)


@pytest.fixture
def quiet_source():
    """Waiting on it never ends by itself."""
    source = clouddns.Source()
    source.add_text("in.yaml", "endpoints: []")
    source.read()
    return source


def test_an_input_that_was_never_read_is_not_waited_for(quiet_source):
    quiet_source.add_text("more.yaml", "endpoints: [{name: example.com, targets: [192.0.2.1]}]")
    quiet_source.wait(timeout=30)
    assert len(quiet_source.read()) == 1


def test_ctrl_c_ends_a_blocking_call(quiet_source):
    # A shell's background job starts with the signal ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Timer(0.1, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt) as raised:
        quiet_source.wait(timeout=30)
    assert not isinstance(raised.value.__context__, clouddns.TimeoutError)
    assert len(quiet_source.read()) == 0


def test_a_timeout_and_a_cancel_end_it_too(quiet_source):
    with pytest.raises(TimeoutError):
        quiet_source.wait(timeout=0.05)
    context = clouddns.Context()
    threading.Timer(0.05, context.cancel).start()
    with pytest.raises(clouddns.CancelledError):
        quiet_source.wait(context=context, timeout=30)


def test_text_that_is_not_utf8_passes_both_ways(sync):
    wanted = clouddns.Endpoints()
    wanted.add("example.com", "caf\udce9", type="TXT")
    assert sync.apply(wanted).changes[0].after.targets == ("caf\udce9",)
