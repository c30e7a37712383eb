"""The Helm chart, and its alert rules under promtool."""

import json

import yaml
from harness import ROOT, require_program
from installed import run

CHART = ROOT / "examples/chart"
REQUIRED = {"image": "registry.example.com/clouddns:1.1", "provider": "route53", "owner": "me"}
LABELS = {"namespace": "clouddns", "job": "clouddns"}


def template_command():
    release = "clouddns", CHART, "--namespace=clouddns", "--api-versions=monitoring.coreos.com/v1"
    return [require_program("helm", "kubernetes-helm"), "template", *release, "--values=-"]


def render(**values):
    """The chart's objects, in lists by kind."""
    objects = {}
    for item in yaml.safe_load_all(run(*template_command(), input=json.dumps(REQUIRED | values))):
        objects.setdefault(item["kind"], []).append(item)
    return objects


def check_alerts(folder, rules, cases):
    """A case has series with a value a minute, one of those minutes, and the alerts then."""
    tests = []
    for series, minute, alerts in cases:
        inputs = []
        for name, values in series.items():
            metric, _, own = name.rstrip("}").partition("{")
            labels = ",".join([*(f'{k}="{v}"' for k, v in LABELS.items()), *filter(None, [own])])
            inputs.append({"series": f"{metric}{{{labels}}}", "values": values})
        firing = {
            "expr": 'count by (alertname) (ALERTS{alertstate="firing"})',
            "eval_time": f"{minute}m",
            "exp_samples": [{"labels": f'{{alertname="{name}"}}', "value": 1} for name in alerts],
        }
        tests.append({"interval": "1m", "input_series": inputs, "promql_expr_test": [firing]})
    (folder / "rules.yaml").write_text(yaml.dump(rules))
    (folder / "tests.yaml").write_text(yaml.dump({"rule_files": ["rules.yaml"], "tests": tests}))
    promtool = require_program("promtool", "prometheus")
    run(promtool, "check", "rules", "rules.yaml", cwd=folder)
    run(promtool, "test", "rules", "tests.yaml", cwd=folder)
