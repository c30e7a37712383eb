"""The library, the Python package and the Go module, installed and used from outside."""

import json
import os
import shutil

import pytest
from acme_server import certbot, pebble
from clouds import ingress, want
from harness import ROOT, TOOLS
from installed import QUICK, Prefix, copy_of_project, fetching, pip_install, run
from line_program import LineProgram
from manual import samples
from name_servers import SECRET, Knot, ServedZone

pytestmark = pytest.mark.unsanitized


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    return copy_of_project(tmp_path_factory.mktemp("copy") / "project")


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    return Prefix(tmp_path_factory.mktemp("prefix"))


@pytest.fixture(scope="module")
def python(project, tmp_path_factory):
    return pip_install(tmp_path_factory.mktemp("venv"), QUICK, project)


def site_of(python):
    return run(python, "-c", "import site; print(site.getsitepackages()[0])").strip()


def check_python_sync(python, zones):
    command = python, ROOT / "examples/python/sync.py", zones.provider[1]
    assert run(*command, "www.example.com", "192.0.2.10") == "create www.example.com A\n"
    assert run(*command, "www.example.com", "192.0.2.10") == ""
    assert zones.records() == ["www.example.com 60 A 192.0.2.10"]


def test_the_python_package(python):
    # glibc then spoils freed memory, so that a use of it shows.
    env = os.environ | {"PYTHONPATH": site_of(python), "MALLOC_PERTURB_": "165"}
    assert " passed" in run(TOOLS / "venv/bin/pytest", "-q", ROOT / "tests/python", env=env)


def test_the_python_examples(python, zones):
    check_python_sync(python, zones)
    printed = run(python, ROOT / "examples/python/own_provider.py")
    assert "~ www.example.com" in printed
    assert printed.endswith("The service holds 2 record sets.\n")


def test_the_asyncio_reconciler(python, zones):
    def ask(**event):
        return list(json.loads(reconciler.ask(json.dumps(event))).values())

    command = [python, "-X", "dev", ROOT / "examples/python/reconciler.py", zones.provider[1]]
    web = {"type": "ADDED", "key": "site/web", "host": "www.example.com"}
    with LineProgram(command) as reconciler:
        assert ask(**web, generation=1) == ["site/web", 1, False, False, ["pending", "pending"]]
        assert ask(**web, generation=2, target="192.0.2.1") == ["site/web", 2, True, False, []]
    with LineProgram(command) as reconciler:
        assert ask(type="DELETED", key="site/web") == ["site/web", 0, False, False, ["pending"]]
        assert zones.records() == ["www.example.com 60 A 192.0.2.1"]
        assert ask(type="SYNCED") == ["site/web", 0, False, True, []]
    assert zones.records() == []


def test_the_certbot_hook_gets_a_certificate_for_a_name_and_its_wildcard(python, tmp_path):
    with Knot(tmp_path, ["example.com"]) as knot, pebble(tmp_path, knot.port) as directory:
        before = [each[:2] for each in knot.transfer("example.com")]
        hook = f"{python} {ROOT}/examples/python/certbot_hook.py"
        where = f"{knot.spec()} --resolver 127.0.0.1:{knot.port}"
        names = ["example.com", "*.example.com"]
        hooks = f"{hook} add {where}", f"{hook} remove {where}"
        assert certbot(tmp_path, directory, names, *hooks) == set(names)
        assert [each[:2] for each in knot.transfer("example.com")] == before


def test_pip_installs_from_git(project, zones, tmp_path):
    check_python_sync(pip_install(tmp_path / "venv", QUICK, f"git+file://{project}"), zones)


def test_pip_installs_the_sdist(project, zones, tmp_path):
    fetching(TOOLS / "venv/bin/python", "-m", "build", "--sdist", "-o", tmp_path / "dist", project)
    (sdist,) = (tmp_path / "dist").iterdir()
    check_python_sync(pip_install(tmp_path / "venv", QUICK, sdist), zones)


def test_the_go_module(prefix, project):
    assert prefix.go(project / "bindings/go", "test", "-race", "-count=1").startswith("PASS")


def test_the_go_examples(prefix, project, zones, tmp_path):
    prefix.go(project / "examples/go", "build", "-race", "-o", f"{tmp_path}/", "./...")
    spec = zones.provider[1]
    assert prefix.run(tmp_path / "reconciler", spec, "example.com") == "changes: 66\n"
    assert len(zones.records()) == 63
    assert "web-0.example.com 300 A 198.51.100.1" in zones.records()
    printed = prefix.run(tmp_path / "sync", "memory:zone=example.com", "a.example.com", "192.0.2.1")
    assert printed == "create a.example.com A\n"
    assert prefix.run(tmp_path / "ownprovider").endswith("The service holds 2 record sets.\n")


def test_the_libdns_module(prefix, project):
    fetching(TOOLS / "go/bin/go", "-C", project / "bindings/libdnsprovider", "mod", "vendor")
    assert prefix.go(project / "bindings/libdnsprovider", "test", "-count=1").startswith("PASS")


def test_libdns_converges_on_bind(prefix, project, bind, tmp_path):
    def apply(*wanted, objects=None):
        (tmp_path / "input.json").write_text(json.dumps(objects or {"endpoints": wanted}))
        arguments = f"127.0.0.1:{bind.port}", SECRET, "example.com", tmp_path / "input.json"
        return json.loads(prefix.run(tmp_path / "libdns", *arguments))

    fetching(TOOLS / "go/bin/go", "-C", project / "tests/peers/libdns", "mod", "vendor")
    prefix.go(project / "tests/peers/libdns", "build", "-o", tmp_path / "libdns")
    bind.empty("example.com")
    zone = ServedZone("example.com", bind)
    zone.put("www MX 60 10 mx.example.net.")
    others = [
        want("*", "to.example.net"),
        want("@", 'say "é" \\', "x" * 300, type="TXT"),
        want("@", '0 issue "ca.example.net"', type="CAA"),
        want("_sip._tcp", "0 5 5060 sip.example.net", type="SRV"),
    ]
    for addresses in ["192.0.2.1", "192.0.2.2"], ["192.0.2.3"], []:
        wanted = [want("www", *addresses), *others] if addresses else []
        assert apply(*wanted)["problems"] == []
        assert bind.dig("www.example.com") == addresses
        serial = bind.query("example.com", "SOA")
        assert (apply(*wanted)["changes"], bind.query("example.com", "SOA")) == ([], serial)
    for address in "192.0.2.4", "192.0.2.5":
        shop = ingress("shop", "shop.example.com", address)
        assert [len(apply(objects=shop)["changes"]) for _ in range(2)] == [1, 0]
        assert bind.dig("shop.example.com") == [address]
    (problem,) = apply(want("_x", "192.0.2.1"))["problems"]
    assert problem["code"] == "rejected" and "REFUSED" in problem["message"]
    assert (zone.lines(), zone.marker_count()) == (["www MX 60 10 mx.example.net."], 0)


def documents(text):
    decoder, found = json.JSONDecoder(), []
    while text := text.lstrip():
        document, end = decoder.raw_decode(text)
        found.append(document)
        text = text[end:]
    return found


def narrowed(now, then):
    """`now`, without the members that were added since."""
    if isinstance(now, dict) and isinstance(then, dict):
        return {key: narrowed(now[key], then[key]) for key in now if key in then}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return list(map(narrowed, now, then))
    return now


@pytest.mark.parametrize("release", ["release-1.0", "release-1.1"])
def test_the_clients_of_a_release_agree(prefix, project, python, tmp_path, release):
    stored = project / "tests" / release
    prefix.go(stored / "go", "build", "-race", "-o", tmp_path / "go-client")
    in_c = prefix.compile(stored / "client.c", tmp_path / "c-client")
    results = set()
    for number, client in enumerate(
        [[in_c], [python, stored / "client.py"], [tmp_path / "go-client"]]
    ):
        folder = shutil.copytree(stored, tmp_path / str(number))
        printed = prefix.run(*client, "zonefile:dir=zones", "after.yaml", cwd=folder)
        results.add((printed, (folder / "zones/example.com.zone").read_text()))
    ((printed, _zone),) = results
    then = documents((stored / "output.jsonl").read_text())
    assert narrowed(documents(printed), then) == then


def test_the_manual_and_completions_are_installed(prefix):
    for path in (
        "man/man1/clouddns.1",
        "bash-completion/completions/clouddns",
        "zsh/site-functions/_clouddns",
        "doc/clouddns/ownership.md",
    ):
        assert "owner" in (prefix.path / "share" / path).read_text()


@pytest.mark.parametrize("language", ["c", "python", "go"])
def test_the_programs_in_the_manual(prefix, project, python, tmp_path, language):
    found = samples(language)
    assert found
    for sample in found:
        source, program = tmp_path / f"main.{language}", [tmp_path / "program"]
        source.write_text(sample.text)
        if language == "c":
            prefix.compile(source, *program)
        elif language == "go":
            (tmp_path / "go.mod").write_text("module sample\n\ngo 1.23\n")
            module = f"clouddns={project}/bindings/go"
            prefix.go(tmp_path, "mod", "edit", "-require", "clouddns@v0.0.0", "-replace", module)
            prefix.go(tmp_path, "build", "-race", "-o", *program)
        else:
            program = [python, source]
        printed = prefix.run(*program)
        assert printed == sample.output if sample.output else "www.example.com" in printed
