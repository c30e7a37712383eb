"""The real kube-apiserver and etcd, on loopback."""

import contextlib
import json
import subprocess

from harness import free_port, require_program
from objects import eventually
from servers.kubernetes import make_certificate

SCHEMA = {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": True}}


def crd(api_version, kind, plural):
    """A definition that takes any fields, and keeps the status as one of them."""
    group, version = api_version.split("/")
    approval = {"api-approved.kubernetes.io": "unapproved"}
    return {
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": f"{plural}.{group}", "annotations": approval},
        "spec": {
            "group": group,
            "scope": "Namespaced",
            "names": {"kind": kind, "plural": plural},
            "versions": [{"name": version, "served": True, "storage": True, "schema": SCHEMA}],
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

    def kubeconfig(self, token="admin-token"):
        """Write a kubeconfig, and return its path."""
        server = {"server": f"https://127.0.0.1:{self.port}", "certificate-authority": "server.crt"}
        config = {
            "current-context": "here",
            "contexts": [{"name": "here", "context": {"cluster": "here", "user": "me"}}],
            "clusters": [{"name": "here", "cluster": server}],
            "users": [{"name": "me", "user": {"token": token}}],
        }
        (self.folder / "kubeconfig").write_text(json.dumps(config))
        return self.folder / "kubeconfig"


@contextlib.contextmanager
def run_cluster(folder):
    real = Cluster(folder)
    try:
        real.start_store()
        real.start_api()
        yield real
    finally:
        for program in list(real.processes):
            real.kill(program)
