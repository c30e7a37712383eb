"""The container image, from the script and from the Containerfile. No registry is used."""

import json
import os
import shutil
import tarfile
from pathlib import Path

import pytest
from harness import CALLER_ENVIRONMENT, ROOT, missing, require_program
from installed import run
from sandbox import without_listed_licence
from servers.google import Google
from servers.kubernetes import make_certificate
from zonefiles import endpoint

pytestmark = pytest.mark.unsanitized

BUILD_STAGE, FINAL_STAGE = (ROOT / "examples/kubernetes/Containerfile").read_text().split("\n\n")


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """Takes the steps of the first stage in a folder, since its base image cannot be pulled."""
    if not shutil.which("apt-get"):
        missing("the Containerfile's steps need Debian or Ubuntu")
    folder = tmp_path_factory.mktemp("source")
    for step, *words in map(str.split, BUILD_STAGE.splitlines()):
        if step == "COPY":
            *origins, target = words
            (folder / target).mkdir(parents=True, exist_ok=True)
            paths = [f"{ROOT / path}{'/.' if (ROOT / path).is_dir() else ''}" for path in origins]
            run("cp", "-r", *paths, folder / target)
        elif step == "RUN":
            # An unoptimised build is several times quicker, and a little larger.
            run(*words, cwd=folder, env=CALLER_ENVIRONMENT | {"CFLAGS": "-O0"})
        else:
            assert step in ("#", "FROM", "WORKDIR")
    return folder


@pytest.fixture(scope="module")
def buildah(tmp_path_factory):
    """Runs buildah with a store of its own."""
    program, folder = require_program("buildah"), tmp_path_factory.mktemp("store")
    if os.geteuid() != 0:
        missing("buildah needs root here, to run the image as another user")
    store = f'[storage]\ndriver = "vfs"\ngraphroot = "{folder}/graph"\nrunroot = "{folder}/run"\n'
    (folder / "storage.conf").write_text(store)

    def call(*args):
        return run(program, *args, env=call.env).strip()

    settings = {"CONTAINERS_STORAGE_CONF": str(folder / "storage.conf")}
    call.env = os.environ | settings | {"BUILDAH_ISOLATION": "chroot"}
    return call


@pytest.fixture(scope="module")
def image(source, buildah):
    run(source / "examples/kubernetes/build-image.sh", cwd="/", env=buildah.env)
    return "localhost/clouddns"


def settings_of(buildah, image):
    return json.loads(buildah("inspect", "--type=image", image))["OCIv1"]["config"]


def files_of(buildah, image, folder):
    """The packed size, and the paths of all but the folders."""
    buildah("push", image, f"oci:{folder}")
    blobs = sorted((folder / "blobs/sha256").iterdir(), key=lambda path: path.stat().st_size)
    with tarfile.open(blobs[-1]) as layer:
        paths = {member.name for member in layer if not member.isdir()}
    return sum(path.stat().st_size for path in blobs), paths


def test_the_image_is_small_and_holds_no_other_program(buildah, image, tmp_path):
    size, paths = files_of(buildah, image, tmp_path)
    assert size < 15_000_000
    paths = {path for path in paths if "/gconv/" not in path}  # These are parts of glibc.
    assert {path for path in paths if ".so" not in path} == {
        "usr/bin/clouddns",
        "etc/ssl/certs/ca-certificates.crt",
    }
    assert settings_of(buildah, image)["User"] == "65532:65532"
    assert without_listed_licence(map(Path, paths)) == set()


def test_a_sync_runs_inside_it_over_tls(buildah, image, environment, tmp_path):
    """The server's certificate is trusted only through the image's own CA file."""
    make_certificate(tmp_path, "server")
    certificate = (tmp_path / "server.crt").read_text()
    (tmp_path / "both.pem").write_text(certificate + (tmp_path / "server.key").read_text())
    (tmp_path / "in.json").write_text(json.dumps({"endpoints": [endpoint("www", "192.0.2.1")]}))
    container = buildah("from", "--pull-never", image)
    buildah("copy", "--chmod=644", container, tmp_path / "in.json", "/in.json")
    buildah(
        "copy",
        "--chmod=644",
        container,
        tmp_path / "server.crt",
        "/etc/ssl/certs/ca-certificates.crt",
    )
    variables = [f"--env={key}={value}" for key, value in environment.items() if key != "PATH"]
    with Google(certificate=tmp_path / "both.pem") as google:
        zone = google.add_zone("example.com")
        flags = ["-f", "/in.json", "--owner", "me", "--provider", google.spec()]
        command = ["run", *variables, container, "--", "clouddns"]
        buildah(*command, "apply", *flags)
        buildah(*command, "plan", "--check", *flags)
    assert zone.records() == {("www.example.com", "A"): ["192.0.2.1"]}


def test_it_reads_a_file_in_utf_16(buildah, image, tmp_path):
    text = json.dumps({"endpoints": [endpoint("www", "192.0.2.1")]})
    (tmp_path / "in.json").write_text(text, encoding="utf-16")
    container = buildah("from", "--pull-never", image)
    buildah("copy", "--chmod=644", container, tmp_path / "in.json", "/in.json")
    flags = "-f", "/in.json", "--owner", "me", "--provider", "memory:zone=example.com"
    assert "+ www.example.com A" in buildah("run", container, "--", "clouddns", "plan", *flags)


def test_the_containerfile_gives_the_same_image(buildah, image, source, tmp_path):
    (tmp_path / "Containerfile").write_text(FINAL_STAGE.replace("--from=build /source/", ""))
    buildah("build", "--pull-never", "-t", "second", "-f", tmp_path / "Containerfile", source)
    images = image, "localhost/second"
    assert settings_of(buildah, images[0]) == settings_of(buildah, images[1])
    first, second = (files_of(buildah, name, tmp_path / name[10:])[1] for name in images)
    assert first == second
