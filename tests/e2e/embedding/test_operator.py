"""The Go operator, against the real API server and the strict AWS server."""

import contextlib
import json
import subprocess

import pytest
from harness import CALLER_ENVIRONMENT, ROOT, TOOLS
from installed import Prefix, run
from objects import eventually
from real_cluster import run_cluster
from servers.aws import Refusal

pytestmark = pytest.mark.unsanitized
MODULE = ROOT / "examples/operator"
NETWORK = "us-east-1/vpc-1"
# Kubernetes' client is large. Without optimisation its first build takes a quarter less time.
QUICK = "-tags=netgo,osusergo", "-gcflags=all=-N -l -dwarf=false"


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    folder = tmp_path_factory.mktemp("operator")
    download = TOOLS / "go/bin/go", "-C", MODULE, "mod", "download", "-modcacherw"
    run(*download, env=CALLER_ENVIRONMENT | {"GOMODCACHE": str(TOOLS / "go-modules")})
    prefix = Prefix(folder / "prefix")
    prefix.go(MODULE, "build", *QUICK, "-o", folder / "operator")
    return folder / "operator", prefix.variables


@pytest.fixture
def cluster(tmp_path):
    with run_cluster(tmp_path) as real:
        real.kubectl("apply", "-f", MODULE / "crd.yaml")
        real.kubectl("wait", "--for=condition=Established", "-f", MODULE / "crd.yaml")
        yield real


class Operator:
    def __init__(self, program, cluster, environment):
        self.path, variables = program
        self.cluster, self.log = cluster, cluster.folder / "operator.log"
        self.environment = environment | variables | {"KUBECONFIG": str(cluster.kubeconfig())}

    @contextlib.contextmanager
    def running(self):
        with self.log.open("a") as log:
            process = subprocess.Popen([self.path], env=self.environment, stderr=log)
        try:
            yield
            process.terminate()
            assert process.wait(60) == 0, self.log.read_text()
        finally:
            process.kill()

    def put(self, name, host, balancer):
        spec = {"host": host, "loadBalancer": f"elb://us-east-1/{balancer}"}
        item = {"apiVersion": "dns.example.com/v1", "kind": "VanityName"}
        spec |= {"zone": "corp.example", "network": NETWORK}
        self.cluster.put(item | {"metadata": {"name": name}, "spec": spec})

    def status_once(self, name, reason):
        """The status, once it has this reason for the current generation."""

        def is_current():
            item.update(json.loads(self.cluster.kubectl("get", "vanityname", name, "-o", "json")))
            ready = item.get("status", {}).get("conditions", [{}])[0]
            generation = item["metadata"]["generation"]
            return (ready.get("reason"), ready.get("observedGeneration")) == (reason, generation)

        item = {}
        eventually(is_current, lambda: f"{item}\n{self.log.read_text()}", seconds=60, pause=0.1)
        return item["status"]

    def delete(self, name, *flags):
        self.cluster.kubectl("delete", "vanityname", name, "--timeout=50s", *flags)


def test_it_publishes_in_a_zone_of_its_own_and_cleans_up(program, cluster, environment, aws):
    def names():
        return sorted({name for name, *_ in map(str.split, zone.lines())})

    aws.route53.vpcs.add(NETWORK)
    operator = Operator(program, cluster, environment)
    with operator.running():
        operator.put("api", "api.corp.example", "api")
        operator.status_once("api", "lookup_failed")
        balancer = aws.network.add_balancer("api", "network", scheme="internal")
        status = operator.status_once("api", "Published")
        (zone,) = aws.route53.zones.values()
        assert (zone.vpcs, status["zoneID"]) == ([NETWORK], zone.id)
        assert status["records"] == [f"api.corp.example A {balancer.host}"]

        operator.put("web", "web.other.example", "api")
        operator.status_once("web", "no_zone")
        operator.put("web", "web.corp.example", "api")
        operator.status_once("web", "Published")
        assert names() == ["api.corp.example", "web.corp.example"]
        operator.delete("web")
        assert names() == ["api.corp.example"] and aws.route53.zones

    # It is deleted while the operator is down, and the first try to remove its record fails.
    operator.delete("api", "--wait=false")
    aws.before("ChangeResourceRecordSets", Refusal("AccessDenied", "not now", 403))
    with operator.running():
        operator.delete("api", "--ignore-not-found")
    assert not aws.route53.zones and "not now" in operator.log.read_text()
