"""The records that Kubernetes objects ask for, from a file and from a cluster alike."""

import pytest
from objects import (
    a_records,
    dns_endpoint,
    endpoint_slice,
    gateway,
    ingress,
    make,
    node,
    route,
    service,
)
from servers.kubernetes import ApiServer
from zonefiles import endpoint

A, B, C = "192.0.2.1", "192.0.2.2", "192.0.2.3"
TEMPLATE = ["--fqdn-template", "{{.Name}}-{{.Namespace}}.example.com"]
NODES = [node("one", A, "198.51.100.1"), node("two", B), node("off", C, unschedulable=True)]
NODE_PORT = {"type": "NodePort"}
INSIDE = {"type": "ClusterIP", "clusterIP": C}
HEADLESS = {"type": "ClusterIP", "clusterIP": "None"}
PODS = endpoint_slice(
    "db",
    {"addresses": ["203.0.113.1"], "hostname": "db-0", "nodeName": "two"},
    {"addresses": ["203.0.113.2"], "nodeName": "one", "conditions": {"ready": False}},
)
NAMED = {"type": "NamedAddress", "value": "my-static-ip"}
EDGE = {"name": "edge"}
PICKY = {"allowedRoutes": {"namespaces": {"from": "Selector"}}}
PICKY["allowedRoutes"]["namespaces"]["selector"] = {"matchLabels": {"open": "yes"}}


def at(name, *addresses):
    return [f"{name}.example.com 300 A {address}" for address in addresses]


CASES = {
    "every spelling of the annotation": (
        [
            service("a", A, annotations={"hostname": "a.example.com. , b.example.com"}),
            service("c", A, host=None, annotations={"zalando.org/dnsname": "c.example.com"}),
            service("d", A, annotations={"external-dns.alpha.kubernetes.io/ttl": "1m"}),
        ],
        TEMPLATE,
        [*a_records(a=A, b=A, c=A), f"d.example.com 60 A {A}"],
    ),
    "the template passes over what has no load balancer": (
        [service("a", A, host=None), *NODES]
        + [service(name, host=None, spec=spec) for name, spec in (("c", INSIDE), ("d", NODE_PORT))],
        TEMPLATE,
        at("a-shop", A),
    ),
    "targets that outrank the status": (
        [service("a", A, spec={"externalIPs": [B]}), service("b", A, annotations={"target": C})],
        [],
        a_records(a=B, b=C),
    ),
    "an external name": (
        [service("a", spec={"type": "ExternalName", "externalName": "cdn.example.net"})],
        [],
        ["a.example.com 300 CNAME cdn.example.net."],
    ),
    "cluster addresses": (
        [
            service(
                "a", A, spec={"clusterIP": B}, annotations={"internal-hostname": "i.example.com"}
            ),
            service("b", spec=INSIDE),
        ],
        ["--publish-internal-services"],
        a_records(a=A, i=B, b=C),
    ),
    "node ports": (
        [
            service("a", spec=NODE_PORT),
            service("b", spec=NODE_PORT, annotations={"access": "private"}),
            service("db", spec=NODE_PORT | {"externalTrafficPolicy": "Local"}),
            PODS,
            *NODES,
        ],
        [],
        at("a", A, B) + at("b", "198.51.100.1") + at("db", B),
    ),
    "a node port leaves out nodes that are not ready": (
        [service("a", spec=NODE_PORT), node("one", A), node("two", B, ready="Unknown")],
        [],
        at("a", A),
    ),
    "a node port keeps all nodes while none is ready": (
        [
            service("a", spec=NODE_PORT),
            node("one", A, ready="False"),
            node("two", B, ready="False"),
        ],
        [],
        at("a", A, B),
    ),
    "a node port has only the service's IP families": (
        [
            service("a", spec=NODE_PORT | {"ipFamilies": ["IPv4"]}),
            service("b", spec=NODE_PORT | {"ipFamilies": ["IPv6"]}),
            node("one", A),
            node("two", "2001:db8::1"),
        ],
        [],
        [*at("a", A), "b.example.com 300 AAAA 2001:db8::1"],
    ),
    "a gateway's named address is not a host name": (
        [
            gateway("edge", A) | {"status": {"addresses": [NAMED, {"value": A}]}},
            gateway("other", A) | {"status": {"addresses": [NAMED]}},
            route("one", ["a"], EDGE),
            route("two", ["b"], {"name": "other"}),
        ],
        [],
        at("a", A),
    ),
    "a headless service": (
        [service("db", spec=HEADLESS), PODS],
        [],
        at("db", "203.0.113.1") + at("db-0.db", "203.0.113.1"),
    ),
    "a headless service at its nodes, ready or not": (
        [
            service(
                "db",
                spec=HEADLESS | {"publishNotReadyAddresses": True},
                annotations={"endpoints-type": "NodeExternalIP"},
            ),
            PODS,
            *NODES,
        ],
        [],
        at("db", A, B) + at("db-0.db", B),
    ),
    "an ingress's rules, certificates and annotation": (
        [
            ingress(
                "a",
                A,
                spec={"tls": [{"hosts": ["a.example.com", "b.example.com"]}]},
                annotations={"hostname": "c.example.com"},
            ),
            ingress(
                "d",
                B,
                annotations={
                    "hostname": "e.example.com",
                    "ingress-hostname-source": "annotation-only",
                },
            ),
        ],
        TEMPLATE,
        a_records(a=A, b=A, c=A, e=B),
    ),
    "an ingress service outside the namespace and the kinds": (
        [ingress("a", "10.0.0.1"), service("nginx", B, namespace="infra")],
        ["--ingress-service", "infra/nginx", "--namespace", "shop", "--source", "ingress"],
        at("a", B),
    ),
    "filters": (
        [
            service("a", A, labels={"team": "x"}),
            service("b", A, labels={"team": "y"}),
            service("c", A, labels={"team": "x"}, annotations={"my/skip": "1"}),
            service("d", A, labels={"team": "x"}, annotations={"controller": "other"}),
            ingress("e", A, labels={"team": "x"}, spec={"ingressClassName": "out"}),
            ingress(
                "f", A, labels={"team": "x"}, annotations={"kubernetes.io/ingress.class": "out"}
            ),
            ingress("g", A, labels={"team": "x"}),
        ],
        ["--label-filter", "team=x", "--annotation-filter", "!my/skip", "--ingress-class", "out"],
        a_records(a=A, e=A, f=A),
    ),
    "routes take the more specific name, from every gateway": (
        [
            gateway("edge", A, {"hostname": "*.example.com"}),
            gateway("other", B, {"hostname": "a.example.com"}, annotations={"target": C}),
            route("one", ["a", "deep.b"], EDGE, {"name": "other"}),
            gateway("third", B, {"hostname": "c.example.com"}, {"name": "x", "hostname": "x.org"}),
            route("two", [], {"name": "third", "sectionName": "web"}, kind="GRPCRoute"),
        ],
        [],
        at("a", A, C) + at("deep.b", A) + at("c", B),
    ),
    "a listener picks namespaces": (
        [
            gateway("edge", A, PICKY, namespace="infra"),
            make("v1", "Namespace", "shop", None, labels={"open": "yes"}),
            make("v1", "Namespace", "lab", None),
            route("one", ["a"], EDGE | {"namespace": "infra"}),
            route("two", ["b"], EDGE | {"namespace": "infra"}, namespace="lab"),
        ],
        [],
        at("a", A),
    ),
    "dns endpoints": (
        [
            dns_endpoint("a", A),
            dns_endpoint(
                "b",
                entries=[
                    {
                        "dnsName": "b.example.com",
                        "recordType": kind,
                        "recordTTL": 60,
                        "targets": [t],
                    }
                    for kind, t in (("TXT", '"one " "two"'), ("MX", "10 a.example.com"))
                ],
            ),
        ],
        [],
        [*at("a", A), "b.example.com 60 MX 10 a.example.com.", 'b.example.com 60 TXT "one " "two"'],
    ),
    "as mate read them": (
        [
            service("a", A, annotations={"my/dns": "x, y"}),
            service("b", host=None, spec=NODE_PORT, annotations={"my/dns": "x, y"}),
            service("c", A),
            *NODES,
        ],
        ["--as-mate", "--publish-node-ports", "--annotation-filter", "my/dns=x, y", *TEMPLATE],
        at("a-shop", A) + at("b-shop", A, B),
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_a_file_and_a_cluster_give_the_same_records(from_file_and_cluster, case):
    objects, args, records = CASES[case]
    assert from_file_and_cluster(objects, *args) == sorted(records)


ROUTED = [gateway("edge", A), route("a", ["a"], EDGE)]
TWO_WAYS = [route("a", ["a"], EDGE, {"name": "other"}), gateway("edge", A), gateway("other", B)]
NAMED_BY_LISTENER = [route("a", [], EDGE), gateway("edge", A, {"hostname": "a.example.com"})]


@pytest.mark.parametrize(
    ("before", "after", "code"),
    [
        ([service("a", A)], [service("a")], "pending"),
        ([service("a", A)], [service("a", B, annotations={"ttl": "soon"})], "invalid"),
        (
            [service("a", A)],
            [service("a", B, annotations={"hostname": "a.example.com\0"})],
            "invalid",
        ),
        ([service("a", A)], [service("a", B, spec={"type": "LoadBalance"})], "invalid"),
        ([ingress("a", A)], [ingress("a", B, spec={"rules": "a.example.com"})], "invalid"),
        ([ingress("a", A)], [ingress("a", B) | {"spec": None}], "invalid"),
        ([service("a", A)], [service("a", spec=NODE_PORT)], "pending"),
        ([service("a", A)], [service("a", spec=HEADLESS)], "pending"),
        (ROUTED, [gateway("edge", B), route("a", ["a"], EDGE, accepted="False")], "pending"),
        (ROUTED, [gateway("edge", None), ROUTED[1]], "pending"),
        (TWO_WAYS, TWO_WAYS[:2], "pending"),
        (NAMED_BY_LISTENER, NAMED_BY_LISTENER[:1], "invalid"),
        (NAMED_BY_LISTENER, [route("a", [], EDGE, accepted="False")], "pending"),
        (NAMED_BY_LISTENER, [route("a", []), NAMED_BY_LISTENER[1]], "pending"),
        (
            NAMED_BY_LISTENER,
            [route("a", [], EDGE | {"sectionName": "typo"}), NAMED_BY_LISTENER[1]],
            "pending",
        ),
        (ROUTED, [ROUTED[0], route("a", ["a"], EDGE | {"kind": "ListenerSet"})], "pending"),
        (ROUTED, [gateway("edge", A, {"hostname": "b.example.com"}), ROUTED[1]], "pending"),
    ],
)
def test_a_pending_or_invalid_object_keeps_its_records(apply, zones, before, after, code):
    apply(before)
    records = zones.records()
    assert apply(after, status=3 if code == "invalid" else 0).codes == [code]
    assert records and zones.records() == records


UNREADABLE = ingress("a", A, spec={"rules": "a.example.com"})


@pytest.mark.parametrize(("address", "codes"), [(A, ["invalid"]), (B, ["conflict", "invalid"])])
def test_another_object_cannot_take_the_name_of_an_invalid_one(apply, zones, address, codes):
    rival = service("rival", address, host="a", namespace="other")
    apply([ingress("a", A)])
    assert apply([UNREADABLE, rival], status=3).codes == codes
    apply([ingress("a", C), rival], status=3)
    assert zones.records() == at("a", C)


def test_an_invalid_object_keeps_its_share_of_a_merged_name(apply, zones):
    holder = service("holder", B, host="a")
    apply([holder])
    apply([holder, ingress("a", A)])
    records = zones.records()
    misspelt = ingress("a", A, annotations={"ingress-hostname-source": "annotation_only"})
    for objects in ([holder, misspelt], [UNREADABLE]):
        assert set(apply(objects, status=3).codes) == {"invalid"}
        assert len(records) == 2 and zones.records() == records
    apply([])
    assert zones.records() == []


def test_a_route_of_a_mesh_is_skipped(apply):
    assert apply([route("a", ["a"], {"group": "", "kind": "Service", "name": "a"})]).codes == []


def test_a_marker_without_a_resource_is_not_a_clusters_to_remove(apply, zones):
    registry = ["--registry", "external-dns"]
    zones.clouddns("apply", *zones.flags([endpoint("a", A), endpoint("b", A)]), *registry)
    with ApiServer() as server:
        server.put(service("b", B))
        flags = ["--kubernetes-server", server.url, "--owner", "me", *zones.provider]
        zones.clouddns("apply", *flags, *registry)
    assert [line for line in zones.records() if " A " in line] == at("a", A) + at("b", B)


def test_a_kind_that_is_left_out_keeps_its_records(apply, zones):
    apply([service("a", A), ingress("b", B)])
    apply([], "--source", "ingress")
    assert zones.records() == at("a", A)


def test_another_groups_service_is_skipped(apply, zones):
    knative = service("a", A) | {"apiVersion": "serving.knative.dev/v1"}
    assert apply([knative, service("b", B)]).codes == []
    assert zones.records() == at("b", B)


def test_an_unsupported_annotation_is_named(apply, zones):
    result = apply([service("a", A, annotations={"cloudflare-proxied": "true"})])
    assert result.codes == ["unsupported-annotation"]
    assert "cloudflare-proxied" in result.stderr and "service/shop/a" in result.stderr
    assert zones.records() == at("a", A)


def test_a_missing_ingress_service_is_named(apply):
    result = apply([ingress("a", A)], "--ingress-service", "infra/ngnix")
    assert result.codes == ["no-ingress-service", "pending"]
    assert "infra/ngnix" in result.stderr


def test_text_from_an_annotation_stays_text(apply, zones):
    result = apply([service("a", A, host='x\n@ NS evil.\x1b[2J"<')], status=3)
    assert result.codes == ["invalid"]
    assert "\x1b" not in result.stderr and "evil" not in zones.file.read_text()
