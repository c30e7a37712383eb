"""Keeps every test, and every process that it starts, on loopback."""

import os
import socket
from unittest import mock
from urllib.request import urlopen

import clouds
import pytest
from gcp import CloudDns
from harness import ACCESS_KEY_ID, COMMAND, SECRET_ACCESS_KEY, Command, loopback_environment
from hosted import Hosted, boto_client, run_moto
from servers.google import Google
from zonefiles import Folder


@pytest.fixture(scope="session")
def closed_port():
    """A loopback port that refuses connections, held so that nothing else can take it."""
    with socket.socket() as holder:
        holder.bind(("127.0.0.1", 0))
        yield holder.getsockname()[1]


@pytest.fixture(scope="session", autouse=True)
def session_environment(tmp_path_factory, closed_port):
    """Covers clients in this process, and servers that outlive one test."""
    variables = loopback_environment(tmp_path_factory.mktemp("home"), closed_port)
    with mock.patch.dict(os.environ, variables, clear=True):
        yield variables


@pytest.fixture
def environment(tmp_path_factory, closed_port):
    """The command's variables, with an empty HOME. A server's fixture points them at itself."""
    return loopback_environment(tmp_path_factory.mktemp("home"), closed_port)


@pytest.fixture
def clouddns(environment, tmp_path):
    """`clouddns("plan", ..., status=3)` runs the command in `tmp_path`; see harness.Command."""
    assert COMMAND.exists(), f"{COMMAND} is not built; set CLOUDDNS_BUILD to the build folder"
    command = Command(environment, tmp_path)
    yield command
    command.close()


@pytest.fixture
def google():
    """The strict Google server; `google.spec()` is a provider that uses it."""
    with Google() as server:
        yield server


@pytest.fixture
def cloud_dns(clouddns, google):
    """The command, and a zone on that server; see gcp.CloudDns."""
    return CloudDns(clouddns, google)


@pytest.fixture
def zones(clouddns):
    """A folder for the zonefile provider; see zonefiles.Folder."""
    return Folder(clouddns)


@pytest.fixture
def aws(environment):
    """The strict AWS server, which the command's environment then points at."""
    from servers.aws import Aws  # slow to load

    with Aws(ACCESS_KEY_ID, SECRET_ACCESS_KEY) as server:
        environment["AWS_ENDPOINT_URL"] = server.url
        yield server


@pytest.fixture
def route53(clouddns, aws):
    """Syncs into example.com on that server; see hosted.Hosted."""
    return Hosted(clouddns, aws.add_zone("example.com"))


@pytest.fixture(scope="session")
def moto_url():
    with run_moto() as url:
        yield url


@pytest.fixture
def moto(moto_url, environment):
    """An empty moto, which the command then talks to; `moto("ec2")` is a boto3 client for it."""
    urlopen(f"{moto_url}/moto-api/reset", b"", timeout=30).close()
    environment["AWS_ENDPOINT_URL"] = moto_url
    return lambda service: boto_client(service, moto_url)


@pytest.fixture(scope="session")
def bind(tmp_path_factory):
    """A real BIND that tests share; see name_servers.NameServer."""
    from name_servers import Bind  # slow to load

    with Bind(tmp_path_factory.mktemp("bind")) as server:
        yield server


@pytest.fixture(scope="session")
def knot(tmp_path_factory):
    from name_servers import Knot  # slow to load

    with Knot(tmp_path_factory.mktemp("knot")) as server:
        yield server


@pytest.fixture(params=["route53", "google"])
def cloud(request, clouddns):
    """Each cloud in turn; see clouds.Cloud."""
    if request.param == "google":
        return clouds.CloudDns(clouddns, request.getfixturevalue("google"))
    return clouds.Route53(clouddns, request.getfixturevalue("aws"))
