"""Builds external-dns, and runs its planner and octoDNS on the input that we get."""

import functools
import json
import resource
import shutil
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

from harness import CALLER_ENVIRONMENT, TOOLS

MODULE = Path(__file__).parent / "externaldns"

# Cloudflare's client is a quarter of the source, and never runs here. All else is optimised.
BUILD_FLAGS = [
    "-gcflags=all=-dwarf=false",
    "-gcflags=github.com/cloudflare/...=-dwarf=false -N -l",
    "-ldflags=-w",
]


def run_json(*command):
    return json.loads(
        subprocess.run(list(map(str, command)), check=True, stdout=subprocess.PIPE).stdout
    )


@functools.cache
def external_dns(name):
    """Build the program `controller` or `planner`, and give its path."""
    program = TOOLS / "bench" / name
    go = shutil.which("go", path=CALLER_ENVIRONMENT.get("PATH")) or TOOLS / "go/bin/go"
    command = [go, "build", *BUILD_FLAGS, "-o", program, f"./{name}"]
    subprocess.run(command, cwd=MODULE, env=CALLER_ENVIRONMENT | {"CGO_ENABLED": "0"}, check=True)
    return program


def external_dns_plan(names, rounds):
    results = run_json(external_dns("planner"), names, rounds)
    assert results["changes"] == names // 100, results
    return results


def versions():
    words = (MODULE / "go.mod").read_text().split()
    return (
        f"external-dns {words[words.index('sigs.k8s.io/external-dns') + 1]}, "
        f"octoDNS {version('octodns')} with octodns-route53 {version('octodns-route53')}"
    )


def cpu_time(work):
    """The CPU time of the processes that `work()` runs, and its result."""

    def so_far():
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    before = so_far()
    result = work()
    return so_far() - before, result


def octodns(cloud, wanted):
    """A function that runs `octodns-sync` on the cloud's zone, and gives its output."""
    folder = cloud.clouddns.folder
    lines = (
        f"{each['name'].removesuffix('.example.com')}:\n"
        f"  ttl: 300\n  type: A\n  value: {each['targets'][0]}\n"
        for each in wanted
    )
    (folder / "zones").mkdir(exist_ok=True)
    (folder / "zones" / "example.com.yaml").write_text("".join(lines))
    files = {"directory": "zones", "enforce_order": False, "escaped_semicolons": False}
    config = {
        "providers": {
            "files": {"class": "octodns.provider.yaml.YamlProvider", **files},
            "route53": {"class": "octodns_route53.Route53Provider"},
        },
        "zones": {"example.com.": {"sources": ["files"], "targets": ["route53"]}},
    }
    (folder / "octodns.yaml").write_text(json.dumps(config))
    command = [Path(sys.executable).with_name("octodns-sync"), "--config-file", "octodns.yaml"]

    # With an endpoint of its own, boto3 signs for the default region, and not for Route 53's.
    environment = cloud.clouddns.environment | {"AWS_DEFAULT_REGION": "us-east-1"}

    def run():
        done = subprocess.run(command, capture_output=True, cwd=folder, env=environment, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout + done.stderr

    return run
