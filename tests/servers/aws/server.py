"""The HTTP side: dispatch, the request log and faults."""

import gzip
import ssl
import sys
import threading
from email.utils import formatdate
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

from .balancers import Classic, Ec2, Modern, Network
from .identity import Identity
from .route53 import Route53, route
from .wire import Many, Refusal, Reply, Request, xml


class Aws(ThreadingHTTPServer):
    """Use it in a `with` block. The state is in `route53`, `network` and `identity`.

    `requests` logs every call. `denied` holds actions to refuse. `before` and `after` add faults.
    With `bare_batch_errors`, InvalidChangeBatch comes in its second shape.
    """

    def __init__(self, access_key_id, secret_access_key, certificate=None):
        super().__init__(("127.0.0.1", 0), Handler)
        if certificate:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(certificate)
            self.socket = context.wrap_socket(self.socket, server_side=True)
        self.url = f"http{'s' if certificate else ''}://127.0.0.1:{self.server_address[1]}"
        self.route53, self.network, self.identity = Route53(), Network(), Identity()
        self.identity.add_key(access_key_id, secret_access_key, "user")
        self.add_zone = self.route53.add_zone
        self.apis = {
            "2012-06-01": ("elasticloadbalancing", Classic(self.network)),
            "2015-12-01": ("elasticloadbalancing", Modern(self.network)),
            "2016-11-15": ("ec2", Ec2(self.network)),
            "2011-06-15": ("sts", self.identity),
        }
        self.requests, self.denied, self.crashes = [], set(), []
        self.bare_batch_errors = False
        self.hooks = {"before": [], "after": []}
        self.lock, self.closing = threading.Lock(), threading.Event()
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def __exit__(self, *_):
        self.closing.set()
        self.shutdown()
        self.server_close()
        assert not self.crashes, self.crashes

    def handle_error(self, *_):
        if not isinstance(sys.exc_info()[1], OSError):
            self.crashes.append(repr(sys.exc_info()[1]))

    def before(self, action, fault, times=1):
        """Meet the next `times` (None: all) calls of an action with a fault, before they run.

        It is a Reply, a Refusal, or a function of the request that may give either.
        """
        self.hooks["before"].append([action, fault, times])

    def after(self, action, fault, times=1):
        """The same once a call has taken effect. A function also gets the true Reply."""
        self.hooks["after"].append([action, fault, times])

    def calls(self, action):
        return [request for request in self.requests if request.action == action]

    def interfere(self, when, request, *more):
        for hook in self.hooks[when]:
            action, fault, times = hook
            if action == request.action and times != 0:
                hook[2] = times and times - 1
                outcome = fault(request, *more) if callable(fault) else fault
                if isinstance(outcome, Refusal):
                    raise outcome
                return outcome if isinstance(outcome, Reply) else None
        return None

    def admit(self, request, service):
        if request.action != "AssumeRoleWithWebIdentity":
            self.identity.check(request, service)
        if request.action in self.denied:
            code = "UnauthorizedOperation" if service == "ec2" else "AccessDenied"
            raise Refusal(code, "You are not authorized to perform this operation.", 403)

    def dns_call(self, request):
        self.admit(request, "route53")
        return self.route53.answer(request)

    def form_call(self, request):
        service, api = self.apis.get(request.form.get("Version"), (None, None))
        if not request.action[:1].isupper() or not hasattr(api, request.action):
            raise Refusal("InvalidAction", f"Could not find operation {request.action}")
        self.admit(request, service)
        tree = getattr(api, request.action)(request)
        if service != "ec2":
            tree = {f"{request.action}Result": tree}
        return Reply(xml({f"{request.action}Response": tree}, "item" if service == "ec2" else "member"))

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
        with self.lock:
            self.requests.append(request)
            try:
                if reply := self.interfere("before", request):
                    return reply
                reply = handler(request)
                return self.interfere("after", request, reply) or reply
            except Refusal as refusal:
                return self.refuse(request, refusal)


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        url = urlsplit(self.path)
        headers = {name.lower(): value for name, value in self.headers.items()}
        length = int(headers.get("content-length", 0))
        if len(body := self.rfile.read(length)) < length:
            return
        query = dict(parse_qsl(url.query, keep_blank_values=True))
        request = Request(self.command, url.path, query, headers, body, self.client_address[1])
        reply = self.server.answer(request)
        self.close_connection = reply.cut or reply.lost or reply.stall
        if reply.stall:
            self.server.closing.wait()
        elif not reply.lost:
            self.send(reply, "gzip" in headers.get("accept-encoding", ""))

    do_POST = do_PUT = do_GET

    def send(self, reply, may_compress):
        body = reply.body.encode() if isinstance(reply.body, str) else reply.body
        date = formatdate(self.server.identity.now(), usegmt=True)
        headers = {"Content-Type": "text/xml", "Date": date} | reply.headers
        if may_compress and len(body) > 4096:
            body, headers["Content-Encoding"] = gzip.compress(body, 1), "gzip"
        self.send_response_only(reply.status)
        for name, value in (headers | {"Content-Length": len(body)}).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body[: len(body) // 2] if reply.cut else body)

    def log_message(self, *_):
        pass
