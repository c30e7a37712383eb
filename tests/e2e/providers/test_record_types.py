"""HTTPS, SVCB, TLSA, SSHFP, DS, NAPTR and DNAME records."""

import pytest
from clouds import want
from record_samples import ENDPOINTS, LINES, SAMPLES, SHA1, SHA256
from zonefiles import HEAD

ADOPT = ("--adopt", "unowned")


def test_they_are_created_and_removed(cloud):
    cloud.sync(ENDPOINTS)
    assert cloud.zone.lines() == LINES
    cloud.sync([])
    assert cloud.zone.lines() == []
    assert cloud.zone.marker_count() == 0


def test_another_spelling_at_the_provider_is_no_difference(cloud):
    lines = [
        '@ HTTPS 300 1 . ipv6hint="2001:db8:0:0::1" alpn=h2,h3',
        f"host SSHFP 300 4 1 {SHA1.upper()}",
    ]
    cloud.zone.put(*lines)
    cloud.sync([ENDPOINTS[0], ENDPOINTS[4]], *ADOPT)
    assert cloud.zone.lines() == lines
    cloud.sync([])
    assert cloud.zone.lines() == []


def test_name_servers_load_them_from_a_zone_file(zones):
    doh = want(
        "_dns", "1 dns.example.net alpn=h2 dohpath=/q{?dns} mandatory=dohpath key700=a", type="SVCB"
    )
    zones.converge([*ENDPOINTS, doh, want("moved", "example.net", type="DNAME")])
    zones.check_with_servers()
    for _, kind, _, written in SAMPLES:
        assert f" IN {kind} {written}\n" in zones.text()
    assert "moved.example.com 300 DNAME example.net." in zones.records()
    zones.converge([], "--allow-mass-delete")
    assert zones.records() == []


def test_a_zone_file_may_write_them_by_hand(zones):
    lines = f"""\
a HTTPS 1 web ( alpn="h2,h3" ; both
    port=8443 )
a SSHFP 1 1 ( {SHA1[:20]}
    {SHA1[20:].upper()} )
a NAPTR 1 1 "s" "SIP+D2U" "" _sip._udp
b DNAME other
c SSHFP 1 1 zz
d DNAME \\# 3 016100
"""
    zones.file.write_text(HEAD + lines)
    wanted = [
        want("a", "1 web.example.com port=8443 alpn=h2,h3", type="HTTPS"),
        want("a", f"1 1 {SHA1}", type="SSHFP"),
        want("a", '1 1 s SIP+D2U "" _sip._udp.example.com', type="NAPTR"),
        want("b", "other.example.com", type="DNAME"),
    ]
    zones.converge(wanted, *ADOPT)
    assert zones.text().endswith(lines)
    unreadable = [want("c", f"1 1 {SHA1}", type="SSHFP"), want("d", "example.net", type="DNAME")]
    assert len(zones.apply(wanted + unreadable, *ADOPT, status=3).json["problems"]) == 2
    assert zones.text().endswith(lines)


@pytest.mark.parametrize(
    ("kind", "value", "says"),
    [
        ("HTTPS", "alpn=h2", "PRIORITY TARGET"),
        ("HTTPS", "1 alpn=h2", "PRIORITY TARGET"),
        ("HTTPS", "0 example.net alpn=h2", "alias mode"),
        ("HTTPS", "1 . alpn=h2 alpn=h3", "twice"),
        ("HTTPS", "1 . alpn=h2,", "alpn takes"),
        ("HTTPS", "1 . apln=h2", "unknown parameter"),
        ("HTTPS", "1 . no-default-alpn", "needs alpn"),
        ("HTTPS", "1 . mandatory=port", "mandatory must list"),
        ("HTTPS", "1 . ipv4hint=2001:db8::1", "addresses of their family"),
        ("HTTPS", "1 . ech=abc", "base64"),
        ("SVCB", "1 . port=65536", "port takes"),
        ("SVCB", "1 . dohpath=/q", "{?dns}"),
        ("SVCB", '1 . alpn="h2', "quote is not closed"),
        ("TLSA", "3 1 1 abc", "USAGE SELECTOR"),
        ("TLSA", f"3 1 1 {SHA1}", "wrong length"),
        ("SSHFP", f"256 1 {SHA1}", "ALGORITHM"),
        ("SSHFP", f"1 1 {SHA256}", "wrong length"),
        ("DS", "1 13 2", "KEY-TAG"),
        ("NAPTR", '1 1 "s" "x" ""', "ORDER PREFERENCE"),
        ("NAPTR", '1 1 "u" "x" "!a!b" .', "regular expression"),
        ("NAPTR", '1 1 "u" "x" "!(a!b!" .', "regular expression"),
        ("NAPTR", r'1 1 "u" "x" "!a!\\1!" .', "regular expression"),
        ("DNAME", "192.0.2.1", "ends in a number"),
    ],
)
def test_a_bad_value_fails_alone(zones, kind, value, says):
    result = zones.apply([want("bad", value, type=kind), want("www", "192.0.2.1")], status=3)
    assert result.codes == ["invalid"]
    assert says in result.stderr
    assert zones.records() == ["www.example.com 300 A 192.0.2.1"]


def test_a_ds_record_goes_to_the_parent(cloud):
    child = cloud.add_zone("child.example.com")
    cloud.sync([each for each in ENDPOINTS if each["name"] == "child.example.com"])
    assert cloud.zone.lines() == [line for line in LINES if line.startswith("child ")]
    assert child.lines() == []
    assert "own DS records" in cloud.blocked(
        [want("@", f"1 13 2 {SHA256}", type="DS")], by="invalid"
    )


def test_the_clouds_have_no_dname(cloud):
    assert "cannot store DNAME" in cloud.blocked(
        [want("a", "example.net", type="DNAME")], by="invalid"
    )


@pytest.mark.parametrize("label", ["@", "*", "used", "child"])
def test_a_dname_that_would_break_the_zone_is_refused(zones, label):
    text = HEAD + "www.used A 192.0.2.1\nchild NS ns.example.net.\n"
    zones.file.write_text(text)
    zones.apply([want(label, "example.net", type="DNAME")], status=3)
    assert zones.file.read_text() == text


def test_another_registry_owns_them_only_if_they_are_named(cloud):
    """Release 1.0 left this record alone, although its marker names this owner."""
    record = 'sip NAPTR 300 1 1 "s" "x" "" .'
    lines = ['naptr-sip TXT 300 "heritage=external-dns,external-dns/owner=me"', record]
    cloud.zone.put(*lines)
    registry = ("--registry", "external-dns")
    cloud.sync([], *registry)
    cloud.sync([], "--registry", "none", "--zone", "example.com")
    assert "types" in cloud.blocked([ENDPOINTS[4]], *registry, by="invalid")
    assert cloud.zone.lines() == lines
    cloud.sync([], *registry, "--types", "NAPTR")
    assert cloud.zone.lines() == []


def test_an_old_marker_of_a_name_that_starts_like_a_new_type_still_counts(cloud):
    cloud.zone.put(
        "ds-app A 300 192.0.2.1", 'ds-app TXT 300 "heritage=external-dns,external-dns/owner=me"'
    )
    cloud.sync([], "--registry", "external-dns")
    assert cloud.zone.lines() == []
