"""Where the build and the tools are, and how a test runs the command."""

import json
import os
import shutil
import socket
import subprocess
from pathlib import Path
from typing import Any

import pytest

ROOT = Path(__file__).resolve().parents[2]
BUILD = ROOT / os.environ.get("CLOUDDNS_BUILD", "build")
TOOLS = ROOT / os.environ.get("CLOUDDNS_TOOLS", ".tools")
COMMAND = BUILD / "clouddns"

ACCESS_KEY_ID = "AKIDCLOUDDNSTEST"
SECRET_ACCESS_KEY = "dummy-secret-for-loopback"

# The caller's own variables, for package tools (pip, go) alone. Never hand it to the product.
CALLER_ENVIRONMENT = dict(os.environ)

INHERITED = ("PATH", "LD_LIBRARY_PATH", "TMPDIR", "ASAN_OPTIONS", "UBSAN_OPTIONS", "TSAN_OPTIONS")
SANITIZER_REPORTS = ("AddressSanitizer", "LeakSanitizer", "ThreadSanitizer", "runtime error:")


def loopback_environment(home: Path, port: int) -> dict[str, str]:
    """An environment, built from nothing, in which no cloud client can look beyond `port`."""
    address = f"127.0.0.1:{port}"
    return {key: CALLER_ENVIRONMENT[key] for key in INHERITED if key in CALLER_ENVIRONMENT} | {
        "HOME": str(home),
        "AWS_ACCESS_KEY_ID": ACCESS_KEY_ID,
        "AWS_SECRET_ACCESS_KEY": SECRET_ACCESS_KEY,
        "AWS_REGION": "eu-west-1",
        "AWS_DEFAULT_REGION": "eu-west-1",
        "AWS_ENDPOINT_URL": f"http://{address}",
        "BOTO_CONFIG": str(home / ".boto"),
        "AWS_EC2_METADATA_DISABLED": "true",
        "AWS_EC2_METADATA_SERVICE_ENDPOINT": f"http://{address}",
        "GCE_METADATA_HOST": address,
        "GCE_METADATA_IP": address,
        "GCE_METADATA_ROOT": address,
        "CLOUDSDK_API_ENDPOINT_OVERRIDES_DNS": f"http://{address}/",
        "CLOUDSDK_API_ENDPOINT_OVERRIDES_COMPUTE": f"http://{address}/",
    }


def free_port() -> int:
    """A loopback port for a program that cannot pick its own."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


def missing(what: str) -> None:
    """Skip the test; in CI, where everything is installed, fail it."""
    if CALLER_ENVIRONMENT.get("CI") == "true":
        pytest.fail(what)
    pytest.skip(what)


def require_program(name: str, package: str = "") -> str:
    """The path of a program on PATH or in the tools folder."""
    folders = [TOOLS / "conda" / "bin", TOOLS / "venv" / "bin", "/usr/sbin"]
    folders += [TOOLS / "servers" / "usr" / name for name in ("sbin", "bin")]
    path = os.pathsep.join([CALLER_ENVIRONMENT.get("PATH", ""), *map(str, folders)])
    found = shutil.which(name, path=path)
    if not found:
        missing(f"{name} is missing: install {package or name}, or run tests/install-tools.sh")
    return str(found)


class Result(subprocess.CompletedProcess[str]):
    """What a run of the command left."""

    @property
    def json(self) -> Any:
        return json.loads(self.stdout)

    @property
    def codes(self) -> list[str]:
        """The distinct problem codes in the JSON output, sorted."""
        return sorted({problem["code"] for problem in self.json["problems"]})


class Command:
    """Runs the built `clouddns` in a scratch folder. A variable set to None in `env` is removed."""

    def __init__(self, environment: dict[str, str], folder: Path) -> None:
        self.environment = environment
        self.folder = folder
        self.started: list[subprocess.Popen[str]] = []

    def start(self, *args: object, env: Any = None, **options: Any) -> subprocess.Popen[str]:
        """Start it in the background; it is killed at the end of the test."""
        merged = self.environment | (env or {})
        pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        process = subprocess.Popen(
            [str(COMMAND), *map(str, args)],
            env={key: str(value) for key, value in merged.items() if value is not None},
            encoding="utf-8",
            **({"cwd": self.folder} | pipes | options),
        )
        self.started.append(process)
        return process

    def __call__(
        self,
        *args: object,
        status: int | None = 0,
        stdin: str = "",
        timeout: float = 60,
        **options: Any,
    ) -> Result:
        """Run it to the end, and check its exit status unless `status` is None."""
        process = self.start(*args, stdin=subprocess.PIPE, **options)
        stdout, stderr = process.communicate(stdin, timeout)
        assert not any(report in (stderr or "") for report in SANITIZER_REPORTS), stderr
        assert process.returncode >= 0, f"killed by signal {-process.returncode}\n{stderr}"
        assert status in (None, process.returncode), (
            f"exit {process.returncode}, expected {status}\n{stderr}\n{(stdout or '')[:2000]}"
        )
        return Result(process.args, process.returncode, stdout, stderr)

    def json(self, *args: object, **options: Any) -> Any:
        """Run it with `--output json`, and parse what it prints."""
        return self(*args, "--output", "json", **options).json

    def close(self) -> None:
        for process in self.started:
            with process:
                process.kill()
