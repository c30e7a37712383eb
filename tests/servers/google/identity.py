"""The services that hand out access tokens, and credentials files that lead to them."""

import base64
import functools
import json
import time
from urllib.parse import unquote

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import padding, rsa

from ..loopback import Reply
from .discovery import ApiError, api

SCOPE = "https://www.googleapis.com/auth/cloud-platform"
AUDIENCE = "//iam.googleapis.com/projects/1/locations/global/workloadIdentityPools/p/providers/p"
WORKFORCE_AUDIENCE = "//iam.googleapis.com/locations/global/workforcePools/p/providers/p"
GRANTS = "urn:ietf:params:oauth:grant-type:"
TOKEN_TYPES = "urn:ietf:params:oauth:token-type:"

# Every dummy secret holds this word, so that a test can look for all of them at once.
SECRET = "dummysecret"


@functools.cache
def private_key(_which=0):
    return rsa.generate_private_key(65537, 2048)


def pem(key):
    forms = serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8
    return key.private_bytes(*forms, serialization.NoEncryption()).decode()


def _unpadded(text):
    assert not set(text) & set("=+/"), "a JWT takes base64url without padding"
    return base64.urlsafe_b64decode(text + "==")


def _bad_grant(why):
    return Reply(json.dumps({"error": "invalid_grant", "error_description": why}), 400)


def _has_client(request):
    pair = base64.b64encode(f"gcloud:{SECRET}-client".encode()).decode()
    return request.headers.get("authorization") == f"Basic {pair}"


class Identity:
    def __init__(self, url, project):
        self.url, self.project = url, project
        self.tokens = {f"{SECRET}-fixed": ("fixed", float("inf"))}  # token -> (who, expiry)
        self.lifetime = 3600
        self.bound = True  # whether the pod's service account may act as the Google one
        self.subject_token = f"{SECRET}-subject+/="
        self.email = f"robot@{project}.iam.gserviceaccount.com"

    def key_file(self, **fields):
        names = {"client_email": self.email, "private_key_id": "k1", "project_id": self.project}
        key = {"private_key": pem(private_key()), "token_uri": f"{self.url}/token"}
        return {"type": "service_account"} | names | key | fields

    def login_file(self, **fields):
        secrets = {"client_secret": f"{SECRET}-client", "refresh_token": f"1//{SECRET}&refresh"}
        return {"type": "authorized_user", "client_id": "gcloud"} | secrets | fields

    def federation_file(self, source, **fields):
        exchange = {"audience": AUDIENCE, "token_url": f"{self.url}/v1/token"}
        subject = {"subject_token_type": TOKEN_TYPES + "jwt", "credential_source": source}
        return {"type": "external_account"} | exchange | subject | fields

    def workforce_login_file(self, **fields):
        kind = {"type": "external_account_authorized_user", "audience": WORKFORCE_AUDIENCE}
        return self.login_file(**kind, token_url=f"{self.url}/v1/oauthtoken") | fields

    def impersonation(self, account):
        url = f"{self.url}/v1/projects/-/serviceAccounts/{account}:generateAccessToken"
        return {"service_account_impersonation_url": url}

    def issue(self, who):
        token = f"ya29.{SECRET}-{len(self.tokens)}"
        self.tokens[token] = who, time.time() + self.lifetime
        return token

    def revoke(self):
        self.tokens = {token: (who, 0) for token, (who, _) in self.tokens.items()}

    def caller(self, request):
        token = request.headers.get("authorization", "").removeprefix("Bearer ")
        return self.tokens.get(token, (None, 0))

    def check(self, request):
        who, expiry = self.caller(request)
        if expiry < time.time():
            raise ApiError(401, "authError", "Invalid Credentials")
        return who

    def grant(self, who):
        answer = {"access_token": self.issue(who), "expires_in": self.lifetime}
        return Reply(json.dumps(answer | {"token_type": "Bearer"}))

    def redeem_assertion(self, assertion):
        signed, _, signature = assertion.rpartition(".")
        header, claims = (json.loads(_unpadded(part)) for part in signed.split("."))
        scheme = padding.PKCS1v15(), hashes.SHA256()
        try:
            private_key().public_key().verify(_unpadded(signature), signed.encode(), *scheme)
        except InvalidSignature:
            return _bad_grant("Invalid JWT Signature.")
        assert header == {"alg": "RS256", "typ": "JWT", "kid": "k1"}
        assert (claims["iss"], claims["scope"]) == (self.email, SCOPE)
        assert claims["aud"] == "https://oauth2.googleapis.com/token"
        assert abs(claims["iat"] - time.time()) < 60 and claims["exp"] - claims["iat"] <= 3600
        return self.grant("key")

    def oauth(self, request):
        form = request.form
        if form["grant_type"] == GRANTS + "jwt-bearer":
            return self.redeem_assertion(form["assertion"])
        wanted = self.login_file(grant_type="refresh_token")
        if form | {"type": "authorized_user"} != wanted:
            return _bad_grant("Token has been expired or revoked.")
        return self.grant("user")

    def workforce(self, request):
        wanted = {
            "grant_type": "refresh_token",
            "refresh_token": self.login_file()["refresh_token"],
        }
        if not _has_client(request):
            return Reply(json.dumps({"error": "invalid_client"}), 401)
        return self.grant("workforce") if request.form == wanted else _bad_grant("Bad token.")

    def exchange(self, request):
        if request.form.get("subject_token") != self.subject_token:
            return _bad_grant(f"Unable to parse {request.form.get('subject_token')}")
        form = dict(request.form)
        options, audience = json.loads(form.pop("options", "{}")), form.pop("audience")
        assert audience in (AUDIENCE, WORKFORCE_AUDIENCE)
        if audience == WORKFORCE_AUDIENCE and not (
            options.get("userProject") or _has_client(request)
        ):
            return _bad_grant("A workforce pool needs a user project or a client.")
        assert form == {
            "grant_type": GRANTS + "token-exchange",
            "requested_token_type": TOKEN_TYPES + "access_token",
            "subject_token_type": TOKEN_TYPES + "jwt",
            "subject_token": self.subject_token,
            "scope": SCOPE,
        }
        return self.grant("federated")

    def impersonate(self, request):
        who, body = self.check(request), json.loads(request.body)
        api("iamcredentials").check({"$ref": "GenerateAccessTokenRequest"}, body, "request")
        assert body["scope"] == [SCOPE]
        account = unquote(request.path).split("/")[-1].removesuffix(":generateAccessToken")
        expiry = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(time.time() + self.lifetime))
        token = self.issue(f"{who} as {account}")
        return Reply(json.dumps({"accessToken": token, "expireTime": expiry}))

    def subject(self, request):
        allowed = request.headers.get("metadata") == "True"
        return Reply(json.dumps({"value": self.subject_token})) if allowed else Reply("", 400)

    def metadata(self, request):
        if request.headers.get("metadata-flavor") != "Google":
            return Reply("Missing Metadata-Flavor:Google header.", 403)
        path = request.path.removeprefix("/computeMetadata/v1/")
        if path == "instance/service-accounts/default/token" and not self.bound:
            text = (
                "Unable to generate access token; IAM returned 403 Forbidden: Permission "
                "'iam.serviceAccounts.getAccessToken' denied.\nA policy binding may be missing.\n"
            )
            return Reply(text, 403, {"Content-Type": "text/plain"})
        if path == "instance/service-accounts/default/token":
            return self.grant("instance")
        return Reply(self.project) if path == "project/project-id" else Reply("Not Found", 404)
