"""`clouddns wait` against Knot. Every run names its resolver, so none but loopback is asked."""

import signal
import socket

import dns.message
import dns.query
import pytest
from harness import free_port
from knot_server import knot, write_zone

HOST = "web-1001.us-east-1.elb.amazonaws.com"
MANY = "".join(f"many A 198.51.100.{number}\n" for number in range(1, 120))
PARENT = f"""
@ NS ns
ns A 127.0.0.1
www A 192.0.2.1
www AAAA 2001:db8::1
alias A 203.0.113.2
stale A 203.0.113.9
cname CNAME dualstack.{HOST}.
chain CNAME cname
child NS ns.child
ns.child A 127.0.0.2
{MANY}"""
AWS = f"@ NS ns.example.com.\n{HOST}. A 203.0.113.1\n{HOST}. A 203.0.113.2\n"


@pytest.fixture(scope="module")
def port(tmp_path_factory):
    """The port of a Knot that serves example.com, and stands in for a resolver."""
    chosen, zones = free_port(), {"example.com": PARENT, "amazonaws.com": AWS}
    with knot(tmp_path_factory.mktemp("knot"), ["127.0.0.1"], chosen, zones):
        yield chosen


def authoritative(port):
    return ["--bootstrap", f"127.0.0.1:{port}", "--server-port", port, "--interval", "50ms"]


@pytest.mark.parametrize("direct", [True, False])
@pytest.mark.parametrize(
    ("label", "targets"),
    [
        ("WWW", ["192.0.2.1", "2001:DB8:0::1"]),
        ("cname", [HOST]),
        ("chain", [f"{HOST.upper()}."]),
        ("alias", [HOST]),
        ("many", ["198.51.100.1", "198.51.100.119"]),
    ],
)
def test_a_name_that_resolves(clouddns, port, direct, label, targets):
    flags = authoritative(port) if direct else ["--resolver", f"127.0.0.1:{port}"]
    flags += [word for target in targets for word in ("--target", target)]
    assert clouddns.json("wait", f"{label}.example.com", *flags, "--timeout", "20s")["resolved"]


@pytest.mark.parametrize(
    ("name", "target", "seen"),
    [
        ("stale.example.com", HOST, f"says 203.0.113.9, not {HOST}"),
        ("cname.example.com", "other.example.com", f"CNAME dualstack.{HOST}"),
        ("new.example.com", HOST, "no such name"),
        ("www.example.org", HOST, "refuses to answer"),
        ("www.example.com", "elb://us-east-1/web", "no load balancer web"),
    ],
)
def test_a_timeout_says_what_was_last_seen(clouddns, aws, port, name, target, seen):
    flags = ["--target", target, *authoritative(port), "--timeout", "700ms", "-o", "json"]
    result = clouddns("wait", name, *flags, status=1)
    assert not result.json["resolved"] and seen in result.json["seen"]
    assert "timed out" in result.stderr and seen in result.stderr


def test_a_load_balancer_that_appears_later(clouddns, aws, port):
    aws.after("DescribeLoadBalancers", lambda *_: None, times=3)
    aws.after("DescribeLoadBalancers", lambda *_: aws.network.add_balancer("web"))
    flags = ["--target", "elb://us-east-1/web", *authoritative(port), "--timeout", "20s"]
    assert "alias.example.com resolves" in clouddns("wait", "alias.example.com", *flags).stdout
    assert len(aws.calls("DescribeLoadBalancers")) > 4


def test_a_delegated_name_is_seen_once_it_is_written(clouddns, port, tmp_path_factory):
    folder, apex = tmp_path_factory.mktemp("child"), "@ NS ns\nns A 127.0.0.2\n"
    with knot(folder, ["127.0.0.2"], port, {"child.example.com": apex}) as server:
        flags = ["--target", "192.0.2.7", *authoritative(port), "--timeout", "20s", "--verbose"]
        process = clouddns.start("wait", "new.child.example.com", *flags)
        assert f"127.0.0.2:{port} says that there is no such name" in process.stderr.readline()
        write_zone(folder, "child.example.com", f"{apex}new A 192.0.2.7\n", serial=2)
        server.send_signal(signal.SIGHUP)
        assert process.wait(30) == 0


def test_a_silent_server_can_be_interrupted(clouddns):
    with socket.socket(type=socket.SOCK_DGRAM) as silent:
        silent.bind(("127.0.0.1", 0))
        silent.settimeout(20)
        flags = ["--target", HOST, "--bootstrap", f"127.0.0.1:{silent.getsockname()[1]}"]
        process = clouddns.start("wait", "new.apps.example.com", *flags)
        # A resolver is asked for the zone, never for the name, whose absence it would cache.
        assert dns.message.from_wire(silent.recv(512)).question[0].to_text() == "example.com. IN NS"
        process.terminate()
        assert process.wait(20) == 1 and "cancelled" in process.stderr.read()


@pytest.mark.parametrize(
    ("name", "target", "resolver"),
    [
        ("a..example.com", HOST, "127.0.0.1:1"),
        ("a.example.com", "192.0.2.300", "127.0.0.1:1"),
        ("a.example.com", "odd://x", "127.0.0.1:1"),
        ("a.example.com", HOST, "127.0.0.1:70000"),
    ],
)
def test_wrong_usage(clouddns, name, target, resolver):
    clouddns("wait", name, "--target", target, "--resolver", resolver, "--timeout", "1s", status=2)
