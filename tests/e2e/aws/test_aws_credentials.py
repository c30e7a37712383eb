"""Where AWS keys come from. Every service that is asked is the strict server on loopback."""

import ctypes
import json
import sys
import time

import pytest
from aws_account import ENVIRONMENT, USER, Account
from harness import BUILD, SECRET_ACCESS_KEY
from servers.aws import Refusal, Reply


@pytest.fixture
def account(clouddns, aws):
    return Account(clouddns, aws)


def test_sources_win_in_the_sdks_order(account, aws):
    env = account.metadata()
    assert account.caller(**env) == "instance"
    env["AWS_CONTAINER_CREDENTIALS_FULL_URI"] = f"{aws.url}/container"
    assert account.caller(**env) == "container"
    aws.identity.add_key("FILE", "secret-in-a-file")
    keys = "aws_access_key_id=FILE\naws_secret_access_key=secret-in-a-file\n"
    account.write("credentials", f"[default]\n{keys}[named]\n{keys}")
    assert account.caller(**env) == "FILE"
    env["AWS_ROLE_ARN"] = aws.identity.add_role("pod", trusts="web-token")
    env["AWS_WEB_IDENTITY_TOKEN_FILE"] = account.write("token", "web-token\n")
    assert account.caller(**env) == env["AWS_ROLE_ARN"]
    assert "authorization" not in aws.calls("AssumeRoleWithWebIdentity")[0].headers
    role = aws.identity.add_role("dns", trusts="FILE")
    account.write("config", f"[default]\nrole_arn={role}\nsource_profile=default\n")
    assert account.caller(**env) == role
    env |= ENVIRONMENT
    assert account.caller(**env, AWS_PROFILE="named") == "user"
    assert account.caller("profile=named", **env) == "FILE"
    assert account.caller("access_key_id=FILE,secret_access_key=secret-in-a-file", **env) == "FILE"


def test_finding_nothing_says_what_was_tried(account, aws):
    message = account.failure()
    for words in (
        "DescribeLoadBalancers",
        "AWS_ACCESS_KEY_ID",
        ".aws/credentials",
        "METADATA_DISABLED",
    ):
        assert words in message
    assert not aws.requests
    aws.identity.instance_role = None
    assert "the instance's role: HTTP 404" in account.failure(**account.metadata())


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_profiles_with_comments_crlf_and_any_encoding(account, encoding):
    text = f"# keys\n[ profile  work ]  ; mine\ns3 =\n  aws_access_key_id = no\n{USER}"
    account.write("config", text.replace("\n", "  # note \r\n"), encoding)
    assert account.caller(AWS_PROFILE="work") == "user"


def test_roles_chain_with_external_ids(account, aws):
    first = aws.identity.add_role("first", trusts="user")
    second = aws.identity.add_role("second", trusts=first, external_id="x=1")
    third = aws.identity.add_role("third", trusts=second, external_id="y")
    account.write(
        "config",
        f"[profile a]\nrole_arn={first}\ncredential_source=Environment\n"
        f"[profile b]\nrole_arn={second}\nsource_profile=a\nexternal_id=x=1\n"
        "duration_seconds=900\n",
    )
    assert account.caller(f"profile=b,role_arn={third},external_id=y", **ENVIRONMENT) == third
    assert [r.form.get("DurationSeconds") for r in aws.calls("AssumeRole")] == [None, "900", None]
    message = account.failure(f"profile=b,role_arn={third}", **ENVIRONMENT)
    assert "sts:AssumeRole is denied" in message and third in message


def test_a_role_in_moto(clouddns, moto):
    spec = "elb:role_arn=arn:aws:iam::111122223333:role/other"
    listener = {"Protocol": "tcp", "LoadBalancerPort": 80, "InstancePort": 80}
    moto("elb").create_load_balancer(
        LoadBalancerName="web", Listeners=[listener], AvailabilityZones=["us-east-1a"]
    )
    clouddns("lb", "show", "elb://us-east-1/web")
    other = clouddns("lb", "show", "elb://us-east-1/web", "--provider", spec, status=1)
    assert "this account has no load balancer web" in other.stderr


@pytest.mark.parametrize(
    ("profile", "words"),
    [
        ("role_arn=r\nsource_profile=b\n[profile b]\nrole_arn=r\nsource_profile=a", "loop"),
        ("role_arn=r\nsource_profile=gone", '"gone": it does not exist'),
        ("role_arn=r", "exactly one of"),
        ("role_arn=\nsource_profile=a", "role_arn is empty"),
        ("sso_session=work", "has no sso_account_id"),
        ("sso_session=work\nsso_role_name=dns", "a current 'aws sso login --profile=a'"),
        ("login_session=me", "a current 'aws login --profile=a': aws failed with exit status 255"),
        (f"role_arn=r\nsource_profile=a\nlogin_session=me\n{USER}", "login to its own profile"),
        ("web_identity_token_file=token", "role_arn is not"),
        ("aws_access_key_id=", "access key id is missing"),
        ("aws_secret_access_key=key", "access key id is missing"),
        ("credential_process=", "the command to run is empty"),
        ("aws_access_key_id=KEY", "secret access key is missing"),
        ("credential_process=false", "false failed with exit status 1"),
        ("credential_process=no-such-program", "cannot run no-such-program"),
        (f"credential_process=echo {SECRET_ACCESS_KEY}", "credential_process: echo"),
        ("credential_process=echo {}", '"Version" must be 1'),
        ("", None),
    ],
)
def test_a_broken_profile_is_an_error_and_no_fallback(account, aws, profile, words):
    account.write("config", f"[profile a]\n{profile}\n" if words else "")
    assert (words or 'no AWS profile "a"') in account.failure("profile=a", **account.metadata())
    assert not aws.requests


def test_a_broken_file_is_named_but_not_quoted(account):
    account.write("credentials", f"[default]\n{SECRET_ACCESS_KEY}\n")
    assert "credentials:2: expected" in account.failure(status=2)


@pytest.mark.parametrize(("key", "status"), [("region", 2), ("role_arn", 1)])
def test_an_indented_line_is_named_but_not_quoted(account, aws, key, status):
    account.write(
        "config", f"[default]\n{key} = x\n  aws_secret_access_key = {SECRET_ACCESS_KEY}\n"
    )
    message = account.failure(status=status, **account.metadata())
    assert f"config:3: this line is indented, so it continues the value of {key}" in message
    assert not aws.requests


def test_a_login_without_the_aws_cli_is_an_error(account, aws, tmp_path):
    account.write("config", "[default]\nlogin_session = me\n")
    assert "cannot run aws" in account.failure(PATH=tmp_path, **account.metadata())
    assert not aws.requests


def test_the_key_file_of_the_old_ec2_tools_is_refused(account, aws):
    assert "not supported" in account.failure(AWS_CREDENTIAL_FILE="keys", **account.metadata())
    assert not aws.requests


def test_an_sso_login_is_exported_again_when_its_keys_expire(account, aws):
    account.write("config", "[default]\nsso_account_id = 1\nsso_role_name = dns\n")
    account.export("first", "cli-default")

    def expire(_):
        account.export("second", "cli-default")
        return Refusal("ExpiredToken", "The security token is expired", 403)

    aws.before("DescribeLoadBalancers", expire)
    assert account.caller() == "second"


def test_credential_process_runs_without_a_shell(account, aws):
    keys = json.dumps({"Version": 1} | aws.identity.issue("process"))
    script = account.write(
        "my tool.py", f"import sys\nassert sys.argv[1] == '$HOME;'\nprint({keys!r})"
    )
    account.write("config", f'[default]\ncredential_process = {sys.executable} "{script}" $HOME;\n')
    assert account.caller() == "process"


def test_the_deadline_ends_a_credential_process(account, clouddns):
    account.write("config", "[default]\ncredential_process = sleep 60\n")
    result = clouddns("lb", "show", "web", "--timeout", "200ms", status=1, timeout=20)
    assert "timed out" in result.stderr


def test_the_container_agent(account, aws):
    aws.identity.container_token = "pod-token"
    env = account.metadata() | {"AWS_CONTAINER_CREDENTIALS_FULL_URI": f"{aws.url}/container"}
    file = account.write("token", "pod-token\n")
    assert account.caller(**env, AWS_CONTAINER_AUTHORIZATION_TOKEN_FILE=file) == "container"
    assert account.caller(**env, AWS_CONTAINER_AUTHORIZATION_TOKEN="pod-token") == "container"
    aws.before("ContainerCredentials", Reply(status=404))
    assert "container credentials: HTTP 404" in account.failure(**env)
    assert not aws.calls("InstanceMetadata")


def test_expired_keys_are_renewed_once(account, aws):
    role = aws.identity.add_role("dns", trusts="user")
    expired = Refusal("ExpiredToken", "The security token is expired", 403)
    aws.before("DescribeLoadBalancers", expired)
    assert account.caller(f"role_arn={role}", **ENVIRONMENT) == role
    assert len(aws.calls("AssumeRole")) == 2
    aws.before("DescribeLoadBalancers", expired, times=None)
    assert "ExpiredToken" in account.failure(f"role_arn={role}", **ENVIRONMENT)
    assert len(aws.calls("AssumeRole")) == 4


def test_keys_are_renewed_before_they_expire(account, aws):
    aws.identity.lifetime = 4
    aws.after("DescribeLoadBalancers", lambda *_: time.sleep(2.1))
    assert account.caller(**account.metadata()) == "instance"
    first, second = aws.calls("DescribeLoadBalancers")
    assert first.key != second.key and not second.refusal


@pytest.mark.parametrize("seconds", [-7200, 7200])
def test_a_wrong_clock_is_corrected(account, aws, seconds):
    aws.identity.clock_ahead = seconds
    role = aws.identity.add_role("dns", trusts="user")
    assert account.caller(**ENVIRONMENT) == "user"
    assert account.caller(f"role_arn={role}", **ENVIRONMENT) == role
    assert sum(bool(request.refusal) for request in aws.requests) == 2


def test_wrong_keys_fail_at_once_and_stay_secret(account, aws):
    aws.identity.add_key("TEMP", "the-right-secret", token="the-session-token")
    keys = "access_key_id=TEMP,secret_access_key=wrong,session_token=the-session-token"
    assert "DescribeLoadBalancers refused the credentials: SignatureDoes" in account.failure(keys)
    assert len(aws.requests) == 1
    aws.before("DescribeLoadBalancers", Refusal("InvalidInput", "bad: the-session-token"))
    assert "bad: ***" in account.failure(keys)


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ("profil=a", '"profile"'),
        ("profile=", "profile is empty"),
        ("external_id=x", "needs role_arn"),
        ("region=example.com/", "not a region"),
        ("endpoint=localhost:1", "must start with http"),
        ("rate=0", "requests a second"),
    ],
)
def test_wrong_provider_keys(account, keys, words):
    assert words in account.failure(keys, status=2)


@pytest.mark.unsanitized
def test_the_hosts_callback_replaces_the_environment(aws):
    library, pointer = ctypes.CDLL(str(BUILD / "libclouddns.so")), ctypes.c_void_p
    fetched = []

    @ctypes.CFUNCTYPE(ctypes.c_int, pointer, pointer, pointer, pointer)
    def fetch(_self, _context, into, _err):
        keys = aws.identity.issue("host")
        fetched.append(keys["AccessKeyId"])
        names = ("access_key_id", "secret_access_key", "session_token")
        pairs = [
            f"{name}={value}".encode() for name, value in zip(names, keys.values(), strict=False)
        ]
        return library.clouddns_credentials_set(pointer(into), (ctypes.c_char_p * 4)(*pairs), None)

    ops = (pointer * 3)(3 * ctypes.sizeof(pointer), ctypes.cast(fetch, pointer))
    spec, provider, zones = f"route53:endpoint={aws.url}".encode(), pointer(), pointer()
    opened = library.clouddns_provider_open_with_credentials
    assert opened(spec, ops, None, None, ctypes.byref(provider), None) == 0
    for revoke in (False, True, False):
        assert library.clouddns_provider_list_zones(provider, None, ctypes.byref(zones), None) == 0
        library.clouddns_zones_free(zones)
        if revoke:
            aws.identity.keys[fetched[0]].token = "revoked"
    library.clouddns_provider_free(provider)
    assert [request.key for request in aws.requests] == [*[fetched[0]] * 3, fetched[1]]
