"""Text that a tenant writes into an object stays text, wherever it goes."""

import json
import re

import clouds
import pytest
from objects import Controller, dns_endpoint, service

A = "192.0.2.1"
TEXTS = {
    "xml": "</Value></Change><Change>&amp;<![CDATA[",
    "json": '"], "deletions": [{"a\\',
    "url": "../x?type=NS&name=%2e#y",
    "zone file": 'x" ; (\n@ NS other.example.\n$INCLUDE x',
    "marker": "x owner=other merged=1,external-dns/owner=other",
    "format": "%s%n${HOME}$(id)`id`{{.Name}}",
    "terminal": "x\x1b[2J\x9b1m\x07\r\nerror: forged\u2028\u202e",
}
STEERING = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")
ANNOTATIONS = "hostname target ttl alias set-identifier aws-weight aws-region aws-failover"
ANNOTATIONS += " aws-health-check-id aws-target-hosted-zone aws-hosted-zone-id clouddns/visibility"


def assert_plain(*outputs):
    for output in outputs:
        assert not STEERING.search(output), repr(output)
        assert not re.search("^error: forged", output, re.MULTILINE)


def as_txt(text):
    entry = {"dnsName": "t.example.com", "recordType": "TXT", "targets": [f"v={text}"]}
    return dns_endpoint("t", entries=[entry])


def everywhere(text):
    """An object for each annotation, and one with the text as an annotation's key."""
    notes = [{key: text} for key in ANNOTATIONS.split()] + [{f"k{text}".replace("/", ""): "x"}]
    notes.append({"set-identifier": "a", "aws-weight": "1", "aws-health-check-id": text})
    notes += [{"target": f"{scheme}{text}"} for scheme in ("elb://us-east-1/", "gce-rule://p/r/")]
    return [service(f"s{i}", A, annotations=each) for i, each in enumerate(notes)]


@pytest.mark.parametrize("text", TEXTS.values(), ids=TEXTS)
def test_in_a_cloud(cloud, text):
    cloud.zone.put(f"theirs A 60 {A}")
    routed = service("w", A, annotations={"set-identifier": text, "aws-weight": "1"})
    wanted = [as_txt(text), routed, *everywhere(text), service("plain", A)]
    flags = cloud.flags(wanted)
    for command in (["plan"], ["explain", "t.example.com"], ["explain", "w.example.com"]):
        shown = cloud.clouddns(*command, *flags, "-v", status=None)
        assert_plain(shown.stdout, shown.stderr)
    applied = cloud.run("apply", wanted, "--log-format", "json", status=3)
    assert all(json.loads(line) for line in applied.stderr.split("\n")[:-1])
    again = cloud.run("plan", wanted, status=3).json["changes"]
    assert {change["name"] for change in again} <= {
        problem["name"] for problem in applied.json["problems"] if problem["code"] == "rejected"
    }

    exported = cloud.clouddns("export", "--provider", cloud.spec, "-o", "json")
    assert_plain(applied.stdout, applied.stderr, exported.stdout)
    found = {entry["name"].split(".")[0]: entry for entry in exported.json["endpoints"]}
    assert found["t"]["targets"] == [f"v={text}"] and found["plain"]["targets"] == [A]
    assert all(re.fullmatch(r"t|w|s\d+|plain|theirs", label) for label in found)
    if "w" in found:
        assert found["w"]["set_id"] == text
        (marker,) = cloud.zone.marker("w")
        assert re.findall(r" (owner|merged)=(\S*)", marker) == [("owner", "me")]
    else:
        assert not text.isprintable()
    assert not any(".." in request.path or "#" in request.path for request in cloud.server.requests)

    cloud.sync([], "--allow-mass-delete")
    assert (cloud.zone.lines(), cloud.zone.marker_count()) == ([f"theirs A 60 {A}"], 0)


@pytest.mark.parametrize("text", TEXTS.values(), ids=TEXTS)
def test_in_a_zone_file_and_the_controllers_log(zones, tmp_path, text):
    (tmp_path / "in.json").write_text(
        json.dumps({"kind": "List", "items": [as_txt(text), *everywhere(text)]})
    )
    running = Controller(zones, "-f", "in.json", "--once")
    assert running.process.wait(30) == 3 and running.log("invalid")
    assert_plain(running.file.read_bytes().decode(), zones.file.read_bytes().decode())
    zones.check_with_servers()
    (value,) = [line for line in zones.records() if " A " not in line]
    quoted = value.removeprefix("t.example.com 300 TXT ")[1:-1].encode()
    spelt = re.sub(rb"\\(\d{3}|.)", lambda m: bytes([int(m[1])]) if len(m[1]) > 1 else m[1], quoted)
    assert spelt.decode() == f"v={text}"


@pytest.mark.parametrize("field", ["name", "namespace"])
def test_an_objects_name_cannot_add_to_external_dns_marker(clouddns, aws, field):
    cloud = clouds.Route53(clouddns, aws)
    odd = service("a", A)
    odd["metadata"][field] = "a,external-dns/owner=other"
    cloud.run("apply", [odd], "--registry", "external-dns", status=None)
    assert not any("owner=other" in line for line in cloud.zone.lines())
