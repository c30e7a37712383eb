"""The strict Google server, driven by Google's own client alone."""

import pytest
from google.oauth2 import service_account
from google_auth_httplib2 import Request
from googleapiclient.errors import HttpError
from httplib2 import Http
from servers.google.discovery import Violation, api
from servers.google.identity import SCOPE


def rrset(label="www", kind="A", *values, ttl=300):
    values = list(values or ["192.0.2.1", "192.0.2.2"])
    return {"name": f"{label}.example.com.", "type": kind, "ttl": ttl, "rrdatas": values}


@pytest.mark.parametrize(
    ("change", "status", "reason"),
    [
        ({"additions": [rrset("new"), rrset()]}, 409, "alreadyExists"),
        ({"deletions": [rrset(ttl=60)]}, 412, "conditionNotMet"),
        ({"deletions": [rrset("www", "A", "192.0.2.2", "192.0.2.1")]}, 412, "conditionNotMet"),
        ({"deletions": [rrset(), rrset("new")]}, 404, "notFound"),
        ({"additions": [rrset("www", "CNAME", "a.net.")]}, 400, "cnameResourceRecordSetConflict"),
        ({"additions": [rrset("new", "CNAME", "no.final.dot")]}, 400, "invalid"),
        ({"additions": [rrset("new", "TXT", '"' + "x" * 256 + '"')]}, 400, "invalid"),
        ({"additions": [rrset(f"n{i}") for i in range(1001)]}, 403, "quotaExceeded"),
    ],
)
def test_a_bad_change_does_nothing(google, change, status, reason):
    zone = google.add_zone("example.com")
    changes = google.client("dns").changes()
    where = {"project": google.project, "managedZone": zone.id}
    assert changes.create(**where, body={"additions": [rrset()]}).execute()["id"] == "1"
    with pytest.raises(HttpError) as refusal:
        changes.create(**where, body=change).execute()
    assert (refusal.value.status_code, refusal.value.error_details[0]["reason"]) == (status, reason)
    assert zone.records() == {("www.example.com", "A"): ["192.0.2.1", "192.0.2.2"]}


def test_lists_come_in_pages_with_the_fields_asked_for(google):
    google.add_zone("example.com").put("www.example.com", "A", "192.0.2.1")
    google.dns.page_size = 2
    sets = google.client("dns").resourceRecordSets()
    first = sets.list(
        project=google.project, managedZone="example-com", fields="nextPageToken,rrsets/type"
    )
    page = first.execute()
    assert page["rrsets"] == [{"type": "NS"}, {"type": "SOA"}]
    assert sets.list_next(first, page).execute() == {"rrsets": [{"type": "A"}]}


def test_an_operation_can_fail_after_it_started(google):
    google.compute.add_group("us-east1-c", "g")
    google.compute.errors_in_operations = True
    client = google.client("compute")
    where = {"project": google.project, "zone": "us-east1-c"}
    body = {"instances": [{"instance": google.compute.path("us-east1-c", "instances", "no")}]}
    started = client.instanceGroups().addInstances(**where, instanceGroup="g", body=body).execute()
    done = client.zoneOperations().get(**where, operation=started["name"]).execute()
    assert (done["status"], done["error"]["errors"][0]["code"]) == ("DONE", "RESOURCE_NOT_FOUND")


def test_googles_library_gets_a_token_for_the_key(google):
    key = service_account.Credentials.from_service_account_info(
        google.identity.key_file(), scopes=[SCOPE]
    )
    key.refresh(Request(Http()))
    assert google.identity.tokens[key.token][0] == "key"


@pytest.mark.parametrize("wrong", [{"ttl": "300"}, {"rrdata": []}, {"rrdatas": "192.0.2.1"}])
def test_the_discovery_check_can_fail(wrong):
    with pytest.raises(Violation):
        api("dns").check({"$ref": "Change"}, {"additions": [rrset() | wrong]}, "request")
