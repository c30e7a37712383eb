"""What the Helm chart renders."""

import json
import re
import subprocess

import pytest
import yaml
from chart import CHART, REQUIRED, check_alerts, render, template_command
from harness import ROOT

pytestmark = pytest.mark.unsanitized


def allowed(role):
    return {
        f"{'.'.join(filter(None, [rule['resources'][0], *rule['apiGroups']]))} {rule['verbs'][0]}"
        for rule in role["rules"]
    }


def test_the_rules_follow_the_sources():
    least = render(sources=["ingress"], events=False, config={"cluster-id": "east"})
    assert allowed(least["ClusterRole"][0]) == {"ingresses.networking.k8s.io list"}
    balancers = render(sources=["service"], config={"service-type-filter": ["LoadBalancer"]})
    assert allowed(balancers["ClusterRole"][0]) == {
        "services list",
        "namespaces get",
        "events create",
    }


def test_namespaces_get_roles():
    objects = render(sources=["service", "crd"], namespaces=["shop", "blog"])
    assert allowed(objects["ClusterRole"][0]) == {"namespaces get", "nodes list"}
    assert [role["metadata"]["namespace"] for role in objects["Role"]] == ["shop", "blog"]
    assert allowed(objects["Role"][0]) == {
        "services list",
        "endpointslices.discovery.k8s.io list",
        "pods list",
        "dnsendpoints.externaldns.k8s.io list",
        "dnsendpoints/status.externaldns.k8s.io patch",
        "events create",
    }


def test_it_knows_every_source_of_the_command(zones):
    message = zones.clouddns("plan", *zones.flags([]), "--source=?", status=2).stderr
    known = message.split("use one of ")[1].split()
    assert set(yaml.safe_load((CHART / "sources.yaml").read_text())) == {
        s.strip(",") for s in known
    }


def test_the_service_account_has_each_clouds_annotation():
    account = {"awsRoleArn": "arn:x", "googleServiceAccount": "a@b", "annotations": {"own": "1"}}
    assert render(serviceAccount=account)["ServiceAccount"][0]["metadata"]["annotations"] == {
        "eks.amazonaws.com/role-arn": "arn:x",
        "iam.gke.io/gcp-service-account": "a@b",
        "own": "1",
    }


def test_the_monitor_finds_the_pods():
    objects = render(monitoring={"labels": {"release": "prometheus"}})
    (monitor,), (service,), (deployment,) = map(
        objects.get, ["ServiceMonitor", "Service", "Deployment"]
    )
    pod = deployment["spec"]["template"]
    assert monitor["metadata"]["labels"]["release"] == "prometheus"
    assert (
        monitor["spec"]["selector"]["matchLabels"].items() <= service["metadata"]["labels"].items()
    )
    assert service["spec"]["selector"].items() <= pod["metadata"]["labels"].items()
    (port,) = service["spec"]["ports"]
    assert monitor["spec"]["endpoints"][0]["port"] == port["name"]
    assert pod["spec"]["containers"][0]["ports"] == [
        {"name": port["targetPort"], "containerPort": 7979}
    ]
    assert "ServiceMonitor" not in render(monitoring={"enabled": False})


@pytest.mark.parametrize(
    ("values", "says"),
    [
        ({"owner": ""}, "set the value owner"),
        ({"image": ""}, "set the value image"),
        ({"domain": ["example.com"]}, "domain"),
        ({"sources": ["ingres"]}, 'unknown source "ingres"'),
        ({"config": {"namespace": "shop"}}, "use the value namespaces"),
    ],
)
def test_a_mistake_in_the_values_is_refused(values, says):
    text = json.dumps(REQUIRED | values)
    done = subprocess.run(
        template_command(), input=text, capture_output=True, text=True, timeout=60
    )
    assert done.returncode != 0 and says in done.stderr


def test_each_alert_fires_when_the_manual_says(tmp_path):
    rules = render()["PrometheusRule"][0]["spec"]
    good, bad = "0+0x40", "1+0x40"
    bucket = "clouddns_change_to_write_seconds_bucket"
    slow = {
        f'{bucket}{{le="{le}"}}': f"0+{n}x40"
        for le, n in (("60.000", 8), ("300.000", 10), ("+Inf", 10))
    }
    situations = {
        "ClouddnsDown": (10, {"clouddns_ready": "stale"}),
        "ClouddnsNotReady": (10, {"clouddns_ready": good}),
        "ClouddnsZoneFailing": (10, {"clouddns_ready": good, "clouddns_failing_zones": bad}),
        "ClouddnsMassDeleteHeld": (2, {"clouddns_holds": bad}),
        "ClouddnsOwnerClash": (15, {'clouddns_problems{code="owner-clash"}': bad}),
        "ClouddnsNamesOutOfSync": (15, {"clouddns_out_of_sync_seconds": "1+60x40"}),
        "ClouddnsWriteQueueBacklog": (15, {"clouddns_write_queue_depth": bad}),
        "ClouddnsSlowWrites": (15, slow),
    }
    healthy = {"clouddns_ready": bad, "clouddns_failing_zones": good}
    cases = [(healthy | {'clouddns_ready{pod="second"}': good}, 30, [])]
    for name, (minutes, series) in situations.items():
        cases += [(healthy | series, minutes - 1, []), (healthy | series, minutes + 1, [name])]
    check_alerts(tmp_path, rules, cases)
    documented = re.findall(r"^\| `(Clouddns\w+)`", (ROOT / "doc/deploying.md").read_text(), re.M)
    assert documented == list(situations) == [rule["alert"] for rule in rules["groups"][0]["rules"]]
