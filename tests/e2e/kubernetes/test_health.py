"""The controller's metrics and health checks tell the truth."""

import json
import os
import threading
import time

import pytest
from hosted import WRITE
from objects import Controller, Listener, service
from servers.kubernetes import ApiServer
from zonefiles import endpoint

A, B = "192.0.2.1", "192.0.2.2"
DELAY = "change_to_write_seconds"


@pytest.fixture
def listener():
    return Listener()


@pytest.fixture
def server():
    with ApiServer() as api:
        api.put(service("a", A))
        yield api


def start(zones, listener, server, *args):
    return Controller(zones, "--kubernetes-server", server.url, "--listen", listener.address, *args)


def test_with_every_write_denied_nothing_looks_fine(zones, aws, route53, listener, server):
    zones.provider = ["--provider", "route53:rate=1000"]
    aws.denied.add(WRITE)
    running = start(zones, listener, server, "--interval=100ms")
    running.until(lambda: listener.metric("out_of_sync_seconds") > 0.5)
    assert (listener.get("/readyz")[0], listener.get("/healthz")[0]) == (503, 200)
    assert [listener.metric(name) for name in ("failing_zones", "names_out_of_sync")] == [1, 1]
    assert listener.metric("cycle_failures_total") >= listener.metric("cycles_total") - 1 > 0
    assert listener.metric("last_success_timestamp_seconds") == 0
    aws.denied.clear()
    running.until(lambda: listener.get("/readyz")[0] == 200)
    assert [listener.metric(name) for name in ("failing_zones", "out_of_sync_seconds")] == [0, 0]
    assert listener.metric(f"{DELAY}_count") == 1 and listener.metric(f"{DELAY}_sum") > 0.5
    assert listener.metric(f'{DELAY}_bucket{{le="0.500"}}') == 0


def test_one_refused_name_fails_the_cycle_but_leaves_it_ready(
    zones, aws, route53, listener, server
):
    zones.provider = ["--provider", "route53:rate=1000"]
    aws.route53.refused = {"a.example.com"}
    server.put(service("b", B))
    start(zones, listener, server).until(lambda: listener.metric("cycle_failures_total") >= 1)
    assert (listener.get("/readyz")[0], listener.metric("names_out_of_sync")) == (200, 1)


def test_a_write_that_gets_no_answer_shows_in_the_queue(zones, aws, route53, listener, server):
    zones.provider = ["--provider", "route53:rate=1000"]
    answer = threading.Event()
    aws.before(WRITE, lambda _: answer.wait(20))
    running = start(zones, listener, server)
    running.until(lambda: aws.calls(WRITE) and listener.metric("write_queue_depth") == 1)
    server.put(service("b", B))
    running.until(lambda: listener.metric("write_queue_depth") == 2)
    running.until(lambda: listener.metric("names_out_of_sync") >= 1)
    answer.set()
    running.until(lambda: listener.metric(f"{DELAY}_count") == 2)
    assert [listener.metric(name) for name in ("write_queue_depth", "names_out_of_sync")] == [0, 0]


def test_a_name_keeps_its_age_while_others_change(zones, listener, server):
    server.put(service("lost", A, annotations={"hostname": "lost.example.org"}), service("pending"))
    running = start(zones, listener, server)
    running.until(lambda: listener.metric("out_of_sync_seconds") > 0.5)
    server.put(service("b", B))
    running.until(lambda: listener.metric(f"{DELAY}_count") == 2)
    assert (
        listener.metric("names_out_of_sync") == 1 and listener.metric("out_of_sync_seconds") > 0.5
    )
    server.put(service("lost", A))
    running.until(lambda: listener.metric("names_out_of_sync") == 0)


@pytest.mark.unsanitized
def test_a_stuck_loop_is_unhealthy_and_an_idle_one_is_not(zones, listener, tmp_path):
    zones.flags([endpoint("a", A)])
    running = Controller(
        zones, "-f", "me.json", "--listen", listener.address, "--stuck-after=500ms"
    )
    running.reaches(a=A)
    time.sleep(1)
    assert listener.get("/healthz")[0] == 200
    os.mkfifo(tmp_path / "silent")
    with open(tmp_path / "silent", "r+b", buffering=0):
        (tmp_path / "silent").replace(tmp_path / "me.json")
        running.until(lambda: listener.get("/healthz")[0] == 503)
        zones.path.with_name("new").write_text(json.dumps({"endpoints": [endpoint("a", B)]}))
        zones.path.with_name("new").replace(tmp_path / "me.json")
    running.until(lambda: listener.get("/healthz")[0] == 200)


@pytest.mark.unsanitized
def test_a_long_sync_is_not_stuck(zones, aws, route53, listener, server):
    zones.provider = ["--provider", "route53:rate=4"]
    for number in range(16):
        aws.add_zone(f"zone{number}.example")
    start(zones, listener, server, "--stuck-after=1500ms")
    answers = set()
    while listener.get("/readyz")[0] != 200:
        answers.add(listener.get("/healthz")[0])
        time.sleep(0.05)
    assert answers - {0} == {200} and listener.metric("cycle_seconds_total") > 1.5


@pytest.mark.unsanitized
def test_a_watch_without_an_answer_is_unhealthy_and_a_forbidden_one_is_not(zones, listener, server):
    server.forbidden.add("ingresses")
    running = start(zones, listener, server, "--stuck-after=1s", "--kubernetes-timeout=500ms")
    running.reports("source-failed")
    time.sleep(1.2)
    assert (listener.get("/healthz")[0], listener.get("/readyz")[0]) == (200, 503)
    server.faults["services", "watch"] = lambda _: server.closing.wait(2) or None
    server.drop_watches()
    running.until(lambda: listener.get("/healthz")[0] == 503)
    server.faults.clear()
    running.until(lambda: listener.get("/healthz")[0] == 200)


def test_a_change_is_logged_with_its_old_and_new_values(route53):
    for address, weight in ((A, 90), (B, 10)):
        flags = route53.flags([endpoint("w", address, set_id="blue", routing={"weight": weight})])
        log = route53.clouddns("run", "--once", *flags).stderr
    assert f"update w.example.com A {B} in " in log
    assert f": ttl=300 set_id=blue weight=10; was {A} ttl=300 set_id=blue weight=90\n" in log


@pytest.mark.parametrize("flag", ["--emit-events", "--write-status"])
def test_reports_need_a_cluster(zones, flag):
    assert (
        f"{flag} needs a live cluster"
        in zones.clouddns("run", *zones.flags([]), flag, status=2).stderr
    )
