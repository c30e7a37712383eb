"""How a TXT value is split into strings."""

import pytest
from clouds import want
from objects import dns_endpoint
from record_samples import PRINTER

ADOPT = ("--adopt", "unowned")


def txt(*targets, **more):
    return [want("t", *targets, type="TXT", **more)]


def from_object(*targets):
    entry = {"dnsName": "t.example.com", "recordType": "TXT", "targets": list(targets)}
    return [dns_endpoint("t", entries=[entry])]


def test_strings_stay_apart(cloud):
    cloud.sync([PRINTER])
    assert cloud.zone.lines() == [r'printer TXT 300 "plain" | "txtvers=1" "" "note=\"a b\""']


def test_a_new_split_of_the_same_text_is_a_change(cloud):
    cloud.sync(txt("ab"))
    shown = cloud.clouddns("plan", *cloud.flags(txt({"strings": ["a", "b"]}))).stdout
    assert '300 "ab" -> 300 "a" "b"' in shown
    cloud.sync(txt({"strings": ["a", "b"]}))
    assert cloud.zone.lines() == ['t TXT 300 "a" "b"']
    cloud.sync(txt({"strings": ["ab"]}))
    assert cloud.zone.lines() == ['t TXT 300 "ab"']


def test_a_plain_target_keeps_the_live_split(cloud):
    cloud.zone.put('t TXT 300 "a" "b"')
    cloud.sync(txt("ab"), *ADOPT)
    cloud.sync(txt("ab", ttl=60))
    assert cloud.zone.lines() == ['t TXT 60 "a" "b"']
    cloud.sync(txt("ab", "c"))
    assert cloud.zone.lines() == ['t TXT 300 "a" "b" | "c"']


def test_two_values_may_have_one_text(cloud):
    cloud.sync(txt({"strings": ["a", "b"]}, {"strings": ["ab"]}))
    assert cloud.zone.lines() == ['t TXT 300 "a" "b" | "ab"']
    cloud.sync(txt({"strings": ["a", "b"]}))
    assert cloud.zone.lines() == ['t TXT 300 "a" "b"']


@pytest.mark.parametrize(
    ("target", "stored"),
    [
        (r'"v=DKIM1\; k=rsa"', '"v=DKIM1; k=rsa"'),
        (r'"\065\\\"" "b"', r'"A\\\"" "b"'),
        (r"a\;b", r'"a\\;b"'),
        ('"a" and "b"', r'"\"a\" and \"b\""'),
        (f'"{"x" * 256}" "y"', f'"{"x" * 255}" "xy"'),
    ],
)
def test_a_quoted_dns_endpoint_target_is_zone_file_syntax(cloud, target, stored):
    cloud.sync(from_object(target))
    assert cloud.zone.lines() == [f"t TXT 300 {stored}"]


def test_a_bad_escape_in_a_dns_endpoint_keeps_the_record(cloud):
    cloud.sync(from_object('"a"'))
    assert "invalid escape" in cloud.blocked(from_object(r'"\999"'), by="invalid")
    assert cloud.zone.lines() == ['t TXT 300 "a"']


def test_a_quoted_target_in_an_endpoint_file_gets_a_warning(zones):
    (problem,) = zones.converge(txt('"v=spf1 -all"')).json["problems"]
    assert (problem["severity"], problem["code"]) == ("warning", "quoted-txt")
    assert problem["source"] == "me.json:1"
    assert zones.converge(txt({"strings": ['"v=spf1 -all"']}, 'a "b"', '"')).codes == []


@pytest.mark.parametrize(
    ("endpoint", "says"),
    [
        (txt({"strings": []}), "one or more texts"),
        (txt({"strings": "a"}), "one or more texts"),
        (txt({"strings": ["a", None]}), "an item of strings"),
        (txt({"strings": ["é" * 128]}), "at most 255 bytes"),
    ],
)
def test_bad_strings_keep_the_record(zones, endpoint, says):
    zones.apply(txt("old"))
    result = zones.apply(endpoint, status=3)
    assert "invalid" in result.codes
    assert says in result.stderr
    assert zones.records() == ['t.example.com 300 TXT "old"']


def test_only_a_txt_record_has_strings(zones):
    assert "only a TXT record" in zones.apply([want("t", {"strings": ["a"]})], status=3).stderr
