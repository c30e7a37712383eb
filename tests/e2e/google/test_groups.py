"""`clouddns groups` on the strict Google server."""

import json
import signal
import time

import pytest
from servers.google import ApiError, Reply
from servers.kubernetes import ApiServer

B, C, D = (f"us-east1-{letter}" for letter in "bcd")
ADD, PATCH = "compute.instanceGroups.addInstances", "compute.backendServices.patch"


class Cluster:
    def __init__(self, clouddns, google):
        self.clouddns, self.google, self.compute = clouddns, google, google.compute
        self.nodes = {}
        self.file = clouddns.folder / "nodes.json"
        self.service = self.compute.add_service("web", portName="http")

    def add(self, zone, *names, **instance):
        for name in names:
            self.compute.add_instance(zone, name, **instance)
            self.nodes[name] = {
                "apiVersion": "v1",
                "kind": "Node",
                "metadata": {"name": name},
                "spec": {"providerID": f"gce://{self.google.project}/{zone}/{name}"},
                "status": {"conditions": [{"type": "Ready", "status": "True"}]},
            }

    def unready(self, *names):
        for name in names:
            self.nodes[name]["status"]["conditions"][0]["status"] = "Unknown"

    def flags(self, service="web"):
        """Write the Nodes, and return the flags that sync them."""
        nodes = {"apiVersion": "v1", "kind": "List", "items": list(self.nodes.values())}
        self.file.with_suffix(".new").write_text(json.dumps(nodes))
        self.file.with_suffix(".new").replace(self.file)
        where = ["--provider", self.google.spec("gce"), "--name", "k8s-ig", "-f", self.file]
        return [*where, "--named-port", "http:30080", "--backend-service", service]

    def apply(self, *args, status=0, **more):
        return self.clouddns(
            "groups", "apply", *self.flags(**more), "-o", "json", *args, status=status
        )

    def converge(self, *args, **more):
        self.apply(*args, **more)
        writes = len(self.google.writes())
        assert self.apply(*args, **more).json["steps"] == []
        assert len(self.google.writes()) == writes

    @property
    def groups(self):
        return self.compute.groups("k8s-ig")

    @property
    def attached(self):
        return sorted(backend["group"].split("/")[-3] for backend in self.service["backends"])


@pytest.fixture
def cluster(clouddns, google):
    cluster = Cluster(clouddns, google)
    for zone in (B, C, D):
        cluster.add(zone, f"{zone[-1]}1", f"{zone[-1]}2")
    return cluster


FULL = {B: ["b1", "b2"], C: ["c1", "c2"], D: ["d1", "d2"]}


def problems(result):
    return [(problem["code"], problem["name"]) for problem in result.json["problems"]]


def test_three_zones_end_with_three_full_groups_that_follow_a_node(cluster, google):
    google.compute.page_size, google.compute.pending_polls = 1, 1
    cluster.converge()
    client = google.client("compute")
    service = client.backendServices().get(project=google.project, backendService="web").execute()
    assert len(service["backends"]) == 3
    for backend in service["backends"]:
        zone = backend["group"].split("/")[-3]
        where = {"project": google.project, "zone": zone, "instanceGroup": "k8s-ig"}
        group = client.instanceGroups().get(**where).execute()
        assert (group["size"], group["namedPorts"]) == (2, [{"name": "http", "port": 30080}])
    assert cluster.groups == FULL

    del cluster.nodes["c1"]
    cluster.add(D, "d3")
    cluster.converge()
    assert cluster.groups == FULL | {C: ["c2"], D: ["d1", "d2", "d3"]}


def test_plan_shows_the_steps_and_writes_nothing(cluster, clouddns, google):
    cluster.nodes = {"b1": cluster.nodes["b1"]}
    google.compute.add_group(C, "k8s-ig", ["c1"])
    assert clouddns("groups", "plan", *cluster.flags(), "--check", status=4).stdout == (
        f"+ create-group k8s-ig zone={B}\n    http:30080\n"
        f"+ add-members k8s-ig zone={B}\n    b1\n"
        f"+ attach-group web zone={B}\n    k8s-ig\n"
        f"- remove-members k8s-ig zone={C}\n    c1\n"
        "Plan: 4 steps.\n"
    )
    assert google.writes() == []


def test_instances_can_replace_nodes(clouddns, cluster, google):
    link = google.compute.add_instance(D, "vm")["selfLink"]
    flags = ["--provider", google.spec("gce"), "--name", "k8s-ig"]
    clouddns("groups", "apply", *flags, "--instance", f"{B}/b1", "--instance", link)
    assert cluster.groups == {B: ["b1"], D: ["vm"]}
    assert "ZONE/NAME" in clouddns("groups", "apply", *flags, "--instance", "b1", status=2).stderr
    clouddns("groups", "apply", *flags, status=2)


def test_ports_are_merged_also_after_a_race(cluster, google):
    group = google.compute.add_group(B, "k8s-ig", ports=[("http", 80), ("port443", 443)])
    late = [*group["namedPorts"], {"name": "late", "port": 1}]
    race = "compute.instanceGroups.setNamedPorts"
    google.before(race, lambda _: google.compute.set_ports(group, late))
    cluster.converge()
    ports = {port["name"]: port["port"] for port in group["namedPorts"]}
    assert (ports, len(group["namedPorts"])) == ({"http": 30080, "port443": 443, "late": 1}, 3)


def test_other_backends_survive_also_after_a_race(cluster, google):
    link = google.compute.add_group(B, "theirs")["selfLink"]
    theirs = {"group": link, "capacityScaler": 0.3, "description": "é", "preference": "PREFERRED"}
    google.before(PATCH, lambda _: cluster.service.update(backends=[theirs], fingerprint="moved"))
    cluster.converge()
    assert cluster.service["backends"][0] == theirs
    assert cluster.attached == [B, B, C, D]


def test_the_balancing_mode_suits_the_service(cluster, google):
    inner = google.compute.add_service(
        "inner", "us-east1", loadBalancingScheme="INTERNAL", protocol="TCP"
    )
    cluster.converge(service="us-east1/inner")
    cluster.converge()
    assert {backend["balancingMode"] for backend in inner["backends"]} == {"CONNECTION"}
    cluster.service["backends"] = [cluster.service["backends"][0] | {"maxRatePerInstance": 80}]
    cluster.converge()
    assert [backend["maxRatePerInstance"] for backend in cluster.service["backends"]] == [80] * 3


def settings_of(service):
    return [{k: v for k, v in backend.items() if k != "group"} for backend in service["backends"]]


@pytest.mark.parametrize("protocol", ["TCP", "SSL"])
@pytest.mark.parametrize(
    "order", [("proxy", "web", "us-east1/inner"), ("us-east1/inner", "web", "proxy")]
)
def test_a_proxy_gets_connection_mode_in_any_order(cluster, google, protocol, order):
    proxy = google.compute.add_service("proxy", protocol=protocol)
    google.compute.add_service("inner", "us-east1", loadBalancingScheme="INTERNAL", protocol="TCP")
    for service in order:
        cluster.converge(service=service)
    assert (
        settings_of(proxy) == [{"balancingMode": "CONNECTION", "maxConnectionsPerInstance": 1}] * 3
    )
    assert {backend["balancingMode"] for backend in cluster.service["backends"]} == {"RATE"}


def test_a_group_balanced_by_utilization_elsewhere_is_attached_likewise(cluster, google):
    cluster.apply()
    cluster.service["backends"] = [cluster.service["backends"][0] | {"capacityScaler": 0}]
    other = {"group": cluster.service["backends"][0]["group"].replace(B, C)}
    google.compute.add_service("other", backends=[other | {"balancingMode": "UTILIZATION"}])
    cluster.converge()
    assert settings_of(cluster.service)[1] == {"balancingMode": "UTILIZATION", "capacityScaler": 0}


@pytest.mark.parametrize(
    ("service", "fields"),
    [
        ("web", {"capacityScaler": 0, "preference": "PREFERRED", "description": "é"}),
        ("us-east1/inner", {"failover": True}),
    ],
)
def test_a_drained_or_standby_cluster_stays_so_in_a_new_zone(cluster, google, service, fields):
    inner = google.compute.add_service(
        "inner", "us-east1", loadBalancingScheme="INTERNAL", protocol="TCP"
    )
    resource = cluster.service if service == "web" else inner
    cluster.apply(service=service)
    for backend in resource["backends"]:
        backend |= fields
    expected = settings_of(resource)[0]
    for backend in resource["backends"]:
        backend["orchestrationInfo"] = {"resourceUri": "//manager"}
    cluster.add("us-east1-e", "e1")
    cluster.converge(service=service)
    assert settings_of(resource)[3] == expected


@pytest.mark.parametrize(
    ("scalers", "expected"), [((1, 1, 0), 1), ((0, 0, 1), 0), ((0.5, 0, 1), 0), ((1, 0), 0)]
)
def test_a_new_zone_is_like_most_zones_or_else_like_the_most_drained(cluster, scalers, expected):
    cluster.apply()
    pairs = zip(cluster.service["backends"], scalers, strict=False)
    cluster.service["backends"] = [backend | {"capacityScaler": s} for backend, s in pairs]
    cluster.add("us-east1-e", "e1")
    cluster.converge()
    assert cluster.service["backends"][-1]["capacityScaler"] == expected


def test_only_a_zone_with_no_nodes_at_all_is_detached(cluster):
    cluster.apply()
    cluster.unready("c1", "c2")
    del cluster.nodes["d1"], cluster.nodes["d2"]
    cluster.converge()
    assert (cluster.groups, cluster.attached) == (FULL | {C: [], D: []}, [B, C])


@pytest.mark.parametrize("in_operation", [False, True])
def test_a_missing_or_refused_instance_fails_alone(cluster, google, in_operation):
    google.compute.errors_in_operations = in_operation
    cluster.add(B, "b3", "b5")
    cluster.add(B, "b4", subnet="other")
    google.compute.delete_instance(B, "b2")
    result = cluster.apply(status=3)
    assert problems(result) == [("rejected", "b2"), ("rejected", "b4")]
    assert "was not found" in result.stderr and "subnetwork" in result.stderr
    assert (cluster.groups[B], cluster.attached) == (["b1", "b3", "b5"], [B, C, D])


@pytest.mark.parametrize("in_operation", [False, True])
def test_what_someone_else_has_just_done_is_no_error(cluster, google, in_operation):
    compute = google.compute
    compute.errors_in_operations = in_operation
    google.before("compute.instanceGroups.insert", lambda _: compute.add_group(B, "k8s-ig", ["b1"]))
    cluster.converge()
    del cluster.nodes["c1"], cluster.nodes["c2"]
    google.before(
        "compute.instanceGroups.removeInstances", lambda _: compute.delete_instance(C, "c1")
    )
    cluster.converge()
    assert cluster.groups == FULL | {C: []}


def test_an_error_inside_a_finished_operation_skips_what_depends_on_it(cluster, google):
    error = {"errors": [{"code": "FORBIDDEN", "message": "The policy forbids it"}]}
    failed = {"kind": "compute#operation", "status": "DONE", "httpErrorStatusCode": 403}
    google.before("compute.zoneOperations.get", Reply(json.dumps(failed | {"error": error})))
    result = cluster.apply(status=1)
    results = [step["result"] for step in result.json["steps"] if f"zone={B}" in step["attributes"]]
    assert results == ["failed", "skipped", "skipped"] and "policy forbids" in result.stderr
    assert cluster.attached == [C, D]


def test_a_lost_answer_and_a_busy_group_are_tried_again(cluster, google):
    google.after(ADD, Reply(lost=True))
    google.before(PATCH, ApiError(400, "resourceNotReady", "The resource is not ready"))
    cluster.converge()
    first, second = google.calls(ADD)[:2]
    assert first.query["requestId"] == second.query["requestId"]
    assert (cluster.groups, cluster.attached) == (FULL, [B, C, D])


@pytest.mark.parametrize("nodes", ["empty", "unready"])
def test_a_list_with_no_ready_node_removes_nobody(cluster, nodes):
    cluster.apply()
    del cluster.nodes["d1"], cluster.nodes["d2"]
    cluster.unready(*cluster.nodes)
    if nodes == "empty":
        cluster.nodes.clear()
    assert cluster.apply("--allow-mass-delete", status=3).codes == ["no-nodes"]
    assert (cluster.groups, cluster.attached) == (FULL, [B, C, D])


@pytest.mark.parametrize(
    "empty", ['{"apiVersion": "v1", "items": [], "kind": "List"}', "kind: NodeList\nitems: null"]
)
def test_an_empty_list_beside_others_removes_nobody(cluster, clouddns, empty):
    pool = clouddns.folder / "pool.yaml"
    items = [cluster.nodes.pop(name) for name in FULL[D]]
    pool.write_text(json.dumps({"apiVersion": "v1", "items": items, "kind": "List"}))
    cluster.converge("-f", pool)
    pool.write_text(empty)
    said = clouddns("groups", "apply", *cluster.flags(), "-f", pool, status=2).stderr
    assert "pool.yaml:1: this List is empty" in said
    assert (cluster.groups, cluster.attached) == (FULL, [B, C, D])


def test_each_file_must_hold_a_node(cluster, clouddns, google):
    pods = {"kind": "List", "items": [{"kind": "Pod", "metadata": {"name": "web"}, "spec": {}}]}
    (clouddns.folder / "pool.json").write_text(json.dumps(pods))
    said = clouddns("groups", "apply", *cluster.flags(), "-f", "pool.json", status=2).stderr
    assert "pool.json:1: this file holds no Node" in said
    assert google.requests == []


def test_a_truncated_list_touches_nothing(cluster, clouddns, google):
    flags = cluster.flags()
    cluster.file.write_text(cluster.file.read_text()[:400])
    clouddns("groups", "apply", *flags, status=2)
    assert google.requests == []


def test_the_mass_delete_guard_covers_members(cluster):
    crowd = [f"x{i}" for i in range(11)]
    cluster.add(D, *crowd)
    cluster.apply()
    for name in [*crowd, "d1", "d2"]:
        del cluster.nodes[name]
    assert cluster.apply(status=3).codes == ["mass-delete"]
    assert (len(cluster.groups[D]), cluster.attached) == (13, [B, C, D])
    cluster.converge("--max-delete", "13")
    assert (cluster.groups[D], cluster.attached) == ([], [B, C])


def replace_nodes(cluster, zones, old, new):
    """Sync `old` nodes in each zone, and then list `new` others instead."""
    for prefix, count in (("old", old), ("new", new)):
        cluster.nodes.clear()
        for zone in zones:
            cluster.add(zone, *(f"{prefix}-{zone[-1]}{i}" for i in range(count)))
        if prefix == "old":
            cluster.apply()


@pytest.mark.parametrize(
    ("zones", "old", "new", "counts"),
    [
        ([B], 20, 50, "20 of the 20 members in this zone"),
        ([B, C, D], 7, 20, "21 of the 21 members in all zones"),
    ],
)
def test_a_hold_lasts_when_the_command_is_repeated(clouddns, google, zones, old, new, counts):
    cluster = Cluster(clouddns, google)
    replace_nodes(cluster, zones, old, new)
    before, writes = cluster.groups, len(google.writes())
    for _ in range(3):
        result = cluster.apply(status=3)
        assert (result.codes, len(google.writes())) == (["mass-delete"], writes)
    for part in (counts, f"{new} new members are not added", "run once with --allow-mass-delete"):
        assert part in result.stderr
    assert cluster.groups == before
    cluster.apply("--allow-mass-delete")
    assert cluster.apply().json["steps"] == []
    assert sorted(sum(cluster.groups.values(), [])) == sorted(cluster.nodes)


@pytest.mark.parametrize("unreachable", [[D], [C, D]])
def test_a_hold_lasts_while_a_zone_is_unreachable(clouddns, google, unreachable):
    cluster = Cluster(clouddns, google)
    replace_nodes(cluster, [B, C, D], 5, 1)
    assert cluster.apply(status=3).codes == ["mass-delete"]
    before = cluster.groups
    google.compute.unreachable.update(unreachable)
    result = cluster.apply(status=3)
    assert (result.codes, cluster.groups) == (["mass-delete", "zone-failed"], before)
    assert "perhaps more" in result.stderr


def test_members_are_added_during_a_hold_until_they_would_end_it(clouddns, google):
    cluster = Cluster(clouddns, google)
    replace_nodes(cluster, [B], 20, 30)
    assert cluster.apply(status=3).codes == ["mass-delete"]
    assert len(cluster.groups[B]) == 50
    cluster.add(B, *(f"more-{i}" for i in range(30)))
    for _ in range(2):
        assert "20 of the 50 members" in cluster.apply(status=3).stderr
    assert len(cluster.groups[B]) == 50
    cluster.add(B, *(f"old-b{i}" for i in range(20)))
    cluster.converge()
    assert len(cluster.groups[B]) == 80


def test_other_zones_grow_while_a_failed_zone_is_held(cluster):
    cluster.add(D, *(f"x{i}" for i in range(11)))
    cluster.apply()
    cluster.unready(*cluster.groups[D])
    cluster.add(B, *(f"spare-{i}" for i in range(40)))
    for _ in range(2):
        assert cluster.apply(status=3).codes == ["mass-delete"]
    assert [len(cluster.groups[zone]) for zone in (B, C, D)] == [42, 2, 13]


def test_a_node_stays_in_its_old_zone_while_its_addition_is_held(clouddns, google):
    cluster = Cluster(clouddns, google)
    cluster.add(C, "moves")
    cluster.add(B, *(f"old-{i}" for i in range(20)))
    cluster.apply()
    cluster.nodes.clear()
    cluster.add(B, "moves", *(f"new-{i}" for i in range(50)))
    cluster.apply(status=3)
    assert (cluster.groups[C], cluster.attached) == (["moves"], [B, C])


def test_many_refused_nodes_cost_few_calls(small, google):
    small.add(C, *(f"x{i}" for i in range(100)), subnet="other")
    calls = len(google.calls(ADD))
    result = small.apply(status=3)
    assert len(google.calls(ADD)) - calls <= 25
    assert sorted(result.json["steps"][0]["refused"]) == sorted(set(small.nodes) - {"c1", "c2"})
    assert "94 more were rejected together" in result.stderr and "subnetwork" in result.stderr


@pytest.mark.parametrize("bad", [(0, 25, 50, 75, 99), (40, 41, 42, 43, 44), (3, 17, 60)])
def test_a_few_refused_nodes_among_many_fail_alone(small, bad):
    for i in range(100):
        small.add(C, f"x{i:02}", subnet="other" if i in bad else "default")
    assert problems(small.apply(status=3)) == [("rejected", f"x{i:02}") for i in bad]
    assert len(small.groups[C]) == 102 - len(bad)


def test_many_nodes_that_someone_else_has_just_added_are_no_error(small, google):
    names = [f"x{i}" for i in range(40)]
    small.add(C, *names)
    google.before(ADD, lambda _: google.compute.add_group(C, "k8s-ig", ["c1", "c2", *names]))
    assert small.apply().json["problems"] == []


def test_an_unreachable_zone_and_a_managed_group_are_left_alone(cluster, google):
    cluster.apply()
    google.compute.add_group(B, "k8s-ig", ["b1"], managed=True)
    google.compute.unreachable.add(C)
    cluster.add(D, "d3")
    assert cluster.apply(status=3).codes == ["not-owned", "zone-failed"]
    assert cluster.groups == FULL | {B: ["b1"], D: ["d1", "d2", "d3"]}


@pytest.fixture
def small(clouddns, google):
    cluster = Cluster(clouddns, google)
    cluster.add(C, "c1", "c2")
    cluster.converge()
    return cluster


def test_unreachable_nodes_replace_no_member(small, google):
    small.nodes.clear()
    small.add(B, "b1")
    google.compute.unreachable.add(B)
    assert small.apply(status=3).codes == ["no-nodes", "zone-failed"]
    assert (small.groups, small.attached) == ({C: ["c1", "c2"]}, [C])


def test_old_members_stay_until_new_ones_are_behind_the_service(small, google):
    def deny(_):
        raise ApiError(403, "forbidden", "no")

    small.nodes.clear()
    small.add(B, "b1")
    small.add(C, "c3", subnet="other")
    google.before(PATCH, deny)
    small.apply(status=1)
    assert (small.groups, small.attached) == ({B: ["b1"], C: ["c1", "c2"]}, [C])


def test_a_wrong_zone_label_takes_no_node_out(cluster):
    cluster.converge()
    for name in FULL[C]:
        cluster.nodes[name]["spec"] = {}
        cluster.nodes[name]["metadata"]["labels"] = {"topology.kubernetes.io/zone": "us-east1"}
    assert cluster.apply(status=3).codes == ["rejected"]
    assert (cluster.groups, cluster.attached) == (FULL, [B, C, D])


def test_an_attached_zone_that_is_unreachable_is_named_though_it_has_no_nodes(cluster, google):
    cluster.converge()
    del cluster.nodes["c1"], cluster.nodes["c2"]
    google.compute.unreachable.add(C)
    assert cluster.apply(status=3).codes == ["zone-failed"]


def test_a_missing_service_touches_nothing(cluster, google):
    assert "backendServices/typo" in cluster.apply(service="typo", status=1).stderr
    assert google.writes() == []


def eventually(condition):
    deadline = time.monotonic() + 20
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_watch_follows_the_nodes_and_repairs_edits(cluster, clouddns, google):
    process = clouddns.start("groups", "apply", *cluster.flags(), "--watch", "--interval", "300ms")
    eventually(lambda: len(cluster.service.get("backends", [])) == 3)
    with google.lock:
        cluster.add(D, "d3")
        google.compute.set_members(google.compute.path(B, "instanceGroups", "k8s-ig"), set())
    cluster.flags()
    eventually(lambda: cluster.groups == FULL | {D: ["d1", "d2", "d3"]})
    process.send_signal(signal.SIGTERM)
    assert process.wait(10) == 0


def test_a_live_cluster_is_followed_and_one_that_fails_removes_nobody(cluster, clouddns, google):
    with ApiServer() as api:
        api.put(*cluster.nodes.values())
        where = ["--provider", google.spec("gce"), "--name", "k8s-ig"]
        command = ["groups", "apply", *where, "--kubernetes-server", api.url]
        process = clouddns.start(*command, "--watch")
        eventually(lambda: cluster.groups == FULL)
        api.delete(cluster.nodes["c1"])
        eventually(lambda: cluster.groups == FULL | {C: ["c2"]})
        process.send_signal(signal.SIGTERM)
        assert process.wait(10) == 0
        api.forbidden.add("nodes")
        assert "forbidden" in clouddns(*command, status=1).stderr
        assert cluster.groups == FULL | {C: ["c2"]}
