"""How a running controller follows the change log of Cloud DNS."""

import signal
import threading

import pytest
from zonefiles import endpoint

ZONES, SETS = "dns.managedZones.list", "dns.resourceRecordSets.list"
LOG, CHANGE = "dns.changes.list", "dns.changes.create"


@pytest.fixture
def cycles(cloud_dns, google):
    """Run a controller, with an event (or None) as each timed cycle starts; give the requests."""

    def run(names, *events, audit="1000h"):
        over = threading.Event()
        for event in (None, *events, over.set):
            google.before(ZONES, lambda _, event=event: event and event())
        wanted = [endpoint(f"n{i}", "192.0.2.1") for i in range(names)]
        flags = [*cloud_dns.flags(wanted), "--interval", "200ms", "--audit", audit]
        with (cloud_dns.clouddns.folder / "log").open("w") as log:
            process = cloud_dns.clouddns.start("run", *flags, stderr=log, stdout=log)
        assert over.wait(60)
        process.send_signal(signal.SIGTERM)
        assert process.wait(10) == 0
        starts = [at for at, request in enumerate(google.requests) if request.action == ZONES]
        return [google.requests[starts[i] : starts[i + 1]] for i in range(1, len(events) + 1)]

    return run


def actions(cycle):
    return [request.action for request in cycle]


def names_read(cycle):
    """None stands for a page of a listing."""
    return [request.query.get("name") for request in cycle if request.action == SETS]


def test_the_change_log_leads_to_an_edit_with_no_listing(cycles, cloud_dns):
    zone = cloud_dns.zone

    def meddle():
        zone.put("n1.example.com", "A", "192.0.2.66")
        zone.remove("n2.example.com", "A")

    # If the server is slow to give the log, a later cycle makes the repair.
    _, *repair, idle = cycles(1600, None, meddle, *[None] * 8)
    requests = [request for cycle in repair for request in cycle]
    assert {"n1.example.com.", "n2.example.com."} <= set(names_read(requests))
    assert names_read(requests).count(None) <= len(repair)  # the audit's one page in each cycle
    assert actions(requests).count(CHANGE) == 1
    assert len(idle) <= 3
    assert list(cloud_dns.records().values()) == [["192.0.2.1"]] * 1600


@pytest.mark.parametrize("event", ["gap", "made again"])
def test_a_gap_in_the_log_has_the_zone_read_again(cycles, cloud_dns, google, event):
    google.dns.page_size = 5

    def leave_a_gap():
        cloud_dns.zone.remove("n9.example.com", "A")
        cloud_dns.zone.put("other.example.com", "TXT", '"x"')
        cloud_dns.zone.log_length = 1

    def make_again():
        old = google.dns.zones.pop("example-com")
        cloud_dns.zone = google.add_zone("example.com")
        cloud_dns.zone.id = cloud_dns.zone.resource["id"] = old.id
        cloud_dns.zone.put("other.example.com", "TXT", '"x"')
        assert cloud_dns.zone.changes[-1]["id"] == old.changes[-1]["id"]

    cycles(20, None, leave_a_gap if event == "gap" else make_again)
    assert len(cloud_dns.records()) == 21


def test_without_the_log_the_audit_still_finds_an_edit(cycles, cloud_dns, google):
    google.denied.add(LOG)
    cycles(3, lambda: cloud_dns.zone.remove("n1.example.com", "A"), None, audit="200ms")
    assert len(cloud_dns.records()) == 3
