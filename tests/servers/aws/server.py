"""Routes each request to its API."""

import time
from urllib.parse import parse_qsl

from ..loopback import Reply, Server
from .balancers import Classic, Ec2, ElbV2, Network
from .identity import Identity
from .route53 import Route53, route
from .wire import Many, Refusal, xml


class Aws(Server):
    """The state is in `route53`, `network` and `identity`.

    A logged request also has its `time`, and if it is signed its `key` and `region`. With
    `bare_batch_errors`, InvalidChangeBatch comes in its second shape.
    """

    content_type = "text/xml"
    refusal_type = Refusal

    def __init__(self, access_key_id, secret_access_key, certificate=None):
        super().__init__(certificate)
        self.route53, self.network, self.identity = Route53(), Network(), Identity()
        self.identity.add_key(access_key_id, secret_access_key, "user")
        self.add_zone = self.route53.add_zone
        self.apis = {
            "2012-06-01": ("elasticloadbalancing", Classic(self.network)),
            "2015-12-01": ("elasticloadbalancing", ElbV2(self.network)),
            "2016-11-15": ("ec2", Ec2(self.network)),
            "2011-06-15": ("sts", self.identity),
        }
        self.bare_batch_errors = False

    def now(self):
        return self.identity.now()

    def admit(self, request, service):
        if request.action != "AssumeRoleWithWebIdentity":
            self.identity.check(request, service)
        if request.action in self.denied:
            code = "UnauthorizedOperation" if service == "ec2" else "AccessDenied"
            raise Refusal(code, "You are not authorized to perform this operation.", 403)

    def dns_call(self, request):
        self.admit(request, "route53")
        request.principal = self.identity.keys[request.key].principal
        return self.route53.answer(request)

    def form_call(self, request):
        service, api = self.apis.get(request.form.get("Version"), (None, None))
        if not request.action[:1].isupper() or not hasattr(api, request.action):
            raise Refusal("InvalidAction", f"Could not find operation {request.action}")
        self.admit(request, service)
        tree = getattr(api, request.action)(request)
        if service != "ec2":
            tree = {f"{request.action}Result": tree}
        return Reply(
            xml({f"{request.action}Response": tree}, "item" if service == "ec2" else "member")
        )

    def refuse(self, request, refusal):
        request.refusal = refusal.code
        error = {"Code": refusal.code, "Message": refusal.message}
        if refusal.code == "InvalidChangeBatch" and self.bare_batch_errors:
            tree = {refusal.code: {"Messages": Many("Message", refusal.messages)}}
        elif request.form.get("Version") == "2016-11-15":
            tree = {"Response": {"Errors": {"Error": error}, "RequestID": "1"}}
        else:
            tree = {"ErrorResponse": {"Error": {"Type": "Sender"} | error, "RequestId": "1"}}
        return Reply(xml(tree), refusal.status)

    def answer(self, request):
        if request.path.startswith("/2013-04-01/"):
            request.action, handler = route(request)[0], self.dns_call
        elif request.path.startswith("/latest/"):
            request.action, handler = "InstanceMetadata", self.identity.instance
        elif request.path == "/container":
            request.action, handler = "ContainerCredentials", self.identity.container
        else:
            request.form = dict(parse_qsl(request.body.decode(), keep_blank_values=True))
            request.action, handler = request.form.get("Action", ""), self.form_call
        request.time = time.monotonic()
        return self.run(request, handler)
