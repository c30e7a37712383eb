"""The rows about requests to a cloud, which is one of the strict servers on loopback."""

import contextlib
import tempfile
import time
from pathlib import Path

import clouds
import cost
import peers
from harness import ACCESS_KEY_ID, SECRET_ACCESS_KEY, Command, loopback_environment
from servers.aws import Aws
from servers.aws.wire import Bucket
from servers.google import Google
from table import Line, duration, times

NAMES = 10_000
REQUEST_LIMIT, CHANGE_LIMIT = (50, 10), (1500, 100)  # burst, and refill a second


@contextlib.contextmanager
def open_cloud(name="Route 53"):
    aws = name == "Route 53"
    with (
        tempfile.TemporaryDirectory() as folder,
        Aws(ACCESS_KEY_ID, SECRET_ACCESS_KEY) if aws else Google() as server,
    ):
        environment = loopback_environment(Path(folder), server.server_address[1])
        with contextlib.closing(Command(environment, Path(folder))) as command:
            yield (clouds.Route53 if aws else clouds.CloudDns)(command, server)


def counted(work, count, most):
    return Line(work, str(count), limit=f"at most {most}", within_limit=count <= most)


def cloud_dns():
    """The same counts for Route 53 are in side_by_side.py."""
    wanted = cost.endpoints(NAMES)
    with open_cloud("Cloud DNS") as cloud, cost.Stepper(cloud, wanted) as sync:
        cost.fill(cloud, NAMES)
        sync.apply()
        idle = max(sum(sync.timed().values()) for _ in range(cost.CYCLES_IN_AUDIT))
        sync.want([clouds.want(cost.label(0), "192.0.2.1"), *wanted[1:]])
        change = sum(sync.apply().values())
        assert sync.changes == 1
    yield counted("most requests in an idle minute, at 10,000 names", idle, 3)
    yield counted("requests for one change, at 10,000 names", change, 1)
    with open_cloud("Cloud DNS") as cloud, cost.Stepper(cloud, cost.endpoints(10)) as sync:
        cost.crowd(cloud, 50_000)
        count = sum(sync.apply().values())
        assert sync.changes == 10
    yield Line("requests for a first start with 10 names beside 50,000 other records", str(count))


def throttled():
    with open_cloud() as cloud:
        cost.raise_quota(cloud)
        cloud.spec = "route53"
        flags = cloud.flags(cost.endpoints(NAMES))
        api = cloud.server.route53
        api.request_bucket, api.change_bucket = Bucket(*REQUEST_LIMIT), Bucket(*CHANGE_LIMIT)
        began = time.monotonic()
        cloud.clouddns("apply", *flags, timeout=900)
        took = time.monotonic() - began
        assert cloud.zone.marker_count() == NAMES
    # Each name is a record and a marker.
    least = (2 * NAMES - CHANGE_LIMIT[0]) / CHANGE_LIMIT[1]
    yield Line(
        "wall time of a first sync of 10,000 names, at Route 53's rate limits",
        duration(took),
        f"the limits allow {duration(least)}",
        f"{took / least - 1:.1%} over",
        "within 10%",
        took <= 1.1 * least,
    )


def cold_plan():
    """1% of the names have changed. octoDNS keeps no markers, so its zone is half the size."""
    wanted = cost.endpoints(NAMES)
    for each in wanted[::100]:
        each["targets"] = ["192.0.2.1"]
    with open_cloud() as cloud:
        cost.fill(cloud, NAMES)
        lines = (f"- name: {each['name']}\n  targets: [{each['targets'][0]}]\n" for each in wanted)
        flags = cloud.flags("endpoints:\n" + "".join(lines))
        runs = [peers.cpu_time(lambda: cloud.clouddns.json("plan", *flags)) for _ in range(3)]
        assert all(len(plan["changes"]) == NAMES // 100 for _, plan in runs)
        a = min(seconds for seconds, _ in runs)
    with open_cloud() as cloud:
        cloud.zone.put(*(f"{cost.label(i)} A 300 {cost.address(i)}" for i in range(NAMES)))
        octodns = peers.octodns(cloud, wanted)
        runs = [peers.cpu_time(octodns) for _ in range(3)]
        assert all(f"Updates={NAMES // 100}, Deletes=0" in text for _, text in runs), runs[0][1]
        b = min(seconds for seconds, _ in runs)
    work = "CPU time of a cold `plan` of 10,000 names over HTTP"
    yield Line(
        work, duration(a), f"octoDNS {duration(b)}", times(b, a, "less"), "20× less", b >= 20 * a
    )
