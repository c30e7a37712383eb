"""The rows about concurrent callers, and about a change beside a zone that fails."""

import json
import subprocess
import sys
import time

import load
from cloud_requests import open_cloud
from cost import Stepper, endpoints
from harness import COMMAND
from servers.kubernetes import ApiServer
from table import Line, duration, megabytes, rounded, times

LATENCY = 0.05
# A child's peak includes that of its parent, so a small process starts the command.
PRINT_PEAK = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * 1024)
"""


def call(threads, calls=1, pending_polls=0, **options):
    with open_cloud() as cloud:
        load.add_latency(cloud.server, LATENCY)
        cloud.server.route53.pending_polls = pending_polls
        return load.call_from_threads(cloud, threads, calls, **options)


def callers():
    def rate(result):
        assert not result["failed"]
        return sum(result["done"]) / result["seconds"]

    alone, together = rate(call(1, 20)), rate(call(100))
    yield Line(
        "new objects a second, from 100 threads",
        rounded(together),
        f"{rounded(alone)} from one thread",
        times(together, alone),
        "at least 20×",
        together >= 20 * alone,
    )
    busy = call(4, 10**6, seconds=6)
    least, most = min(busy["done"]), max(busy["done"])
    yield Line(
        "calls done by each of 4 busy threads, with deadlines of 2 s",
        f"{most} by the fastest",
        f"{least} by the slowest, and {busy['failed']} timeouts",
        times(most, least),
        "equal within 10%, and no timeout",
        most <= 1.1 * least and not busy["failed"],
    )
    one, four = (call(n, pending_polls=2, setting="wait=true")["seconds"] for n in (1, 4))
    yield Line(
        "4 threads with `wait=true`",
        duration(four),
        f"{duration(one)} for one",
        times(four, one),
        "at most 1.5×",
        four <= 1.5 * one,
    )


def slowest_change(running, pause=0.3):
    seconds = []
    for index in range(9):
        time.sleep(pause)
        seconds.append(running.publish(f"web-{index}", load.A))
    running.stop()
    return max(seconds)


def faults():
    def measure(fault):
        with open_cloud() as cloud, ApiServer() as cluster:
            return slowest_change(load.start_beside_fault(cloud, cluster, fault, 1000)[0])

    healthy = measure(lambda cloud, zone: None)
    for title, fault in load.FAULTS.items():
        limit = 2 if fault is load.make_silent else 1
        slowest = measure(fault)
        yield Line(
            f"slowest of 9 changes, while {title}",
            duration(slowest),
            f"{duration(healthy)} with no fault",
            times(slowest, healthy),
            f"under {limit} s",
            slowest < limit,
        )
    with open_cloud() as cloud, ApiServer() as cluster:
        cloud.server.route53.throttle()
        running = load.start_first_sync(cloud, cluster, 5000)
        batches = cloud.server.route53.batches
        began, before = time.monotonic(), len(batches)
        slowest = slowest_change(running, pause=2)
        each = (time.monotonic() - began) / sum(
            len(changes) > 100 for _, changes in batches[before:]
        )
    yield Line(
        "slowest of 9 changes, during a throttled first sync of 5,000 names",
        duration(slowest),
        f"{duration(each)} for each of its batches",
        times(slowest, each),
        "one batch later",
        slowest <= 1.5 * each,
    )


def no_zone():
    def idle_cycle(names):
        with open_cloud() as cloud:
            for index in range(499):
                cloud.add_zone(f"zone-{index}.example")
            wanted = [{"name": f"n{i}.example.org", "targets": [load.A]} for i in range(names)]
            with Stepper(cloud, wanted) as sync:
                sync.apply()
                began = time.monotonic()
                for _ in range(10):
                    sync.apply()
                return (time.monotonic() - began) / 10

    yield Line(
        "a whole sync of 2,000 names that fit none of 500 zones", duration(idle_cycle(2000)), "", ""
    )


def first_plan():
    with open_cloud() as cloud:
        file = cloud.clouddns.folder / "names.jsonl"
        file.write_text("".join(json.dumps(each) + "\n" for each in endpoints(1_000_000)))
        flags = "-f", file.name, "--owner", "me", "--provider", "memory:zone=example.com"
        command = [sys.executable, "-c", PRINT_PEAK, COMMAND, "plan", *flags]
        peak = int(
            subprocess.check_output(command, cwd=file.parent, env=cloud.clouddns.environment)
        )
    work = "peak memory of `clouddns plan` for 1,000,000 new names"
    yield Line(work, megabytes(peak), "", "", "at most 400 MB", peak <= 400e6)
