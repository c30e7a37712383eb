"""A TCP proxy in front of a real name server. It logs requests, and injects faults."""

import socket
import socketserver
import threading

import dns.message
import dns.opcode
import dns.rdatatype


def frame(wire):
    return len(wire).to_bytes(2, "big") + wire


def read_message(stream):
    size = int.from_bytes(stream.read(2), "big")
    return stream.read(size)


def kind_of(wire):
    """One of UPDATE, SOA, AXFR and IXFR."""
    message = dns.message.from_wire(wire, question_only=True)
    if message.opcode() == dns.opcode.UPDATE:
        return "UPDATE"
    return dns.rdatatype.to_text(message.question[0].rdtype)


class DnsProxy(socketserver.ThreadingTCPServer):
    """Use it in a `with` block. `requests` holds the kind of each request."""

    daemon_threads = True

    def __init__(self, target_port):
        super().__init__(("127.0.0.1", 0), Handler)
        self.target, self.port = ("127.0.0.1", target_port), self.server_address[1]
        self.requests, self.hooks, self.crashes = [], {"before": [], "after": []}, []
        self.closing = threading.Event()
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def __exit__(self, *_):
        self.closing.set()
        self.shutdown()
        self.server_close()
        assert not self.crashes, self.crashes

    def before(self, kind, fault, times=1):
        """`fault` gets the next `times` (None: all) requests of a kind, as bytes.

        It gives None to go on, a Reply that is lost or stalls, or a list of messages to send as the
        response. It may also be that Reply itself.
        """
        self.hooks["before"].append([kind, fault, times])

    def after(self, kind, fault, times=1):
        """The same for the messages of responses."""
        self.hooks["after"].append([kind, fault, times])

    def calls(self, kind):
        return [request for request in self.requests if request == kind]

    def run_hooks(self, when, kind, wire):
        for hook in self.hooks[when]:
            hooked, fault, times = hook
            if hooked == kind and times != 0:
                hook[2] = times and times - 1
                return fault(wire) if callable(fault) else fault
        return None


class Handler(socketserver.StreamRequestHandler):
    def handle(self):
        try:
            self.relay(read_message(self.rfile))
        except OSError:
            pass
        except Exception as error:
            self.server.crashes.append(repr(error))

    def deliver(self, outcome):
        """Returns whether the connection stays open."""
        if isinstance(outcome, list):
            self.wfile.write(b"".join(map(frame, outcome)))
        elif outcome.stall:
            self.server.closing.wait()
        return isinstance(outcome, list)

    def relay(self, request):
        if not request:
            return
        kind = kind_of(request)
        self.server.requests.append(kind)
        if outcome := self.server.run_hooks("before", kind, request):
            self.deliver(outcome)
            return
        with socket.create_connection(self.server.target) as upstream:
            upstream.sendall(frame(request))
            threading.Thread(target=self.close_with_client, args=(upstream,), daemon=True).start()
            with upstream.makefile("rb") as responses:
                while wire := read_message(responses):
                    if not self.deliver(self.server.run_hooks("after", kind, wire) or [wire]):
                        return

    def close_with_client(self, upstream):
        try:
            self.request.recv(1)
            upstream.shutdown(socket.SHUT_RDWR)
        except OSError:
            pass
