"""Runs the rows of the benchmark, and prints them as the tables of doc/performance.md."""

import argparse
import json
import os
import platform
import sys
import tempfile
import time
from pathlib import Path
from unittest import mock

import cloud_requests
import languages
import peers
import planning
import side_by_side
import under_load
from harness import BUILD, free_port, loopback_environment
from table import markdown

import controller

ROWS = {
    "running": side_by_side.running,
    "audit": side_by_side.audit,
    "cold-start": side_by_side.cold_start,
    "cloud-dns": cloud_requests.cloud_dns,
    "throttled": cloud_requests.throttled,
    "plan": planning.plan,
    "memory": planning.memory,
    "one-source": planning.one_source,
    "one-change": controller.one_change,
    "controller-memory": controller.memory,
    "cold-plan": cloud_requests.cold_plan,
    "growth": planning.growth,
    "bindings": languages.add_and_plan,
    "callers": under_load.callers,
    "faults": under_load.faults,
    "no-zone": under_load.no_zone,
    "first-plan": under_load.first_plan,
}


def introspect(name):
    return json.loads((BUILD / "meson-info" / f"intro-{name}.json").read_text())


def describe_setting():
    lines = Path("/proc/cpuinfo").read_text().splitlines()
    models = (line.split(": ")[1] for line in lines if line.startswith("model name"))
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2**30
    options = {option["name"]: option["value"] for option in introspect("buildoptions")}
    return (
        f"Measured on {os.cpu_count()} cores of {next(models, platform.machine())} with "
        f"{memory:.0f} GiB, at a load of {os.getloadavg()[0]:.1f}, built with "
        f"-O{options['optimization']}.\nThe peers: {peers.versions()}."
    )


def main():
    parser = argparse.ArgumentParser(prog="tests/bench/run.sh", description=__doc__)
    parser.add_argument("rows", nargs="*", metavar="ROW", help=f"{', '.join(ROWS)}; default all")
    rows = parser.parse_args().rows or list(ROWS)
    if unknown := [row for row in rows if row not in ROWS]:
        parser.error(f"there is no row {unknown[0]}; the rows are {', '.join(ROWS)}")
    print(describe_setting())
    headings, outside_limit, took = None, [], {}
    for row in rows:
        began = time.monotonic()
        for line in ROWS[row]():
            if headings != line.HEADINGS:
                headings = line.HEADINGS
                print(
                    f"\n{markdown('row', *headings)}\n{markdown('---', *['---'] * len(headings))}"
                )
            print(markdown(f"`{row}`", *line.cells()), flush=True)
            if not line.within_limit:
                outside_limit.append(f"{row}: {line.work}: expected {line.limit}")
        took[row] = time.monotonic() - began
    each = ", ".join(f"{row} {seconds:.0f}" for row, seconds in took.items())
    print(f"\nIt took {sum(took.values()):.0f} s: {each}.", file=sys.stderr)
    for message in outside_limit:
        print(message, file=sys.stderr)
    return int(bool(outside_limit))


if __name__ == "__main__":
    with (
        tempfile.TemporaryDirectory() as home,
        mock.patch.dict(os.environ, loopback_environment(Path(home), free_port()), clear=True),
    ):
        sys.exit(main())
