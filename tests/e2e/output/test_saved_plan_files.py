"""The saved plan as stored data: old files open, and a bad one does no harm."""

import copy
import hashlib
import json
import shutil
from pathlib import Path

import pytest
from harness import ROOT
from zonefiles import endpoint

STORED = Path(__file__).parent / "saved"
THEIRS = {"ttl": 300, "targets": ["192.0.2.9"]}


def encode(value):
    """The checksum's encoding, as doc/saved-plans.md gives it."""
    if isinstance(value, dict):
        members = (encode(key) + encode(value[key]) for key in sorted(value, key=str.encode))
        return b"{" + b"".join(members) + b"}"
    if isinstance(value, list):
        return b"[" + b"".join(map(encode, value)) + b"]"
    if isinstance(value, str):
        return b"s%d:%s" % (len(value.encode()), value.encode())
    if isinstance(value, bool):
        return b"t" if value else b"f"
    return b"i%d;" % value if isinstance(value, int) else b"?"


def with_checksum(plan):
    content = {key: value for key, value in plan.items() if key != "checksum"}
    return json.dumps(content | {"checksum": hashlib.sha256(encode(content)).hexdigest()})


def apply(zones, text, status=0):
    return zones.clouddns("apply", "--plan", "-", *zones.provider, stdin=text, status=status)


def refused(zones, text, status=2):
    before = zones.file.read_bytes()
    message = apply(zones, text, status).stderr
    assert zones.file.read_bytes() == before
    return message


@pytest.fixture
def text(zones):
    """A plan that changes www, in a zone with records of ours and of others."""
    kept = [endpoint("kept", "192.0.2.3"), endpoint("edited", "192.0.2.4")]
    zones.converge([endpoint("www", "192.0.2.1"), *kept])
    flags = zones.flags([endpoint("www", "192.0.2.2"), *kept])
    zones.clouddns("plan", *flags, "--save", "plan.json")
    zones.clouddns("apply", *zones.flags([endpoint("yours", "192.0.2.9")], owner="you"))
    edited = zones.file.read_text().replace("192.0.2.4", "192.0.2.9")
    zones.file.write_text(edited + "theirs.example.com. 300 A 192.0.2.9\n")
    return (zones.clouddns.folder / "plan.json").read_text()


def forge(text, label, action, found=THEIRS, **change):
    """Add a change, with a true account of what is at its name, and a checksum that fits."""
    plan = json.loads(text)
    name = f"{label}.example.com".removeprefix("@.")
    where = {"zone": "example.com", "zone_id": "example.com", "private": False, "name": name}
    sets = [{"name": name, "type": "A", "content": found}] if found else []
    plan["found_names"].append(where | {"sets": sets})
    plan["changes"].append(where | {"action": action, "type": "A", "source": ""} | change)
    return plan


def test_a_file_of_version_1_opens_and_is_still_what_is_written(zones):
    zones.file.write_bytes((STORED / "before.zone").read_bytes())
    flags = ["-f", "endpoints.yaml", "--owner", "me", "--adopt", "unowned", *zones.provider]
    again = zones.clouddns.folder / "again.json"
    zones.clouddns("plan", *flags, "--save", again, cwd=STORED)
    stored = (STORED / "version-1.json").read_text()
    assert json.loads(stored) == json.loads(with_checksum(json.loads(stored)))
    # Release 1.0 could not read the SSHFP record.
    readable = json.loads(stored.replace('01234567"], "opaque": true', '01234567"]'))
    assert json.loads(again.read_text()) == json.loads(with_checksum(readable))
    apply(zones, stored)
    zones.clouddns("plan", *flags, "--check", cwd=STORED)


def test_its_layout_does_not_matter(zones, text):
    apply(zones, json.dumps(json.loads(text), indent=4, sort_keys=True).replace("\n", "\r\n"))
    assert "www.example.com 300 A 192.0.2.2" in zones.records()


def test_a_truncated_file_is_refused(zones, text):
    for length in [*range(0, len(text) - 2, 97), len(text) - 2]:
        assert "not valid JSON" in refused(zones, text[:length])


def test_other_files_are_refused(zones, text):
    assert "checksum" in refused(zones, text.replace("192.0.2.2", "192.0.2.66"))
    assert "not a saved plan" in refused(zones, '{"version": 1, "owner": "me", "changes": []}')
    assert "version 1" in refused(zones, with_checksum(json.loads(text) | {"version": 2}))
    assert "given twice" in refused(zones, '{"changes": [], ' + text[1:])
    assert "not text" in refused(zones, text + "\0")
    assert "not a setting" in refused(
        zones, with_checksum(json.loads(text) | {"settings": ["wait=true"]})
    )


def mutations(value):
    """Every way to give one value a wrong shape, or one object a further key."""
    yield None
    if isinstance(value, dict):
        yield value | {"further": 1}
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            for mutated in mutations(value[key]):
                changed = copy.copy(value)
                changed[key] = mutated
                yield changed


def test_each_member_is_checked(zones, text):
    plan = json.loads(text)
    del plan["checksum"]
    for mutated in filter(None, mutations(plan)):
        refused(zones, with_checksum(mutated))


@pytest.mark.parametrize(
    "label, action, more, why",
    [
        ("theirs", "delete", {"before": THEIRS}, "not ours"),
        ("yours", "delete", {"before": THEIRS}, "not ours"),
        ("yours", "release", {"before": THEIRS}, "not ours"),
        ("theirs", "update", {"before": THEIRS, "after": THEIRS | {"ttl": 1}}, "not ours"),
        ("theirs", "adopt", {"before": THEIRS, "after": THEIRS}, "no adoption"),
        ("theirs", "create", {"after": THEIRS}, "`before`"),
        (
            "theirs",
            "create",
            {"type": "AAAA", "after": {"ttl": 1, "targets": ["::1"]}},
            "in the way",
        ),
        ("edited", "delete", {"before": THEIRS}, "someone changed"),
        ("edited", "delete", {"before": THEIRS | {"ttl": 1}}, "`before`"),
        ("new", "create", {"found": None, "after": {"ttl": 1, "targets": ["1.2.3"]}}, "wrong"),
        ("x._clouddns", "create", {"found": None, "after": THEIRS}, "out of scope"),
        (
            "new",
            "create",
            {"found": None, "type": "TXT", "after": {"ttl": 1, "targets": ["v=1 name=x owner=me"]}},
            "ownership marker",
        ),
    ],
)
def test_a_forged_plan_can_do_no_more_than_its_owner(zones, text, label, action, more, why):
    assert why in refused(zones, with_checksum(forge(text, label, action, **more)))


def test_an_adoption_in_the_file_allows_no_delete(zones, text):
    plan = forge(text, "theirs", "delete", before=THEIRS) | {"settings": ["adopt=unowned"]}
    assert "not ours" in refused(zones, with_checksum(plan))


def test_a_forged_marker_is_not_believed(zones, text):
    plan = forge(text, "theirs", "delete", before=THEIRS)
    ours, theirs = plan["found_names"]
    theirs["sets"] += [found for found in ours["sets"] if found["type"] == "TXT"]
    assert "theirs.example.com" in refused(zones, with_checksum(plan), status=1)


def test_only_what_the_changes_show_is_done(zones, text):
    before = zones.records()
    apply(zones, with_checksum(json.loads(text) | {"changes": []}))
    assert zones.records() == before


@pytest.mark.unsanitized
def test_a_plan_of_100_000_updates_is_saved_and_applied(zones):
    def wanted(address):
        return [{"name": f"n{i}.example.com", "targets": [address]} for i in range(100_000)]

    zones.clouddns("apply", *zones.flags(wanted("192.0.2.1")))
    zones.clouddns("plan", *zones.flags(wanted("192.0.2.2")), "--save", "plan.json")
    zones.clouddns("apply", "--plan", "plan.json", *zones.provider, timeout=120)
    assert zones.file.read_text().count("192.0.2.2") == 100_000


@pytest.mark.parametrize("command", [("plan", "--save"), ("apply", "--save-undo")])
@pytest.mark.parametrize(
    ("spec", "path"),
    [
        ("zonefile:dir=z", "z/example.com.zone"),
        ("zonefile:file=example.com:db.example.com,dir=z", "z/db.example.com"),
        ("zonefile:file=example.com:z/db.example.com", "./z/db.example.com"),
        ("rfc2136:server=127.0.0.1:9,zone=example.com,key_file=z/tsig.key", "z/tsig.key"),
        ("memory:zone=example.com", "in.yaml"),
    ],
)
def test_a_plan_never_replaces_a_file_that_the_run_reads(clouddns, tmp_path, command, spec, path):
    (tmp_path / "z").mkdir()
    (tmp_path / path).write_text((ROOT / "examples/zones/example.com.zone").read_text())
    (tmp_path / "in.yaml").write_text("endpoints: []")
    before = (tmp_path / path).read_text()
    result = clouddns(*command, path, "-f", "in.yaml", "--owner=me", "--provider", spec, status=2)
    assert "which is an input" in result.stderr
    assert (tmp_path / path).read_text() == before


def test_a_plan_in_the_folder_of_the_zones_can_be_saved_again(clouddns, tmp_path):
    shutil.copytree(ROOT / "examples/zones", tmp_path / "z")
    flags = "-f", ROOT / "examples/ingress.yaml", "--owner=me", "--provider=zonefile:dir=z"
    for _ in range(2):
        clouddns("plan", *flags, "--save", "z/plan.json")
