"""The cluster client's credentials, and its answers to faults on the wire."""

import base64
import itertools
import json
import socket
import sys
import threading
import time

import pytest
import yaml
from objects import Controller, a_records, dns_endpoint, ingress, node, service
from servers.kubernetes import ApiServer, make_certificate

A, B = "192.0.2.1", "192.0.2.2"
TOKEN = "a-secret-token"
HTML = "<html><body>Sign in to the proxy</body></html>"


@pytest.fixture(scope="module")
def keys(tmp_path_factory):
    folder = tmp_path_factory.mktemp("keys")
    return {name: make_certificate(folder, name) for name in ("server", "client")}


@pytest.fixture
def server(keys):
    with ApiServer(*keys["server"]) as api:
        api.tokens = {TOKEN}
        api.put(service("a", A), ingress("b", B))
        yield api


def kubeconfig(url, authority, user):
    cluster = {"server": url, "certificate-authority-data": encoded(authority)}
    return {
        "current-context": "here",
        "contexts": [{"name": "here", "context": {"cluster": "one", "user": "me"}}],
        "clusters": [{"name": "one", "cluster": cluster}],
        "users": [{"name": "me", "user": user}],
    }


def encoded(file):
    return base64.b64encode(file.read_bytes()).decode()


@pytest.fixture
def configure(tmp_path, server, keys, environment):
    def write(user, url=server.url, authority=keys["server"][0], encoding="utf-8"):
        file = tmp_path / "kubeconfig"
        file.write_bytes(yaml.dump(kubeconfig(url, authority, user)).encode(encoding))
        environment["KUBECONFIG"] = f"{tmp_path / 'missing'}:{file}"

    write({"token": TOKEN})
    return write


@pytest.fixture
def apply(zones, configure):
    def run(*args, **options):
        flags = ["--kubernetes", "--owner", "me", *zones.provider, "-v", "-o", "json"]
        result = zones.clouddns("apply", *flags, *args, **options)
        assert TOKEN not in result.stdout + result.stderr
        return result

    return run


@pytest.fixture
def controller(zones, configure, server):
    running = Controller(zones, "--kubernetes")
    running.reaches(a=A, b=B)
    running.until(lambda: server.count("services", "watch") and server.count("ingresses", "watch"))
    return running


def plugin(tmp_path, status):
    """An exec plugin that prints what `credential.json` holds at the time."""
    (tmp_path / "credential.json").write_text(json.dumps({"status": status}))
    code = "import os; assert 'ExecCredential' in os.environ['KUBERNETES_EXEC_INFO'];"
    code += "print(open(os.environ['FILE']).read())"
    variables = [{"name": "FILE", "value": str(tmp_path / "credential.json")}]
    return {"exec": {"command": sys.executable, "args": ["-c", code], "env": variables}}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_kubeconfig_from_windows_with_a_token_file(apply, configure, zones, tmp_path, encoding):
    (tmp_path / "token").write_bytes(f"{TOKEN}\r\n".encode(encoding))
    configure({"tokenFile": "token"}, encoding=encoding)
    apply(cwd="/")
    assert zones.records() == a_records(a=A, b=B)


@pytest.mark.parametrize("form", ["files", "data", "plugin"])
def test_client_certificates(apply, configure, zones, keys, tmp_path, form):
    certificate, key = keys["client"]
    printed = {"clientCertificateData": certificate.read_text(), "clientKeyData": key.read_text()}
    users = {
        "files": {"client-certificate": str(certificate), "client-key": str(key)},
        "data": {"client-certificate-data": encoded(certificate), "client-key-data": encoded(key)},
        "plugin": plugin(tmp_path, printed),
    }
    with ApiServer(*keys["server"], certificate) as strict:
        strict.put(service("a", A))
        configure({}, strict.url)
        assert apply(status=3).codes == ["source-failed"]
        configure(users[form], strict.url)
        apply()
    assert zones.records() == a_records(a=A)


@pytest.mark.parametrize("form", ["pod", "plugin"])
def test_a_token_that_expires_is_renewed(zones, server, configure, keys, tmp_path, form):
    def issue(token):
        (tmp_path / "token").write_text(token)
        configure(plugin(tmp_path, {"token": token}))
        server.tokens = {token}

    issue("first")
    (tmp_path / "ca.crt").write_text(keys["server"][0].read_text())
    pod = {"KUBERNETES_SERVICE_HOST": "127.0.0.1", "KUBERNETES_SERVICE_PORT": server.server_port}
    pod["KUBECONFIG"] = None
    flags = ["--kubernetes-service-account", tmp_path]
    running = Controller(zones, *flags, env=pod if form == "pod" else {})
    running.reaches(a=A, b=B)
    issue("second")
    server.drop_watches()
    server.put(service("a", B))
    running.reaches(a=B, b=B)
    assert server.count("services", "list") == 1


def test_no_token_is_sent_without_tls(apply, configure):
    with ApiServer() as plain:
        configure({"token": TOKEN}, plain.url)
        apply()
        assert {token for *_, token in plain.requests} == {""}


@pytest.mark.parametrize(
    ("user", "args", "says"),
    [
        ({}, ["--kubernetes-context", "there"], 'no context named "there"'),
        ({}, ["--kubeconfig", "none"], "none: No such file"),
        ({"client-key-data": f"{TOKEN}!"}, [], "client-key-data is not base64"),
        ({"auth-provider": {"name": "gcp"}}, [], "auth-provider"),
    ],
)
def test_a_bad_kubeconfig_is_unreadable_input(apply, configure, user, args, says):
    configure(user)
    assert says in apply(*args, status=2).stderr


def page_with(**metadata):
    return lambda it: it.send(200, it.page() | {"metadata": {"resourceVersion": "1", **metadata}})


FAULTS = {
    "cut body": (lambda it: it.send(200, '{"kind": "ServiceList", "items": [', 999), "services"),
    "cut JSON": (lambda it: it.send(200, json.dumps(it.page())[:-1]), "broken JSON"),
    "empty": (lambda it: it.send(200, ""), "the answer is empty"),
    "another object": (lambda it: it.send(200, {"items": []}), "not a ServiceList"),
    "HTML": (lambda it: it.send(200, HTML), "broken JSON"),
    "HTML error": (lambda it: it.send(502, HTML), "HTTP 502"),
    "not found": (lambda it: it.send(404, HTML), "HTTP 404"),
    "repeating token": (page_with(**{"continue": "at 0"}), "repeats a page's continue token"),
    "stall": (lambda it: it.server.closing.wait(), "services"),
    "expired token": (lambda it: it.refuse(401, f"bad token {TOKEN}"), "HTTP 401"),
    "always gone": (lambda it: it.refuse(410, "too old"), "HTTP 410"),
    "forbidden": (
        lambda it: it.refuse(403, "no"),
        '{apiGroups: [""], resources: [services], verbs: [list, watch]}',
    ),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_no_fault_counts_as_an_empty_cluster(apply, server, zones, fault):
    apply()
    server.delete(service("a"))
    server.delete(ingress("b"))
    server.faults["services", "list"], says = FAULTS[fault]
    result = apply("--kubernetes-timeout", "1s", status=3)
    assert result.codes == ["source-failed"]
    assert says in result.stderr
    assert zones.records() == a_records(a=A, b=B)


def test_an_untrusted_certificate_gets_no_request(apply, configure, server, keys):
    configure({"token": TOKEN}, authority=keys["client"][0])
    assert "certificate" in apply(status=3).json["problems"][0]["message"]
    assert server.requests == []


def test_a_redirect_is_not_followed(apply, server, keys):
    with ApiServer(*keys["server"]) as other:
        server.faults["services", "list"] = lambda it: it.send(
            307, "", Location=other.url + it.path
        )
        assert "redirect" in apply(status=3).stderr
        assert other.requests == []


def test_a_list_starts_again_when_its_token_expires(apply, server, zones):
    expiries = [410]
    server.page_size = 1
    server.put(service("c", A))
    server.faults["services", "list"] = lambda it: (
        it.refuse(expiries.pop(), "too old") if expiries and "continue" in it.query else False
    )
    apply()
    assert zones.records() == a_records(a=A, b=B, c=A)
    assert server.count("services", "list") == 4


def test_only_what_names_need_is_asked_for(apply, server):
    server.forbidden = {"nodes", "endpointslices", "namespaces", "httproutes"}
    apply("--namespace", "shop")
    asked = {(resource, namespace) for resource, namespace, *_ in server.requests if resource}
    assert asked == {("services", "shop"), ("ingresses", "shop"), ("kube-system", None)}
    server.put(service("c", spec={"type": "NodePort"}))
    assert "resources: [nodes]" in apply(status=3).stderr


def test_a_crd_must_be_there_only_if_it_is_named(apply, server, zones):
    server.served.add("dnsendpoints")
    server.put(dns_endpoint("c", A))
    apply()
    server.served.remove("dnsendpoints")
    assert apply().codes == []
    assert "is not installed" in apply("--source", "crd", status=3).stderr
    assert zones.records() == a_records(a=A, b=B, c=A)


def test_a_cluster_and_files_together(apply, zones, tmp_path):
    (tmp_path / "more.yaml").write_text(f"endpoints: [{{name: c.example.com, targets: {A}}}]")
    apply("-f", "more.yaml")
    assert apply().json["changes"] == []
    assert zones.records() == a_records(a=A, b=B, c=A)


def test_a_dropped_watch_resumes_without_a_list(controller, server):
    server.drop_watches()
    server.delete(service("a"))
    controller.reaches(b=B)
    assert server.count("services", "list") == 1


def test_an_expired_watch_lists_again(controller, server):
    with server.changed:
        server.delete(service("a"))
        server.drop_watches(forget_history=True)
    controller.reaches(b=B)
    assert server.count("services", "list") == 2
    assert controller.log("source-failed") == []


def test_a_bookmark_moves_the_watch_on(controller, server):
    with server.changed:
        server.record("BOOKMARK", {"kind": "Service", "metadata": {}})
    version = server.events[-1]["object"]["metadata"]["resourceVersion"]

    def resumed_there():
        asked = [query for resource, _, query, _ in server.requests if resource == "services"]
        return asked[-1].get("resourceVersion") == version

    server.put(ingress("b", A))
    controller.reaches(a=A, b=A)
    server.drop_watches()
    controller.until(resumed_there)


def stream(text):
    return lambda it: (it.start_stream(), it.chunk(text))


@pytest.mark.parametrize(
    "fault",
    [stream(HTML + "\n"), stream('{"type": "DELETED", "obj'), lambda it: it.refuse(403, "no")],
    ids=["HTML", "cut event", "forbidden"],
)
def test_nothing_is_removed_while_a_watch_fails(controller, server, zones, fault):
    server.faults["services", "watch"] = fault
    server.drop_watches()
    controller.reports("source-failed")
    server.delete(ingress("b"))
    server.put(ingress("c", A))
    controller.reaches(a=A, b=B, c=A)
    server.faults.clear()
    controller.reaches(a=A, c=A)
    controller.reports("source-failed", cleared=True)
    assert len(controller.log("source-failed")) == 1


def test_a_kind_is_watched_once_a_name_needs_it(controller, server):
    server.put(node("one", A), service("c", spec={"type": "NodePort"}))
    controller.reaches(a=A, b=B, c=A)
    server.put(node("one", B))
    controller.reaches(a=A, b=B, c=B)


def test_a_crd_that_is_being_deleted_keeps_its_records(zones, configure, server):
    server.served.add("dnsendpoints")
    server.put(dns_endpoint("c", A), dns_endpoint("d", A))
    running = Controller(zones, "--kubernetes")
    running.reaches(a=A, b=B, c=A, d=A)
    server.delete(dns_endpoint("d"))
    running.reaches(a=A, b=B, c=A)
    server.dying.add("dnsendpoints")
    server.delete(dns_endpoint("c"))
    assert "is gone" in running.reports("source-failed")
    assert zones.records() == a_records(a=A, b=B, c=A)


def test_the_cluster_id_is_read_once(controller, server):
    server.put(service("c", spec={"type": "NodePort"}), node("one", A))
    controller.reaches(a=A, b=B, c=A)
    assert server.count("kube-system", "list") == 1


def test_a_given_cluster_id_needs_no_request(apply, server):
    apply("--cluster-id", "blue")
    assert server.count("kube-system", "list") == 0


def test_a_forbidden_cluster_id_is_logged_once(zones, configure, server):
    server.forbidden.add("kube-system")
    running = Controller(zones, "--kubernetes")
    running.reaches(a=A, b=B)
    server.delete(service("a"))
    running.reaches(b=B)
    lines = [line["message"] for line in running.log() if "kube-system" in line["message"]]
    assert len(lines) == 1 and "resourceNames: [kube-system], verbs: [get]" in lines[0]


def test_nothing_is_removed_until_the_cluster_id_is_known(apply, zones, server):
    apply()
    server.delete(service("a"))
    server.faults["kube-system", "list"] = lambda it: it.refuse(500, "etcd is slow")
    running = Controller(zones, "--kubernetes")
    assert "kube-system" in running.reports("source-failed")
    assert zones.records() == a_records(a=A, b=B)
    server.faults.clear()
    running.reaches(b=B)


BUSY = {"kind": "Status", "code": 429, "message": "busy", "details": {"retryAfterSeconds": 1}}


@pytest.mark.parametrize(
    "throttle",
    [
        lambda it: it.send(429, BUSY, **{"Retry-After": 1}),
        stream(json.dumps({"type": "ERROR", "object": BUSY}) + "\n"),
    ],
    ids=["status", "event"],
)
def test_a_throttled_watch_waits_and_resumes(controller, server, throttle):
    times = []

    def fault(it):
        times.append(time.monotonic())
        return throttle(it) if len(times) <= 3 else False

    server.faults["services", "watch"] = fault
    server.drop_watches()
    server.delete(service("a"))
    controller.reaches(b=B)
    assert len(times) == 4
    assert min(later - earlier for earlier, later in itertools.pairwise(times)) >= 1
    assert server.count("services", "list") == 1
    assert controller.log("source-failed") == []


def test_a_throttled_event_waits_for_retry_after(zones, configure, server):
    times = []

    def throttle(it):
        times.append(time.monotonic())
        it.send(429, BUSY, **{"Retry-After": 2})

    server.faults["events", "create"] = throttle
    running = Controller(zones, "--kubernetes", "--emit-events")
    running.reaches(a=A, b=B)
    running.until(lambda: len(times) >= 2)
    assert times[1] - times[0] >= 2


@pytest.mark.parametrize("place", ["kubeconfig", "environment"])
def test_a_socks_proxy_resolves_the_name_of_the_server(zones, tmp_path, keys, place):
    requests = []

    def record_request(listener):
        with listener.accept()[0] as client:
            client.recv(64)
            client.sendall(b"\x05\x00")
            requests.append(client.recv(300))
        listener.close()

    with socket.create_server(("127.0.0.1", 0)) as listener:
        proxy = f"socks5://127.0.0.1:{listener.getsockname()[1]}"
        threading.Thread(target=record_request, args=(listener,), daemon=True).start()
        config = kubeconfig("https://api.localhost:6443", keys["server"][0], {})
        variables = {"no_proxy": None, "NO_PROXY": None, "https_proxy": None, "HTTPS_PROXY": proxy}
        if place == "kubeconfig":
            config["clusters"][0]["cluster"]["proxy-url"] = variables.pop("HTTPS_PROXY")
        (tmp_path / "config").write_text(json.dumps(config))
        flags = ["--kubeconfig", "config", "--owner", "me", *zones.provider]
        zones.clouddns("plan", *flags, status=3, env=variables)
    assert requests == [b"\x05\x01\x00\x03\x0dapi.localhost" + (6443).to_bytes(2, "big")]


def test_an_exec_plugin_gets_the_cluster_info(apply, server, keys, tmp_path):
    code = "import os; open('info', 'w').write(os.environ['KUBERNETES_EXEC_INFO']);"
    code += f"print({json.dumps({'status': {'token': TOKEN}})!r})"
    user = {"exec": {"command": sys.executable, "args": ["-c", code], "provideClusterInfo": True}}
    config = kubeconfig(server.url, keys["server"][0], user)
    extension = {"audience": "007", "ports": [1, 2.5], "cache": True, "none": None}
    config["clusters"][0]["cluster"] = {
        "server": server.url,
        "certificate-authority": str(keys["server"][0]),
        "disable-compression": True,
        "extensions": [{"name": "client.authentication.k8s.io/exec", "extension": extension}],
    }
    (tmp_path / "config").write_text(yaml.dump(config))
    apply("--kubeconfig", "config")
    assert json.loads((tmp_path / "info").read_text())["spec"]["cluster"] == {
        "server": server.url,
        "certificate-authority-data": encoded(keys["server"][0]),
        "disable-compression": True,
        "config": extension,
    }


def test_a_missing_exec_plugin_shows_its_install_hint(apply, configure):
    configure({"exec": {"command": "./no-such-plugin", "installHint": "Run:\n  get plugin\n"}})
    assert "no-such-plugin is not installed: Run: get plugin;" in apply(status=3).stderr


def test_a_broken_kubeconfig_is_not_quoted(apply, tmp_path):
    (tmp_path / "config").write_text(f"users:\n\ttoken: {TOKEN}\n")
    assert "tab in the indentation" in apply("--kubeconfig", "config", status=2).stderr
