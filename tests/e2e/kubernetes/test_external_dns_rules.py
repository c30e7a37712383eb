"""--as-external-dns, the managed types and the regex filters. differential/ has the real peer."""

import pytest
from clouds import BALANCER, BALANCER_ZONE, Route53, want
from objects import behind, dns_endpoint, endpoint_slice, ingress, node, pod, service
from zonefiles import endpoint

A, B, C, V6 = "192.0.2.9", "192.0.2.10", "192.0.2.11", "2001:db8::1"
RULES = "--as-external-dns"
WITH_MARKERS = (RULES, "--registry=external-dns")
ALIAS = f"alias {BALANCER} {BALANCER_ZONE}"


@pytest.fixture
def cloud(clouddns, aws):
    return Route53(clouddns, aws)


def records(cloud):
    return [line for line in cloud.zone.lines() if "heritage=" not in line]


def host(name, *addresses, **more):
    return ingress(name, *addresses, spec={"rules": [{"host": "a.example.com"}]}, **more)


POD = pod("x", A, labels={"app": "db"}, spec={"hostname": "one"})
HEADLESS = {"type": "ClusterIP", "clusterIP": "None", "selector": {"app": "db"}}
DUAL = {"type": "ClusterIP", "clusterIP": A, "clusterIPs": [A, V6]}
NODE_PORT = {"type": "NodePort", "clusterIP": C, "ports": [{"port": 80, "nodePort": 30080}]}
TEXT = dns_endpoint(
    "t", entries=[{"dnsName": "t.example.com", "recordType": "TXT", "targets": ["x"]}]
)

CASES = {
    "every alias has an AAAA alias, whatever the annotation says": (
        [service("a", BALANCER, annotations={"alias": "false"})],
        ["unsupported-annotation"],
        [f"a A {ALIAS}", f"a AAAA {ALIAS}"],
    ),
    "one kind merges across namespaces": (
        [host("x", A), host("y", B, namespace="blog")],
        [],
        [f"a A 300 {B} | {A}"],
    ),
    "of two kinds the lower address wins": (
        [service("a", B), host("x", A)],
        ["conflict"],
        [f"a A 300 {A}"],
    ),
    "fewer addresses win, for each type alone": (
        [service("a", C), host("x", A, B, V6)],
        ["conflict"],
        [f"a A 300 {C}", f"a AAAA 300 {V6}"],
    ),
    "each type keeps its own winner": (
        [service("a", A, "2001:db8::2"), host("x", B, V6)],
        ["conflict"],
        [f"a A 300 {A}", f"a AAAA 300 {V6}"],
    ),
    "Ingresses with different TTLs do not merge": (
        [host("x", A, annotations={"ttl": "60"}), host("y", B)],
        ["conflict"],
        [f"a A 60 {A}"],
    ),
    "a CNAME loses": (
        [service("a", "a.example.net"), host("x", B)],
        ["conflict"],
        [f"a A 300 {B}"],
    ),
    "a wrong TTL is ignored": (
        [service("a", A, annotations={"ttl": "soon"})],
        ["unsupported-annotation"],
        [f"a A 300 {A}"],
    ),
    "other types are skipped": ([TEXT], ["skipped"], []),
    "a DNSEndpoint has no controller": (
        [
            dns_endpoint("a", A)
            | {"metadata": service("a", host=None, annotations={"controller": "x"})["metadata"]}
        ],
        ["unsupported-annotation"],
        [f"a A 300 {A}"],
    ),
    "the first cluster address counts": (
        [service("a", host=None, spec=DUAL, annotations={"internal-hostname": "a.example.com"})],
        [],
        [f"a A 300 {A}"],
    ),
    "a headless Service has only its own Pods": (
        [service("a", spec=HEADLESS), POD, endpoint_slice("a", behind(POD), {"addresses": [B]})],
        [],
        [f"a A 300 {A}", f"one.a A 300 {A}"],
    ),
    "an object of another controller is skipped": (
        [service("a", A, annotations={"controller": "other", "unknown": "1"})],
        [],
        [],
    ),
    "under the old prefix too, with a warning": (
        [service("a", A, annotations={"external-dns.alpha.kubernetes.io/controller": "other"})],
        ["old-annotation-prefix"],
        [],
    ),
    "the old prefix is read, with a warning": (
        [service("a", A, annotations={"external-dns.alpha.kubernetes.io/ttl": "60"})],
        ["old-annotation-prefix"],
        [f"a A 60 {A}"],
    ),
}


@pytest.mark.parametrize("registry", ["external-dns", "clouddns"])
@pytest.mark.parametrize("case", CASES)
def test_the_records_are_those_of_external_dns(cloud, case, registry):
    objects, problems, lines = CASES[case]
    cloud.sync(objects, RULES, "--registry", registry, problems=problems)
    assert records(cloud) == lines


def test_a_chosen_prefix_is_the_only_one_that_is_read(cloud):
    old = "external-dns.alpha.kubernetes.io/"
    objects = [
        service("a", A),
        service("b", B, host=None, annotations={f"{old}hostname": "b.example.com"}),
    ]
    cloud.sync(objects, RULES, f"--annotation-prefix={old}")
    assert records(cloud) == [f"b A 300 {B}"]


def test_a_merged_set_that_grows_too_large_keeps_what_it_had(cloud):
    cloud.sync([host("x0", A)], *WITH_MARKERS)
    objects = [host(f"x{i}", *(f"198.18.{i}.{j}" for j in range(250))) for i in range(2)]
    assert "500 values together" in cloud.blocked(objects, *WITH_MARKERS, by="invalid")
    assert records(cloud) == [f"a A 300 {A}"]


def test_the_source_in_the_marker_keeps_the_name(cloud):
    cloud.sync([host("x", C)], *WITH_MARKERS)
    cloud.sync([host("x", B), service("a", A)], *WITH_MARKERS, problems=["conflict"])
    assert records(cloud) == [f"a A 300 {B}"]


def test_a_pending_object_keeps_its_name_until_another_has_targets(cloud):
    cloud.sync([host("x", A)], *WITH_MARKERS)
    cloud.sync([host("x")], *WITH_MARKERS, problems=["pending"])
    assert records(cloud) == [f"a A 300 {A}"]
    cloud.sync([host("x"), host("y", B, namespace="blog")], *WITH_MARKERS, problems=["pending"])
    assert records(cloud) == [f"a A 300 {B}"]


def test_a_node_port_gets_srv_records_where_that_type_is_managed(cloud):
    objects = [service("a", spec=NODE_PORT), node("one", A)]
    cloud.sync(objects, *WITH_MARKERS, "--managed-record-types=A,SRV")
    lines = ["_a._tcp.a SRV 300 0 50 30080 a.example.com.", f"a A 300 {A}"]
    assert records(cloud) == lines
    cloud.sync(objects, *WITH_MARKERS)
    assert records(cloud) == lines


def test_a_ttl_that_nobody_asks_for_stays_until_the_record_changes(cloud):
    cloud.sync([service("a", A)], *WITH_MARKERS)
    cloud.zone.put(f"a A 77 {A}")
    assert cloud.sync([service("a", A)], *WITH_MARKERS).json["changes"] == []
    cloud.sync([service("a", B)], *WITH_MARKERS)
    assert records(cloud) == [f"a A 300 {B}"]


@pytest.mark.parametrize(
    ("policy", "before", "after", "ipv4"),
    [("upsert-only", [A, V6], [B], B), ("create-only", [A], [B, V6], A)],
)
def test_the_policy_applies_to_each_type(cloud, policy, before, after, ipv4):
    cloud.sync([service("a", *before)], *WITH_MARKERS)
    cloud.sync([service("a", *after)], *WITH_MARKERS, "--policy", policy, problems=["held"])
    assert records(cloud) == [f"a A 300 {ipv4}", f"a AAAA 300 {V6}"]


@pytest.mark.parametrize("label", ["@", "x" * 62])
def test_a_name_that_its_markers_cannot_cover_gets_one_of_ours(cloud, label):
    def wanted(address):
        return [ingress("x", address, spec={"rules": [{"host": cloud.zone.full(label)}]})]

    cloud.blocked(wanted(A), "--registry=external-dns", by="invalid")
    for address in A, B:
        cloud.sync(wanted(address), *WITH_MARKERS, owner="arn:aws:eks:1:cluster/one")
        assert cloud.zone.lines() == [f"{label} A 300 {address}"] and cloud.zone.marker(label)
    cloud.sync([], *WITH_MARKERS, owner="arn:aws:eks:1:cluster/one")
    assert cloud.zone.lines() == [] and cloud.zone.marker_count() == 0


def test_a_marker_without_a_resource_is_ours_to_remove(cloud):
    cloud.zone.put(f"p A 300 {A}", 'a-p TXT 300 "heritage=external-dns,external-dns/owner=me"')
    cloud.sync([], *WITH_MARKERS, "--source=pod")
    assert cloud.zone.lines() == []


def test_a_cname_is_spelt_so_that_external_dns_can_delete_it(cloud):
    for target in "x.example.net", "y.example.net":
        cloud.sync([service("a", target)], *WITH_MARKERS)
        assert records(cloud) == [f"a CNAME 300 {target}"]


def test_a_saved_plan_keeps_the_rules(cloud):
    objects = [service("a", A, "2001:db8::2"), host("x", B, V6), service("c", "x.example.net")]
    objects.append(ingress("apex", BALANCER, spec={"rules": [{"host": "example.com"}]}))
    cloud.run("plan", objects, *WITH_MARKERS, "--save=plan.json")
    cloud.clouddns("apply", "--plan=plan.json", "--provider", cloud.spec)
    assert len(records(cloud)) == 5
    assert cloud.run("plan", objects, *WITH_MARKERS).json["changes"] == []


def weighted(name, weight, **notes):
    notes |= {"set-identifier": name, "aws-weight": weight}
    return service(name, BALANCER, host="a", annotations=notes)


def test_an_alias_gets_ipv6_if_a_weighted_sibling_has_it(cloud):
    dual = {"service.beta.kubernetes.io/aws-load-balancer-ip-address-type": "dualstack"}
    cloud.sync([weighted("old", "0", **dual), weighted("next", "1")], owner="old")
    cloud.sync([weighted("new", "100")], owner="new")
    sets = [line.split("set=")[1] for line in cloud.zone.lines() if " AAAA " in line]
    assert sets == ["new", "next", "old"]


@pytest.mark.parametrize("flag", ["--exclude-record-types=AAAA", "--managed-record-types=A,CNAME"])
def test_a_type_that_is_not_managed_is_neither_written_nor_removed(cloud, flag):
    cloud.sync([want("a", A, V6), want("b", V6), want("c", V6)])
    cloud.sync([want("a", B), want("d", A, V6), want("e", V6)], flag, problems=["skipped"])
    kept = [f"{label} AAAA 300 {V6}" for label in "abc"]
    assert cloud.zone.lines() == sorted([*kept, f"a A 300 {B}", f"d A 300 {A}"])
    wanted = [want("a", B), want("d", A), want("c", "x.example.net")]
    assert "--managed-record-types" in cloud.blocked(wanted, flag, by="not-owned")


LABELS = ["api-1", "api-22", "web", "web.dev"]


@pytest.mark.parametrize(
    ("pattern", "matching"),
    [
        (r"^api-\d\.example\.com$", ["api-1"]),
        (r"\Aapi\-[\d]{1,2}?\.", ["api-1", "api-22"]),
        (r"^[\w\-]+\.example\.com\z", ["api-1", "api-22", "web"]),
        (r"^[\w-.]+\.com$", LABELS),
        (r"(?i)^(?:WEB|x)\.(?P<stage>dev)", ["web.dev"]),
        (r"^[^\d.]+\.ex|^\D+-22", ["api-22", "web"]),
        (r"^[[:alpha:]]+\.e.*?m$", ["web"]),
    ],
)
def test_a_regex_picks_names_and_the_others_are_left_alone(zones, pattern, matching):
    def present():
        return [line.split(".example.com")[0] for line in zones.records()]

    wanted = [endpoint(label, A) for label in LABELS]
    zones.converge(wanted, "--regex-domain-filter", pattern)
    assert sorted(present()) == matching
    zones.converge(wanted)
    zones.converge([], "--regex-domain-exclusion", pattern)
    assert sorted(present()) == matching


@pytest.mark.parametrize("pattern", ["(a", "[a", r"\bweb", r"\p{L}", "(?=a)", "a\\", "[]"])
def test_a_regex_that_cannot_be_run_is_refused(zones, pattern):
    refusal = zones.apply([], "--regex-domain-filter", pattern, status=2).stderr
    assert "--regex-domain-filter is" in refusal
