"""The steps of doc/deploying.md, on a real API server and the strict Route 53."""

import json
import os
import re
import shlex
import signal
from pathlib import Path

import pytest
from chart import check_alerts
from harness import ROOT, require_program
from installed import run
from manual import samples
from objects import Listener, dns_endpoint, eventually, ingress, service
from real_cluster import crd, run_cluster

A, B = "192.0.2.1", "192.0.2.2"
EXEC = "kubectl -n clouddns exec deploy/clouddns -- clouddns "


def step(part):
    """The command of the manual that has this part."""
    text = "".join(sample.text for sample in samples("sh") if sample.page == "deploying.md")
    return next(line for line in text.replace("\\\n", "").splitlines() if part in line)


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with run_cluster(tmp_path_factory.mktemp("cluster")) as real:
        endpoints = crd("externaldns.k8s.io/v1alpha1", "DNSEndpoint", "dnsendpoints")
        endpoints["spec"]["versions"][0]["subresources"] = {"status": {}}
        kinds = [
            crd("monitoring.coreos.com/v1", k, f"{k.lower()}s")
            for k in ("ServiceMonitor", "PrometheusRule")
        ]
        definitions = {"apiVersion": "v1", "kind": "List", "items": [endpoints, *kinds]}
        real.put(definitions)
        real.kubectl("wait", "--for=condition=Established", "-f-", item=definitions)
        real.kubectl("create", "namespace", "shop")
        yield real


class Release:
    """Installs the chart, and does a kubelet's work: it runs the command as the Deployment says."""

    def __init__(self, cluster, clouddns):
        self.cluster, self.clouddns, self.folder = cluster, clouddns, clouddns.folder
        self.pods = []

    def shell(self, line):
        tools = [require_program("helm", "kubernetes-helm"), require_program("kubectl")]
        path = os.pathsep.join([*(str(Path(tool).parent) for tool in tools), os.environ["PATH"]])
        env = os.environ | {"PATH": path, "KUBECONFIG": str(self.cluster.kubeconfig())}
        return run("sh", "-c", line, cwd=ROOT, env=env)

    def get(self, *what, namespace="clouddns"):
        return json.loads(self.cluster.kubectl("get", *what, "-n", namespace, "-o", "json"))

    def install(self, *values):
        more = "".join(f" --set '{value}'" for value in ("config.interval=1s", *values))
        self.shell(step("helm install") + more)
        self.roll_out()

    def mounted(self, text):
        for mount in self.container["volumeMounts"]:
            text = text.replace(mount["mountPath"], str(self.folder / mount["name"]))
        return text

    def roll_out(self):
        self.stop()
        deployment = self.get("deployment/clouddns")["spec"]
        pod = deployment["template"]["spec"]
        (self.container,) = pod["containers"]
        for volume in pod["volumes"]:
            (self.folder / volume["name"]).mkdir(exist_ok=True)
            if "configMap" in volume:
                for name, text in self.get("configmap", volume["configMap"]["name"])[
                    "data"
                ].items():
                    (self.folder / volume["name"] / name).write_text(text)
        token = self.cluster.kubectl("create", "token", pod["serviceAccountName"], "-n", "clouddns")
        (self.folder / "token").write_text(token)
        (self.folder / "ca.crt").write_text((self.cluster.folder / "server.crt").read_text())
        self.env = {each["name"]: self.mounted(each["value"]) for each in self.container["env"]} | {
            "KUBERNETES_SERVICE_HOST": "127.0.0.1",
            "KUBERNETES_SERVICE_PORT": self.cluster.port,
            "CLOUDDNS_KUBERNETES_SERVICE_ACCOUNT": self.folder,
        }
        self.pods = [self.start_pod() for _ in range(deployment["replicas"])]
        for probe in ("livenessProbe", "readinessProbe"):
            path = self.container[probe]["httpGet"]["path"]
            self.until(lambda path=path: all(pod.get(path)[0] == 200 for pod in self.pods))

    def start_pod(self):
        pod = Listener()
        args = [self.mounted(arg).replace(":7979", pod.address) for arg in self.container["args"]]
        with (self.folder / "pods.log").open("a") as log:
            pod.process = self.clouddns.start(*args, env=self.env, stderr=log)
        return pod

    def stop(self):
        for pod in self.pods:
            pod.process.send_signal(signal.SIGTERM)
            assert pod.process.wait(20) == 0, self.log()
        self.pods = []

    def exec(self, line, **options):
        assert line.startswith(EXEC)
        args = shlex.split(self.mounted(line.removeprefix(EXEC)))
        return self.clouddns(*args, env=self.env, **options).stdout

    def log(self):
        return (self.folder / "pods.log").read_text()

    def until(self, condition):
        eventually(condition, self.log, seconds=40, pause=0.1)

    def settle(self):
        for pod in self.pods:
            pod.await_cycles(self, 1)

    def events(self, name):
        found = self.get("events", f"--field-selector=involvedObject.name={name}", namespace="shop")
        return sorted((event["reason"], event["type"]) for event in found["items"])


@pytest.fixture
def release(cluster, clouddns):
    installed = Release(cluster, clouddns)
    yield installed
    installed.stop()
    installed.shell("helm uninstall clouddns -n clouddns")
    cluster.kubectl("delete", "ingresses,services,dnsendpoints,events", "--all", "-n", "shop")


def web(host, address=A):
    return ingress("web", address, spec={"rules": [{"host": host}]})


def published(route53):
    return {
        line.split(".")[0]: line.split()[-1]
        for line in route53.zone.lines()
        if "_clouddns" not in line
    }


@pytest.mark.unsanitized
@pytest.mark.parametrize(
    ("values", "event"), [([], ("OutOfScope", "Normal")), (["domains=null"], ("NoZone", "Warning"))]
)
def test_a_misspelt_host_shows_in_describe(release, cluster, route53, values, event):
    cluster.put(web("shop.exmaple.com"))
    release.install(*values)
    release.until(lambda: release.events("web") == [event])
    assert re.search(rf"{event[0]} .* clouddns .*shop.exmaple.com", release.shell(step("describe")))
    release.roll_out()
    cluster.put(web("shop.example.com"))
    release.until(lambda: ("Published", "Normal") in release.events("web"))
    release.settle()
    assert release.events("web") == [event, ("Published", "Normal")], "two replicas and a restart"
    assert "my-cluster: shop.example.com" in release.shell(step("describe"))
    assert "owner my-cluster" in release.exec(step("explain"))
    assert "cannot" not in release.log()

    def dates():
        found = release.get("events", namespace="shop")["items"]
        return [each["lastTimestamp"] for each in found if each["reason"] == event[0]]

    (first,) = dates()
    cluster.put(web("shop.exmaple.com"))
    release.until(lambda: dates() > [first] and ("Removed", "Normal") in release.events("web"))


@pytest.mark.unsanitized
def test_a_held_mass_delete_alerts_and_is_released_without_a_restart(release, cluster, route53):
    entries = [dns_endpoint(f"n{i}", A)["spec"]["endpoints"][0] for i in range(12)]
    cluster.put(dns_endpoint("all", entries=entries))
    release.install("sources={crd}", "config.max-delete=5")
    release.until(lambda: len(published(route53)) == 12)

    def alerts_are(*names):
        lines = release.pods[0].get("/metrics")[1].splitlines()
        series = {line.split()[0]: f"{line.split()[1]}+0x30" for line in lines if line[0] != "#"}
        rules = release.get("prometheusrule/clouddns")["spec"]
        check_alerts(release.folder, rules, [(series, 20, names)])
        used = set(re.findall(r"(clouddns_\w+){", json.dumps(rules))) - {"clouddns_problems"}
        assert used <= {name.split("{")[0] for name in series}

    alerts_are()
    cluster.put(dns_endpoint("all", entries=entries[:1]))
    release.until(lambda: all(pod.metric("holds") == 1 for pod in release.pods))
    alerts_are("ClouddnsMassDeleteHeld")
    assert release.exec(step("clouddns list")).count("kept because a mass delete is held") == 11
    release.exec(step("--allow-mass-delete"))
    release.until(lambda: all(pod.metric("holds") == 0 for pod in release.pods))
    alerts_are()
    assert published(route53) == {"n0": A}


@pytest.mark.unsanitized
def test_a_wrong_cycle_is_undone(release, cluster, route53):
    route53.zone.put("shop.example.com", "A", 60, [B])
    before = route53.zone.lines()
    release.install("undoClaim=undo", "config.adopt=unowned", "namespaces={shop}")
    cluster.put(service("shop", A))
    release.until(lambda: "undoes this cycle" in release.log())
    assert published(route53) == {"shop": A}
    release.shell(step("helm upgrade"))
    release.roll_out()
    name = re.search(r"(undo-\S+) undoes", release.log())[1]
    release.exec(step("--plan").replace("FILE", name))
    release.settle()
    assert route53.zone.lines() == before


def test_a_missing_permission_is_a_warning_until_it_is_given(release, cluster, route53):
    release.install("sources={crd}", "replicas=1")
    role = release.get("clusterrole/clouddns:clouddns")
    del role["metadata"]["resourceVersion"]
    reading = [rule for rule in role["rules"] if "patch" not in rule["verbs"]]
    cluster.kubectl("replace", "-f-", item=role | {"rules": reading})

    def observed():
        item = release.get("dnsendpoint/a", namespace="shop")
        return item.get("status", {}).get("observedGeneration")

    cluster.put(dns_endpoint("a", A))
    release.until(lambda: release.log().count("add the RBAC rule") == 2)
    cluster.put(dns_endpoint("a", B))
    release.until(lambda: published(route53) == {"a": B})
    assert (observed(), release.events("a"), release.pods[0].get("/readyz")[0]) == (None, [], 200)
    cluster.kubectl("replace", "-f-", item=role)
    release.until(lambda: observed() == 2 and release.events("a") == [("Published", "Normal")])
    assert release.log().count('"warning"') == 2
    labelled = dns_endpoint("a", B)
    labelled["spec"]["endpoints"][0]["labels"] = {"changes": "no record"}
    cluster.put(labelled)
    release.until(lambda: observed() == 3)


def test_one_cycle_writes_its_events_and_a_dry_run_none(release, cluster, route53):
    release.install("replicas=0")
    cluster.put(web("shop.example.com"))
    cluster.put(service("waiting"))
    release.exec(EXEC + "run --once --emit-events --dry-run")
    assert release.get("events", namespace="shop")["items"] == []
    release.exec(EXEC + "run --once --emit-events")
    assert release.events("web") + release.events("waiting") == [
        ("Published", "Normal"),
        ("Pending", "Normal"),
    ]
