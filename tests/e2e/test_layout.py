"""The shape of the source, and the ways to build it."""

import re

import pytest
from harness import BUILD, ROOT, require_program
from installed import fetching, run

pytestmark = pytest.mark.unsanitized


def test_includes_point_one_way():
    page = (ROOT / "doc/architecture.md").read_text()
    layers = re.findall(r"^\| `(\w+)` \|", page, re.MULTILINE)
    assert sorted(layers) == sorted(each.name for each in (ROOT / "src").iterdir() if each.is_dir())
    for at, layer in enumerate(layers):
        allowed = set(layers[:at]) - {"aws", "google"}
        if layer not in ("aws", "google", "source", "wait"):
            allowed -= {"net"}
        for path in (ROOT / "src" / layer).rglob("*.[ch]"):
            used = set(re.findall(r'#include "([\w.]+)/', path.read_text())) - {layer}
            assert used <= (set() if layer == "cli" else allowed), path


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
