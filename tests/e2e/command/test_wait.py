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
TYPED = {
    "A": "192.0.2.5",
    "AAAA": "2001:DB8::5",
    "MX": "10 Mail.example.net.",
    "SRV": "1 2 443 web.example.net.",
    "CAA": '0 issue "letsencrypt.org"',
    "PTR": "host.example.net.",
    "HTTPS": "1 . alpn=h2,h3 port=8443",
    "SVCB": "1 svc.example.net. ipv4hint=192.0.2.1",
    "TLSA": f"3 1 1 {'ab' * 32}",
    "SSHFP": f"4 2 {'CD' * 32}",
    "NAPTR": '10 20 "u" "E2U+sip" "!^.*$!sip:a@example.net!" .',
    "DNAME": "example.net.",
}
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
_acme-challenge TXT "first Token"
_acme-challenge TXT "sec" "ond \\"one\\""
_acme-challenge.far CNAME challenge.amazonaws.com.
loop CNAME loop
child DS 1 13 2 {"AB" * 32}
{"".join(f"typed {kind} {value}{chr(10)}" for kind, value in TYPED.items())}
{MANY}"""
AWS = f"@ NS ns.example.com.\n{HOST}. A 203.0.113.1\n{HOST}. A 203.0.113.2\n"
AWS += "challenge TXT delegated\n"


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


@pytest.mark.parametrize("direct", [True, False])
def test_the_values_of_every_type(clouddns, port, direct):
    where = authoritative(port) if direct else ["--resolver", f"127.0.0.1:{port}"]
    for label, kind, *values in [
        ("_acme-challenge", "txt", "first Token", 'second "one"'),
        ("_acme-challenge", "TXT", "first Token"),
        ("_acme-challenge.far", "TXT", "delegated"),
        ("chain", "CNAME", "cname.example.com"),
        ("child", "NS", "ns.child.example.com"),
        ("child", "DS", f"1 13 2 {'ab' * 32}"),
        *(("typed", kind, value) for kind, value in TYPED.items()),
    ]:
        flags = ["--type", kind, *(f"--target={value}" for value in values), *where]
        done = clouddns.json("wait", f"{label}.example.com", *flags, "--timeout", "5s")
        assert (done["resolved"], done["type"]) == (True, kind.upper())


@pytest.mark.parametrize(
    ("label", "seen"),
    [
        ("_acme-challenge", 'TXT "first Token", "second \\"one\\""; "first token" is missing'),
        ("_acme-challenge.far", 'TXT "delegated"; "first token" is missing'),
        ("www", "www.example.com has no TXT record"),
        ("new", "no such name"),
        ("loop", "form a loop"),
    ],
)
def test_a_value_that_is_missing(clouddns, port, label, seen):
    flags = ["--type", "TXT", "--target", "first token", *authoritative(port), "--timeout", "500ms"]
    assert seen in clouddns("wait", f"{label}.example.com", *flags, status=1).stderr


@pytest.mark.parametrize(
    ("kind", "said"), [("TXXT", "use A, AAAA"), ("MX", "PREFERENCE HOST"), ("A,MX", "one record")]
)
def test_a_wrong_type_or_value(clouddns, kind, said):
    flags = ["--type", kind, "--target", "x", "--resolver", "127.0.0.1:1", "--timeout", "1s"]
    assert said in clouddns("wait", "a.example.com", *flags, status=2).stderr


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
