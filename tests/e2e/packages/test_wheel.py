"""The wheel works on every Python from 3.10, on a system that has nothing but glibc."""

import re
import shutil
import zipfile
from pathlib import Path

import pytest
from harness import ROOT, TOOLS, missing
from installed import QUICK, copy_of_project, fetching, run
from manual import samples
from sandbox import GLIBC, RECIPES, Sandbox, glibc_only, project_version, without_listed_licence
from servers.google import Google
from servers.kubernetes import make_certificate

pytestmark = pytest.mark.unsanitized
PYTHON = "/opt/python/bin/python3"
CA_FILES = [
    "/etc/ssl/certs/ca-certificates.crt",
    "/etc/pki/tls/certs/ca-bundle.crt",
    "/etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem",
    "/etc/ssl/ca-bundle.pem",
    "/etc/ssl/cert.pem",
]


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    project = copy_of_project(folder / "project")
    fetching(project / RECIPES / "wheel.sh", "dist", QUICK, cwd=folder)
    shutil.rmtree(project)
    assert (folder / f"dist/clouddns-{project_version()}.tar.gz").exists()
    (found,) = (folder / "dist").glob("*.whl")
    return found


@pytest.fixture(scope="module", params=["3.10", "3.14"])
def system(request, wheel, tmp_path_factory):
    prefix = TOOLS / f"python{request.param}"
    if not prefix.exists():
        missing(f"{prefix} is missing: run tests/install-tools.sh with micromamba or conda")
    folder = tmp_path_factory.mktemp("python")
    pip = TOOLS / "venv/bin/pip", "--python", prefix / "bin/python3"
    fetching(*pip, "install", "--only-binary=:all:", "--target", folder / "site", wheel)
    shutil.copy(ROOT / "examples/python/sync.py", folder)
    mounts = [*glibc_only(), "--ro-bind", prefix, "/opt/python"]
    return Sandbox(folder, mounts, PYTHONPATH="/home/user/site")


def test_it_uses_only_the_stable_abi_of_3_10(wheel):
    assert wheel.name.startswith(f"clouddns-{project_version()}-cp310-abi3-manylinux_")
    run(TOOLS / "venv/bin/abi3audit", "--strict", wheel)


def test_it_holds_every_library_but_glibc(wheel, tmp_path):
    # A Python may bring some of them itself, so running the module does not prove this.
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(tmp_path)
    found = re.findall(r"(\S+) => (\S+)", run("ldd", tmp_path / "clouddns/_native.abi3.so"))
    outside = [name for name, path in found if not Path(path).is_relative_to(tmp_path)]
    assert "libc.so.6" in outside
    assert [name for name in outside if not GLIBC.match(name)] == []
    assert without_listed_licence((tmp_path / "clouddns.libs").iterdir()) == set()


def test_the_sample_in_the_readme(system):
    (sample,) = [each.text for each in samples("python") if each.page == "README.md"]
    assert "+ www.example.com A 60 192.0.2.10" in system.run(PYTHON, "-c", sample)
    facts = f"import clouddns, os; print(clouddns.__version__, os.path.exists('{ROOT}'))"
    assert system.run(PYTHON, "-c", facts) == f"{project_version()} False\n"


def test_a_sync_into_a_zone_file(system, zones):
    command = PYTHON, "sync.py", "zonefile:dir=/zones", "www.example.com", "192.0.2.10"
    mounts = "--bind", zones.path, "/zones"
    assert system.run(*command, mounts=mounts) == "create www.example.com A\n"
    assert system.run(*command, mounts=mounts) == ""
    assert zones.records() == ["www.example.com 60 A 192.0.2.10"]


def test_it_finds_the_ca_certificates_of_each_distribution(system, tmp_path):
    certificate, key = make_certificate(tmp_path, "server")
    (tmp_path / "both.pem").write_text(certificate.read_text() + key.read_text())
    with Google(certificate=tmp_path / "both.pem") as google:
        zone = google.add_zone("example.com")

        def sync(trusted, place, address):
            command = PYTHON, "sync.py", google.spec(), "www.example.com", address
            return system.attempt(*command, mounts=("--ro-bind", trusted, place), network=True)

        refused = sync(make_certificate(tmp_path, "other")[0], CA_FILES[1], "192.0.2.99")
        assert "SSL certificate problem" in refused.stderr
        assert google.requests == []
        for number, place in enumerate(CA_FILES):
            assert sync(certificate, place, f"192.0.2.{number}").stderr == ""
            assert f"192.0.2.{number}" in str(zone.records())
