"""Who is calling: signatures, STS, and the container and instance credential services."""

import json
import re
import time
from calendar import timegm
from dataclasses import dataclass

from botocore.auth import SigV4Auth
from botocore.awsrequest import AWSRequest
from botocore.credentials import Credentials

from ..loopback import Reply
from .wire import Refusal

AUTHORIZATION = re.compile(
    r"AWS4-HMAC-SHA256 Credential=([^/]+)/\d{8}/([^/]+)/([^/]+)/aws4_request, "
    r"SignedHeaders=([^,]+), Signature=(\w+)"
)
ROLES = "/latest/meta-data/iam/security-credentials/"


@dataclass
class Key:
    secret: str
    principal: str
    token: str | None = None
    expires: float = float("inf")


class Identity:
    def __init__(self):
        self.keys = {}
        self.roles = {}  # ARN: (the trusted principal, web identity token or "*"; external id)
        self.clock_ahead = 0  # seconds
        self.lifetime = 3600  # of the keys that it hands out
        self.container_token = None
        self.instance_role = "node-role"

    def now(self):
        return time.time() + self.clock_ahead

    def add_key(self, key_id, secret, principal=None, token=None):
        self.keys[key_id] = Key(secret, principal or key_id, token)

    def add_role(self, name, trusts, external_id=None):
        arn = f"arn:aws:iam::111122223333:role/{name}"
        self.roles[arn] = trusts, external_id
        return arn

    def issue(self, principal, token_field="SessionToken"):
        number, expires = len(self.keys), self.now() + self.lifetime
        key = Key(f"issued-secret-{number}", principal, f"issued/token+{number}=", expires)
        self.keys[f"ASIA{number}"] = key
        return {
            "AccessKeyId": f"ASIA{number}",
            "SecretAccessKey": key.secret,
            token_field: key.token,
            "Expiration": time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(expires)),
        }

    def check(self, request, service):
        """Have botocore sign the same request, and compare."""
        found = AUTHORIZATION.fullmatch(request.headers.get("authorization", ""))
        if not found:
            raise Refusal("MissingAuthenticationToken", "Missing Authentication Token", 403)
        request.key, request.region, signed_service, names, signature = found.groups()
        key, token = self.keys.get(request.key), request.headers.get("x-amz-security-token")
        if not key or key.token != token:
            raise Refusal("InvalidClientTokenId", "The security token is invalid.", 403)
        stamp = request.headers["x-amz-date"]
        if abs(timegm(time.strptime(stamp, "%Y%m%dT%H%M%SZ")) - self.now()) > 300:
            raise Refusal("SignatureDoesNotMatch", f"Signature expired: {stamp}", 403)
        if key.expires < self.now():
            raise Refusal("ExpiredToken", "The security token is expired", 403)
        needed = {name for name in request.headers if name.startswith("x-amz-")}
        same = AWSRequest(
            request.method,
            f"http://{request.headers['host']}{request.path}",
            {name: request.headers[name] for name in needed | set(names.split(";"))},
            request.body,
            request.query,
        )
        same.context["timestamp"] = stamp
        signer = SigV4Auth(Credentials(request.key, key.secret), service, request.region)
        canonical = signer.canonical_request(same)
        expected = signer.signature(signer.string_to_sign(same, canonical), same)
        homes = ("us-east-1", "cn-northwest-1", "us-gov-west-1")
        if (signature, signed_service) != (expected, service) or (
            service == "route53" and request.region not in homes
        ):
            message = "The request signature we calculated does not match.\n\n"
            message += f"The Canonical String for this request should have been\n'{canonical}'"
            raise Refusal("SignatureDoesNotMatch", message, 403)

    def assume(self, request, caller):
        form = request.form
        if not re.fullmatch(r"[\w+=,.@-]{2,64}", form.get("RoleSessionName", "")):
            raise Refusal("ValidationError", "RoleSessionName is not valid")
        trusted = [(principal, form.get("ExternalId")) for principal in (caller, "*")]
        if self.roles.get(form["RoleArn"]) not in trusted:
            raise Refusal("AccessDenied", f"{caller} may not assume {form['RoleArn']}", 403)
        return {"Credentials": self.issue(form["RoleArn"])}

    def AssumeRole(self, request):
        return self.assume(request, self.keys[request.key].principal)

    def AssumeRoleWithWebIdentity(self, request):
        return self.assume(request, request.form["WebIdentityToken"])

    def container(self, request):
        if request.headers.get("authorization") != self.container_token:
            return Reply("wrong token", 403)
        return Reply(json.dumps(self.issue("container", "Token")))

    def instance(self, request):
        if (request.method, request.path) == ("PUT", "/latest/api/token"):
            asked = "x-aws-ec2-metadata-token-ttl-seconds" in request.headers
            return Reply("session==") if asked else Reply("", 400)
        if request.headers.get("x-aws-ec2-metadata-token") != "session==":
            return Reply("", 401)
        if self.instance_role and request.path == ROLES:
            return Reply(self.instance_role)
        if request.path == f"{ROLES}{self.instance_role}":
            return Reply(json.dumps({"Code": "Success"} | self.issue("instance", "Token")))
        return Reply("", 404)
