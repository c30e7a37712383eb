"""A controller between a Kubernetes API server and Route 53, which are both on loopback."""

import contextlib
import ctypes
import json
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import parse_qsl, urlencode, urlsplit

import cost
import peers
from cloud_requests import open_cloud
from clouds import digest
from harness import COMMAND, free_port
from objects import PREFIX, eventually, ingress, service
from servers.kubernetes import PARAMETERS, ApiServer, Handler

INTERVAL, HOUR = 60, 3600


def make_object(index, target):
    """Services and Ingresses in turn, with the bulk that a real object carries."""
    applied = {"kubectl.kubernetes.io/last-applied-configuration": "x" * 600}
    name, host = f"svc-{index}", cost.label(index)
    more = {"annotations": applied, "labels": {"app": name}, "namespace": f"team-{index % 97}"}
    if index % 2:
        return ingress(name, target, spec={"rules": [{"host": f"{host}.example.com"}]}, **more)
    return service(name, target, host=host, **more)


def object_key(item):
    return "/".join([item["kind"].lower(), item["metadata"]["namespace"], item["metadata"]["name"]])


class Clouddns:
    """`clouddns run`. `reread_seconds` is the time in which it reads the whole zone again."""

    reread_seconds = HOUR

    def command(self, interval):
        return [
            *(COMMAND, "run", "--provider", "route53", "--owner", "me"),
            *("--interval", f"{interval}s", "--audit", f"{60 * interval}s"),
        ]

    def store(self, zone, index, item):
        source = f"{item['kind'].lower()}/{digest(object_key(item), 13)}"
        cost.own(zone, cost.label(index), cost.address(index), source)


@dataclass
class ExternalDns:
    """external-dns. Without `--events` a change would wait for the next interval."""

    caches: bool

    @property
    def reread_seconds(self):
        return HOUR if self.caches else INTERVAL

    def command(self, interval):
        caches = "--txt-cache-interval", "--aws-zones-cache-duration"
        return [
            *(peers.external_dns("controller"), "--events"),
            *("--source=service", "--source=ingress", f"--annotation-prefix={PREFIX}"),
            *("--provider=aws", "--txt-owner-id=me", f"--metrics-address=127.0.0.1:{free_port()}"),
            f"--interval={interval}s",
            *(f"{flag}={60 * interval}s" for flag in caches if self.caches),
        ]

    def store(self, zone, index, item):
        owner = "heritage=external-dns,external-dns/owner=me"
        zone.put(f"{cost.label(index)} A 300 {cost.address(index)}")
        zone.put(
            f'a-{cost.label(index)} TXT 300 "{owner},external-dns/resource={object_key(item)}"'
        )


class ClientGoHandler(Handler):
    """Also serves client-go, which sends more parameters and needs a content type."""

    def do_GET(self):
        url = urlsplit(self.path)
        query = dict(parse_qsl(url.query))
        known = {key: query[key] for key in PARAMETERS["watch" in query] & query.keys()}
        self.path = f"{url.path}?{urlencode(known)}"
        super().do_GET()

    def end_headers(self):
        self.send_header("Content-Type", "application/json")
        super().end_headers()


@dataclass
class Cost:
    requests: int
    cpu_seconds: float
    seconds: float


class Testbed:
    def __init__(self, program, cloud, cluster):
        self.program, self.cloud, self.cluster = program, cloud, cluster
        self.requests, self.batches = cloud.server.requests, cloud.server.route53.batches
        self.log = cloud.clouddns.folder / "log"
        self.process = None
        self.kubeconfig = cloud.clouddns.folder / "kubeconfig"
        config = {
            "current-context": "here",
            "contexts": [{"name": "here", "context": {"cluster": "here", "user": "me"}}],
            "clusters": [{"name": "here", "cluster": {"server": cluster.url}}],
            "users": [{"name": "me", "user": {}}],
        }
        self.kubeconfig.write_text(json.dumps(config))

    def start(self, *flags, interval=INTERVAL):
        """The audit and the caches are scaled with the interval, which is in seconds."""
        # With an endpoint URL, the AWS SDK signs for the default region, and not for Route 53's.
        variables = {"AWS_REGION": "us-east-1", "KUBE_FEATURE_WatchListClient": "false"}
        with self.log.open("w") as log:
            self.process = subprocess.Popen(
                [*self.program.command(interval), "--kubeconfig", self.kubeconfig, *flags],
                env=self.cloud.clouddns.environment | variables,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )
        self.cloud.clouddns.started.append(self.process)

    def run_once(self):
        """The cost of a process that runs one cycle."""
        before, began = len(self.requests), time.monotonic()
        self.start("--once")
        cpu_seconds, status = peers.cpu_time(self.process.wait)
        assert status == 0, self.log.read_text()[-3000:]
        return Cost(len(self.requests) - before, cpu_seconds, time.monotonic() - began)

    def cpu_seconds(self):
        """The CPU time of all its threads."""
        clock = ctypes.c_int()
        assert ctypes.CDLL(None).clock_getcpuclockid(self.process.pid, ctypes.byref(clock)) == 0
        return time.clock_gettime(clock.value)

    def peak_memory(self):
        words = Path(f"/proc/{self.process.pid}/status").read_text().split()
        return int(words[words.index("VmHWM:") + 1]) * 1024

    def until(self, condition):
        eventually(lambda: self.process.poll() is not None or condition(), seconds=600, pause=0.1)
        assert self.process.poll() is None, self.log.read_text()[-3000:]

    def wait_until_quiet(self, seconds):
        """Wait for a period in which it sends no request and uses almost no CPU time."""
        while True:
            requests, cpu_seconds = len(self.requests), self.cpu_seconds()
            time.sleep(seconds)
            if len(self.requests) == requests and self.cpu_seconds() - cpu_seconds < seconds / 100:
                return

    def wait_for_first_cycle(self, quiet_seconds=1):
        self.until(lambda: self.cloud.server.calls(self.cloud.read))
        self.wait_until_quiet(quiet_seconds)

    def idle(self, seconds):
        """The cost of a period in which nothing changes."""
        requests, cpu_seconds = len(self.requests), self.cpu_seconds()
        time.sleep(seconds)
        assert not self.batches, "it wrote to a zone that was up to date"
        return Cost(len(self.requests) - requests, self.cpu_seconds() - cpu_seconds, seconds)

    def change(self, index):
        """The cost of a new address in one object. `seconds` ends when the write arrives."""
        requests, written, cpu_seconds = len(self.requests), len(self.batches), self.cpu_seconds()
        began = time.monotonic()
        self.cluster.put(make_object(index, "192.0.2.1"))
        self.until(lambda: self.address(index) == "192.0.2.1")
        self.wait_until_quiet(0.2)
        assert len(self.batches) == written + 1
        sent = self.requests[requests:]
        arrived = next(request.time for request in sent if request.action == self.cloud.write)
        return Cost(len(sent), self.cpu_seconds() - cpu_seconds, arrived - began)

    def address(self, index):
        sets = self.cloud.zone.stored.names[f"{cost.label(index)}.example.com."]
        return next(record.values[0] for record in sets.values() if record.type == "A")


@contextlib.contextmanager
def open_testbed(program, names, in_zone=True):
    """With `in_zone`, the zone already holds the records and markers that the program writes."""
    with ApiServer() as cluster, open_cloud() as cloud:
        cluster.RequestHandlerClass = ClientGoHandler
        cost.raise_quota(cloud)
        for index in range(names):
            item = make_object(index, cost.address(index))
            cluster.objects[cluster.key(item)] = item
            if in_zone:
                program.store(cloud.zone, index, item)
        cloud.zone.stored.sets()  # sorts the zone now, and not during the first request
        yield Testbed(program, cloud, cluster)
