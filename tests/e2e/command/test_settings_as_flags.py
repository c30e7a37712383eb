"""The library's messages name settings, and only the command shows them as flags."""

import json
import re

import pytest
from harness import ROOT

ZONE = "$ORIGIN example.com.\n$TTL 300\n@ SOA ns1 admin 1 1 1 1 1\n@ NS ns1\nwww A 192.0.2.9\n"
SYNC = ("-f", "wanted.json", "--provider", "zonefile:dir=zones", "--owner", "me")
LITERAL = r'"(?:[^"\\\n]|\\.)*"'
TOKEN = re.compile(rf"/\*.*?\*/|'(?:[^'\\]|\\.)+'|((?:{LITERAL}\s*)+)", re.DOTALL)


def flags_in_strings(code):
    """The flags in C strings, except those of another program: alone, or in backticks."""
    texts = ["".join(s[1:-1] for s in re.findall(LITERAL, run)) for run in TOKEN.findall(code)]
    ours = [
        re.sub(r"`(?!clouddns )[a-z][a-z_-]* [^`]*`", "", text) for text in texts if " " in text
    ]
    return [flag for text in ours for flag in re.findall(r"(?<![\w-])--[a-z][a-z-]+", text)]


def test_no_library_message_names_a_flag():
    sample = 'f(--n, "pass " /* --a */ "--zone `aws x --profile` `clouddns plan --save`");'
    assert flags_in_strings(sample) == ["--zone", "--save"]
    files = [path for path in (ROOT / "src").rglob("*.[ch]") if path.parent.name != "cli"]
    assert len(files) > 100
    found = {path.name: flags_in_strings(path.read_text()) for path in files}
    assert {name: flags for name, flags in found.items() if flags} == {}


@pytest.fixture
def want(tmp_path):
    (tmp_path / "zones").mkdir()
    (tmp_path / "zones" / "example.com.zone").write_text(ZONE)
    return lambda *items: (tmp_path / "wanted.json").write_text(json.dumps({"endpoints": items}))


def test_a_setting_is_shown_as_its_flag_and_record_data_stays(clouddns, want):
    data = 'use `adopt=unowned`, "message": "`zone`"'
    want(
        {"name": "www.example.com", "targets": ["192.0.2.1"]},
        {"name": "www.example.com", "type": "TXT", "targets": [data]},
        {"name": "note.example.com", "type": "TXT", "targets": [data]},
    )
    advice = "take it over with --adopt unowned"
    text = clouddns("plan", *SYNC, status=3)
    assert advice in text.stderr and "`adopt=unowned`" in text.stdout
    as_json = clouddns("plan", *SYNC, "-o", "json", "--log-format", "json", status=3)
    assert advice in as_json.json["problems"][0]["message"]
    assert advice in json.loads(as_json.stderr.splitlines()[0])["message"]
    assert [data] in [change["after"]["targets"] for change in as_json.json["changes"]]
    explained = clouddns("explain", "www.example.com", *SYNC).stdout
    assert advice in explained and "`adopt=unowned`" in explained
    explained = clouddns.json("explain", "www.example.com", *SYNC)
    assert advice in explained["problems"][0]["message"]
    assert [data] in [source["targets"] for source in explained["sources"]]
    assert advice in clouddns("run", "--once", *SYNC, status=3).stderr


def test_other_words_in_backticks_and_quoted_input_stay(clouddns, want, tmp_path):
    want()
    refusal = clouddns("plan", *SYNC, "--domain", "`zone`..x", status=2).stderr
    assert '"`zone`..x"' in refusal
    (tmp_path / "wanted.json").write_text('{"endpoints": null}')
    assert "`endpoints: []`" in clouddns("plan", *SYNC, status=2).stderr
