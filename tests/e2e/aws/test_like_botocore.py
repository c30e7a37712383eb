"""With the same files and variables, we choose the identity and endpoints that botocore does.

Endpoints are only compared as strings. botocore's SSO and login calls are replaced by fakes.
"""

import contextlib
import itertools
import os
import subprocess
from pathlib import Path
from unittest import mock

import botocore.credentials
import botocore.exceptions
import botocore.loaders
import botocore.session
import pytest
from aws_account import Account
from botocore.endpoint_provider import EndpointProvider
from harness import BUILD

APIS = ["route53", "elb", "elbv2", "ec2", "sts"]
LOADER = botocore.loaders.create_loader()  # shared, because it caches the API models
PARTITIONS = LOADER.load_data("partitions")


@contextlib.contextmanager
def botocore_session(environment, profile=None):
    variables = {key: str(value) for key, value in environment.items() if value is not None}
    with mock.patch.dict(os.environ, variables, clear=True):
        session = botocore.session.Session(profile=profile)
        session.register_component("data_loader", LOADER)
        yield session


class Comparison(Account):
    def __init__(self, clouddns, aws, monkeypatch):
        super().__init__(clouddns, aws)
        for name in ("credentials", "config", "boto", "environment"):
            self.identity.add_key(name.upper(), f"secret-of-{name}")
        for name in ("profile", "outer", "profile-web", "environment-web"):
            self.identity.add_role(name, trusts="*")
        keys = self.identity.issue("login").values()
        names = ("access_key", "secret_key", "token", "expiry_time")
        login = dict(zip(names, keys, strict=True)) | {"account_id": "1"}
        for name in ("SSOCredentialFetcher", "LoginCredentialFetcher"):
            fetcher = mock.Mock(feature_ids=set())
            fetcher.fetch_credentials.return_value = login
            fetcher.load_cached_credentials.return_value = login
            monkeypatch.setattr(botocore.credentials, name, mock.Mock(return_value=fetcher))
        monkeypatch.setattr(botocore.credentials, "EC", object())
        self.export("login", "cli-work")
        self.export("process", "process")
        self.write("token", "web-token")

    def role_chain(self):
        """The principals that have assumed a role since the last call."""
        callers = [self.identity.keys[r.key].principal for r in self.aws.calls("AssumeRole")]
        self.aws.requests.clear()
        return callers

    def same_identity(self, profile=None, **env):
        """Returns the principal, once ours and botocore's are seen to be the same."""
        env = self.metadata() | env
        with botocore_session(self.clouddns.environment | env, profile) as session:
            key = session.get_credentials().get_frozen_credentials().access_key
        expected = self.identity.keys[key].principal, self.role_chain()
        ours = self.caller(f"profile={profile}" if profile else "", **env), self.role_chain()
        assert ours == expected
        return ours[0]


@pytest.fixture
def both(clouddns, aws, monkeypatch):
    return Comparison(clouddns, aws, monkeypatch)


def keys_of(name):
    return f"aws_access_key_id = {name.upper()}\naws_secret_access_key = secret-of-{name}\n"


ROLE = "arn:aws:iam::111122223333:role/"
SSO = "sso_start_url = http://127.0.0.1\nsso_region = r\nsso_account_id = 1\nsso_role_name = dns\n"
# Each source as its file and its lines, or as variables. {} is the folder of the files.
SOURCES = {
    "role": ("config", f"role_arn = {ROLE}profile\nsource_profile = base\n"),
    "web identity": (
        "config",
        f"role_arn = {ROLE}profile-web\nweb_identity_token_file = {{}}/token\n",
    ),
    "sso": ("config", SSO),
    "credentials file": ("credentials", keys_of("credentials")),
    "login": ("config", "login_session = me\n"),
    "process": ("config", "credential_process = cat {}/process\n"),
    "config file": ("config", keys_of("config")),
    "boto file": ("boto", keys_of("boto")),
    "key variables": {
        "AWS_ACCESS_KEY_ID": "ENVIRONMENT",
        "AWS_SECRET_ACCESS_KEY": "secret-of-environment",
    },
    "web identity variables": {
        "AWS_ROLE_ARN": f"{ROLE}environment-web",
        "AWS_WEB_IDENTITY_TOKEN_FILE": "{}/token",
    },
}
PROFILE_SOURCES = set(list(SOURCES)[:7])


def configure(both, names):
    """Give the profile `work` these sources, and return the variables."""
    files = {"config": "[profile work]\n", "credentials": "[work]\n", "boto": "[Credentials]\n"}
    env = {"BOTO_CONFIG": both.folder / "boto"}
    for source in map(SOURCES.get, names):
        if isinstance(source, dict):
            env |= {key: value.format(both.folder) for key, value in source.items()}
        else:
            files[source[0]] += source[1].format(both.folder)
    files["config"] += f"[profile base]\n{keys_of('config')}"
    files["config"] += f"[profile outer]\nrole_arn = {ROLE}outer\nsource_profile = work\n"
    for name, text in files.items():
        both.write(name, text)
    return env


@pytest.mark.parametrize("how", ["AWS_PROFILE", "profile setting", "source_profile"])
def test_of_any_two_sources_the_same_one_wins(both, how):
    winners = set()
    for names in [(), *itertools.combinations(SOURCES, 1), *itertools.combinations(SOURCES, 2)]:
        if names == ("role", "web identity"):  # role_arn twice is a syntax error to botocore
            continue
        print(names)
        env = configure(both, names)
        if how == "AWS_PROFILE":
            winners.add(both.same_identity(AWS_PROFILE="work", **env))
        elif how == "profile setting":
            winners.add(both.same_identity("work", **env))
        elif PROFILE_SOURCES & set(names):
            winners.add(both.same_identity("outer", **env))
    # SSO and login share one principal, and the instance's role wins where there is no source.
    assert len(winners) == {"AWS_PROFILE": 10, "profile setting": 8, "source_profile": 1}[how]


@pytest.mark.parametrize(
    ("config", "credentials", "principal"),
    [
        ("[default]\ncredential_process = cat\n\n  # why\n\t{}/process\n", "", "process"),
        (f"[default]\nnote = one\n  two\n  [three]\n{keys_of('config')}", "", "CONFIG"),
        ("[default]\noutput = json\n  login_session = me\n", "", "instance"),
        ("[default]\n  output = json\n  credential_process = cat {}/process\n", "", "process"),
        (
            "[default]\naws_session_token = old\n",
            f"[default]\n{keys_of('credentials')}",
            "CREDENTIALS",
        ),
        ("", f"[DEFAULT]\n{keys_of('credentials')}[default]\n", "CREDENTIALS"),
        (f"[default]\n{SSO}[profile default]\n{keys_of('config')}", "", "CONFIG"),
        (f"[default]\nsso_session = s\n{keys_of('config')}[sso-session s]\n", "", "CONFIG"),
        ("", "[default]\ncredential_process = cat {}/process\n", "process"),
    ],
)
def test_the_files_are_read_in_the_same_way(both, config, credentials, principal):
    both.write("config", config.format(both.folder))
    both.write("credentials", credentials.format(both.folder))
    assert both.same_identity() == principal


def our_endpoints(environment, *settings, check=True):
    """For each setting, "URL REGION" of each API."""
    variables = {key: value for key, value in environment.items() if value is not None}
    command = [BUILD / "tests" / "print-endpoints", *settings]
    done = subprocess.run(command, env=variables, capture_output=True, text=True, check=check)
    return done.stdout.splitlines() if check else done.stderr


@pytest.mark.parametrize("dual_stack", [False, True])
@pytest.mark.parametrize("fips", [False, True])
def test_every_region_has_botocores_endpoints(environment, fips, dual_stack):
    environment["AWS_ENDPOINT_URL"] = None
    environment["AWS_USE_FIPS_ENDPOINT"] = str(fips)
    environment["AWS_USE_DUALSTACK_ENDPOINT"] = str(dual_stack)
    rules = {
        api: EndpointProvider(LOADER.load_service_model(api, "endpoint-rule-set-1"), PARTITIONS)
        for api in APIS
    }
    regions, expected = [], []
    for partition in PARTITIONS["partitions"]:
        for region, api in itertools.product(partition["regions"], APIS):
            regions += [f"region={region}"] * (api == APIS[0])
            # For a pseudo-region, botocore makes up host names for the regional APIs.
            is_global = api == "route53" or (
                (api, region, fips, dual_stack) == ("sts", "aws-global", False, False)
            )
            if region.endswith("-global") and not is_global:
                region = partition["outputs"]["implicitGlobalRegion"]
            found = rules[api].resolve_endpoint(
                Region=region, UseFIPS=fips, UseDualStack=dual_stack
            )
            scheme = found.properties.get("authSchemes", [{}])[0]
            expected.append(f"{found.url} {scheme.get('signingRegion', region)}")
    assert len(regions) > 40
    assert our_endpoints(environment, *regions) == expected


def endpoint_of(client):
    """Where a request would go. `meta.endpoint_url` comes from an older table, and may differ."""
    model = client.meta.service_model
    operation = model.operation_model(model.operation_names[0])
    return client._ruleset_resolver.construct_endpoint(operation, {}, {}).url


SERVICES = """
[services local]
route_53 =
  other = x
  endpoint_url = http://127.0.0.1:1
elastic_load_balancing =
  endpoint_url=http://127.0.0.1:2
elastic_load_balancing_v2 =
\tendpoint_url = http://127.0.0.1:3
[services unused]
sts =
  endpoint_url = http://127.0.0.1:4
"""


@pytest.fixture
def write_config(environment):
    environment["AWS_ENDPOINT_URL"] = None

    def write(profile):
        environment["AWS_CONFIG_FILE"] = str(Path(environment["HOME"], "config"))
        Path(environment["AWS_CONFIG_FILE"]).write_text(f"[default]\n{profile}\n{SERVICES}")

    return write


@pytest.mark.parametrize(
    ("profile", "variables"),
    [
        ("services = local", {}),
        ("services = local\nendpoint_url = http://127.0.0.1:5", {}),
        ("services = local", {"AWS_ENDPOINT_URL": "http://127.0.0.1:6"}),
        ("services = local", {"AWS_ENDPOINT_URL_ROUTE_53": "http://127.0.0.1:7"}),
        ("services = local", {"AWS_IGNORE_CONFIGURED_ENDPOINT_URLS": "true"}),
        ("services = local\nignore_configured_endpoint_urls = true", {}),
        ("services = gone", {"AWS_ENDPOINT_URL": "http://127.0.0.1:6"}),
        ("use_fips_endpoint = true", {}),
        ("use_fips_endpoint = true", {"AWS_USE_FIPS_ENDPOINT": "false"}),
        ("use_dualstack_endpoint = True", {}),
        ("s3 =\n  use_dualstack_endpoint = true", {}),
        ("region = eusc-de-east-1", {"AWS_REGION": None, "AWS_DEFAULT_REGION": None}),
        ("", {"AWS_REGION": None, "AWS_DEFAULT_REGION": "fips-us-gov-east-1"}),
        ("", {"AWS_REGION": None, "AWS_DEFAULT_REGION": "us-east-2-fips"}),
    ],
)
def test_profiles_choose_the_same_endpoints(environment, write_config, profile, variables):
    write_config(profile)
    with botocore_session(environment | variables) as session:
        expected = [endpoint_of(session.create_client(api)) for api in APIS]
    assert [
        line.split()[0] for line in our_endpoints(environment | variables, "rate=1")
    ] == expected


def test_a_missing_services_section_is_an_error(environment, write_config):
    write_config("services = gone")
    with (
        botocore_session(environment) as session,
        pytest.raises(botocore.exceptions.InvalidConfigError),
    ):
        session.create_client("route53")
    assert "needs a section [services gone]" in our_endpoints(environment, "rate=1", check=False)
