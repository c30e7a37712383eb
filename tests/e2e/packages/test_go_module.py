"""The self-contained Go module, fetched in each way that Go has."""

import json
import os
import re
import shutil
import subprocess
import zipfile

import pytest
from harness import CALLER_ENVIRONMENT, ROOT, TOOLS, missing, require_program
from installed import fetching, run
from manual import samples
from sandbox import RECIPES, Sandbox, project_version, whole_system, without_listed_licence

pytestmark = pytest.mark.unsanitized
# For this host, go needs no request to learn that a path is a git repository.
HOST = "github.com/example"
MODULE, VERSION = f"{HOST}/clouddns", f"v{project_version()}"
RELEASE = ROOT / RECIPES / "go_module.py"
SAMPLE = next(each for each in samples("go") if each.page == "go.md")
GIT_CONFIG = f"""\
[user]
name = test
email = test@example.com
[url "file:///home/user/git/"]
insteadOf = https://{HOST}/
"""


def publish(system, name, version):
    script = f"git init -q && git add . && git commit -q -m release && git tag {version}"
    system.run("sh", "-c", script, cwd=f"git/{name}")


@pytest.fixture(scope="module")
def system(tmp_path_factory):
    """Has Go, a C compiler, the libraries, and the module in a git repository."""
    home = tmp_path_factory.mktemp("go")
    (home / ".gitconfig").write_text(GIT_CONFIG)
    assert f"tags {VERSION} and libdnsprovider/{VERSION}." in fetching(
        RELEASE, MODULE, home / "git/clouddns"
    )
    (TOOLS / "go-cache").mkdir(exist_ok=True)
    sandbox = Sandbox(
        home,
        [*whole_system(), "--ro-bind", TOOLS / "go", "/go", "--bind", TOOLS / "go-cache", "/cache"],
        PATH="/go/bin:/usr/bin:/bin",
        GOCACHE="/cache",
        # The cache would keep the file list of this version from a run on an earlier commit.
        GODEBUG="goindex=0",
        GOPROXY="direct",
        GOSUMDB="off",
        GOTOOLCHAIN="local",
        # With -trimpath, every copy of the same files shares one compile.
        GOFLAGS="-trimpath -buildvcs=false -modcacherw",
        CGO_CFLAGS="-O0",
    )
    sandbox.run("test", "!", "-e", ROOT)
    publish(sandbox, "clouddns", VERSION)
    return sandbox


def new_program(system, folder, text=SAMPLE.text, get=MODULE, env=None):
    (system.folder / folder).mkdir()
    (system.folder / folder / "main.go").write_text(text.replace('"clouddns"', f'"{MODULE}"'))
    for command in (
        ["mod", "init", f"{HOST}/{folder.split('/')[-1]}"],
        ["get", get],
        ["mod", "tidy"],
    ):
        system.run("go", *command, cwd=folder, env=env)
    return folder


@pytest.fixture(scope="module")
def program(system):
    return new_program(system, "program")


def test_go_get_from_git(system, program):
    assert f"require {MODULE} {VERSION}\n" in (system.folder / program / "go.mod").read_text()
    assert system.run("go", "run", ".", cwd=program) == SAMPLE.output


def test_go_get_from_a_file_proxy(system):
    source, versions = system.folder / "git/clouddns", system.folder / "proxy" / MODULE / "@v"
    versions.mkdir(parents=True)
    (versions / "list").write_text(f"{VERSION}\n")
    (versions / f"{VERSION}.info").write_text(json.dumps({"Version": VERSION}))
    shutil.copy(source / "go.mod", versions / f"{VERSION}.mod")
    with zipfile.ZipFile(versions / f"{VERSION}.zip", "w") as archive:
        for path in filter(os.path.isfile, source.iterdir()):
            archive.write(path, f"{MODULE}@{VERSION}/{path.name}")
    env = {"GOPROXY": "file:///home/user/proxy", "GOMODCACHE": "/home/user/from-proxy"}
    folder = new_program(system, "proxied", env=env)
    assert system.run("go", "run", ".", cwd=folder, env=env) == SAMPLE.output


def test_a_dependent_of_a_dependent_and_its_vendor_folder(system):
    library = SAMPLE.text.replace("package main", "package middle").replace("main()", "Run()")
    new_program(system, "git/middle", library)
    publish(system, "middle", "v0.1.0")
    text = f'package main\n\nimport "{HOST}/middle"\n\nfunc main() {{ middle.Run() }}\n'
    folder = new_program(system, "top", text, get=f"{HOST}/middle")
    assert system.run("go", "run", ".", cwd=folder) == SAMPLE.output
    system.run("go", "mod", "vendor", cwd=folder)
    offline = {"GOPROXY": "off", "GOMODCACHE": "/tmp/empty"}
    assert system.run("go", "run", ".", cwd=folder, env=offline) == SAMPLE.output


def test_go_get_of_the_module_for_libdns(system):
    # libdns itself comes from the registry, into the cache that the sandbox sees.
    env = CALLER_ENVIRONMENT | {"GOMODCACHE": str(system.folder / "go/pkg/mod")}
    download = "mod", "download", "-modcacherw", "github.com/libdns/libdns"
    run(TOOLS / "go/bin/go", "-C", ROOT / "bindings/libdnsprovider", *download, env=env)
    system.run("git", "tag", f"libdnsprovider/{VERSION}", cwd="git/clouddns")
    package = f"{MODULE}/libdnsprovider"
    text = f'package main\n\nimport _ "{package}"\n\nfunc main() {{}}\n'
    folder = new_program(system, "with-libdns", text, get=f"{package}@{VERSION}")
    assert system.run("go", "test", package, cwd=folder).startswith("ok")


def test_tags_leave_out_providers_and_their_libraries(system):
    features = [path.name.split(".")[1] for path in system.folder.glob("git/clouddns/cgo.*.go")]
    listed = re.findall(r"^\| `clouddns_no_(\w+)`", (ROOT / "doc/installing.md").read_text(), re.M)
    assert sorted(listed) == sorted(features)
    tags = "-tags=" + ",".join(f"clouddns_no_{name}" for name in features if name != "zonefile")
    folder = new_program(system, "small", (ROOT / "examples/go/sync/main.go").read_text())
    system.run("go", "build", tags, cwd=folder)
    libraries = system.run("go", "list", tags, "-f", "{{.CgoPkgConfig}}", MODULE, cwd=folder)
    assert sorted(libraries.strip("[]\n").split()) == ["jansson", "ldns", "libcrypto", "libidn2"]
    shutil.copytree(ROOT / "examples/zones", system.folder / "zones")
    record = "a.example.com", "192.0.2.1"
    assert system.run("small/small", "zonefile:dir=zones", *record) == "create a.example.com A\n"
    refused = system.attempt("small/small", "route53", *record)
    assert "this build lacks the provider route53, which needs the feature aws" in refused.stderr


def test_a_build_without_cgo_says_so(system, program):
    done = system.attempt("go", "build", cwd=program, env={"CGO_ENABLED": "0"})
    (line,) = [line for line in done.stderr.splitlines() if not line.startswith("#")]
    assert done.returncode == 1
    assert line.endswith("clouddns_needs_cgo__set_CGO_ENABLED_to_1_and_install_a_C_compiler")


def test_the_containerfile(system, program, tmp_path):
    """No registry is used: this system stands in for the first stage's base image."""
    text = (ROOT / "examples/go/Containerfile").read_text().replace("\\\n", "")
    install, *steps = re.findall(r"^RUN (.*)", text, re.MULTILINE)
    libraries = system.run("go", "list", "-f", '{{join .CgoPkgConfig " "}}', MODULE, cwd=program)
    for path in run("pkg-config", "--path", *libraries.split()).split():
        assert (
            run("dpkg-query", "--search", os.path.realpath(path)).split(":")[0] in install.split()
        )
    image = tmp_path / "build/image"
    image.mkdir(parents=True)
    for step in steps:
        system.run("sh", "-c", step, cwd=program, mounts=("--bind", image, "/image"))
    assert without_listed_licence(image.rglob("lib*.so*")) == set()

    if os.geteuid() != 0:
        missing("buildah's chroot isolation needs root")
    (tmp_path / "Containerfile").write_text(text[text.index("FROM scratch") :])
    buildah = require_program("buildah"), "--storage-driver=vfs", f"--root={tmp_path}/storage"
    buildah += (f"--runroot={tmp_path}/run",)
    context = f"--build-context=build={tmp_path}/build"
    run(*buildah, "build", "--isolation=chroot", "--pull-never", context, "-t", "sample", tmp_path)
    container = run(*buildah, "from", "--pull-never", "sample").strip()
    assert run(*buildah, "run", "--isolation=chroot", container, "/program") == SAMPLE.output


def test_a_release_replaces_the_last_one_and_keeps_other_files(system, tmp_path):
    folder = shutil.copytree(system.folder / "git/clouddns", tmp_path / "module")
    shutil.copy(folder / "base.os.c", folder / "base.removed_since.c")
    (folder / "README.md").write_text("Mine.\n")
    fetching(RELEASE, MODULE, folder)
    assert run("git", "status", "--porcelain", cwd=folder) == "?? README.md\n"
    assert run(TOOLS / "go/bin/gofmt", "-l", folder) == ""


@pytest.mark.parametrize(
    "path, complaint", [("clouddns", "go cannot fetch clouddns"), (MODULE, "a folder of its own")]
)
def test_a_release_refuses_a_bad_path_and_another_module(tmp_path, path, complaint):
    (tmp_path / "go.mod").write_text("module example.com/mine\n")
    done = subprocess.run([RELEASE, path, tmp_path], capture_output=True, text=True)
    assert done.returncode != 0
    assert complaint in done.stderr
    assert [each.read_text() for each in tmp_path.iterdir()] == ["module example.com/mine\n"]
