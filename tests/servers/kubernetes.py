"""A Kubernetes API server that knows list, watch and discovery, and can be made to misbehave."""

import json
import ssl
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

GATEWAY_API = "gateway.networking.k8s.io/v1"
RESOURCES = {
    "services": ("v1", "Service"),
    "nodes": ("v1", "Node"),
    "namespaces": ("v1", "Namespace"),
    "ingresses": ("networking.k8s.io/v1", "Ingress"),
    "endpointslices": ("discovery.k8s.io/v1", "EndpointSlice"),
    "httproutes": (GATEWAY_API, "HTTPRoute"),
    "grpcroutes": (GATEWAY_API, "GRPCRoute"),
    "gateways": (GATEWAY_API, "Gateway"),
    "dnsendpoints": ("externaldns.k8s.io/v1alpha1", "DNSEndpoint"),
    "pods": ("v1", "Pod"),
    "tlsroutes": (GATEWAY_API, "TLSRoute"),
    "tcproutes": ("gateway.networking.k8s.io/v1alpha2", "TCPRoute"),
    "udproutes": ("gateway.networking.k8s.io/v1alpha2", "UDPRoute"),
    "listenersets": (GATEWAY_API, "ListenerSet"),
    "gateways.networking.istio.io": ("networking.istio.io/v1", "Gateway"),
    "virtualservices": ("networking.istio.io/v1", "VirtualService"),
    "ingressroutes": ("traefik.io/v1alpha1", "IngressRoute"),
    "ingressroutetcps": ("traefik.io/v1alpha1", "IngressRouteTCP"),
    "ingressrouteudps": ("traefik.io/v1alpha1", "IngressRouteUDP"),
    "httpproxies": ("projectcontour.io/v1", "HTTPProxy"),
    "routes": ("route.openshift.io/v1", "Route"),
    "routegroups": ("zalando.org/v1", "RouteGroup"),
}
CUSTOM = set(RESOURCES) - {"services", "nodes", "namespaces", "ingresses", "endpointslices", "pods"}
PARAMETERS = {
    False: {"limit", "continue"},
    True: {"watch", "resourceVersion", "allowWatchBookmarks", "timeoutSeconds"},
}


def make_certificate(folder, name):
    """A self-signed certificate for 127.0.0.1, and its key."""
    certificate, key = folder / f"{name}.crt", folder / f"{name}.key"
    subprocess.run(
        ["openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:prime256v1"]
        + ["-nodes", "-days", "2", "-subj", f"/CN={name}", "-addext", "subjectAltName=IP:127.0.0.1"]
        + ["-keyout", key, "-out", certificate],
        check=True,
        capture_output=True,
    )
    return certificate, key


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, *args):
        pass

    def send(self, code, body, length=None, **headers):
        data = (body if isinstance(body, str) else json.dumps(body)).encode()
        self.send_response(code)
        for key, value in {"Content-Length": length or len(data), **headers}.items():
            self.send_header(key, str(value))
        self.end_headers()
        self.wfile.write(data)
        self.close_connection |= length is not None

    def refuse(self, code, message):
        self.send(code, {"kind": "Status", "status": "Failure", "message": message, "code": code})

    def do_GET(self):
        server = self.server
        url = urlsplit(self.path)
        self.query = dict(parse_qsl(url.query))
        self.watching = self.query.get("watch") == "true"
        token = self.headers.get("Authorization", "").removeprefix("Bearer ")
        parts = url.path.strip("/").split("/")
        split = 2 if parts[0] == "api" else 3
        group, rest = "/".join(parts[1:split]), parts[split:]
        self.resource = rest[-1] if rest else None
        if f"{self.resource}.{parts[1]}" in RESOURCES:
            self.resource += f".{parts[1]}"
        self.namespace = rest[1] if len(rest) == 3 else None
        server.requests.append((self.resource, self.namespace, self.query, token))
        fault = server.faults.get((self.resource, "watch" if self.watching else "list"))
        if server.tokens is not None and token not in server.tokens:
            self.refuse(401, "Unauthorized")
        elif set(self.query) - PARAMETERS[self.watching]:
            self.refuse(400, f"unexpected parameters: {self.query}")
        elif fault and fault(self) is not False:
            pass
        elif not rest:
            self.discover(group)
        elif self.resource in server.forbidden:
            self.refuse(403, f"{self.resource} is forbidden")
        elif rest == ["namespaces", "kube-system"]:
            metadata = {"name": "kube-system", "uid": server.uid}
            self.send(200, {"kind": "Namespace", "apiVersion": "v1", "metadata": metadata})
        elif self.resource not in server.served or RESOURCES[self.resource][0] != group:
            self.send(404, "404 page not found")
        elif self.watching:
            self.watch()
        else:
            self.send(200, self.page())

    def do_POST(self):
        """Nothing is stored, so a test that writes must give the response."""
        self.rfile.read(int(self.headers["Content-Length"]))
        fault = self.server.faults.get((self.path.split("/")[-1], "create"))
        if not fault or fault(self) is False:
            self.refuse(405, "this server stores nothing")

    def discover(self, group):
        server = self.server
        resources = [
            {
                "name": name.split(".")[0],
                "kind": RESOURCES[name][1],
                "verbs": ["list", "watch"] + ["create"] * (name not in server.dying),
            }
            for name in server.served
            if RESOURCES[name][0] == group
        ]
        if resources:
            self.send(200, {"kind": "APIResourceList", "resources": resources})
        else:
            self.send(404, "404 page not found")

    def concerns(self, item):
        in_namespace = self.namespace in (None, item["metadata"].get("namespace"))
        version, kind = RESOURCES[self.resource]
        return in_namespace and (item.get("apiVersion", version), item["kind"]) == (version, kind)

    def page(self):
        server = self.server
        start = int(self.query.get("continue", "at 0").removeprefix("at "))
        end = start + min(int(self.query["limit"]), server.page_size)
        with server.changed:
            items = [item for item in server.objects.values() if self.concerns(item)]
            metadata = {"resourceVersion": str(len(server.events) + 1)}
        if end < len(items):
            metadata["continue"] = f"at {end}"
        version, kind = RESOURCES[self.resource]
        bare = [
            {key: value for key, value in item.items() if key not in ("kind", "apiVersion")}
            for item in items[start:end]
        ]
        return {"kind": f"{kind}List", "apiVersion": version, "metadata": metadata, "items": bare}

    def start_stream(self):
        self.send_response(200)
        self.send_header("Transfer-Encoding", "chunked")
        self.end_headers()
        self.close_connection = True

    def chunk(self, text):
        self.wfile.write(b"%x\r\n%s\r\n" % (len(text.encode()), text.encode()))

    def watch(self):
        server = self.server
        seen, epoch = int(self.query["resourceVersion"]) - 1, server.epoch
        self.start_stream()
        if seen < server.compacted:
            gone = {"kind": "Status", "code": 410, "message": "too old resource version"}
            self.chunk(json.dumps({"type": "ERROR", "object": gone}) + "\n")
            self.chunk("")
            return
        while True:
            with server.changed:
                while len(server.events) == seen and server.epoch == epoch:
                    server.changed.wait()
                if server.epoch != epoch:
                    return
                events, seen = server.events[seen:], len(server.events)
            for event in events:
                if self.concerns(event["object"]):
                    self.chunk(json.dumps(event) + "\n")


class ApiServer(ThreadingHTTPServer):
    """`faults[resource, verb]` takes the handler, and answers or gives False."""

    def __init__(self, certificate=None, key=None, client_certificate=None):
        super().__init__(("127.0.0.1", 0), Handler)
        if certificate:
            tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            tls.load_cert_chain(certificate, key)
            if client_certificate:
                tls.verify_mode = ssl.CERT_REQUIRED
                tls.load_verify_locations(client_certificate)
            self.socket = tls.wrap_socket(self.socket, True, do_handshake_on_connect=False)
        self.url = f"http{'s' * bool(certificate)}://127.0.0.1:{self.server_port}"
        self.changed = threading.Condition()
        self.closing = threading.Event()
        self.objects, self.events, self.requests, self.faults = {}, [], [], {}
        self.served, self.forbidden, self.dying = set(RESOURCES) - CUSTOM, set(), set()
        self.tokens = None
        self.uid = "5e1f7c52-0000-4000-8000-000000000001"
        self.page_size = 500
        self.epoch = self.compacted = 0
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def handle_error(self, request, client_address):
        """Clients that hang up, or distrust the certificate, are part of the tests."""

    def record(self, event_type, item):
        metadata = item["metadata"] | {"resourceVersion": str(len(self.events) + 2)}
        self.events.append({"type": event_type, "object": item | {"metadata": metadata}})
        self.changed.notify_all()

    @staticmethod
    def key(item):
        return item["kind"], item["metadata"].get("namespace"), item["metadata"]["name"]

    def put(self, *items):
        with self.changed:
            for item in items:
                self.record("MODIFIED" if self.key(item) in self.objects else "ADDED", item)
                self.objects[self.key(item)] = item

    def delete(self, item):
        with self.changed:
            self.record("DELETED", self.objects.pop(self.key(item)))

    def drop_watches(self, forget_history=False):
        with self.changed:
            self.epoch += 1
            self.compacted = len(self.events) if forget_history else self.compacted
            self.changed.notify_all()

    def count(self, resource, verb):
        return sum(
            asked == resource and ("watch" in query) == (verb == "watch")
            for asked, _, query, _ in list(self.requests)
        )

    def __exit__(self, *args):
        self.closing.set()
        self.drop_watches()
        self.shutdown()
        self.server_close()
