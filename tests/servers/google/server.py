"""Dispatch. Every request and answer of the two APIs is checked against its discovery document."""

import json
from urllib.parse import parse_qsl

from google.auth.credentials import AnonymousCredentials
from googleapiclient.discovery import build_from_document

from ..loopback import Reply, Server
from . import permissions
from .compute import Compute
from .discovery import ApiError, Violation, api, parse_fields, trim
from .dns import Dns
from .identity import SECRET, Identity

TOKEN = f"{SECRET}-fixed"
WRITES = ("create", "delete", "patch", "insert", "addInstances", "removeInstances", "setNamedPorts")


class FixedToken(AnonymousCredentials):
    def before_request(self, request, method, url, headers):
        headers["authorization"] = f"Bearer {TOKEN}"


class Google(Server):
    """The state is in `dns`, `compute` and `identity`.

    An action is a method's id, such as "dns.changes.create", or else "oauth", "exchange",
    "workforce", "impersonate", "subject" or "metadata". A message that breaks the rules fails the
    test.
    """

    content_type = "application/json; charset=UTF-8"
    refusal_type = ApiError

    def __init__(self, project="example-project", certificate=None):
        super().__init__(certificate)
        self.project = project
        self.dns, self.compute = Dns(), Compute(project)
        self.identity = Identity(self.url, project)
        self.add_zone = self.dns.add_zone
        self.granted = None  # the caller's IAM permissions; None for all

    def spec(self, name="google", **settings):
        """A provider SPEC that leads here. A setting of None is left out."""
        usual = {"project": self.project, "access_token": TOKEN}
        settings = usual | {"endpoint": self.url, "auth_endpoint": self.url} | settings
        return f"{name}:" + ",".join(f"{k}={v}" for k, v in settings.items() if v is not None)

    def client(self, name):
        """Google's own client for "dns" or "compute", pointed here."""
        document = api(name).document
        options = {"api_endpoint": f"{self.url}/{document['servicePath']}"}
        copy = json.dumps(document)
        return build_from_document(copy, credentials=FixedToken(), client_options=options)

    def writes(self):
        return [request for request in self.requests if request.action.endswith(WRITES)]

    def may_compress(self, request):
        return super().may_compress(request) and "gzip" in request.headers.get("user-agent", "")

    def refuse(self, request, refusal):
        request.refusal = refusal.reason
        return Reply(json.dumps(refusal.body), refusal.status)

    def api_call(self, request, name, method, parameters):
        self.identity.check(request)
        if request.action in self.denied or parameters["project"] != self.project:
            raise ApiError(403, "forbidden", "Forbidden")
        body = json.loads(request.body) if request.body else None
        if body is not None and "json" not in request.headers.get("content-type", ""):
            raise Violation("a body must be sent as JSON")
        api(name).check_request(method, parameters, body)
        if self.granted is not None:
            for lacking in (
                permissions.needed(request, parameters, body, self.compute) - self.granted
            ):
                raise ApiError(403, "forbidden", f"Required '{lacking}' permission")
        if "response" not in method:
            getattr(self, name).handlers[request.action](parameters, body)
            return Reply("", 204)
        selection = parse_fields(parameters.get("fields", ""))
        api(name).check_fields(method["response"], selection)
        answer = getattr(self, name).handlers[request.action](parameters, body)
        api(name).check(method["response"], answer, "answer")
        return Reply(json.dumps(trim(answer, selection)))

    def answer(self, request):
        name = request.path.split("/")[1]
        if name in ("dns", "compute"):
            served = getattr(self, name).handlers
            method, found = api(name).route(served, request.method, request.path)
            request.action = method["id"]
            return self.run(request, lambda r: self.api_call(r, name, method, found | r.query))
        if request.path.endswith(":generateAccessToken"):
            request.action = "impersonate"
        elif name == "computeMetadata":
            request.action = "metadata"
        else:
            paths = {"/token": "oauth", "/v1/token": "exchange", "/subject": "subject"}
            paths["/v1/oauthtoken"] = "workforce"
            request.action = paths[request.path]
            request.form = dict(parse_qsl(request.body.decode()))
        return self.run(request, getattr(self.identity, request.action))
