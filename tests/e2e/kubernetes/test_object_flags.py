"""The flags that choose objects, names and targets, and the warnings about annotations."""

import pytest
from clouds import BALANCER, BALANCER_ZONE, Route53
from harness import free_port
from knot_server import knot
from objects import (
    a_records,
    behind,
    dns_endpoint,
    endpoint_slice,
    gateway,
    ingress,
    node,
    pod,
    route,
    service,
)
from zonefiles import HEAD

A, B, C = "192.0.2.1", "192.0.2.2", "192.0.2.3"
TEMPLATE = "--fqdn-template={{.Name}}.t.example.com"
WITH_TLS = ingress("a", A, spec={"tls": [{"hosts": ["b.example.com"]}]})
GATEWAYS = [
    gateway("one", A, labels={"public": "yes"}),
    gateway("two", B, {"allowedRoutes": {"namespaces": {"from": "All"}}}, namespace="infra"),
    route("a", ["a"], {"name": "one"}, {"name": "two", "namespace": "infra"}),
]
POD = pod("x", C)
HEADLESS = service("a", spec={"type": "ClusterIP", "clusterIP": "None"})
NODE_PORT = service("a", spec={"type": "NodePort"})
SPREAD = [service("a", A, "198.51.100.1"), service("b", "lb.example.net")]
KOPS = {"dns.alpha.kubernetes.io/external": "a.example.com"}
MOLECULE = service("a", A, host=None, labels={"dns": "route53"})
MOLECULE["metadata"]["annotations"] = {"domainName": "a.example.com"}

CASES = {
    "--service-type-filter=ExternalName": (
        [service("a", A), service("b", spec={"type": "ExternalName", "externalName": "x.org"})],
        ["b.example.com 300 CNAME x.org."],
    ),
    f"--combine-fqdn-annotation {TEMPLATE}": ([service("a", A)], a_records(**{"a": A, "a.t": A})),
    f"--ignore-hostname-annotation {TEMPLATE}": ([service("a", A)], a_records(**{"a.t": A})),
    f"{TEMPLATE} --fqdn-template={{{{.Name}}}}.u.example.com": (
        [service("a", A, host=None)],
        a_records(**{"a.t": A, "a.u": A}),
    ),
    f"--fqdn-target-template={{{{.Name}}}}.example.com:{B}": (
        [service("a", A, host=None)],
        a_records(a=B),
    ),
    "--ignore-ingress-rules-spec": ([WITH_TLS], a_records(b=A)),
    "--ignore-ingress-tls-spec": ([WITH_TLS], a_records(a=A)),
    "--gateway-name=one": (GATEWAYS, a_records(a=A)),
    "--gateway-namespace=infra": (GATEWAYS, a_records(a=B)),
    "--gateway-label-filter=public=yes": (GATEWAYS, a_records(a=A)),
    "--compatibility=molecule": ([MOLECULE], a_records(a=A)),
    "--compatibility=kops-dns-controller": (
        [service("a", A, host=None, annotations=KOPS)],
        a_records(a=A),
    ),
    f"--default-targets={C}": ([dns_endpoint("a"), service("b", B)], a_records(a=C, b=B)),
    f"--default-targets={C} --force-default-targets": ([service("b", B)], a_records(b=C)),
    "--target-net-filter=192.0.2.0/25": (SPREAD, a_records(a=A)),
    "--exclude-target-net=198.51.100.0/24": (
        SPREAD,
        [*a_records(a=A), "b.example.com 300 CNAME lb.example.net."],
    ),
    "--nat64-networks=64:ff9b::/96": (
        [service("a", "64:ff9b::c000:201")],
        [*a_records(a=A), "a.example.com 300 AAAA 64:ff9b::c000:201"],
    ),
    "--publish-host-ip": (
        [HEADLESS, POD, endpoint_slice("a", behind(POD)), node("one", A, B)],
        a_records(a=B),
    ),
    "--always-publish-not-ready-addresses": (
        [HEADLESS, POD, endpoint_slice("a", behind(POD, conditions={"ready": False}))],
        a_records(a=C),
    ),
    "--expose-internal-ipv6": (
        [NODE_PORT, node("one", A, "2001:db8::1")],
        [*a_records(a=A), "a.example.com 300 AAAA 2001:db8::1"],
    ),
    "--exclude-unschedulable=false": (
        [NODE_PORT, node("one", A, unschedulable=True)],
        a_records(a=A),
    ),
    "--lowest-ttl=1m": (
        [
            service("a", A),
            *(service(f"t{ttl}", A, annotations={"ttl": ttl}) for ttl in ("30", "90")),
        ],
        [
            f"{label}.example.com {ttl} A {A}"
            for label, ttl in (("a", 60), ("t30", 60), ("t90", 90))
        ],
    ),
    "--min-ttl=1m": (
        [service("a", A, annotations={"ttl": "0"}), service("b", A, annotations={"ttl": "30"})],
        [f"a.example.com 60 A {A}", f"b.example.com 30 A {A}"],
    ),
}


@pytest.mark.parametrize("flags", CASES)
def test_a_flag_has_its_effect(from_file_and_cluster, flags):
    objects, records = CASES[flags]
    assert from_file_and_cluster(objects, *flags.split()) == records


@pytest.mark.parametrize(
    ("flag", "says"),
    [
        ("--service-type-filter=Headless", "use ClusterIP, NodePort"),
        ("--target-net-filter=10.0.0.1", "such as 10.0.0.0/8"),
        ("--nat64-networks=64:ff9b::/64", "a /96 prefix"),
        ("--compatibility=kops", "kops-dns-controller"),
        ("--crd-source-apiversion=v1", "GROUP/VERSION"),
        ("--source=kong-tcpingress", "use one of service, ingress"),
        ("--fqdn-template={{.Name", "template"),
    ],
)
def test_a_wrong_value_is_refused(apply, flag, says):
    assert says in apply([service("a", A)], flag, status=2).stderr


def test_another_kind_can_stand_for_dns_endpoint(apply, zones):
    renamed = dns_endpoint("a", A) | {"apiVersion": "dns.example.org/v2", "kind": "Record"}
    apply([renamed], "--crd-source-apiversion=dns.example.org/v2", "--crd-source-kind=Record")
    assert zones.records() == a_records(a=A)


def test_ptr_records_follow_the_addresses_and_stay_while_those_are_unknown(apply, zones):
    reverse = "2.0.192.in-addr.arpa"
    (zones.path / f"{reverse}.zone").write_text(HEAD)
    for addresses in [A], []:
        apply([service("a", *addresses)], "--create-ptr")
        assert zones.records(reverse) == [f"1.{reverse} 300 PTR a.example.com."]
    apply([service("a", B)], "--create-ptr")
    assert zones.records(reverse) == [f"2.{reverse} 300 PTR a.example.com."]


def test_a_load_balancers_name_is_resolved_and_a_failure_keeps_the_records(apply, zones, tmp_path):
    port, objects = free_port(), [service("a", "lb.example.net")]
    flags = "--resolve-service-load-balancer-hostname", f"--hostname-resolver=127.0.0.1:{port}"
    zone = f"@ NS ns.example.com.\nlb A {A}\nlb AAAA 2001:db8::1\n"
    records = [*a_records(a=A), "a.example.com 300 AAAA 2001:db8::1"]
    with knot(tmp_path, ["127.0.0.1"], port, {"example.net": zone}):
        apply(objects, *flags)
        assert zones.records() == records
        assert apply([service("a", "gone.example.net")], *flags).codes == ["pending"]
    assert apply(objects, *flags).codes == ["pending", "unresolved-target"]
    assert zones.records() == records


@pytest.mark.parametrize(
    ("objects", "says"),
    [
        ([service("a", spec={"type": "ClusterIP", "clusterIP": A})], "--publish-internal-services"),
        ([service("a", A, annotations={"access": "public"})], "not of the type NodePort"),
        ([service("a", A, annotations={"endpoints-type": "HostIP"})], "not headless"),
        ([ingress("a", A, annotations={"internal-hostname": "i.example.com"})], "kind Ingress"),
        ([gateway("one", A, annotations={"ttl": "60"}), service("a", A)], "kind Gateway"),
        ([route("a", ["a"], annotations={"target": B})], "on the route's Gateway"),
        ([dns_endpoint("a", A) | {"metadata": service("a")["metadata"]}], "kind DNSEndpoint"),
    ],
)
def test_an_annotation_without_effect_gets_a_warning(apply, objects, says):
    result = apply(objects)
    assert "unsupported-annotation" in result.codes and says in result.stderr


def test_a_gateway_of_another_controller_gives_no_address(from_file_and_cluster):
    other = gateway("two", B, annotations={"controller": "other"})
    objects = [gateway("one", A), other, route("a", ["a"], {"name": "one"}, {"name": "two"})]
    assert from_file_and_cluster(objects) == a_records(a=A)


@pytest.fixture
def cloud(clouddns, aws):
    return Route53(clouddns, aws)


def aliases(*types):
    hosts = {"A": BALANCER, "AAAA": f"dualstack.{BALANCER}"}
    return [f"a {kind} alias {hosts[kind]} {BALANCER_ZONE}" for kind in types]


def alias_entries(**values):
    common = {"dnsName": "a.example.com", "targets": [BALANCER]}
    entries = [
        common | {"recordType": kind, "providerSpecific": [{"name": "alias", "value": value}]}
        for kind, value in values.items()
    ]
    return dns_endpoint("a", entries=entries)


ALB = {"alb.ingress.kubernetes.io/ip-address-type": "dualstack"}
NLB = {"service.beta.kubernetes.io/aws-load-balancer-ip-address-type": "dualstack"}


@pytest.mark.parametrize(
    ("item", "flags", "lines"),
    [
        (alias_entries(A="true", AAAA="true"), [], aliases("A", "AAAA")),
        (alias_entries(CNAME="AAAA"), [], aliases("AAAA")),
        (ingress("a", BALANCER, annotations=ALB), [], aliases("A", "AAAA")),
        (service("a", BALANCER, annotations=NLB), [], aliases("A", "AAAA")),
        (service("a", BALANCER), ["--aws-prefer-cname"], [f"a CNAME 300 {BALANCER}."]),
        (service("a", BALANCER), ["--aws-prefer-cname", "--prefer-alias"], aliases("A")),
    ],
)
def test_aliases(cloud, item, flags, lines):
    cloud.sync([item], *flags)
    assert cloud.zone.lines() == lines


def test_health_evaluation_can_be_turned_off(cloud):
    cloud.sync([service("a", BALANCER)], "--aws-evaluate-target-health=false")
    assert [each.alias[2] for each in cloud.zone.stored.sets() if each.alias] == ["false"]
