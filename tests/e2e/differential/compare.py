"""clouddns beside the real external-dns: `tests/run.sh differential`.

Both read one real API server with the same flags, and write to a Route 53 server each. Then each
takes the other's zones over, and the objects change. CLOUDDNS_SEEDS=100-199 picks other seeds,
and CLOUDDNS_EXTERNAL_DNS names a build of externaldns/ with another release.
"""

import difflib
import http.client
import json
import re
import ssl
import subprocess
from pathlib import Path

import pytest
from generate import NAMESPACES, Scenario
from harness import ACCESS_KEY_ID, CALLER_ENVIRONMENT, SECRET_ACCESS_KEY, TOOLS
from objects import PREFIX
from real_cluster import crd, run_cluster
from servers.aws import Aws
from servers.kubernetes import CUSTOM, RESOURCES

FIRST, LAST = map(int, CALLER_ENVIRONMENT.get("CLOUDDNS_SEEDS", "0-19").split("-"))
PLURALS = {value: key.split(".")[0] for key, value in RESOURCES.items()}


@pytest.fixture(scope="module")
def external_dns():
    """Without optimisation, because the build takes much longer than all the runs."""
    if given := CALLER_ENVIRONMENT.get("CLOUDDNS_EXTERNAL_DNS"):
        return given
    program = TOOLS / "differential" / "externaldns"
    command = [TOOLS / "go/bin/go", "build", "-gcflags=all=-N -l", "-o", program, "."]
    variables = CALLER_ENVIRONMENT | {"CGO_ENABLED": "0"}
    subprocess.run(command, cwd=Path(__file__).with_name("externaldns"), env=variables, check=True)
    return program


class Objects:
    """Writes objects over one connection, because kubectl would take most of the time."""

    def __init__(self, cluster):
        tls = ssl.create_default_context(cafile=cluster.folder / "server.crt")
        self.connection = http.client.HTTPSConnection("127.0.0.1", cluster.port, context=tls)
        self.kubeconfig, self.paths = cluster.kubeconfig(), []

    def send(self, method, path, body=None):
        form = "merge-patch+json" if method == "PATCH" else "json"
        headers = {"Authorization": "Bearer admin-token", "Content-Type": f"application/{form}"}
        self.connection.request(method, path, body and json.dumps(body), headers)
        response = self.connection.getresponse()
        text = response.read()
        assert response.status < 300, text

    def replace_all(self, items):
        while self.paths:
            self.send("DELETE", f"{self.paths.pop()}?gracePeriodSeconds=0")
        for item in items:
            version, metadata = item["apiVersion"], item["metadata"]
            plural = PLURALS[version, item["kind"]]
            scope = f"/namespaces/{metadata['namespace']}" if "namespace" in metadata else ""
            path = f"/api{'s' * ('/' in version)}/{version}{scope}/{plural}"
            if plural == "pods":
                item["spec"]["containers"] = [{"name": "main", "image": "none"}]
                item["status"]["hostIPs"] = [{"ip": item["status"]["hostIP"]}]
            self.send("POST", path, item)
            self.paths.append(f"{path}/{metadata['name']}")
            if plural not in CUSTOM and "status" in item:
                self.send("PATCH", f"{self.paths[-1]}/status", {"status": item["status"]})


@pytest.fixture(scope="module")
def objects(tmp_path_factory):
    with run_cluster(tmp_path_factory.mktemp("cluster")) as cluster:
        definitions = [crd(*RESOURCES[key], key.split(".")[0]) for key in sorted(CUSTOM)]
        listed = {"apiVersion": "v1", "kind": "List", "items": definitions}
        cluster.kubectl("apply", "--validate=false", "-f-", item=listed)
        cluster.kubectl("wait", "--for=condition=Established", "crd", "--all")
        for namespace in NAMESPACES:
            cluster.kubectl("create", "namespace", namespace)
            cluster.kubectl("create", "serviceaccount", "default", "-n", namespace)
        yield Objects(cluster)


@pytest.fixture
def accounts():
    with Aws(ACCESS_KEY_ID, SECRET_ACCESS_KEY) as one, Aws(ACCESS_KEY_ID, SECRET_ACCESS_KEY) as two:
        for account in one, two:
            account.add_zone("example.com")
            account.add_zone("sub.example.com")
            account.add_zone("example.com", ["eu-west-1/vpc-1"])
        yield one, two


def records(account):
    """Every set that is no marker. A final dot makes no difference to Route 53."""
    return sorted(
        f"{zone.id} {each.name} {each.type} {each.set_id} {each.extra} {each.alias or each.ttl} "
        + str(sorted(value.rstrip(".") for value in each.values))
        for zone in account.route53.zones.values()
        for each in zone.records()
        if not (each.type == "TXT" and "heritage=" in each.values[0])
    )


def assert_same_records(theirs, ours):
    lines = difflib.unified_diff(records(theirs), records(ours), "external-dns", "clouddns", n=0)
    if difference := "\n".join(lines):
        pytest.fail(difference)


def markers(account):
    """Names and owners. We write the markers of 0.21 and of 0.22 for an alias."""
    return {
        (each.name, each.set_id, re.search(r"owner=([^,\"]*)", each.values[0])[1])
        for zone in account.route53.zones.values()
        for each in zone.records()
        if each.type == "TXT" and "heritage=" in each.values[0]
    }


@pytest.mark.parametrize("seed", range(FIRST, LAST + 1))
def test_both_write_the_same_records(external_dns, objects, accounts, clouddns, environment, seed):
    scenario = Scenario(seed)
    flags = [*scenario.flags, f"--kubeconfig={objects.kubeconfig}", "--provider=aws", "--once"]
    flags += [f"--annotation-prefix={PREFIX}", "--aws-batch-change-interval=0s"]
    print(*flags)

    def theirs(account):
        variables = {"AWS_ENDPOINT_URL": account.url, "KUBE_FEATURE_WatchListClient": "false"}
        variables["AWS_REGION"] = "us-east-1"  # with an endpoint URL, the SDK signs for this one
        options = {"env": environment | variables, "timeout": 120}
        # Its SDK now and then sends a batch twice, and fails. A real fault lasts longer.
        if subprocess.run([external_dns, *flags], **options).returncode:
            subprocess.run([external_dns, *flags], check=True, **options)

    def ours(account):
        variables = {"AWS_ENDPOINT_URL": account.url}
        result = clouddns("external-dns", *flags, "--allow-mass-delete", env=variables, status=None)
        print(result.stderr)
        assert result.returncode in (0, 3)

    one, two = accounts
    objects.replace_all(scenario.objects(0))
    theirs(one)
    ours(two)
    assert_same_records(theirs=one, ours=two)
    assert markers(one) <= markers(two)
    assert records(one) or "--domain-filter=sub.example.com" in flags

    for account, successor in (one, ours), (two, theirs):
        before = len(account.route53.batches)
        successor(account)
        assert account.route53.batches[before:] == []

    objects.replace_all(scenario.objects(1))
    ours(one)
    theirs(two)
    assert_same_records(theirs=two, ours=one)
    before = len(one.route53.batches)
    ours(one)
    theirs(one)
    assert one.route53.batches[before:] == []
