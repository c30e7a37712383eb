"""Between timed cycles, the controller plans only the names of the objects that have changed."""

import random
import re

import pytest
from cost import tally
from hosted import numbered
from objects import (
    Controller,
    Listener,
    dns_endpoint,
    endpoint_slice,
    eventually,
    ingress,
    node,
    service,
)
from servers.kubernetes import ApiServer

A, B = "192.0.2.1", "192.0.2.2"


@pytest.fixture
def cluster():
    with ApiServer() as api:
        api.served.add("dnsendpoints")
        api.put(*(service(f"still-{i}", A) for i in range(20)))
        yield api


class Following(Controller):
    """A controller that has no timed cycle to put its mistakes right."""

    def __init__(self, zones, cluster, *args):
        self.cluster, self.listener = cluster, Listener()
        self.flags = ["--kubernetes-server", cluster.url, *args]
        more = ["--interval", "1h", "--verbose", "--listen", self.listener.address]
        super().__init__(zones, *self.flags, *more)
        self.until(lambda: cluster.count("services", "watch"))

    def partial_cycles(self):
        return [int(n) for n in re.findall(r"planning (\d+) of \d+ names", self.file.read_text())]

    def open_problems(self):
        found = set()
        for line in filter(lambda line: "code" in line, self.log()):
            key = line["code"], line.get("name") or "", line.get("source") or ""
            found ^= {key}
        return found

    def agrees_with_a_fresh_plan(self):
        flags = [*self.zones.provider, "--owner", "me", *self.flags]
        plan = self.zones.clouddns.json("plan", *flags, status=None)
        problems = {
            (p["code"], p.get("name") or "", p.get("source") or "") for p in plan["problems"]
        }
        return plan["changes"] == [] and problems == self.open_problems()

    def put(self, *items):
        self.cluster.put(*items)
        self.until(self.agrees_with_a_fresh_plan)

    def delete(self, item):
        self.cluster.delete(item)
        self.until(self.agrees_with_a_fresh_plan)

    def has(self, record):
        return record.replace(" ", ".example.com 300 ", 1) in self.zones.records()


def random_object(dice):
    """Few names and few objects, so that they merge, conflict and hand names over."""
    name, host = f"o{dice.randrange(5)}", f"h{dice.randrange(4)}"
    targets = dice.choice([[A], [B], [A, "2001:db8::1"], ["lb.example.net"], [], ["10.0.0.1"]])
    more = {"namespace": dice.choice(["shop", "blog"])}
    more["annotations"] = dice.choice([{}, {}, {"ttl": "60"}, {"ttl": "soon"}, {"unheard-of": "1"}])
    if dice.random() < 0.5:
        return service(name, *targets, host=host, **more)
    hosts = [f"{host}.example.com", dice.choice(["h0.example.com", "h1.example.com", "x.invalid"])]
    return ingress(name, *targets, spec={"rules": [{"host": each} for each in hosts]}, **more)


def test_after_any_run_of_changes_a_fresh_plan_finds_nothing_more(zones, cluster):
    running, dice, live = Following(zones, cluster, "--allow-mass-delete"), random.Random(8), {}
    for _ in range(50):
        if live and dice.random() < 0.35:
            running.delete(live.pop(dice.choice(sorted(live))))
        else:
            item = random_object(dice)
            live[cluster.key(item)] = item
            running.put(item)
    assert len(running.partial_cycles()) >= 10 and max(running.partial_cycles()) < 10

    def counts(listener):
        outcomes = "unchanged", "changed", "held", "failed", "ignored"
        unchanged, changed, *rest = (listener.metric(f'names{{outcome="{o}"}}') for o in outcomes)
        return unchanged + changed, *rest

    running.put(service("last", A), service("waiting"))
    fresh = Following(zones, cluster, "--dry-run")
    running.until(lambda: counts(running.listener) == counts(fresh.listener))
    assert counts(fresh.listener)[0] > 20 and counts(fresh.listener)[1] > 0
    running.stop()
    fresh.stop()


def test_the_pods_of_a_headless_service_concern_that_service_alone(zones, cluster):
    running = Following(zones, cluster)
    running.put(
        endpoint_slice("db", {"addresses": [A]}),
        service("db", spec={"type": "ClusterIP", "clusterIP": "None"}),
    )
    assert running.has(f"db A {A}")
    before = len(running.partial_cycles())
    running.put(endpoint_slice("db", {"addresses": [B]}))
    assert running.has(f"db A {B}") and running.partial_cycles()[before:] == [1]
    running.stop()


def test_what_supplies_other_objects_targets_reaches_them(zones, cluster):
    cluster.put(node("n", A), service("front", A, host=None), ingress("web"))
    cluster.put(service("port", spec={"type": "NodePort"}))
    running = Following(zones, cluster, "--ingress-service", "shop/front")
    running.put(ingress("later"))
    assert running.has(f"later A {A}") and running.partial_cycles() == [1]
    running.put(service("front", B, host=None))
    running.put(node("n", B))
    assert all(running.has(f"{name} A {B}") for name in ("web", "later", "port"))
    running.stop()


def test_a_delegation_governs_names_that_have_not_changed(zones, cluster):
    entry = {"dnsName": "sub.example.com", "recordType": "NS", "targets": ["ns.example.net"]}
    delegation = dns_endpoint("sub", entries=[entry])
    cluster.put(delegation)
    running = Following(zones, cluster)
    running.put(service("below", A, host="www.sub"))
    assert not running.has(f"www.sub A {A}") and running.partial_cycles() == [1]
    running.delete(delegation)
    assert running.has(f"www.sub A {A}")
    running.stop()


def test_an_object_that_loses_its_names_keeps_its_records_until_it_goes(zones, cluster):
    running = Following(zones, cluster)
    broken = service("still-0", A, spec={"type": "Mystery"})
    running.put(broken)
    running.put(service("new", A))
    assert running.has(f"still-0 A {A}") and running.partial_cycles() == [1]
    running.delete(broken)
    assert not running.has(f"still-0 A {A}")
    running.stop()


def test_removals_one_at_a_time_trip_the_guard(zones, cluster):
    running = Following(zones, cluster)
    for i in range(10):
        running.delete(service(f"still-{i}"))
    cluster.delete(service("still-10"))
    running.reports("mass-delete")
    cluster.put(service("new", A))
    running.until(lambda: running.has(f"new A {A}"))
    assert running.has(f"still-10 A {A}") and not running.log("mass-delete", cleared=True)
    assert running.partial_cycles() == [1] * 11
    running.stop()


def test_a_change_costs_one_write_and_no_read(cloud, cluster):
    flags = [*cloud.flags(numbered(5)), "--kubernetes-server", cluster.url, "--interval", "1h"]
    with (cloud.clouddns.folder / "log").open("w") as log:
        cloud.clouddns.start("run", *flags, stderr=log)
    eventually(lambda: cluster.count("services", "watch") and cloud.writes())
    before = len(cloud.server.requests)
    cluster.put(service("still-0", B))
    eventually(lambda: len(cloud.writes()) == 2)
    cluster.delete(service("still-1"))
    eventually(lambda: len(cloud.writes()) == 3)
    with cloud.server.lock:
        assert tally(cloud.server.requests[before:]) == {"write": 2}
        assert f"still-0 A 300 {B}" in cloud.zone.lines() and len(cloud.zone.lines()) == 24
