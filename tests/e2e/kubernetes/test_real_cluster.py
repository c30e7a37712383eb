"""The controller against the real kube-apiserver and etcd, under the RBAC that we ship."""

import json
import subprocess
from types import SimpleNamespace

import pytest
from harness import ROOT, free_port, require_program
from objects import Controller, a_records, dns_endpoint, eventually, ingress, service
from servers.kubernetes import make_certificate

A, B = "192.0.2.1", "192.0.2.2"
MANIFESTS = ROOT / "examples" / "kubernetes"
SCHEMA = {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": True}}
CRD = {
    "apiVersion": "apiextensions.k8s.io/v1",
    "kind": "CustomResourceDefinition",
    "metadata": {
        "name": "dnsendpoints.externaldns.k8s.io",
        "annotations": {"api-approved.kubernetes.io": "unapproved"},
    },
    "spec": {
        "group": "externaldns.k8s.io",
        "scope": "Namespaced",
        "names": {"kind": "DNSEndpoint", "plural": "dnsendpoints"},
        "versions": [{"name": "v1alpha1", "served": True, "storage": True, "schema": SCHEMA}],
    },
}


class Cluster:
    def __init__(self, folder):
        self.folder, self.port, self.processes = folder, free_port(), {}
        self.store = f"http://127.0.0.1:{free_port()}"
        make_certificate(folder, "server")
        (folder / "tokens.csv").write_text("admin-token,admin,1,system:masters\n")

    def spawn(self, program, package, *args):
        with (self.folder / f"{program}.log").open("a") as log:
            self.processes[program] = subprocess.Popen(
                [require_program(program, package), *args], cwd=self.folder, stdout=log, stderr=log
            )

    def kill(self, program):
        with self.processes.pop(program) as process:
            process.kill()

    def start_store(self):
        peer = f"http://127.0.0.1:{free_port()}"
        clients = [f"--{verb}-client-urls={self.store}" for verb in ("listen", "advertise")]
        peers = [f"--{verb}-peer-urls={peer}" for verb in ("listen", "initial-advertise")]
        self.spawn("etcd", "etcd", *clients, *peers, f"--initial-cluster=default={peer}")

    def start_api(self):
        self.spawn(
            "kube-apiserver",
            "kubernetes-server",
            f"--etcd-servers={self.store}",
            f"--secure-port={self.port}",
            "--bind-address=127.0.0.1",
            "--advertise-address=127.0.0.1",
            "--endpoint-reconciler-type=none",
            "--tls-cert-file=server.crt",
            "--tls-private-key-file=server.key",
            "--service-account-key-file=server.crt",
            "--service-account-signing-key-file=server.key",
            "--service-account-issuer=https://localhost",
            "--token-auth-file=tokens.csv",
            "--authorization-mode=RBAC",
            "--service-cluster-ip-range=198.18.0.0/16",
            "--feature-gates=WatchList=false",
        )
        log = self.folder / "kube-apiserver.log"

        def is_ready():
            assert self.processes["kube-apiserver"].poll() is None, log.read_text()[-3000:]
            return self.kubectl("get", "--raw=/readyz", check=False) == "ok"

        eventually(is_ready, lambda: log.read_text()[-3000:], seconds=120, pause=0.3)

    def kubectl(self, *args, item=None, check=True):
        command = [require_program("kubectl", "kubernetes-client"), "--token=admin-token"]
        command += [f"--server=https://127.0.0.1:{self.port}", "--certificate-authority=server.crt"]
        done = subprocess.run(
            [*command, *args],
            input=json.dumps(item),
            cwd=self.folder,
            capture_output=True,
            text=True,
            timeout=60,
        )
        assert done.returncode == 0 or not check, done.stderr
        return done.stdout

    def put(self, item):
        """No controller runs here, so the status is set as one would."""
        self.kubectl("apply", "--validate=false", "-f-", item=item)
        if "status" in item:
            patch = json.dumps({"status": item["status"]})
            self.kubectl(
                "patch", "-f-", "--subresource=status", "--type=merge", "-p", patch, item=item
            )

    def delete(self, item):
        self.kubectl("delete", "-f-", item=item)


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    real = Cluster(tmp_path_factory.mktemp("cluster"))
    try:
        real.start_store()
        real.start_api()
        real.kubectl("apply", "-f", MANIFESTS / "rbac.yaml", "-f", MANIFESTS / "deployment.yaml")
        real.kubectl("create", "namespace", "shop")
        yield real
    finally:
        for program in list(real.processes):
            real.kill(program)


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
