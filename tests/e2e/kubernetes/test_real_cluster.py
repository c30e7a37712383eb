"""The controller against the real kube-apiserver and etcd, under the RBAC that we ship."""

import signal
from types import SimpleNamespace

import pytest
from harness import ROOT
from objects import Controller, Listener, a_records, dns_endpoint, eventually, ingress, service
from real_cluster import crd, run_cluster

A, B = "192.0.2.1", "192.0.2.2"
MANIFESTS = ROOT / "examples" / "kubernetes"
CRD = crd("externaldns.k8s.io/v1alpha1", "DNSEndpoint", "dnsendpoints")


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with run_cluster(tmp_path_factory.mktemp("cluster")) as real:
        real.kubectl("apply", "-f", MANIFESTS / "rbac.yaml", "-f", MANIFESTS / "deployment.yaml")
        real.kubectl("create", "namespace", "shop")
        yield real


def run_as_pod(cluster, zones, account):
    folder = zones.path.parent
    (folder / "token").write_text(cluster.kubectl("create", "token", account, "-n", "clouddns"))
    (folder / "ca.crt").write_text((cluster.folder / "server.crt").read_text())
    pod = {"KUBERNETES_SERVICE_HOST": "127.0.0.1", "KUBERNETES_SERVICE_PORT": cluster.port}
    return Controller(zones, "--kubernetes-service-account", folder, env=pod)


def test_records_follow_a_real_cluster(cluster, zones):
    cluster.put(CRD)
    cluster.kubectl("wait", "--for=condition=Established", "-f-", item=CRD)
    cluster.put(dns_endpoint("c", A))
    running = run_as_pod(cluster, zones, "clouddns")
    cluster.put(service("a", A))
    cluster.put(ingress("b", A))
    running.reaches(a=A, b=A, c=A)
    cluster.put(service("a", B))
    running.reaches(a=B, b=A, c=A)
    cluster.put(service("a", B, host="renamed"))
    running.reaches(renamed=B, b=A, c=A)
    cluster.delete(ingress("b"))
    running.reaches(renamed=B, c=A)
    assert running.log("source-failed") == []

    before = zones.file.read_text()
    cluster.kill("kube-apiserver")
    running.reports("source-failed")
    cluster.start_api()
    running.until(
        lambda: len(running.log("source-failed", True)) == len(running.log("source-failed"))
    )
    assert zones.file.read_text() == before
    cluster.put(ingress("d", A))
    running.reaches(renamed=B, c=A, d=A)

    cluster.delete(CRD)
    running.until(lambda: "is gone" in running.log("source-failed")[-1]["message"])
    assert zones.records() == a_records(renamed=B, c=A, d=A)
    running.stop()


def test_an_ingress_resolves_through_bind(cluster, clouddns, bind):
    bind.empty("example.com")
    zones = SimpleNamespace(
        clouddns=clouddns,
        path=clouddns.folder / "zones",
        provider=["--provider", bind.spec()],
        records=lambda: bind.transfer("example.com"),
    )
    running = run_as_pod(cluster, zones, "clouddns")
    cluster.put(ingress("shop", A))
    running.until(lambda: bind.dig("shop.example.com") == [A])
    cluster.put(ingress("shop", B))
    running.until(lambda: bind.dig("shop.example.com") == [B])
    cluster.delete(ingress("shop"))
    running.until(lambda: bind.dig("shop.example.com") == [])
    assert "shop.example.com" not in str(zones.records()), "its marker is gone too"
    running.stop()


def test_a_missing_rule_is_named(cluster, zones):
    cluster.kubectl("create", "serviceaccount", "nobody", "-n", "clouddns")
    running = run_as_pod(cluster, zones, "nobody")
    running.until(lambda: len(running.log("source-failed")) >= 2)
    rule = '{apiGroups: ["networking.k8s.io"], resources: [ingresses], verbs: [list, watch]}'
    assert any(rule in line["message"] for line in running.log())
    assert not any("httproutes" in line["message"] for line in running.log())


# What external-dns's Helm chart renders by default: its arguments, and what its role may read.
CHART_ARGUMENTS = "--log-level=info --log-format=text --interval=1m --source=service"
CHART_ARGUMENTS += " --source=ingress --policy=upsert-only --registry=txt --provider=aws"
CHART_RESOURCES = "nodes,pods,services,endpointslices.discovery.k8s.io,ingresses.networking.k8s.io"


def test_the_default_arguments_of_the_external_dns_chart(cluster, clouddns, aws):
    name = "external-dns"
    cluster.kubectl("delete", "services,ingresses", "--all", "-n", "shop")
    cluster.kubectl("create", "serviceaccount", name, "-n", "shop")
    verbs = "--verb=get,list,watch"
    cluster.kubectl("create", "clusterrole", name, verbs, f"--resource={CHART_RESOURCES}")
    binding = f"--clusterrole={name}", f"--serviceaccount=shop:{name}"
    cluster.kubectl("create", "clusterrolebinding", name, *binding)
    cluster.put(service("a", A))
    cluster.put(ingress("b", B))
    zone, listener = aws.add_zone("example.com"), Listener()
    marker = '"heritage=external-dns,external-dns/owner=default,external-dns/resource={}"'
    zone.put("old.example.com", "A", 300, [A])
    zone.put("a-old.example.com", "TXT", 300, [marker.format("service/shop/old")])
    before = zone.lines()
    token = cluster.kubectl("create", "token", name, "-n", "shop").strip()
    variables = {
        "EXTERNAL_DNS_KUBECONFIG": cluster.kubeconfig(token),
        "EXTERNAL_DNS_METRICS_ADDRESS": listener.address,
    }
    process = clouddns.start(*CHART_ARGUMENTS.split(), env=variables)
    eventually(lambda: listener.get("/readyz")[0] == 200 or process.poll() is not None)
    assert listener.get("/healthz")[0] == 200, process.stderr.read()
    assert "\nexternal_dns_registry_errors_total 0\n" in listener.get("/metrics")[1]
    assert set(zone.lines()) - set(before) == {
        f"a.example.com A 300 {A}",
        f"a-a.example.com TXT 300 {marker.format('service/shop/a')}",
        f"b.example.com A 300 {B}",
        f"a-b.example.com TXT 300 {marker.format('ingress/shop/b')}",
    }
    assert set(before) < set(zone.lines())
    process.send_signal(signal.SIGTERM)
    log = process.communicate(timeout=10)[1]
    warnings = [line for line in log.splitlines() if " info: " not in line]
    assert process.returncode == 0 and len(warnings) == 1 and "[held] old." in warnings[0], log
