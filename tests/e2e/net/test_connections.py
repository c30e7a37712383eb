"""Connections that go silent, and connections that a child process inherits."""

import ctypes
import json
import subprocess
import sys

import pytest
from harness import BUILD
from objects import Controller, a_records, ingress, service
from servers.http2 import Http2Proxy
from servers.kubernetes import ApiServer, make_certificate
from zonefiles import endpoint

A, B = "192.0.2.1", "192.0.2.2"


@pytest.fixture(scope="module")
def tls(tmp_path_factory):
    return make_certificate(tmp_path_factory.mktemp("tls"), "server")


@pytest.fixture
def google_proxy(google, tls):
    with Http2Proxy(google.url, *tls) as proxy:
        yield proxy


@pytest.fixture
def cluster():
    with ApiServer() as server:
        server.put(service("a", A), ingress("b", B))
        yield server


@pytest.fixture
def cluster_proxy(cluster, tls, tmp_path, environment):
    with Http2Proxy(cluster.url, *tls) as proxy:
        server = {"server": proxy.url, "certificate-authority": str(tls[0])}
        config = {
            "current-context": "c",
            "contexts": [{"name": "c", "context": {"cluster": "c", "user": "u"}}],
            "clusters": [{"name": "c", "cluster": server}],
            "users": [{"name": "u", "user": {"token": "dummy"}}],
        }
        (tmp_path / "kubeconfig").write_text(json.dumps(config))
        environment["KUBECONFIG"] = str(tmp_path / "kubeconfig")
        yield proxy


@pytest.mark.parametrize("action", ["dns.resourceRecordSets.list", "dns.changes.create"])
def test_cloud_dns_retries_on_a_new_connection(cloud_dns, google, google_proxy, tls, action):
    others = [google.add_zone(f"zone-{number}.example") for number in range(3)]
    wanted = [{"name": f"a.zone-{n}.example", "targets": [A]} for n in range(len(others))]
    google.after(action, lambda *_: google_proxy.silence())
    spec = google.spec(endpoint=google_proxy.url, ca_bundle=tls[0], timeout="500ms")
    cloud_dns.apply([endpoint("a", A), *wanted], spec=spec)
    assert cloud_dns.records() == {("a", "A"): [A]}
    assert len(google.writes()) == 4
    assert google_proxy.connections[0].silent and not google_proxy.connections[-1].silent


@pytest.mark.unsanitized
def test_callers_with_short_deadlines_get_a_new_connection(google, google_proxy, tls):
    library, pointer = ctypes.CDLL(str(BUILD / "libclouddns.so")), ctypes.c_void_p
    provider, context, zones = pointer(), pointer(), pointer()
    spec = google.spec(endpoint=google_proxy.url, ca_bundle=tls[0]).encode()
    assert library.clouddns_provider_open(spec, None, ctypes.byref(provider), None) == 0
    assert library.clouddns_context_new(None, None, ctypes.byref(context), None) == 0

    def lists_within(milliseconds):
        library.clouddns_context_set_timeout(context, ctypes.c_uint64(milliseconds))
        status = library.clouddns_provider_list_zones(provider, context, ctypes.byref(zones), None)
        library.clouddns_zones_free(zones)
        return status == 0

    assert lists_within(20_000)
    google_proxy.silence()
    assert not lists_within(300)
    assert lists_within(20_000)
    library.clouddns_context_free(context)
    library.clouddns_provider_free(provider)


def test_a_kubernetes_list_is_retried_on_a_new_connection(zones, cluster, cluster_proxy):
    def silence_once(_):
        del cluster.faults["ingresses", "list"]
        cluster_proxy.silence()
        return False

    cluster.faults["ingresses", "list"] = silence_once
    flags = ["--kubernetes", "--kubernetes-timeout", "1s", "--owner", "me", *zones.provider]
    zones.clouddns("apply", *flags)
    assert zones.records() == a_records(a=A, b=B)
    assert len(cluster_proxy.connections) == 2


def test_watches_resume_on_a_new_connection(zones, cluster, cluster_proxy):
    running = Controller(zones, "--kubernetes", "--kubernetes-timeout", "3s")
    running.reaches(a=A, b=B)
    for count, address in enumerate([B, A], start=1):
        running.until(lambda: "/version" in cluster_proxy.connections[-1].paths)
        assert len(cluster_proxy.connections) == count
        assert cluster.count("services", "watch") == count
        cluster_proxy.silence()
        cluster.put(service("a", address))
        running.reaches(a=address, b=B)
    assert cluster.count("services", "list") == 1
    assert running.log("source-failed") == []
    running.stop()


# Lists the zones, then does so in four children and the parent at once, and then once more.
FORKING_HOST = """
import ctypes, os, sys
library, provider = ctypes.CDLL(sys.argv[1]), ctypes.c_void_p()
assert library.clouddns_provider_open(sys.argv[2].encode(), None, ctypes.byref(provider), None) == 0

def list_zones(times):
    for _ in range(times):
        zones = ctypes.c_void_p()
        assert library.clouddns_provider_list_zones(provider, None, ctypes.byref(zones), None) == 0
        assert library.clouddns_zones_item_count(zones) == 1
        library.clouddns_zones_free(zones)

list_zones(1)
for times in (0, 5, 5, 5):
    if os.fork() == 0:
        list_zones(times)
        library.clouddns_provider_free(provider)
        os._exit(0)
list_zones(5)
assert [os.wait()[1] for _ in range(4)] == [0] * 4
list_zones(1)
"""


def run_forking_host(spec, environment):
    command = [sys.executable, "-c", FORKING_HOST, BUILD / "libclouddns.so", spec]
    subprocess.run(command, env=environment, check=True, timeout=25)


@pytest.mark.unsanitized
def test_children_open_their_own_http1_connections(aws, environment):
    aws.add_zone("example.com")
    run_forking_host("route53", environment)
    ports = [request.connection for request in aws.requests]
    assert sorted(map(ports.count, set(ports))) == [5, 5, 5, 7]


@pytest.mark.unsanitized
def test_children_open_their_own_http2_connections(google, google_proxy, tls, environment):
    google.add_zone("example.com")
    run_forking_host(google.spec(endpoint=google_proxy.url, ca_bundle=tls[0]), environment)
    assert [len(connection.paths) for connection in google_proxy.connections] == [7, 5, 5, 5]
