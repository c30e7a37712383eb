"""The provider conformance suite, on each built-in and on an outside provider."""

import subprocess

import pytest
from harness import ACCESS_KEY_ID, BUILD, SECRET_ACCESS_KEY
from servers.aws import Aws
from servers.webhook import Webhook

CHECKS = 20


@pytest.fixture
def conform(environment):
    """Run a program of the suite, and return its lines by outcome."""

    def run(*args, program="conformance", status=0):
        command = [BUILD / "tests" / "conformance" / program, *args]
        done = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=120)
        assert (done.returncode, done.stderr) == (status, ""), done.stdout
        lines = done.stdout.splitlines()
        assert status or sum(line.startswith("ok ") for line in lines) == CHECKS
        return [line for line in lines if line.startswith(("not ok", "Bail")) or "SKIP" in line]

    return run


def test_memory(conform):
    assert conform("memory:zone=example.com,routing=weighted,page_size=7", "example.com") == []


def test_zonefile(conform, zones):
    zones.file.write_text(zones.file.read_text() + "theirs A 192.0.2.9 ; by hand\n")
    before = zones.records()
    (skipped,) = conform(zones.provider[1], "example.com")
    assert "weighted" in skipped and zones.records() == before


def test_route53(conform):
    with Aws(ACCESS_KEY_ID, SECRET_ACCESS_KEY) as aws:
        zone = aws.add_zone("example.com")
        before = zone.sets()
        assert conform(f"route53:endpoint={aws.url}", "example.com") == []
        assert zone.sets() == before


def test_google(conform, google):
    zone = google.add_zone("example.com")
    zone.put("theirs.example.com", "A", "192.0.2.9")
    before = dict(zone.sets)
    assert conform(google.spec(), zone.name) == []
    assert zone.sets == before
    names = {
        s["name"] for change in zone.changes[2:] for s in change["additions"] + change["deletions"]
    }
    assert all("conformance-" in name or "._clouddns." in name for name in names)


@pytest.mark.parametrize("program", ["bind", "knot"])
def test_rfc2136(conform, request, program):
    server = request.getfixturevalue(program)
    before = [each for each in server.transfer("example.org") if each[1] != "SOA"]
    (skipped,) = conform(server.spec("example.org"), "example.org")
    assert "weighted" in skipped
    assert [each for each in server.transfer("example.org") if each[1] != "SOA"] == before


@pytest.mark.unsanitized
@pytest.mark.parametrize("habits", ["reference", "hides-failures"])
def test_webhook(conform, habits):
    with Webhook(habits) as server:
        skipped = conform(f"{server.spec()},type=MX,type=CAA,type=PTR,type=HTTPS", "example.com")
        assert len(skipped) == 7 and server.sets == {}


def test_an_outside_provider_without_atomic_batches(conform):
    skipped = conform("not-atomic", program="conformance-outside")
    assert sum("does not declare atomic" in line for line in skipped) == 3


def test_an_outside_provider(conform):
    assert len(conform(program="conformance-outside")) == 2, "it has no routing, and few types"


@pytest.mark.parametrize(
    ("defect", "check"),
    [
        ("two-steps", "whole or not at all"),
        ("never-stale", "match exactly"),
        ("one-page", "pages"),
        ("checks-first", "interrupted"),
    ],
)
def test_a_defect_in_a_provider_is_caught(conform, defect, check):
    assert any(check in line for line in conform(defect, program="conformance-outside", status=1))


def test_a_zone_that_is_not_there_stops_it(conform):
    assert "exactly one zone" in conform("memory:zone=example.com", "example.org", status=1)[0]
