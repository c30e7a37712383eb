"""Cloud DNS over a bad wire: nothing crashes, hangs, leaks, or is taken for an empty zone."""

import json
import threading

import pytest
from servers.google import TOKEN, ApiError, Google, Reply
from servers.kubernetes import make_certificate
from zonefiles import endpoint

ZONES, SETS, CHANGE = "dns.managedZones.list", "dns.resourceRecordSets.list", "dns.changes.create"
WANTED = [endpoint("www", "192.0.2.1")]
HTML = "<html><body>Please sign in to the proxy</body></html>"
BAD_ANSWERS = {
    "cut": Reply(json.dumps({"rrsets": [], "managedZones": [], "pad": " " * 99}), cut=True),
    "short": Reply('{"kind": "dns#resourceRecordSetsListResponse", "rrsets": ['),
    "html": Reply(HTML),
    "html-404": Reply(HTML, 404),
    "html-502": Reply(HTML, 502),
    "nothing": Reply(""),
    "empty-object": Reply("{}"),
    "not-a-list": Reply('{"rrsets": {}, "managedZones": {}}'),
    "nameless": Reply('{"rrsets": [{"type": "A"}], "managedZones": [{}]}'),
    "circle": Reply('{"rrsets": [], "managedZones": [], "nextPageToken": "again"}'),
    "stall": Reply(stall=True),
    "echo": ApiError(400, "invalid", f"Bad header: Bearer {TOKEN}"),
}


@pytest.mark.parametrize("action", [ZONES, SETS])
@pytest.mark.parametrize("fault", BAD_ANSWERS)
def test_a_bad_listing_writes_nothing(cloud_dns, google, action, fault):
    google.before(action, BAD_ANSWERS[fault], None)
    spec = google.spec(timeout="300ms" if fault == "stall" else None)
    result = cloud_dns.apply(WANTED, spec=spec, status=1 if action == ZONES else 3)
    assert action == ZONES or result.codes == ["zone-failed"]
    assert google.writes() == []
    assert len(google.requests) < 12


@pytest.mark.parametrize(
    "fault",
    [
        BAD_ANSWERS["cut"],
        BAD_ANSWERS["html-502"],
        ApiError(429, "rateLimitExceeded", "Resource has been exhausted."),
        ApiError(403, "rateLimitExceeded", "Quota exceeded for quota group 'ReadGroup'."),
    ],
)
def test_temporary_errors_are_retried(cloud_dns, google, fault):
    for action in (ZONES, SETS, CHANGE):
        google.before(action, fault)
    cloud_dns.converge(WANTED)
    assert cloud_dns.records() == {("www", "A"): ["192.0.2.1"]}


@pytest.mark.parametrize("fault", [Reply(lost=True), *map(BAD_ANSWERS.get, ("html", "stall"))])
def test_a_write_whose_answer_is_lost_is_read_back_not_repeated(cloud_dns, google, fault):
    google.after(CHANGE, fault)
    result = cloud_dns.apply(WANTED, spec=google.spec(timeout="1s"))
    assert [change["result"] for change in result.json["changes"]] == ["applied"]
    assert len(google.writes()) == 1


def test_a_denied_write_is_reported_at_once(cloud_dns, google):
    google.denied.add(CHANGE)
    assert f"{CHANGE}: Forbidden" in cloud_dns.apply(WANTED, status=3).stderr
    assert len(google.writes()) == 1


def test_a_token_that_stays_refused_is_an_error(cloud_dns, google):
    google.identity.revoke()
    assert "Invalid Credentials" in cloud_dns.apply(WANTED, status=1).stderr
    assert len(google.requests) == 2


@pytest.mark.parametrize("action", ["oauth", ZONES, CHANGE])
def test_a_redirect_is_not_followed(cloud_dns, google, tmp_path, action):
    (tmp_path / "key.json").write_text(json.dumps(google.identity.key_file()))
    spec = google.spec(access_token=None, credentials_file="key.json")
    with Google() as elsewhere:
        google.before(action, Reply("", 307, {"Location": f"{elsewhere.url}/token"}), None)
        result = cloud_dns.apply(WANTED, spec=spec, status=3 if action == CHANGE else 1)
        assert "redirect" in result.stderr
        assert elsewhere.requests == []


def test_a_certificate_must_be_trusted(cloud_dns, tmp_path):
    pem = tmp_path / "both.pem"
    pem.write_text("".join(part.read_text() for part in make_certificate(tmp_path, "server")))
    with Google(certificate=pem) as secure:
        zone = secure.add_zone("example.com")
        assert "certificate" in cloud_dns.apply(WANTED, spec=secure.spec(), status=1).stderr
        assert secure.requests == []
        cloud_dns.apply(WANTED, spec=secure.spec(ca_bundle=pem))
        assert len(zone.records()) == 1


def test_ssl_cert_file_names_the_trusted_certificates(cloud_dns, environment, tmp_path):
    pem = tmp_path / "both.pem"
    pem.write_text("".join(part.read_text() for part in make_certificate(tmp_path, "server")))
    environment["SSL_CERT_FILE"] = str(pem)
    with Google(certificate=pem) as secure:
        zone = secure.add_zone("example.com")
        other = secure.spec(ca_bundle=make_certificate(tmp_path, "other")[0])
        assert "certificate" in cloud_dns.apply(WANTED, spec=other, status=1).stderr
        cloud_dns.apply(WANTED, spec=secure.spec())
        assert len(zone.records()) == 1


def test_a_kill_during_an_apply_leaves_every_record_marked(cloud_dns, clouddns, google):
    wanted = [endpoint(f"n{i}", "192.0.2.1") for i in range(30)]
    spec = google.spec(batch_sets=10)
    written = threading.Event()
    google.after(CHANGE, lambda *_: written.set() or Reply(stall=True))
    process = clouddns.start("apply", *cloud_dns.flags(wanted, spec=spec))
    assert written.wait(20)
    process.kill()
    process.wait()
    records = len(cloud_dns.records())
    assert 0 < records < 30 and len(cloud_dns.zone.sets) == 2 + 2 * records
    assert len(cloud_dns.converge(wanted, spec=spec).json["changes"]) == 30 - records


def test_gclouds_variable_redirects_with_or_without_the_path(cloud_dns, google):
    for base in (f"{google.url}/dns/v1/", google.url):
        env = {"CLOUDSDK_API_ENDPOINT_OVERRIDES_DNS": base}
        cloud_dns.apply(WANTED, spec=google.spec(endpoint=None), env=env)
    assert len(google.calls(ZONES)) == 2
