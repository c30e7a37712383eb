"""Keys, signatures, lost responses and dying servers."""

import signal
import time
from unittest import mock

import dns.flags
import dns.message
import dns.rrset
import dns.tsig
import pytest
from clouds import many, want
from name_servers import (
    ALGORITHMS,
    KEY,
    OTHER_SECRET,
    SECRET,
    Bind,
    Knot,
    key_item,
    key_statement,
    rfc2136,
)
from objects import eventually
from planning import test_situations
from servers.loopback import Reply

A = "192.0.2.1"
SOA = dns.rrset.from_text("example.com.", 60, "IN", "SOA", "ns.example.net. me. 7 60 60 60 60")
WWW = dns.rrset.from_text("www.example.com.", 60, "IN", "A", A)


def use_key(cloud, text, **settings):
    file = cloud.clouddns.folder / "own.key"
    file.write_text(text)
    cloud.use(key_file=file, **settings)


def test_each_algorithm(cloud):
    for algorithm in ALGORITHMS:
        use_key(cloud, "".join(map(key_statement, ALGORITHMS)), key_name=f"{algorithm}-KEY.")
        cloud.run("apply", [want(algorithm, A)])
        assert cloud.zone.lines() == [f"{algorithm} A 300 {A}"]


@pytest.mark.parametrize(
    "text",
    [
        f"sha256-key:{SECRET}",
        f"hmac-sha512:sha512-key:{SECRET}\r\n",
        f'/* key "old" {{ secret "x"; }}; */ // a key\n# key\n{key_statement("md5")}',
        f'key sha1-key{{secret "{SECRET}";algorithm HMAC-SHA1;}};',
        f"key:\n{key_item('sha384')}acl:\n  - id: update\n    key: sha384-key\n",
    ],
)
def test_forms_of_a_key_file(on_bind, text):
    use_key(on_bind, text)
    assert on_bind.run("plan", [want("a", A)]).codes == []


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("", "no TSIG key"),
        (SECRET, "no TSIG key"),
        (key_statement() + key_statement("md5"), "several keys"),
        (key_statement("sha3"), "algorithm"),
        (key_statement(secret=SECRET[:-2]), "base64"),
        (f"{OTHER_SECRET}:sha256-key:hmac-sha256", "algorithm"),
    ],
)
def test_a_bad_key_file_is_named_but_not_quoted(on_bind, text, says):
    use_key(on_bind, text)
    said = on_bind.run("plan", [], status=None).stderr
    assert says in said and "own.key" in said and SECRET[:20] not in said
    assert OTHER_SECRET[:20] not in said
    assert on_bind.server.requests == []


@pytest.mark.parametrize(
    ("text", "says"),
    [(key_statement(secret=OTHER_SECRET), "BADSIG"), (f"unknown:{SECRET}", "BADKEY")],
)
def test_a_key_that_the_server_refuses(cloud, text, says):
    use_key(cloud, text)
    result = cloud.run("apply", [want("a", A)], status=None)
    assert result.returncode != 0 and says in result.stderr and cloud.writes() == []


def test_a_rotated_key_is_read_again(on_bind):
    use_key(on_bind, key_statement(secret=OTHER_SECRET))
    on_bind.server.before("AXFR", lambda _: use_key(on_bind, key_statement()))
    on_bind.sync([want("a", A)])


def forge(request, key=KEY, signed="s", clock=0):
    """A transfer with one message for each letter. Those with an "s" are signed."""
    query = dns.message.from_wire(request, keyring=KEY)
    messages, context = [], None
    for index, letter in enumerate(signed):
        response = dns.message.make_response(query)
        response.answer = [SOA] * (index == 0) + [WWW] + [SOA] * (index == len(signed) - 1)
        response.keyring = key
        if letter != "s":
            response.tsig = None
        with mock.patch("dns.message.time", mock.Mock(time=lambda: time.time() + clock)):
            messages.append(response.to_wire(multi=True, tsig_ctx=context))
        if letter == "s":
            context = response.tsig_ctx
        elif context:
            context.update(messages[-1])
    return messages


@pytest.mark.parametrize("signed", ["s", "sss", "s--s-s"])
def test_a_transfer_that_signatures_cover_is_taken(on_bind, signed):
    on_bind.server.before("AXFR", lambda request: forge(request, signed=signed), None)
    assert on_bind.run("plan", [want("www", A)], status=3).codes == ["not-owned"]


@pytest.mark.parametrize(
    ("options", "says"),
    [
        ({"signed": "-"}, "is not signed"),
        ({"signed": "-s"}, "is not signed"),
        ({"signed": "ss-"}, "the end of the transfer is not signed"),
        ({"signed": "s" + "-" * 100 + "s"}, "is not signed"),
        ({"key": dns.tsig.Key("sha256-key", OTHER_SECRET)}, "does not match"),
        ({"clock": -400}, "the time in the response's signature"),
    ],
)
def test_any_other_transfer_fails_the_zone(on_bind, options, says):
    on_bind.server.before("AXFR", lambda request: forge(request, **options), None)
    result = on_bind.run("apply", [want("a", A)], status=3)
    assert result.codes == ["zone-failed"] and says in result.stderr and on_bind.writes() == []


def test_a_changed_byte_in_a_later_message_is_noticed(cloud):
    cloud.sync([*many(600), want("zz", "198.51.100.77")])
    old, new = bytes([198, 51, 100, 77]), bytes([198, 51, 100, 78])
    cloud.server.after("AXFR", lambda wire: [wire.replace(old, new)], None)
    assert "does not match" in cloud.run("plan", [], status=3).stderr


def test_a_transfer_that_is_cut_short_is_not_a_small_zone(on_bind):
    on_bind.server.before("AXFR", lambda request: forge(request, signed="ss")[:1], None)
    assert on_bind.run("apply", [want("a", A)], status=3).codes == ["zone-failed"]


def test_an_unsigned_success_is_not_believed(on_bind):
    def agree(request):
        response = dns.message.make_response(dns.message.from_wire(request, keyring=KEY))
        response.tsig = None
        return [response.to_wire()]

    on_bind.server.before("UPDATE", agree)
    on_bind.sync([want("a", A)])
    assert len(on_bind.writes()) == 2


@pytest.mark.parametrize("when", ["before", "after"])
def test_a_lost_response_is_read_back(cloud, when):
    test_situations.test_a_lost_answer_is_read_back(cloud, when)


@pytest.mark.parametrize("program", [Bind, pytest.param(Knot, marks=pytest.mark.unsanitized)])
def test_a_server_that_is_killed_during_an_apply(clouddns, tmp_path_factory, program):
    with (
        program(tmp_path_factory.mktemp("server"), ["example.com"]) as primary,
        rfc2136(clouddns, primary) as cloud,
    ):
        cloud.server.after("UPDATE", lambda _: None)
        cloud.server.after("UPDATE", lambda _: primary.kill() or Reply(lost=True))
        assert cloud.run("apply", many(350), status=None).returncode != 0
        primary.start()
        assert 0 < len(cloud.zone.lines()) == cloud.zone.marker_count() < 350
        cloud.sync(many(350))
        assert len(cloud.zone.lines()) == cloud.zone.marker_count() == 350


def test_the_next_server_is_used_when_one_is_down(on_bind, closed_port):
    on_bind.spec = on_bind.spec.replace(":", f":server=127.0.0.1:{closed_port},", 1)
    on_bind.sync([want("a", A)])


def test_a_silent_server_fails_its_zone_after_one_timeout(on_bind):
    on_bind.use(timeout="200ms")
    on_bind.server.before("AXFR", Reply(stall=True), None)
    result = on_bind.run("apply", [want("a", A)], status=3)
    assert "does not answer" in result.stderr and len(on_bind.server.requests) <= 2


def test_a_signal_and_a_deadline_end_a_request(on_bind):
    on_bind.use(timeout="1h")
    on_bind.server.before("AXFR", Reply(stall=True), None)
    process = on_bind.clouddns.start("plan", *on_bind.flags([want("a", A)]))
    eventually(lambda: on_bind.server.requests)
    process.send_signal(signal.SIGINT)
    assert process.wait(20) != 0
    assert "timed out" in on_bind.run("plan", [], "--timeout", "200ms", status=1).stderr


def test_wait_returns_once_the_secondary_has_the_serial(on_bind):
    def serve_old_serial(request):
        response = dns.message.make_response(dns.message.from_wire(request))
        response.flags |= dns.flags.AA
        response.answer = [dns.rrset.from_text("example.com.", 60, "IN", "SOA", ". . 0 1 1 1 1")]
        return [response.to_wire()]

    on_bind.use(secondary=f"127.0.0.1:{on_bind.server.port}")
    on_bind.server.before("SOA", serve_old_serial, 2)
    on_bind.run("apply", [want("a", A)], "--wait")
    assert on_bind.server.requests == ["AXFR", "UPDATE", "IXFR", "SOA", "SOA", "SOA"]


def test_wait_asks_the_zones_own_name_servers(clouddns, tmp_path_factory, closed_port):
    folder = tmp_path_factory.mktemp("server")
    primary = Knot(folder, ["example.com"])
    (folder / "example.com.zone").write_text(
        "$TTL 60\n@ SOA ns me 1 60 60 3600 60\n@ NS ns\nns A 127.0.0.1\n"
    )
    (clouddns.folder / "a.yaml").write_text(f"endpoints: [{want('a', A)}]")
    (clouddns.folder / "none.yaml").write_text("endpoints: []")
    with primary:

        def apply(file, port, *args, **options):
            spec = primary.spec(secondary=None, secondary_port=port)
            flags = ["--provider", spec, "--owner", "me", "--wait"]
            return clouddns("apply", "-f", file, *flags, *args, **options)

        apply("a.yaml", primary.port)
        said = apply("none.yaml", closed_port, "--timeout", "2s", status=1).stderr
        assert f"127.0.0.1:{closed_port} does not yet serve the serial 3" in said


def test_a_zone_that_the_server_does_not_have(cloud):
    cloud.use("exmaple.com")
    (problem,) = cloud.run("plan", [], status=3).json["problems"]
    assert "check that it has this zone" in problem["message"]
