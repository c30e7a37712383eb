"""`clouddns run` and `clouddns mate`."""

import json
import socket
import threading
import time

import pytest
from hosted import WRITE
from objects import Controller, Listener, a_records, eventually, ingress, node, service
from servers.kubernetes import ApiServer
from zonefiles import HEAD, endpoint

A, B = "192.0.2.1", "192.0.2.2"


@pytest.fixture
def server():
    with ApiServer() as api:
        api.put(service("a", A))
        yield api


@pytest.fixture
def write(tmp_path):
    def replace(content, name="in.json"):
        text = content if isinstance(content, str) else json.dumps({"endpoints": content})
        (tmp_path / "new").write_text(text)
        (tmp_path / "new").replace(tmp_path / name)

    return replace


def test_a_problem_is_logged_when_it_appears_and_when_it_clears(zones, write):
    listener = Listener()
    write([endpoint("a", A), endpoint("b", "192.0.2.999")])
    running = Controller(zones, "-f", "in.json", "--interval", "50ms", "--listen", listener.address)
    running.reports("invalid")
    listener.await_cycles(running, 5)
    assert [line.get("code") for line in running.log()] == [None, "invalid"]
    assert f"create a.example.com A {A}" in running.log()[0]["message"]
    assert listener.metric('problems{code="invalid"}') == 1
    assert listener.metric('names{outcome="unchanged"}') == 1
    write([endpoint("a", A), endpoint("b", B)])
    running.reports("invalid", cleared=True)
    listener.await_cycles(running, 5)
    assert len(running.log()) == 4
    assert listener.metric('problems{code="invalid"}') == 0
    assert listener.metric('changes_total{action="create"}') == 2
    assert listener.metric("last_success_timestamp_seconds") > 0
    assert listener.metric("requests_total") == 0
    assert [listener.get(path)[0] for path in ("/healthz", "/readyz", "/")] == [200, 200, 404]
    running.stop()


def test_a_file_that_turns_unreadable_removes_nothing(zones, write):
    listener = Listener()
    write([endpoint("a", A), endpoint("b", A)])
    write([endpoint("b", B)], "more.json")
    running = Controller(zones, "-f", "in.json", "-f", "more.json", "--listen", listener.address)
    records = sorted(a_records(a=A, b=A) + a_records(b=B))
    running.until(lambda: zones.records() == records)
    write(json.dumps({"endpoints": [endpoint("c", A), endpoint("a", A)]})[:-9])
    assert "in.json:1: broken JSON" in running.reports("source-failed")
    assert zones.records() == records
    assert [listener.get(path)[0] for path in ("/healthz", "/readyz")] == [200, 503]
    write([])
    running.reaches(b=B)
    running.stop()


def test_a_file_that_is_unreadable_at_the_start_is_wrong_usage(zones):
    flags = ["-f", "none.yaml", "--owner", "me", *zones.provider]
    assert "none.yaml: No such file" in zones.clouddns("run", *flags, status=2).stderr


def test_standard_input_is_remembered(zones, write, tmp_path):
    listener = Listener()
    write([endpoint("a", A)])
    with (tmp_path / "in.json").open() as file:
        flags = ["-f", "-", "--interval", "50ms", "--listen", listener.address]
        running = Controller(zones, *flags, stdin=file)
    listener.await_cycles(running, 3)
    assert len(running.log()) == 1 and zones.records() == a_records(a=A)


def test_a_timed_cycle_repairs_an_edit(zones, write):
    write([endpoint("a", A)])
    running = Controller(zones, "-f", "in.json", "--interval", "100ms", "--audit", "100ms")
    running.reaches(a=A)
    write(zones.file.read_text().replace(A, B), zones.file)
    running.reports("drift")
    running.reaches(a=A)


def test_a_failed_cycle_is_tried_again_before_the_interval(zones, write):
    write([endpoint("a", A)])
    zones.file.write_text("$INCLUDE other\n")
    running = Controller(zones, "-f", "in.json", "--interval", "1h")
    running.reports("zone-failed")
    write(HEAD, zones.file)
    running.reaches(a=A)


def test_a_dry_run_logs_each_change_once(zones, write):
    listener = Listener()
    write([endpoint("a", A)])
    flags = ["-f", "in.json", "--dry-run", "--interval", "50ms", "--listen", listener.address]
    running = Controller(zones, *flags)
    listener.await_cycles(running, 4)
    assert [line["message"].split(" in ")[0] for line in running.log()] == [
        f"would create a.example.com A {A}"
    ]
    assert zones.file.read_text() == HEAD


def test_once_exits_as_apply_does(zones):
    flags = zones.flags([endpoint("a", A), {"name": "b.example.org", "targets": [A]}])
    result = zones.clouddns("run", "--once", *flags, "-o", "json", status=3)
    assert result.codes == ["no-zone"]
    assert zones.records() == a_records(a=A)


def test_a_bad_or_taken_listen_address(zones):
    flags = ["run", *zones.flags([endpoint("a", A)]), "--listen"]
    assert "ADDRESS:PORT" in zones.clouddns(*flags, "7979", status=2).stderr
    with socket.create_server(("127.0.0.1", 0)) as taken:
        address = f"127.0.0.1:{taken.getsockname()[1]}"
        assert "cannot listen" in zones.clouddns(*flags, address, status=1).stderr
    assert zones.records() == []


def test_a_burst_is_debounced_and_other_fields_start_no_cycle(zones, server):
    listener = Listener()
    running = Controller(zones, "--kubernetes-server", server.url, "--listen", listener.address)
    running.reaches(a=A)
    server.put(*(service(f"n{i}", A) for i in range(100)))
    running.until(lambda: listener.metric('changes_total{action="create"}') == 101)
    cycles = listener.metric("cycles_total")
    assert cycles <= 5
    with server.changed:
        server.put(service("a", A, labels={"new": "label"}))
        server.drop_watches(forget_history=True)
    running.until(lambda: server.count("services", "watch") == 3)
    assert listener.metric("cycles_total") == cycles
    running.stop()


def test_two_controllers_at_once_converge(zones, server):
    pair = [Controller(zones, "--kubernetes-server", server.url) for _ in range(2)]
    for address in (B, A, B):
        server.put(service("a", address), ingress("b", address))
        pair[0].reaches(a=address, b=address)
    server.delete(service("a"))
    pair[0].reaches(b=B)
    for running in pair:
        running.stop()
    flags = ["--kubernetes-server", server.url, "--owner", "me", *zones.provider]
    zones.clouddns("plan", "--check", *flags)


def mate_flags(server, *more):
    template = "--kubernetes-format={{.Namespace}}-{{.Name}}.example.com"
    return ["mate", "--producer=kubernetes", f"--kubernetes-server={server.url}", template, *more]


def test_mate_writes_mates_markers(zones, server):
    server.put(ingress("b", "10.0.0.1"))
    flags = ["--consumer=aws", "--aws-record-group-id=old", "--ingress-service=shop/a", "--once"]
    zones.clouddns(*mate_flags(server, *flags, "--sync-only", "--debug", *zones.provider))
    markers = [f'{name}.example.com 300 TXT "mate:old"' for name in ("b", "shop-a")]
    assert zones.records() == sorted(a_records(**{"b": A, "shop-a": A}) + markers)


def test_mate_prints_to_stdout_until_it_is_stopped(clouddns, server):
    marked = {"host": None, "annotations": {"my/dns": "on"}}
    server.put(node("one", B), service("b", spec={"type": "NodePort"}, **marked))
    flags = ["--consumer=stdout", "--kubernetes-filter=my/dns=on", "--kubernetes-track-node-ports"]
    process = clouddns.start(*mate_flags(server, *flags))
    assert process.stdout.readline() == f"shop-b.example.com {B}\n"
    server.put(node("one", A))
    assert process.stdout.readline() == f"shop-b.example.com {A}\n"
    process.terminate()
    assert process.wait(10) == 0


def test_mate_names_what_is_missing(clouddns, server):
    for flags, says in (
        (["--consumer=aws"], "--aws-record-group-id is missing"),
        (["--consumer=google", "--google-record-group-id=g"], "--google-project is missing"),
    ):
        assert says in clouddns(*mate_flags(server, *flags), status=2).stderr
    server.forbidden.add("services")
    result = clouddns(*mate_flags(server, "--consumer=stdout", "--once"), status=3)
    assert "resources: [services]" in result.stderr


def run_on_route53(route53, endpoints, *args):
    return route53.clouddns.start("run", *route53.flags(endpoints), *args)


def test_sigterm_lets_the_batch_in_flight_finish(route53, aws):
    arrived, signalled = threading.Event(), threading.Event()

    def hold(request):
        arrived.set()
        signalled.wait(20)
        time.sleep(0.2)  # longer than a cancel would take

    aws.before(WRITE, hold)
    process = run_on_route53(route53, [endpoint("a", A)])
    assert arrived.wait(20)
    process.terminate()
    signalled.set()
    assert f"create a.example.com A {A}" in process.communicate(timeout=20)[1]
    assert process.returncode == 0
    route53.clouddns("plan", *route53.flags([endpoint("a", A)]), "--check")


def test_a_provider_that_refuses_is_logged_once_and_tried_again(route53, aws):
    listener = Listener()
    aws.denied.add("ListHostedZones")
    process = run_on_route53(route53, [endpoint("a", A)], "--listen", listener.address)
    eventually(lambda: listener.metric("cycle_failures_total") >= 2)
    assert listener.get("/readyz")[0] == 503
    aws.denied.clear()
    eventually(lambda: listener.get("/readyz")[0] == 200)
    assert listener.metric("requests_total") == len(aws.requests)
    process.terminate()
    told = [line for line in process.communicate(timeout=20)[1].splitlines() if "-failed" in line]
    assert len(told) == 2 and "ListHostedZones" in told[0] and told[1].endswith("cleared")


def test_mate_opens_route53_by_itself(route53, aws, server):
    flags = ["--consumer=aws", "--aws-record-group-id=old", "--once"]
    route53.clouddns(*mate_flags(server, *flags))
    [request] = aws.calls(WRITE)
    assert b"shop-a.example.com" in request.body and b"mate:old" in request.body
