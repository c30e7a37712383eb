"""The library in somebody else's process; tests/guest/ is that process."""

import os
import re
import subprocess
import threading

import pytest
from harness import BUILD, CALLER_ENVIRONMENT, ROOT, missing, require_program
from objects import service
from servers.kubernetes import ApiServer

# Over HTTP and on disk, CI takes a sample of what this asks for in full.
THOROUGH = bool(CALLER_ENVIRONMENT.get("CLOUDDNS_THOROUGH"))
PROVIDERS = ["memory", "zonefile", "route53", "google"]
WANTED = [
    service("kept", "192.0.2.1"),
    service("moved", "lb.example.net"),
    service("new", "192.0.2.4", "192.0.2.5"),
]


@pytest.fixture
def spec(request, provider):
    if provider == "memory":
        return "memory:zone=example.com"
    if provider == "zonefile":
        return request.getfixturevalue("zones").provider[1]
    server = request.getfixturevalue("aws" if provider == "route53" else "google")
    server.add_zone("example.com")
    return "route53:rate=99999.5" if provider == "route53" else server.spec(rate=99999.5)


@pytest.fixture
def file(tmp_path):
    (tmp_path / "in.yaml").write_text(
        "endpoints:\n- {name: kept.example.com, targets: 192.0.2.1}\n"
        "- {name: moved.example.com, targets: lb.example.net, ttl: 1m}\n"
        "- {name: new.example.com, targets: [192.0.2.4, 192.0.2.5]}\n"
    )
    return tmp_path / "in.yaml"


@pytest.fixture
def cluster():
    with ApiServer() as server:
        server.put(*WANTED)
        yield server


@pytest.fixture
def run(environment):
    def program(name, *args, **variables):
        done = subprocess.run(
            [BUILD / "tests" / name, *map(str, args)],
            env=environment | variables,
            capture_output=True,
            timeout=3600 if THOROUGH else 300,
        )
        lines = done.stdout.decode(errors="replace").splitlines()
        assert (done.returncode, done.stderr.decode()) == (0, ""), lines[-3:]
        return lines

    return program


@pytest.mark.parametrize("provider", PROVIDERS)
def test_each_allocation_may_fail(run, provider, spec, file):
    step = 1 if THOROUGH else {"memory": 1, "zonefile": 5}.get(provider, 29)
    tried = run("guest/host-small-blocks", "memory", spec, file, step)
    print(tried[-1], "allocations")
    assert int(tried[-1]) > 300


def test_each_allocation_may_fail_with_a_cluster(run, cluster):
    step = 1 if THOROUGH else 29
    tried = run("guest/host-small-blocks", "memory", "memory:zone=example.com", cluster.url, step)
    print(tried[-1], "allocations")
    assert int(tried[-1]) > 300


def test_each_allocation_may_fail_in_a_listing_and_an_undo(run):
    tried = run("guest/host-small-blocks", "recovery", "memory:zone=example.com", "", 1)
    assert int(tried[-1]) > 300


def test_each_call_to_the_disk_may_fail_or_be_the_last(run, zones, file):
    tried = run("guest/host", "disk", zones.provider[1], file, 1)
    assert max(int(line) for line in tried if line.isdigit()) > 20
    assert any("No space left on device" in line for line in tried)
    assert os.listdir(zones.path) == [zones.file.name]


@pytest.mark.parametrize("provider", PROVIDERS)
def test_threads(run, provider, spec):
    """The stage `threads` runs this under ThreadSanitizer."""
    run("guest/host", "race", spec, "", 100 if THOROUGH or provider == "memory" else 8)


def test_threads_that_hand_objects_to_a_controller(run):
    run("guest/host", "objects-race", "memory:zone=example.com", "", 0)


def test_a_controller_without_memory_removes_no_wanted_record(run):
    tried = run("guest/host-small-blocks", "objects-memory", "memory:zone=example.com", "", 0)
    assert int(tried[-1]) > 100


def assert_flat(lines):
    heap, descriptors = zip(*(map(int, line.split()) for line in lines), strict=True)
    print(heap, descriptors)
    assert len(set(descriptors)) == 1
    if not heap[0]:
        missing("this C library does not tell the size of the heap")
    assert max(heap[5:]) <= max(heap[:5]) * 1.1, heap


@pytest.mark.unsanitized
@pytest.mark.parametrize("provider", PROVIDERS)
def test_memory_and_descriptors_stay_flat(run, provider, spec, file):
    cycles = 10_000 if THOROUGH or provider == "memory" else 1000
    assert_flat(run("guest/host", "cycle", spec, file, cycles))


@pytest.mark.unsanitized
def test_they_stay_flat_while_a_cluster_churns(run, cluster):
    done = threading.Event()

    def churn():
        while not done.wait(0.001):
            passing = service(f"s{len(cluster.events)}", "192.0.2.1")
            cluster.put(passing)
            cluster.delete(passing)

    thread = threading.Thread(target=churn)
    thread.start()
    try:
        assert_flat(run("guest/host", "cycle", "memory:zone=example.com", cluster.url, 10_000))
    finally:
        done.set()
        thread.join()


@pytest.fixture(scope="module", params=["tr_TR.ISO-8859-9", "ps_AF.UTF-8"])
def locale(request, tmp_path_factory):
    """In Turkish, I is not the capital of i, and 0.5 is 0,5. Pashto's point takes two bytes."""
    folder = tmp_path_factory.mktemp("locales")
    language, charset = request.param.split(".")
    if not os.path.exists(f"/usr/share/i18n/locales/{language}"):
        missing("the sources of locales are missing: install locales")
    command = [require_program("localedef"), "-i", language, "-f", charset]
    subprocess.run([*command, folder / request.param], check=True)
    return {"LOCPATH": str(folder), "LC_ALL": request.param}


@pytest.mark.unsanitized
def test_the_locale_changes_no_parsers_result(run, locale):
    seeds = sorted(ROOT.glob("tests/fuzz/seeds/*/*"))
    assert len(seeds) > 30
    for seed in seeds:
        target = f"fuzz/fuzz_{seed.parent.name}"
        assert run(target, seed, **locale) == run(target, seed), seed


@pytest.mark.unsanitized
@pytest.mark.parametrize("provider", PROVIDERS[1:])
def test_the_locale_changes_no_sync(run, locale, spec, file):
    assert len(run("guest/host", "cycle", spec, file, 10, **locale)) == 10


@pytest.mark.unsanitized
def test_the_library_imports_nothing_that_a_guest_may_not_use():
    listing = [require_program("nm", "binutils"), "-D", "-u", BUILD / "libclouddns.so.1"]
    imports = re.findall(
        r" U (?:__)?(\w+?)(?:_chk)?\b", subprocess.check_output(listing, text=True)
    )
    ends = "_?[eE]xit|abort|assert_fail|raise|fork|atexit"
    prints = "v?f?printf|f?puts|putchar|perror|stdout|stderr|syslog"
    shares = "signal|sigaction|setenv|putenv|setlocale|chdir|umask|s?rand|json_set_alloc_funcs"
    local = "strn?casecmp|to(lower|upper)|ctype_.*|strcoll|.*scanf|strerror|strtok|json_load.*"
    assert "uselocale" in imports and "snprintf" in imports
    assert [n for n in imports if re.fullmatch(f"{ends}|{prints}|{shares}|{local}", n)] == []
