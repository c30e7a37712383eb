"""Holds and owner clashes, with live clusters and a running controller."""

import json

import pytest
from clouds import digest
from objects import Controller, a_records, service
from servers.kubernetes import ApiServer

A, B = "192.0.2.1", "192.0.2.2"


class Cluster:
    def __init__(self, name, api, zones):
        self.api, self.zones = api, zones
        api.uid = name
        config = zones.clouddns.folder / f"{name}.kubeconfig"
        contents = {
            "current-context": "here",
            "contexts": [{"name": "here", "context": {"cluster": "one"}}],
            "clusters": [{"name": "one", "cluster": {"server": api.url}}],
        }
        config.write_text(json.dumps(contents))
        self.flags = ["--kubernetes", "--kubeconfig", config]

    def apply(self, *args, **options):
        flags = [*self.flags, "--owner", "me", *self.zones.provider, "-o", "json"]
        return self.zones.clouddns("apply", *flags, *args, **options)


@pytest.fixture
def east(zones):
    with ApiServer() as api:
        yield Cluster("east", api, zones)


@pytest.fixture
def west(zones):
    with ApiServer() as api:
        yield Cluster("west", api, zones)


def services(prefix, count):
    return [service(f"{prefix}{i}", A) for i in range(count)]


def test_two_clusters_with_one_owner_id_keep_each_others_names(zones, east, west):
    east.api.put(service("a", A))
    west.api.put(service("b", B))
    assert east.apply().codes == []
    assert f" cluster={digest('east', 8)}" in zones.file.read_text()
    for cluster in (west, east, west):
        assert cluster.apply("--allow-mass-delete").codes == ["owner-clash"]
        assert zones.records() == a_records(a=A, b=B)


def test_a_cluster_that_cannot_read_its_id_keeps_the_names_of_others(zones, east, west):
    east.api.put(service("a", A))
    east.apply()
    west.api.forbidden.add("kube-system")
    assert "owner-clash" in west.apply().codes
    assert zones.records() == a_records(a=A)


def test_a_rebuilt_cluster_keeps_its_names_right_and_can_claim_the_rest(zones, east, west):
    east.api.put(service("a", A), service("same", A), service("old", A))
    east.apply()
    west.api.put(service("a", B), service("same", A))
    assert west.apply().codes == ["owner-clash"]
    assert zones.records() == a_records(a=B, same=A, old=A)
    west.apply("--adopt", "owner:me")
    assert zones.records() == a_records(a=B, same=A)
    assert west.apply().json["problems"] == []


def test_a_hold_beside_a_clash_does_not_advise_lifting_the_guard(east, west):
    west.api.put(service("b", B))
    west.apply()
    east.api.put(*services("n", 20))
    east.apply()
    problems = east.apply("--namespace", "shpo", status=3).json["problems"]
    [message] = [problem["message"] for problem in problems if problem["code"] == "mass-delete"]
    assert "its own id" in message and "allow" not in message


def test_a_misspelt_namespace_removes_nothing_from_many_small_zones(zones, east):
    for i in range(30):
        (zones.path / f"z{i}.example.com.zone").write_text(zones.file.read_text())
        east.api.put(service(f"s{i}", A, host=f"www.z{i}"))
    east.apply()
    for _ in range(2):
        assert east.apply("--namespace", "shpo", status=3).codes == ["mass-delete"]
    assert all(zones.records(f"z{i}.example.com") for i in range(30))


def test_a_controller_keeps_a_hold_over_a_restart_and_notices_its_end(zones, east):
    east.api.put(*services("prod", 20))
    east.apply()
    for gone in services("prod", 20):
        east.api.delete(gone)
    east.api.put(*services("stage", 50))
    for _ in range(2):
        running = Controller(zones, *east.flags, "--interval", "100ms")
        running.reports("mass-delete")
        assert len(zones.records()) == 70
        running.stop()
    running = Controller(zones, *east.flags, "--interval", "100ms")
    running.reports("mass-delete")
    east.apply("--allow-mass-delete")
    running.reports("mass-delete", cleared=True)
    east.api.delete(service("stage0"))
    running.until(lambda: len(zones.records()) == 49)
    running.stop()
