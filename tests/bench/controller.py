"""The rows about `clouddns run`, between a Kubernetes API server and Route 53 on loopback."""

import contextlib
import statistics
import time
from pathlib import Path

import cost
from cloud_requests import open_cloud
from clouds import digest
from objects import eventually, ingress, service
from servers.kubernetes import ApiServer
from table import Line, duration, megabytes, times

CHANGES = 25


def make_object(index, target):
    """Services and Ingresses in turn, with the bulk that a real object carries."""
    applied = {"kubectl.kubernetes.io/last-applied-configuration": "x" * 600}
    name, host = f"svc-{index}", cost.label(index)
    more = {"annotations": applied, "labels": {"app": name}, "namespace": f"team-{index % 97}"}
    if index % 2:
        return ingress(name, target, spec={"rules": [{"host": f"{host}.example.com"}]}, **more)
    return service(name, target, host=host, **more)


def source_tag(item):
    kind, metadata = item["kind"].lower(), item["metadata"]
    key = "/".join([kind, metadata["namespace"], metadata["name"]])
    return f"{kind}/{digest(key, 13)}"


class Running:
    def __init__(self, cloud, cluster, process):
        self.cloud, self.cluster, self.process = cloud, cluster, process

    def cpu_seconds(self):
        return int(Path(f"/proc/{self.process.pid}/schedstat").read_text().split()[0]) / 1e9

    def peak_memory(self):
        words = Path(f"/proc/{self.process.pid}/status").read_text().split()
        return int(words[words.index("VmHWM:") + 1]) * 1024

    def until(self, condition):
        eventually(lambda: self.process.poll() is not None or condition(), seconds=600)
        assert self.process.poll() is None, (self.cloud.clouddns.folder / "log").read_text()

    def settle(self):
        """Wait until it has all but stopped using the processor."""
        while True:
            before = self.cpu_seconds()
            time.sleep(0.05)
            if self.cpu_seconds() - before < 0.001:
                return

    def change(self, index):
        """The CPU time from a change of one object to the end of its cycle."""
        batches = self.cloud.server.route53.batches
        before, written = self.cpu_seconds(), len(batches)
        self.cluster.put(make_object(index, "192.0.2.1"))
        self.until(lambda: len(batches) > written)
        self.settle()
        assert [len(changes) for _, changes in batches[written:]] == [4]
        return self.cpu_seconds() - before


@contextlib.contextmanager
def controller(names, *flags, synced=True):
    with open_cloud() as cloud, ApiServer() as cluster:
        cost.raise_quota(cloud)
        for index in range(names):
            item = make_object(index, cost.address(index))
            cluster.objects[cluster.key(item)] = item
            if synced:
                cost.own(cloud.zone, cost.label(index), cost.address(index), source_tag(item))
        cloud.zone.stored.sets()
        flags = [
            *flags,
            "--kubernetes-server",
            cluster.url,
            "--owner",
            "me",
            "--provider",
            cloud.spec,
        ]
        with (cloud.clouddns.folder / "log").open("w") as log:
            process = cloud.clouddns.start("run", *flags, stderr=log)
        running = Running(cloud, cluster, process)
        running.until(lambda: cluster.count("services", "watch"))
        running.settle()
        yield running


def one_change():
    def cycle(names):
        with controller(names, "--interval", "1h", "--audit", "60h") as running:
            return statistics.median(running.change(i * 7919 % names) for i in range(CHANGES))

    small, large = cycle(1000), cycle(100_000)
    yield Line(
        "CPU time of the controller for one change, at 100,000 names",
        duration(large),
        f"{duration(small)} at 1,000",
        times(large, small),
        "at most 2×",
        large <= 2 * small,
    )


def memory():
    for title, synced in ("in step", True), ("from an empty zone", False):
        with controller(20_000, "--interval", "1s", "--audit", "1m", synced=synced) as running:
            for index in range(10):
                running.change(index)
            goal = len(running.cloud.server.calls("ListHostedZones")) + 5
            calls = running.cloud.server.calls
            running.until(lambda calls=calls, goal=goal: len(calls("ListHostedZones")) >= goal)
            peak = running.peak_memory()
        work = f"peak memory of the controller, 10,000 Services and 10,000 Ingresses, {title}"
        yield Line(
            work, megabytes(peak), "", f"{peak / 50e6:.0%} of it", "under 50 MB", peak < 50e6
        )
