"""The shape of the source, and the ways to build it."""

import re
from graphlib import TopologicalSorter
from pathlib import Path

import pytest
from harness import BUILD, ROOT, require_program
from installed import fetching, run

pytestmark = pytest.mark.unsanitized


SOURCE = ROOT / "src"
NETWORKED = ("provider", "source", "wait")


def includes():
    """Each pair of a source file and a header that it includes, relative to src/."""
    for path in SOURCE.rglob("*.[ch]"):
        for header in re.findall(r'#include "(\w+/[^"]+)"', path.read_text()):
            yield path.relative_to(SOURCE), Path(header)


def test_includes_point_one_way():
    page = (ROOT / "doc/architecture.md").read_text()
    layers = re.findall(r"^\| `(\w+)` \|", page, re.MULTILINE)
    assert sorted(layers) == sorted(each.name for each in SOURCE.iterdir() if each.is_dir())
    for path, header in includes():
        layer, used = path.parts[0], header.parts[0]
        assert layers.index(used) <= layers.index(layer), (path, header)
        # The command compiles its own copy of that one file. For the rest it uses the public API.
        assert layer != "cli" or header == Path("base/suggest.h"), (path, header)
        assert used != "net" or layer in ("net", *NETWORKED), (path, header)


def is_private(header):
    inside_a_provider = header.parts[0] == "provider" and len(header.parts) > 2
    return inside_a_provider or (SOURCE / header).read_text().startswith("/* Private to this")


def test_no_folder_includes_the_private_headers_of_another():
    private = [(path, header) for path, header in includes() if is_private(header)]
    assert private
    assert [pair for pair in private if pair[1].parent not in pair[0].parents] == []


def test_the_core_has_no_call_cycles_between_files():
    defined, used = {}, {}
    for folder in ("ownership", "safety", "plan"):
        for path in (SOURCE / folder).glob("*.c"):
            built = BUILD / f"src/libclouddns-objects.a.p/{folder}_{path.name}.o"
            symbols = [line.split()[:2] for line in run("nm", "-gP", built).splitlines()]
            defined |= {name: path for name, kind in symbols if kind != "U"}
            used[path] = {name for name, kind in symbols if kind == "U"}
    calls = {path: {defined[name] for name in names & set(defined)} for path, names in used.items()}
    assert SOURCE / "safety/check.c" in calls[SOURCE / "plan/replay.c"]
    TopologicalSorter(calls).prepare()


def test_it_builds_as_a_subproject_with_every_feature_off(tmp_path):
    (tmp_path / "subprojects").mkdir()
    (tmp_path / "subprojects/clouddns").symlink_to(ROOT)
    (tmp_path / "sync.c").write_text((ROOT / "examples/sync.c").read_text())
    (tmp_path / "meson.build").write_text(
        "project('host', 'c')\nexecutable('sync', 'sync.c', dependencies: dependency('clouddns'))\n"
    )
    options = "-Dauto_features=disabled", "-Dwerror=true", "--force-fallback-for=clouddns"
    fetching("meson", "setup", "build", *options, cwd=tmp_path)
    fetching("ninja", "-C", "build", "sync", cwd=tmp_path)
    printed = run(tmp_path / "build/sync", "memory:zone=example.com", "example.com", "192.0.2.1")
    assert printed == "changes: 1\n"


def test_the_reference_is_made_from_the_headers():
    require_program("doxygen")
    fetching("ninja", "-C", BUILD, "reference")
    assert "clouddns_sync_apply_source" in (BUILD / "doc/html/sync_8h.html").read_text()


def test_calls_that_differ_between_systems_are_in_one_file():
    calls = r"\b(getrandom|getentropy|explicit_bzero|memrchr|strerror_r|pipe2|sigtimedwait"
    calls += r"|pthread_condattr_setclock|SOCK_CLOEXEC|MSG_NOSIGNAL|st_[cm]tim|environ)\b"
    using = [path for path in SOURCE.rglob("*.[ch]") if re.search(calls, path.read_text())]
    assert using == [SOURCE / "base/os.c"]
