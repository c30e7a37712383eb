"""Finding Google credentials, and keeping a token fresh."""

import json
import time

import pytest
from servers.google import SECRET, Reply
from servers.google.identity import WORKFORCE_AUDIENCE, pem, private_key
from zonefiles import endpoint

OTHER = "other@example-project.iam.gserviceaccount.com"
LIST = "dns.managedZones.list"


@pytest.fixture
def authenticate(cloud_dns, google, tmp_path):
    """Apply with a credentials file, given as an object or as bytes, or with none."""

    def run(contents=None, status=0, env=None, **settings):
        env = {"GCE_METADATA_HOST": google.address} | (env or {})
        if contents is not None:
            file = tmp_path / "credentials.json"
            file.write_bytes(
                contents if isinstance(contents, bytes) else json.dumps(contents).encode()
            )
            env["GOOGLE_APPLICATION_CREDENTIALS"] = file
        spec = google.spec(**{"access_token": None} | settings)
        return cloud_dns.apply([endpoint("www", "192.0.2.1")], spec=spec, status=status, env=env)

    return run


def caller(google):
    return google.identity.caller(google.calls(LIST)[-1])[0]


def test_a_key_also_names_the_project(authenticate, google):
    authenticate(google.identity.key_file(), project=None)
    assert (caller(google), len(google.calls("oauth")), google.calls("metadata")) == ("key", 1, [])


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_is_read_as_people_save_it(authenticate, google, encoding):
    text = json.dumps(google.identity.key_file(), indent=2).replace("\n", "  \r\n") + "\r\n"
    authenticate(text.encode(encoding))
    assert caller(google) == "key"


@pytest.mark.parametrize("variable", ["HOME", "CLOUDSDK_CONFIG"])
def test_gclouds_login_is_found(authenticate, google, tmp_path, variable):
    folder = tmp_path / ".config" / "gcloud"
    folder.mkdir(parents=True)
    login = google.identity.login_file(quota_project_id="billed")
    (folder / "application_default_credentials.json").write_text(json.dumps(login))
    env = {variable: tmp_path if variable == "HOME" else folder}
    authenticate(env=env | {"GOOGLE_CLOUD_PROJECT": google.project}, project=None)
    assert caller(google) == "user"
    assert google.calls(LIST)[0].headers["x-goog-user-project"] == "billed"


@pytest.mark.parametrize("source", ["text", "json", "url"])
def test_federation(authenticate, google, tmp_path, source):
    token, file = google.identity.subject_token, tmp_path / "token"
    file.write_text(json.dumps({"value": token}) if source == "json" else token + "\r\n")
    as_json = {"format": {"type": "json", "subject_token_field_name": "value"}}
    sources = {
        "text": {"file": str(file)},
        "json": {"file": str(file)} | as_json,
        "url": {"url": f"{google.url}/subject", "headers": {"Metadata": "True"}} | as_json,
    }
    authenticate(google.identity.federation_file(sources[source]))
    assert caller(google) == "federated"


def test_federation_reads_its_file_again_and_impersonates(authenticate, google, tmp_path):
    identity, file = google.identity, tmp_path / "token"
    file.write_text(identity.subject_token)

    def rotate(*_):
        identity.subject_token += "2"
        file.write_text(identity.subject_token)
        identity.revoke()

    google.after(LIST, rotate)
    authenticate(identity.federation_file({"file": str(file)}, **identity.impersonation(OTHER)))
    assert (caller(google), len(google.calls("exchange"))) == (f"federated as {OTHER}", 2)


def test_impersonation_from_a_file_and_from_the_key(authenticate, google):
    identity = google.identity
    source = {"source_credentials": identity.login_file(), "delegates": ["between"]}
    authenticate({"type": "impersonated_service_account"} | source | identity.impersonation(OTHER))
    assert caller(google) == f"user as {OTHER}"
    assert json.loads(google.calls("impersonate")[0].body)["delegates"] == ["between"]
    authenticate(identity.key_file(), impersonate=OTHER)
    assert caller(google) == f"key as {OTHER}"


def billed(google):
    """The quota projects of the impersonation, and of the API call."""
    calls = google.calls("impersonate")[-1], google.calls(LIST)[-1]
    return tuple(call.headers.get("x-goog-user-project") for call in calls)


def test_each_quota_project_goes_with_its_own_token(authenticate, google):
    identity = google.identity
    login = identity.login_file(quota_project_id="mine")
    file = {"type": "impersonated_service_account", "source_credentials": login}
    file |= identity.impersonation(OTHER)
    authenticate(file)
    assert billed(google) == ("mine", None)
    authenticate(file | {"quota_project_id": "theirs"})
    assert billed(google) == ("mine", "theirs")
    authenticate(login, impersonate=OTHER)
    assert billed(google) == ("mine", None)
    authenticate(login, impersonate=OTHER, quota_project="chosen")
    assert billed(google) == ("mine", "chosen")


@pytest.mark.parametrize(
    "fields",
    [
        {"workforce_pool_user_project": "123456"},
        {"client_id": "gcloud", "client_secret": f"{SECRET}-client"},
    ],
)
def test_workforce_federation(authenticate, google, tmp_path, fields):
    (tmp_path / "token").write_text(google.identity.subject_token)
    source = {"file": str(tmp_path / "token")}
    authenticate(google.identity.federation_file(source, audience=WORKFORCE_AUDIENCE, **fields))
    assert caller(google) == "federated"


def test_a_workforce_login(authenticate, google):
    authenticate(google.identity.workforce_login_file(quota_project_id="billed"))
    assert caller(google) == "workforce"
    assert google.calls(LIST)[0].headers["x-goog-user-project"] == "billed"


def test_the_metadata_servers_own_error_is_shown(authenticate, google):
    google.identity.bound = False
    message = authenticate(status=1).stderr
    assert "'iam.serviceAccounts.getAccessToken' denied. A policy binding may be" in message
    assert "gcloud auth" not in message


def test_the_metadata_server_gives_token_and_project(authenticate, google):
    authenticate(project=None)
    assert caller(google) == "instance"


def test_a_given_token_ignores_the_environment(authenticate, google):
    authenticate(b"broken", access_token=f"{SECRET}-fixed", env={"GOOGLE_CLOUD_QUOTA_PROJECT": "q"})
    assert caller(google) == "fixed" and "x-goog-user-project" not in google.calls(LIST)[0].headers


def test_a_token_is_replaced_before_it_expires(authenticate, google):
    google.identity.lifetime = 2
    google.after(LIST, lambda *_: time.sleep(1.1))
    authenticate(google.identity.key_file())
    assert len(google.calls("oauth")) == 2
    assert not any(request.refusal for request in google.requests)


def test_a_failed_early_refresh_keeps_the_token(authenticate, google):
    google.identity.lifetime = 4
    google.after(LIST, lambda *_: time.sleep(2.1) or google.before("oauth", Reply("{}", 400), None))
    assert "keeping the Google token" in authenticate(google.identity.key_file()).stderr


def test_a_token_that_expires_before_a_write_is_replaced(authenticate, google):
    google.before("dns.changes.create", lambda _: google.identity.revoke())
    authenticate(google.identity.key_file())
    assert [request.refusal for request in google.writes()] == ["authError", ""]


def test_with_nothing_found_it_says_what_was_tried(authenticate, closed_port):
    message = authenticate(env={"GCE_METADATA_HOST": f"127.0.0.1:{closed_port}"}, status=1).stderr
    for tried in ("GOOGLE_APPLICATION_CREDENTIALS", "application_default_credentials", "metadata"):
        assert tried in message


def test_the_metadata_server_can_be_disabled(authenticate, google):
    assert "NO_GCE_CHECK" in authenticate(env={"NO_GCE_CHECK": "true"}, status=1).stderr
    assert google.requests == []


@pytest.mark.parametrize(
    ("change", "says"),
    [
        ({"type": "gdch"}, '"type" must be'),
        ({"quota_project_id": "a\nb"}, "quota_project_id is not the id"),
        ({"private_key": ""}, 'needs "private_key"'),
        ({"private_key": SECRET}, "not an unencrypted RSA key"),
        ({"token_uri": f"file:///{SECRET}"}, "must be an https URL"),
        (
            {"type": "external_account", "audience": "a", "subject_token_type": "t"},
            "a file or a url",
        ),
    ],
)
def test_a_bad_file_is_named_and_ends_the_search(authenticate, google, change, says):
    message = authenticate(google.identity.key_file(**change), status=1).stderr
    assert "credentials.json" in message and says in message
    assert google.requests == []


def test_broken_syntax_gives_the_place_and_not_the_text(authenticate):
    assert "line 2" in authenticate(f'{{"type":\n {SECRET}}}'.encode(), status=1).stderr


def test_a_missing_file_ends_the_search(authenticate, google):
    assert "gone.json" in authenticate(credentials_file="gone.json", status=1).stderr
    assert google.requests == []


def test_contents_in_place_of_a_path_are_not_quoted(authenticate, google):
    env = {"GOOGLE_APPLICATION_CREDENTIALS": json.dumps(google.identity.login_file())}
    assert "looks like the file's contents" in authenticate(env=env, status=1).stderr


def test_a_refused_grant_is_not_tried_again(authenticate, google):
    message = authenticate(
        google.identity.key_file(private_key=pem(private_key(1))), status=1
    ).stderr
    assert "invalid_grant: Invalid JWT Signature" in message
    assert len(google.requests) == 1


def test_a_secret_that_the_server_repeats_is_withheld(authenticate, google, tmp_path):
    (tmp_path / "token").write_text(f"{SECRET}-wrong")
    file = google.identity.federation_file({"file": str(tmp_path / "token")})
    assert "invalid_grant" in authenticate(file, status=1).stderr


def test_an_unknown_project_and_an_unknown_key_are_usage_errors(authenticate, google):
    assert "project=ID" in authenticate(google.identity.login_file(), project=None, status=2).stderr
    assert '"project"' in authenticate(projetc="p", status=2).stderr
