"""The webhook provider against external-dns's own server: `tests/run.sh webhook`."""

import json
import subprocess
from urllib.request import urlopen

import pytest
from clouds import Cloud, ingress, many, want
from harness import BUILD, CALLER_ENVIRONMENT, ROOT, TOOLS, free_port
from hosted import run_server


class Reference(Cloud):
    def __init__(self, clouddns, url):
        self.clouddns, self.url = clouddns, url
        self.spec = f"webhook:url={url},zone=example.com"

    def endpoints(self):
        with urlopen(f"{self.url}/records", timeout=30) as response:
            return sorted(json.load(response), key=lambda each: each["dnsName"])

    def records(self):
        found = [each for each in self.endpoints() if "._clouddns." not in each["dnsName"]]
        return sorted((each["dnsName"], each["recordType"], *each["targets"]) for each in found)


@pytest.fixture(scope="module")
def program():
    built = TOOLS / "peers" / "webhook"
    command = [TOOLS / "go/bin/go", "-C", ROOT / "tests/peers/webhook", "build", "-o", built]
    subprocess.run(command, env=CALLER_ENVIRONMENT, check=True)
    return built


@pytest.fixture
def reference(program, clouddns):
    port = free_port()
    with run_server([program, f"127.0.0.1:{port}", "example.com"], port):
        yield Reference(clouddns, f"http://127.0.0.1:{port}")


@pytest.mark.parametrize("registry", ["clouddns", "external-dns"])
def test_an_ingress_is_followed_and_a_second_run_writes_nothing(reference, registry):
    for target, kind in ("192.0.2.1", "A"), ("192.0.2.2", "A"), ("to.example.net", "CNAME"):
        wanted = [ingress("web", "www.example.com", target)]
        reference.sync(wanted, "--registry", registry)
        assert ("www.example.com", kind, target) in reference.records()
        again = reference.run("apply", wanted, "--registry", registry, "--verbose")
        assert "GET /records" in again.stderr and "POST /records" not in again.stderr
    reference.sync([], "--registry", registry)
    assert reference.endpoints() == []


def test_ttls_properties_and_texts(reference):
    reference.sync([*many(120), want("t", 'say "é"', "x" * 300, type="TXT")])
    reference.sync([want("n0", "192.0.2.1", ttl=60, properties={"a": "b"})], "--allow-mass-delete")
    (record,) = [each for each in reference.endpoints() if each["recordType"] == "A"]
    assert (record["recordTTL"], record["providerSpecific"]) == (60, [{"name": "a", "value": "b"}])


def test_a_zone_that_the_server_lacks_is_reported(reference):
    reference.spec += ",zone=example.org"
    wanted = [want("www", "192.0.2.1"), {"name": "www.example.org", "targets": ["192.0.2.1"]}]
    assert "did not take effect" in reference.run("apply", wanted, status=3).stderr
    assert reference.records() == [("www.example.com", "A", "192.0.2.1")]


def test_the_conformance_suite(reference, environment):
    command = [BUILD / "tests/conformance/conformance", reference.spec, "example.com"]
    done = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stdout
    assert reference.endpoints() == []
