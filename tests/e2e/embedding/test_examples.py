"""The examples do what they say."""

import subprocess

from harness import BUILD, ROOT
from line_program import LineProgram


def run(*command, **options):
    return subprocess.run(command, capture_output=True, text=True, timeout=60, **options)


def test_quickstart(environment):
    sample = (ROOT / "examples/zones/example.com.zone").read_text()
    env = environment | {"CLOUDDNS_BUILD": str(BUILD)}
    done = run(ROOT / "examples/quickstart.sh", "--no-build", env=env)
    assert (done.returncode, done.stderr) == (0, "")
    assert "shop.example.com. 300 IN A 203.0.113.7" in done.stdout
    assert "; ask the mail team" in done.stdout
    assert (ROOT / "examples/zones/example.com.zone").read_text() == sample


def test_the_short_program(zones):
    program = [BUILD / "examples/sync", zones.provider[1]]
    assert run(*program, "www.example.com", "192.0.2.10").stdout == "changes: 1\n"
    assert run(*program, "www.example.com", "192.0.2.10").stdout == "changes: 0\n"
    assert zones.records() == ["www.example.com 300 A 192.0.2.10"]
    failed = run(*program, "www.example.org", "192.0.2.10")
    assert failed.returncode == 1
    assert "zone" in failed.stderr


def test_a_provider_of_ones_own():
    done = run(BUILD / "examples/own_provider")
    assert (done.returncode, done.stderr) == (0, "")
    assert "+ www.example.com" in done.stdout
    assert "~ www.example.com" in done.stdout
    assert done.stdout.endswith("The service holds 2 record sets.\n")


def test_the_daemon_cleans_up_what_was_deleted_while_it_was_down(zones):
    command = [BUILD / "examples/daemon", zones.provider[1]]
    with LineProgram(command) as daemon:
        assert daemon.ask("set site/a a.example.com 192.0.2.1") == "site/a: ready"
        assert daemon.ask("set site/b b.example.com 192.0.2.2") == "site/b: ready"
        assert daemon.ask("set site/c c.example.org 192.0.2.3") == "site/c: waiting [no-zone]"
    with LineProgram(command) as daemon:
        assert daemon.ask("set site/a a.example.com 192.0.2.9") == "site/a: ready"
        assert daemon.ask("remove site/c") == "site/c: waiting [pending]"
        assert zones.records() == ["a.example.com 300 A 192.0.2.9", "b.example.com 300 A 192.0.2.2"]
        assert daemon.ask("listed") == "site/c: removed"
        assert zones.records() == ["a.example.com 300 A 192.0.2.9"]
        assert daemon.ask("remove site/a") == "site/a: removed"
    assert zones.records() == []
