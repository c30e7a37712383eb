"""The kinds that are read only when --source names them, and ListenerSets and Pods as suppliers."""

import pytest
from objects import (
    Controller,
    a_records,
    behind,
    endpoint_slice,
    gateway,
    http_proxy,
    ingress,
    istio_gateway,
    make,
    node,
    openshift_route,
    pod,
    route,
    service,
    traefik,
    virtual_service,
)
from servers.kubernetes import GATEWAY_API, RESOURCES, ApiServer

A, B, C = "192.0.2.1", "192.0.2.2", "192.0.2.3"
EDGE = {"name": "edge"}
ISTIO_SERVICE = service("istio", A, host=None, spec={"selector": {"istio": "edge", "app": "x"}})
ACCEPTED = {"conditions": [{"type": "Accepted", "status": "True"}]}
HEADLESS = {"type": "ClusterIP", "clusterIP": "None", "selector": {"app": "db"}}
ROUTE_GROUP = make(
    "zalando.org/v1",
    "RouteGroup",
    "a",
    spec={"hosts": ["a.example.com"]},
    status={"loadBalancer": {"routeGroup": [{"ip": A}]}},
)

CASES = {
    "istio-gateway": (
        [
            ISTIO_SERVICE,
            service("other", C, host=None, spec={"selector": {"istio": "inside"}}),
            ingress("front", B),
            istio_gateway("one", "shop/a.example.com", "*"),
            istio_gateway("two", "b.example.com", annotations={"ingress": "front"}),
            istio_gateway("three", "c.example.com", annotations={"target": C}),
        ],
        a_records(a=A, b=B, c=C),
    ),
    "istio-virtualservice": (
        [
            ISTIO_SERVICE,
            istio_gateway("edge", "*.example.com", namespace="infra"),
            virtual_service("one", ["a.example.com", "reviews"], "infra/edge", "mesh"),
            virtual_service("two", ["b.example.com"], "infra/edge", spec={"exportTo": ["."]}),
            virtual_service("three", ["c.example.com"], "mesh"),
        ],
        a_records(a=A),
    ),
    "gateway-tlsroute": (
        [
            gateway("edge", A, {"protocol": "TLS"}),
            gateway("web", B),
            route("a", ["a"], EDGE, {"name": "web"}, kind="TLSRoute"),
        ],
        a_records(a=A),
    ),
    "gateway-tcproute": (
        [
            gateway("edge", A, {"protocol": "TCP"}),
            route("a", [], EDGE, kind="TCPRoute", annotations={"hostname": "a.example.com"}),
        ],
        a_records(a=A),
    ),
    "gateway-udproute": (
        [
            gateway("edge", A, {"protocol": "UDP", "hostname": "a.example.com"}),
            route("a", [], EDGE, kind="UDPRoute"),
        ],
        a_records(a=A),
    ),
    "traefik-proxy": (
        [
            traefik(
                "one",
                "Host(`a.example.com`, `b.example.com`) && PathPrefix(`/x`)",
                "HostRegexp(`.+`)",
                annotations={"target": A},
            ),
            traefik(
                "two",
                "HostSNI(`c.example.com`) || HostSNI(`*`)",
                kind="IngressRouteTCP",
                annotations={"target": B},
            ),
            traefik(
                "three",
                kind="IngressRouteUDP",
                annotations={"target": C, "hostname": "d.example.com"},
            ),
        ],
        a_records(a=A, b=A, c=B, d=C),
    ),
    "node": (
        [
            node("a.example.com", A, C),
            node("b.example.com", internal=B),
            node("c.example.com", C, unschedulable=True),
        ],
        a_records(a=A, b=B),
    ),
    "pod": (
        [
            node("one", A),
            pod("x", B, annotations={"hostname": "a.example.com"}),
            pod("y", B, annotations={"internal-hostname": "b.example.com"}),
            pod("z", C),
        ],
        a_records(a=A, b=B),
    ),
    "contour-httpproxy": ([http_proxy("a", A), http_proxy("b")], a_records(a=A)),
    "openshift-route": (
        [openshift_route("a", "first", "second"), openshift_route("b")],
        ["a.example.com 300 CNAME first.example.net."],
    ),
    "skipper-routegroup": ([ROUTE_GROUP], a_records(a=A)),
}


@pytest.mark.parametrize("source", CASES)
def test_a_kind_gives_names_only_when_it_is_named(from_file_and_cluster, apply, zones, source):
    objects, records = CASES[source]
    assert from_file_and_cluster(objects, "--source", source) == records
    without = apply([*objects, service("kept", A)])
    assert set(records) <= set(zones.records())
    assert [change["action"] for change in without.json["changes"]].count("delete") == 0
    assert source == "node" or f"only with --source {source}" in without.stdout
    apply([], "--source", source)
    assert not set(records) & set(zones.records())


def test_an_object_that_is_not_read_gets_one_line_of_information(apply, zones):
    problems = apply([http_proxy("a", A), service("b", B)]).json["problems"]
    assert [(each["code"], each["severity"]) for each in problems] == [("skipped", "info")]
    assert zones.records() == a_records(b=B)
    assert "--source contour-httpproxy" in apply([http_proxy("a", A)], status=2).stderr


def test_the_flags_of_single_kinds(apply, zones):
    old = traefik("x", "Host(`a.example.com`)", group="traefik.containo.us")
    new = traefik("y", "Host(`b.example.com`)")
    for item in old, new:
        item["metadata"]["annotations"] = {"external-dns.kubernetes.io/target": A}
    source = "--source", "traefik-proxy"
    apply([old, new], *source, "--traefik-enable-legacy", "--traefik-disable-new")
    assert zones.records() == a_records(a=A)
    assert "turn off" in apply([new], *source, "--traefik-disable-new", status=2).stderr
    templates = "--fqdn-template={{.Name}}.example.com", f"--target-template={B}"
    apply([traefik("t")], *source, *templates)
    assert zones.records() == a_records(t=B)
    apply([], *source)

    pods = [pod("p", A, annotations={"internal-hostname": "p.example.com"}), pod("q", B)]
    apply(pods, "--source=pod", "--pod-source-domain=pods.example.com")
    assert zones.records() == a_records(**{"p": A, "p.pods": A, "q.pods": B})
    apply(pods, "--source=pod", "--ignore-non-host-network-pods")
    assert zones.records() == []

    routed = [openshift_route("a", "first", "second")]
    apply(routed, "--source=openshift-route", "--openshift-router-name=second")
    assert zones.records() == ["a.example.com 300 CNAME second.example.net."]


def listener_set(name, host, status=ACCEPTED):
    listener = {"name": "web", "port": 80, "protocol": "HTTP", "hostname": f"{host}.example.com"}
    spec = {"parentRef": EDGE, "listeners": [listener]}
    status = status | {"listeners": [{"name": "web"} | ACCEPTED]}
    return make(GATEWAY_API, "ListenerSet", name, spec=spec, status=status)


def test_a_route_follows_its_listener_set(from_file_and_cluster):
    edge = gateway("edge", A)
    edge["spec"]["allowedListeners"] = {"namespaces": {"from": "Same"}}
    sets = [listener_set("a", "a"), listener_set("b", "b", {})]
    routes = [route(name, [], {"kind": "ListenerSet", "name": name}) for name in "ab"]
    records = from_file_and_cluster([edge, *sets, *routes], "--gateway-listener-sets")
    assert records == a_records(a=A)


PODS = [pod("x", A, spec={"hostname": "db-0"}), pod("y", B, annotations={"target": C})]
DATABASE = [service("db", spec=HEADLESS), endpoint_slice("db", *map(behind, PODS)), *PODS]


def test_pods_give_a_headless_service_host_names_and_targets(from_file_and_cluster):
    assert from_file_and_cluster(DATABASE) == sorted(
        [*a_records(**{"db": A, "db-0.db": A}), *a_records(db=C)]
    )


@pytest.fixture
def cluster():
    with ApiServer() as server:
        server.served = set(RESOURCES)
        yield server


def test_rules_without_pods_still_work_and_the_missing_rule_is_named(zones, cluster):
    cluster.put(*DATABASE)
    cluster.forbidden = {"pods"}
    flags = ["--kubernetes-server", cluster.url, "--owner", "me", *zones.provider]
    assert "resources: [pods]" in zones.clouddns("apply", *flags).stderr
    assert zones.records() == [*a_records(db=A), *a_records(db=B)]


def test_a_controller_follows_what_the_names_depend_on(zones, cluster):
    routing = virtual_service("a", ["a.example.com"], "edge")
    cluster.put(ISTIO_SERVICE, istio_gateway("edge", "*"), routing, *DATABASE[:3])
    sources = "--source=istio-virtualservice", "--source=service"
    running = Controller(zones, "--kubernetes-server", cluster.url, "--interval=1h", *sources)

    def has(**addresses):
        running.until(lambda: set(a_records(**addresses)) <= set(zones.records()))

    has(a=A, db=B)
    cluster.put(service("istio", B, host=None, spec=ISTIO_SERVICE["spec"]))
    has(a=B)
    cluster.put(istio_gateway("edge", "*", annotations={"target": C}))
    has(a=C)
    cluster.put(PODS[1])
    has(db=C)
    cluster.put(virtual_service("b", ["b.example.com"], "edge"))
    has(b=C)
    running.stop()
