"""The Debian packages. They are built from the source archive, so that is tested too."""

import os
import re
import shutil
import subprocess

import pytest
from harness import CALLER_ENVIRONMENT, ROOT, missing, require_program
from installed import copy_of_project, run
from manual import session
from sandbox import RECIPES, Sandbox, project_version, whole_system

pytestmark = pytest.mark.unsanitized
SYNC = "memory:zone=example.com", "www.example.com", "192.0.2.10"
VERSION_PROGRAM = """\
#include <clouddns/clouddns.h>
#include <stdio.h>
#define MAJOR CLOUDDNS_VERSION_MAJOR
#define MINOR CLOUDDNS_VERSION_MINOR
#define PATCH CLOUDDNS_VERSION_PATCH
#define AT_LEAST CLOUDDNS_VERSION_AT_LEAST
#if !AT_LEAST(MAJOR, MINOR, PATCH) || !AT_LEAST(0, 99, 99) || AT_LEAST(MAJOR, MINOR, PATCH + 1)
#error
#endif
int main(void)
{
    printf("%d.%d.%d %s %s", MAJOR, MINOR, PATCH, CLOUDDNS_VERSION, clouddns_version());
}
"""


@pytest.fixture(scope="module")
def packages(tmp_path_factory):
    require_program("dh", "debhelper")
    folder = tmp_path_factory.mktemp("debian")
    project = copy_of_project(folder / "project")
    env = CALLER_ENVIRONMENT | {"DEB_BUILD_OPTIONS": "noopt noautodbgsym"}
    run(project / RECIPES / "debian.sh", "dist", cwd=folder, env=env)
    shutil.rmtree(project)
    return folder / "dist"


@pytest.fixture(scope="module")
def system(packages, tmp_path_factory):
    """This system after `dpkg --install`. Overlays take the changes, so the real one has none."""
    if os.geteuid() != 0 or "--overlay" not in run(require_program("bwrap"), "--help"):
        missing("installing into an overlay needs root, and bubblewrap 0.11")
    layers, overlays = tmp_path_factory.mktemp("layers"), []
    for name in "usr", "etc", "var":
        upper, work = layers / name, layers / f"{name}-work"
        upper.mkdir(), work.mkdir()
        overlays += ["--overlay-src", f"/{name}", "--overlay", upper, work, f"/{name}"]
    home = shutil.copytree(packages, tmp_path_factory.mktemp("home"), dirs_exist_ok=True)
    shutil.copytree(ROOT / "examples", home / "examples")
    sandbox = Sandbox(home, whole_system(overlays))
    sandbox.run("sh", "-c", f"test ! -e '{ROOT}' && dpkg --install *.deb")
    return sandbox


def test_lintian_misses_only_the_licence(packages):
    command = require_program("lintian"), "--allow-root", *packages.glob("*.changes")
    printed = subprocess.run(command, capture_output=True, text=True).stdout
    assert sorted(re.findall(r"^E: (.*)", printed, re.MULTILINE)) == [
        f"{name}: no-copyright-file" for name in ("clouddns", "libclouddns-dev", "libclouddns1")
    ]


def test_the_command_runs_the_sample_in_the_readme(system):
    ((line, shown),) = session("README.md")
    assert system.run("sh", "-c", line.removeprefix("build/")) == shown
    system.run("sh", "-c", line.replace("build/clouddns plan", "clouddns apply"))
    assert system.run("sh", "-c", line.removeprefix("build/")) == "No changes.\n"


def test_pkg_config_and_the_version_macros(system):
    (system.folder / "version.c").write_text(VERSION_PROGRAM)
    for source in "examples/sync.c", "version.c":
        flags = "-Wall -Wundef -Werror $(pkg-config --cflags --libs clouddns)"
        system.run("sh", "-c", f"cc {source} -o $(basename {source} .c) {flags}")
    assert system.run("./sync", *SYNC) == "changes: 1\n"
    assert system.run("./version").split() == [project_version()] * 3
    depends = system.run("dpkg-query", "--show", "--showformat=${Depends}", "libclouddns-dev")
    assert "libjansson-dev" in depends


@pytest.mark.parametrize("static", [False, True])
def test_cmake(system, static):
    folder = f"cmake-{static}"
    system.run(
        "cmake", "-B", folder, "-S", "examples/cmake", f"-Dclouddns_USE_STATIC_LIBS={static}"
    )
    system.run("cmake", "--build", folder)
    assert system.run(f"{folder}/sync", *SYNC) == "changes: 1\n"
    assert ("libclouddns.so" in system.run("ldd", f"{folder}/sync")) != static


def test_cmake_finds_a_moved_prefix_and_compares_versions(packages, tmp_path):
    for package in packages.glob("libclouddns*.deb"):
        run("dpkg-deb", "--extract", package, tmp_path / "moved")
    major, minor, _ = map(int, project_version().split("."))
    found = {
        "": 1,
        f"{major}": 1,
        f"{project_version()} EXACT": 1,
        f"0.1...{major + 1}": 1,
        f"0.1...{project_version()}": 1,
        f"0.1...<{project_version()}": 0,
        "0.9": 0,
        f"{major}.{minor + 1}": 0,
        f"{major + 1}": 0,
    }
    lines = ["cmake_minimum_required(VERSION 3.19)", "project(versions C)"]
    for wanted in found:
        lines += [
            f"find_package(clouddns {wanted} QUIET)",
            'message(STATUS "is ${clouddns_FOUND}")',
        ]
    lines += ["get_target_property(folder clouddns::clouddns INTERFACE_INCLUDE_DIRECTORIES)"]
    (tmp_path / "CMakeLists.txt").write_text("\n".join([*lines, 'message(STATUS "in ${folder}")']))
    printed = run("cmake", "-B", "out", f"-DCMAKE_PREFIX_PATH={tmp_path}/moved/usr", cwd=tmp_path)
    assert list(map(int, re.findall(r"-- is (\d)", printed))) == list(found.values())
    assert f"-- in {tmp_path}/moved/usr/include\n" in printed


@pytest.mark.parametrize("recipe", ["debian.sh", "wheel.sh"])
def test_uncommitted_changes_are_not_left_out_in_silence(tmp_path, recipe):
    project = copy_of_project(tmp_path / "project")
    (project / "README.md").write_text("changed")
    command = project / RECIPES / recipe, tmp_path / "dist"
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, "uncommitted changes" in done.stderr) == (1, True)
