"""Concurrent callers, and a controller beside zones that fail. The benchmark uses these too."""

import json
import subprocess
import time

from cost import raise_quota
from harness import BUILD
from hosted import WRITE
from objects import eventually, service
from servers.aws import Refusal, Reply

A, B = "192.0.2.1", "192.0.2.2"


def add_latency(server, seconds):
    answer = server.answer

    def delayed(request):
        time.sleep(seconds)
        return answer(request)

    server.answer = delayed


def call_from_threads(cloud, threads, calls=1, *, seconds=600, objects=10**9, target=A, setting=""):
    """Runs callers.c, and returns what it prints."""
    arguments = [cloud.spec, threads, calls, seconds * 1000, objects, target, *setting.split()]
    command = [BUILD / "tests" / "callers", *map(str, arguments)]
    return json.loads(subprocess.check_output(command, env=cloud.clouddns.environment, timeout=120))


def service_in(zone, name, address):
    return service(name, address, host=None, annotations={"hostname": zone.full(name)})


class Running:
    """`clouddns run` between a cluster and a cloud, with its log in a file."""

    def __init__(self, cloud, cluster, *flags):
        self.cloud, self.cluster = cloud, cluster
        self.file = cloud.clouddns.folder / f"log-{len(cloud.clouddns.started)}"
        flags = [*flags, "--kubernetes-server", cluster.url, "--provider", cloud.spec]
        with self.file.open("w") as log:
            self.process = cloud.clouddns.start("run", "--owner", "me", *flags, stderr=log)

    def until(self, condition, seconds=30):
        def holds():
            with self.cloud.server.lock:
                return condition()

        eventually(holds, lambda: self.file.read_text()[-3000:], seconds, pause=0.005)

    def publish(self, name, address):
        """Changes a Service in example.com on Route 53. Returns the seconds until its write."""
        began = time.monotonic()
        self.cluster.put(service(name, address))
        self.until(lambda: self.address(name) == address)
        return time.monotonic() - began

    def address(self, name):
        sets = self.cloud.zone.stored.names.get(f"{name}.example.com.", {})
        return next((record.values[0] for record in sets.values()), None)

    def stop(self):
        self.process.kill()
        self.process.wait()


def writes_to(cloud, zone):
    return [request for request in cloud.writes() if zone.id in request.path]


def make_busy(cloud, zone):
    cloud.server.route53.busy_until[zone.id] = float("inf")


def make_silent(cloud, zone):
    cloud.server.before(WRITE, lambda request: zone.id in request.path and Reply(stall=True), None)


def make_full(cloud, zone):
    zone.stored.quota = 2
    cloud.server.route53.throttle()


def deny_second_provider(cloud, _zone):
    """The role of a second provider cannot be assumed."""
    cloud.server.before("AssumeRole", Refusal("AccessDenied", "It is not trusted.", 403), None)
    return "--provider", "route53:role_arn=arn:aws:iam::123456789012:role/other"


FAULTS = {
    "another zone is busy": make_busy,
    "another zone never answers": make_silent,
    "another zone is full": make_full,
    "a second provider is denied": deny_second_provider,
}


def start_beside_fault(cloud, cluster, fault, names):
    """A controller that has begun to write `names` names to a second zone, and that zone."""
    other = cloud.add_zone("example.org")
    cluster.put(*(service_in(other, f"other-{i}", A) for i in range(names)))
    running = Running(cloud, cluster, *(fault(cloud, other) or ()))
    running.until(lambda: writes_to(cloud, other))
    return running, other


def start_first_sync(cloud, cluster, names):
    """A controller that has used up Route 53's burst on the first of `names` Services."""
    raise_quota(cloud)
    cluster.put(*(service(f"bulk-{i:05}", A) for i in range(names)))
    running = Running(cloud, cluster)
    running.until(lambda: any(write.refusal for write in cloud.writes()) or len(cloud.writes()) > 1)
    return running
