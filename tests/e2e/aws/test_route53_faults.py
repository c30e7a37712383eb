"""Races, error responses, throttling and network faults on Route 53."""

import itertools
import signal
import subprocess
import threading
import time

import pytest
from harness import ACCESS_KEY_ID, SECRET_ACCESS_KEY, require_program
from hosted import READ, WRITE, numbered
from servers.aws import Aws, Bucket, Refusal, Reply
from zonefiles import endpoint

TWO = [endpoint("a", "192.0.2.1"), endpoint("b", "192.0.2.2")]
BOTH = ["a.example.com A 300 192.0.2.1", "b.example.com A 300 192.0.2.2"]
PAGE = "<html><body>Sign in to the guest network</body></html>"


@pytest.mark.parametrize("bare", [False, True])
@pytest.mark.parametrize(("kind", "value"), [("A", "192.0.2.9"), ("CNAME", "example.net")])
def test_a_lost_race_keeps_the_winners_record(route53, aws, bare, kind, value):
    aws.bare_batch_errors = bare
    aws.before(WRITE, lambda _: route53.zone.put("a.example.com", kind, 60, [value]))
    assert route53.apply(TWO, status=3).codes == ["not-owned"]
    assert route53.zone.lines() == [f"a.example.com {kind} 60 {value}", BOTH[1]]


def test_a_rejected_name_fails_alone(route53, aws):
    aws.route53.refused.add("svc-7.example.com")
    checked = endpoint("app", "192.0.2.1", set_id="a", routing={"weight": 1}, health_check="gone")
    problems = route53.apply([*numbered(20), checked], status=3).json["problems"]
    assert [(p["name"], p["code"]) for p in problems] == [
        ("app.example.com", "rejected"),
        ("svc-7.example.com", "rejected"),
    ]
    assert "NoSuchHealthCheck" in problems[0]["message"] and len(route53.zone.lines()) == 19


@pytest.mark.parametrize("when", ["before", "after"])
@pytest.mark.parametrize(
    "fault", [Reply(lost=True), Reply("x" * 99, cut=True), Reply(PAGE, 502), Reply(PAGE)]
)
def test_a_write_with_an_unknown_outcome_is_read_back_before_a_retry(route53, aws, when, fault):
    getattr(aws, when)(WRITE, fault)
    route53.apply(TWO)
    assert route53.zone.lines() == BOTH
    actions = [request.action for request in aws.requests]
    assert actions[actions.index(WRITE) + 1] != WRITE
    assert actions.count(WRITE) == (2 if when == "before" else 1)


@pytest.mark.parametrize("code", ["Throttling", "PriorRequestNotComplete"])
def test_a_throttled_write_is_sent_again(route53, aws, code):
    aws.before(WRITE, Refusal(code, "Rate exceeded"), times=3)
    route53.apply(TWO)
    assert route53.zone.lines() == BOTH and len(aws.calls(WRITE)) == 4


def test_a_signal_does_not_wait_for_a_throttled_write(route53, aws, clouddns):
    throttled = threading.Event()
    aws.before(WRITE, lambda _: throttled.set() or Refusal("Throttling", "Rate"), times=None)
    process = clouddns.start("apply", *route53.flags(TWO))
    assert throttled.wait(30)
    process.terminate()
    assert process.wait(20) in (1, 3) and '"unknown"' not in process.stdout.read()


def test_a_first_sync_completes_under_request_and_change_throttling(route53, aws):
    aws.route53.request_bucket, aws.route53.change_bucket = Bucket(5, 20), Bucket(1000, 1500)
    route53.apply(numbered(2000))
    assert len(route53.zone.lines()) == 2000
    assert sum(request.refusal == "Throttling" for request in aws.requests) < 40


def test_rate_and_retry_after_are_kept(route53, aws):
    route53.spec = "route53:rate=5"
    aws.before(WRITE, Reply(status=429, headers={"Retry-After": "1"}))
    started = time.monotonic()
    route53.apply(TWO)
    first, second = aws.calls(WRITE)
    assert second.time - first.time >= 1
    assert first.time - started >= 0.2 * aws.requests.index(first)


def test_one_denied_zone_fails_alone(route53, aws):
    aws.route53.denied_zones.add(aws.add_zone("example.org").id)
    result = route53.apply([*TWO, {"name": "a.example.org", "targets": ["192.0.2.1"]}], status=3)
    assert result.codes == ["zone-failed"] and f"route53:{READ} is denied" in result.stderr
    assert route53.zone.lines() == BOTH


def test_a_denied_write_says_what_the_markers_need(route53, aws):
    aws.denied.add(WRITE)
    result = route53.apply(TWO, status=None)
    assert result.codes == ["zone-failed"] and len(aws.calls(WRITE)) == 3  # both, then each alone
    assert f"route53:{WRITE} is denied" in result.stderr
    assert "TXT and the names *._clouddns.example.com" in result.stderr


def without(element):
    return lambda _, reply: Reply(reply.body.replace(f"{element}>", "Other>"))


@pytest.mark.parametrize("action", ["ListHostedZones", READ])
@pytest.mark.parametrize(
    "fault",
    [
        Reply(PAGE),
        Reply(f"<!DOCTYPE html>{PAGE}"),
        Reply(PAGE, 404),
        Reply(""),
        lambda _, reply: Reply(reply.body[:-40]),
        lambda _, reply: Reply(reply.body.replace("false</IsT", "true</IsT")),
        without("IsTruncated"),
        lambda _, reply: Reply(reply.body.replace("Sets>", "X>").replace("Zones>", "X>")),
    ],
)
def test_a_malformed_response_is_never_an_empty_listing(route53, aws, action, fault):
    aws.after(action, fault, times=None)
    result = route53.apply(TWO, status=None)
    assert result.returncode in (1, 3) and f"route53:{action}" in result.stderr
    assert not aws.calls(WRITE)


@pytest.mark.parametrize("action", ["ListHostedZones", READ])
def test_a_truncated_listing_is_read_again(route53, aws, action):
    route53.apply(TWO)
    aws.after(action, lambda _, reply: Reply(reply.body, cut=True), times=2)
    assert route53.apply(TWO).json["changes"] == []


@pytest.mark.parametrize("action", ["ListHostedZones", READ])
def test_repeating_page_tokens_are_an_error(route53, aws, clouddns, action):
    tokens = itertools.cycle("ab")

    def repeat(request):
        request.query.clear()
        token = f"{next(tokens)}.example.com."
        more = f"<NextMarker>{token}</NextMarker><NextRecordName>{token}</NextRecordName>"
        first = aws.route53.answer(request).body
        return Reply(first.replace("false</IsTruncated>", f"true</IsTruncated>{more}"))

    aws.before(action, repeat, times=None)
    assert clouddns("export", "--provider", "route53", status=None).returncode in (1, 3)
    assert len(aws.calls(action)) < 20


def test_a_huge_response_is_refused(route53, aws):
    aws.before(READ, Reply(" " * (33 << 20)), times=None)
    assert "over the limit" in route53.apply(TWO, status=None).stderr


def test_a_stalled_request_is_retried(route53, aws):
    route53.spec = "route53:timeout=500ms"
    aws.before(READ, Reply(stall=True))
    route53.apply(TWO)
    assert route53.zone.lines() == BOTH


def test_the_deadline_ends_a_stall(route53, aws):
    aws.before("ListHostedZones", Reply(stall=True))
    assert "timed out" in route53.apply(TWO, "--timeout", "300ms", status=1, timeout=20).stderr


def test_a_redirect_is_not_followed(route53, aws):
    with Aws(ACCESS_KEY_ID, SECRET_ACCESS_KEY) as elsewhere:
        location = {"Location": f"{elsewhere.url}/2013-04-01/hostedzone"}
        aws.before("ListHostedZones", Reply(status=307, headers=location), times=None)
        assert "redirect" in route53.apply(TWO, status=1).stderr
        assert not elsewhere.requests


def test_a_certificate_must_be_trusted(route53, tmp_path):
    pem = tmp_path / "server.pem"
    make = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test"
    make += f" -addext subjectAltName=IP:127.0.0.1 -keyout {pem} -out {pem}"
    subprocess.run([require_program("openssl"), *make.split()], check=True, capture_output=True)
    with Aws(ACCESS_KEY_ID, SECRET_ACCESS_KEY, pem) as secure:
        zone = secure.add_zone("example.com")
        route53.spec = f"route53:endpoint={secure.url}"
        assert "certificate" in route53.apply(TWO, status=1).stderr
        assert not secure.requests
        route53.apply(TWO, env={"AWS_CA_BUNDLE": pem})
        assert zone.lines() == BOTH


def test_kill_9_leaves_no_record_without_its_marker(route53, aws, clouddns):
    wanted, written = numbered(700), threading.Event()
    aws.after(WRITE, lambda *_: written.set() or Reply(stall=True))
    process = clouddns.start("apply", *route53.flags(wanted))
    assert written.wait(30)
    process.send_signal(signal.SIGKILL)
    process.wait()
    assert 0 < len(route53.zone.records()) == len(route53.zone.markers()) < 700
    route53.converge(wanted)
    assert len(route53.zone.records()) == 700
