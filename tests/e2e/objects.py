"""Kubernetes objects for tests, and a running controller. Short names are in example.com."""

import json
import signal
import time
import urllib.error
import urllib.request

from harness import free_port

PREFIX = "external-dns.kubernetes.io/"


def make(api_version, kind, name, namespace="shop", annotations=None, labels=None, **body):
    """An annotation's key without a slash gets external-dns's prefix."""
    notes = {key if "/" in key else PREFIX + key: text for key, text in (annotations or {}).items()}
    metadata = {"name": name, "namespace": namespace, "annotations": notes, "labels": labels}
    metadata = {key: value for key, value in metadata.items() if value}
    return {"apiVersion": api_version, "kind": kind, "metadata": metadata, **body}


def balanced(addresses):
    points = [{"ip" if address[0].isdigit() else "hostname": address} for address in addresses]
    return {"loadBalancer": {"ingress": points} if points else {}}


def service(name, *addresses, host=True, spec=None, annotations=None, **more):
    """A LoadBalancer at NAME.example.com, unless `host` is another label or None."""
    label = name if host is True else host
    notes = ({"hostname": f"{label}.example.com"} if label else {}) | (annotations or {})
    spec = {"type": "LoadBalancer", "ports": [{"port": 80}]} | (spec or {})
    return make(
        "v1", "Service", name, annotations=notes, spec=spec, status=balanced(addresses), **more
    )


def ingress(name, *addresses, spec=None, **more):
    spec = {"rules": [{"host": f"{name}.example.com"}]} | (spec or {})
    return make(
        "networking.k8s.io/v1", "Ingress", name, spec=spec, status=balanced(addresses), **more
    )


def node(name, external=None, internal=None, ready="True", **spec):
    kinds = {"ExternalIP": external, "InternalIP": internal}
    addresses = [{"type": kind, "address": address} for kind, address in kinds.items() if address]
    status = {"addresses": addresses, "conditions": [{"type": "Ready", "status": ready}]}
    return make("v1", "Node", name, None, spec=spec, status=status)


def endpoint_slice(owner, *endpoints):
    labels = {"kubernetes.io/service-name": owner}
    body = {"addressType": "IPv4", "endpoints": list(endpoints)}
    return make("discovery.k8s.io/v1", "EndpointSlice", f"{owner}-1", labels=labels, **body)


def gateway(name, address, *listeners, **more):
    usual = {"name": "web", "port": 80, "protocol": "HTTP"}
    spec = {"listeners": [usual | listener for listener in listeners or [{}]]}
    status = {"addresses": [{"value": address}] if address else []}
    return make("gateway.networking.k8s.io/v1", "Gateway", name, spec=spec, status=status, **more)


def route(name, hosts, *parents, kind="HTTPRoute", accepted="True", **more):
    conditions = [{"type": "Accepted", "status": accepted}]
    spec = {"hostnames": [f"{host}.example.com" for host in hosts], "parentRefs": list(parents)}
    status = {"parents": [{"parentRef": parent, "conditions": conditions} for parent in parents]}
    version = "v1alpha2" if kind in ("TCPRoute", "UDPRoute") else "v1"
    return make(
        f"gateway.networking.k8s.io/{version}", kind, name, spec=spec, status=status, **more
    )


def pod(name, address, node_name="one", ready="True", spec=None, **more):
    status = {"phase": "Running", "podIP": address, "podIPs": [{"ip": address}]}
    status |= {"hostIP": "198.51.100.9", "conditions": [{"type": "Ready", "status": ready}]}
    return make(
        "v1", "Pod", name, spec={"nodeName": node_name} | (spec or {}), status=status, **more
    )


def behind(item, **more):
    """A Pod as an endpoint of an EndpointSlice."""
    target = {"kind": "Pod", "name": item["metadata"]["name"]}
    return {"addresses": [item["status"]["podIP"]], "targetRef": target, **more}


def istio_gateway(name, *hosts, **more):
    servers = [{"port": {"number": 80, "name": "web", "protocol": "HTTP"}, "hosts": list(hosts)}]
    spec = {"selector": {"istio": "edge"}, "servers": servers}
    return make("networking.istio.io/v1", "Gateway", name, spec=spec, **more)


def virtual_service(name, hosts, *gateways, spec=None, **more):
    spec = {"hosts": hosts, "gateways": list(gateways)} | (spec or {})
    return make("networking.istio.io/v1", "VirtualService", name, spec=spec, **more)


def traefik(name, *rules, kind="IngressRoute", group="traefik.io", **more):
    spec = {"routes": [{"match": rule} for rule in rules]}
    return make(f"{group}/v1alpha1", kind, name, spec=spec, **more)


def http_proxy(name, *addresses, **more):
    body = {"spec": {"virtualhost": {"fqdn": f"{name}.example.com"}}, "status": balanced(addresses)}
    return make("projectcontour.io/v1", "HTTPProxy", name, **body, **more)


def openshift_route(name, *routers, **more):
    host, admitted = f"{name}.example.com", [{"type": "Admitted", "status": "True"}]
    statuses = [
        {"host": host, "routerName": router, "conditions": admitted}
        | {"routerCanonicalHostname": f"{router}.example.net"}
        for router in routers
    ]
    body = {"spec": {"host": host}, "status": {"ingress": statuses}}
    return make("route.openshift.io/v1", "Route", name, **body, **more)


def dns_endpoint(name, *addresses, entries=None):
    usual = {"dnsName": f"{name}.example.com", "recordType": "A", "targets": list(addresses)}
    spec = {"endpoints": entries or [usual]}
    return make("externaldns.k8s.io/v1alpha1", "DNSEndpoint", name, spec=spec)


def a_records(**addresses):
    return sorted(f"{name}.example.com 300 A {address}" for name, address in addresses.items())


def eventually(condition, explain=lambda: "", seconds=20, pause=0.02):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, explain()
        time.sleep(pause)


class Controller:
    """`clouddns run` on a folder of zones, with its log in a file."""

    def __init__(self, zones, *args, **options):
        self.zones = zones
        self.file = zones.path.parent / f"controller-{len(zones.clouddns.started)}.log"
        flags = [*zones.provider, "--owner", "me", "--log-format", "json", *args]
        with self.file.open("w") as log:
            self.process = zones.clouddns.start("run", *flags, stderr=log, **options)

    def log(self, code=None, cleared=False):
        lines = [json.loads(line) for line in self.file.read_text().split("\n")[:-1]]
        return [
            line
            for line in lines
            if code is None or (line.get("code"), line["message"] == "cleared") == (code, cleared)
        ]

    def until(self, condition):
        eventually(condition, lambda: f"{self.zones.records()}\n{self.file.read_text()}")

    def reaches(self, **addresses):
        self.until(lambda: self.zones.records() == a_records(**addresses))

    def reports(self, code, cleared=False):
        self.until(lambda: self.log(code, cleared))
        return self.log(code, cleared)[0]["message"]

    def stop(self):
        self.process.send_signal(signal.SIGTERM)
        assert self.process.wait(10) == 0, self.file.read_text()


class Listener:
    def __init__(self):
        self.address = f"127.0.0.1:{free_port()}"

    def get(self, path):
        try:
            with urllib.request.urlopen(f"http://{self.address}{path}", timeout=5) as answer:
                return answer.status, answer.read().decode()
        except urllib.error.HTTPError as refusal:
            return refusal.code, ""
        except urllib.error.URLError:
            return 0, ""

    def metric(self, name):
        lines = [line.split() for line in self.get("/metrics")[1].splitlines() if line[0] != "#"]
        return float(dict(lines).get(f"clouddns_{name}", -1))

    def await_cycles(self, running, count):
        goal = max(self.metric("cycles_total"), 0) + count
        running.until(lambda: self.metric("cycles_total") >= goal)
