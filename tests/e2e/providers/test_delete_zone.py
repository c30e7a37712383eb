"""Each provider deletes an empty zone, and refuses any other by itself."""

import subprocess

import pytest
from harness import BUILD
from servers.loopback import Reply


@pytest.fixture
def delete(environment):
    def run(spec, zone_id):
        command = [BUILD / "tests/delete-zone", spec, zone_id, "example.com"]
        return subprocess.check_output(command, env=environment, text=True, timeout=60)

    return run


def test_route53(delete, aws, route53):
    route53.converge([{"name": "a.example.com", "targets": ["192.0.2.1"]}])
    assert "rejected: route53:DeleteHostedZone: HostedZoneNotEmpty" in delete(
        "route53", route53.zone.id
    )
    route53.converge([])
    aws.after("DeleteHostedZone", Reply(lost=True))
    assert delete("route53", route53.zone.id) == ""
    assert not aws.route53.zones
    assert delete("route53", route53.zone.id) == ""


def test_route53_as_moto_has_it(delete, moto):
    client = moto("route53")
    zone = client.create_hosted_zone(Name="example.com", CallerReference="1")["HostedZone"]
    assert delete("route53", zone["Id"].rpartition("/")[2]) == ""
    assert client.list_hosted_zones()["HostedZones"] == []


@pytest.mark.parametrize("lost", [False, True])
def test_cloud_dns(delete, google, lost):
    zone = google.add_zone("example.com")
    zone.put("a.example.com", "A", "192.0.2.1")
    assert delete(google.spec(), zone.name).startswith("rejected: dns.managedZones.delete")
    zone.remove("a.example.com", "A")
    if lost:
        google.after("dns.managedZones.delete", Reply(lost=True))
    assert delete(google.spec(), zone.name) == ""
    assert not google.dns.zones
    assert len(google.calls("dns.managedZones.delete")) == 2 + lost


def test_a_denied_delete_is_an_error(delete, google):
    zone = google.add_zone("example.com")
    google.denied.add("dns.managedZones.delete")
    assert delete(google.spec(), zone.name).startswith("failed: ")


@pytest.mark.parametrize(
    "extra", ["@ TXT x", "sub NS ns.example.net.", "outside.test. A 192.0.2.1"]
)
def test_zonefile(delete, tmp_path, extra):
    file, spec = tmp_path / "example.com.zone", f"zonefile:dir={tmp_path}"
    empty = "$TTL 60\n@ SOA ns.example.net. me 1 1 1 1 1\n@ NS ns.example.net.\n"
    file.write_text(f"{empty}{extra}\n")
    assert delete(spec, "example.com").startswith(f"rejected: {file} still holds")
    file.write_text(empty)
    assert "not removed" in delete(f"zonefile:file=example.com:{file}", "example.com")
    assert delete(spec, "example.com") == ""
    assert not file.exists()
    assert delete(spec, "example.com") == ""
