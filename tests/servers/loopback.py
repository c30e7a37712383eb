"""What the strict servers share: HTTP on loopback, the request log and fault hooks."""

import gzip
import ssl
import sys
import threading
from dataclasses import dataclass, field
from email.utils import formatdate
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from time import time
from urllib.parse import parse_qsl, urlsplit


@dataclass
class Request:
    method: str
    path: str
    query: dict
    headers: dict  # names in lower case
    body: bytes
    connection: int  # the client's port
    action: str = ""
    form: dict = field(default_factory=dict)
    principal: str = ""  # who signed it
    refusal: str = ""  # the error code that it got


@dataclass
class Reply:
    body: str | bytes = ""
    status: int = 200
    headers: dict = field(default_factory=dict)
    cut: bool = False  # close the connection in the middle of the body
    lost: bool = False  # close the connection without a response
    stall: bool = False  # never answer


class Server(ThreadingHTTPServer):
    """Use it in a `with` block. A subclass has `answer(request)`, which gives a Reply.

    `requests` logs every call, and `denied` holds actions to refuse. Whatever is in `crashes` at
    the end fails the test.
    """

    content_type = "text/plain"
    refusal_type = ()  # the exception that stands for an error answer

    def __init__(self, certificate=None):
        super().__init__(("127.0.0.1", 0), Handler)
        if certificate:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(certificate)
            self.socket = context.wrap_socket(self.socket, server_side=True)
        self.address = f"127.0.0.1:{self.server_address[1]}"
        self.url = f"http{'s' if certificate else ''}://{self.address}"
        self.requests, self.denied, self.crashes = [], set(), []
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

    def now(self):
        return time()

    def may_compress(self, request):
        return "gzip" in request.headers.get("accept-encoding", "")

    def before(self, action, fault, times=1):
        """Answer the next `times` (None: all) calls of an action with a fault, before they run.

        It is a Reply, a refusal, or a function of the request that may give either.
        """
        self.hooks["before"].append([action, fault, times])

    def after(self, action, fault, times=1):
        """The same once a call has taken effect. A function also gets the true Reply."""
        self.hooks["after"].append([action, fault, times])

    def calls(self, action):
        return [request for request in self.requests if request.action == action]

    def run_hooks(self, when, request, *more):
        for hook in self.hooks[when]:
            action, fault, times = hook
            if action == request.action and times != 0:
                hook[2] = times and times - 1
                outcome = fault(request, *more) if callable(fault) else fault
                if isinstance(outcome, self.refusal_type):
                    raise outcome
                return outcome if isinstance(outcome, Reply) else None
        return None

    def run(self, request, handler):
        """Log a request whose action is known, and answer it between its hooks."""
        with self.lock:
            self.requests.append(request)
            try:
                if reply := self.run_hooks("before", request):
                    return reply
                reply = handler(request)
                return self.run_hooks("after", request, reply) or reply
            except self.refusal_type as refusal:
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
            self.send(reply, self.server.may_compress(request))

    do_POST = do_PUT = do_PATCH = do_DELETE = do_GET

    def send(self, reply, may_compress):
        body = reply.body.encode() if isinstance(reply.body, str) else reply.body
        date = formatdate(self.server.now(), usegmt=True)
        headers = {"Content-Type": self.server.content_type, "Date": date} | reply.headers
        if may_compress and len(body) > 4096:
            body, headers["Content-Encoding"] = gzip.compress(body, 1), "gzip"
        self.send_response_only(reply.status)
        for name, value in (headers | {"Content-Length": len(body)}).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body[: len(body) // 2] if reply.cut else body)

    def log_message(self, *_):
        pass
