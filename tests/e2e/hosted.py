"""Syncing into Route 53 from a test, and the independent programs to check it with."""

import contextlib
import json
import socket
import subprocess
import sys
import time
from pathlib import Path

from harness import ACCESS_KEY_ID, SECRET_ACCESS_KEY, free_port

WRITE, READ = "ChangeResourceRecordSets", "ListResourceRecordSets"


def numbered(count):
    return [{"name": f"svc-{i}.example.com", "targets": ["192.0.2.1"]} for i in range(count)]


class Hosted:
    """Runs the command with the provider `spec`. `zone` is the strict server's, if there is one."""

    def __init__(self, clouddns, zone=None):
        self.clouddns, self.zone, self.spec = clouddns, zone, "route53"

    def flags(self, endpoints, owner="me", **document):
        file = self.clouddns.folder / f"{owner}.json"
        file.write_text(json.dumps({"endpoints": endpoints, **document}))
        return ["-f", file.name, "--owner", owner, "--provider", self.spec, "-o", "json"]

    def apply(self, endpoints, *args, **options):
        return self.clouddns("apply", *self.flags(endpoints), *args, **options)

    def converge(self, endpoints, *args, **document):
        """Apply, and see that the next plan is empty."""
        flags = [*self.flags(endpoints, **document), *args]
        result = self.clouddns("apply", *flags)
        self.clouddns("plan", *flags, "--check")
        return result


def boto_client(service, url, secret=SECRET_ACCESS_KEY):
    import boto3  # slow to load
    from botocore.config import Config

    once = Config(retries={"total_max_attempts": 1})
    keys = {"aws_access_key_id": ACCESS_KEY_ID, "aws_secret_access_key": secret}
    return boto3.client(service, "us-east-1", endpoint_url=url, config=once, **keys)


@contextlib.contextmanager
def run_server(command, port, address="127.0.0.1"):
    """Run a program until the block ends, once it listens on this loopback port."""
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as server:
        try:
            deadline = time.monotonic() + 60
            while True:
                with socket.socket() as probe:
                    if probe.connect_ex((address, port)) == 0:
                        break
                assert server.poll() is None and time.monotonic() < deadline, f"{command} failed"
                time.sleep(0.02)
            yield server
        finally:
            server.kill()


@contextlib.contextmanager
def run_moto():
    port = free_port()
    with run_server(
        [
            sys.executable,
            Path(__file__).with_name("moto_server.py"),
            "-H",
            "127.0.0.1",
            "-p",
            str(port),
        ],
        port,
    ):
        yield f"http://127.0.0.1:{port}"
