"""Cloud DNS: records, routing, quotas and zones."""

import json

import pytest
from servers.google import Reply
from zonefiles import endpoint

WWW = endpoint("www", "192.0.2.1")
NETWORK = "projects/example-project/global/networks/"


def routed(set_id, address, **routing):
    return endpoint("app", address, set_id=set_id, routing=routing)


def many(count):
    return [endpoint(f"n{i}", "192.0.2.1") for i in range(count)]


def test_every_type_is_written_in_googles_spelling(cloud_dns):
    balancer = "web-1234567890.eu-west-1.elb.amazonaws.com"
    cloud_dns.converge(
        [
            endpoint("@", "10 Mail.example.com", type="MX"),
            endpoint("*.apps", "192.0.2.1", "2001:DB8::1"),
            endpoint("lb", balancer),
            endpoint("_s._tcp", "1 2 443 s.example.net", type="SRV"),
            endpoint("sub", "ns.example.net", type="NS"),
            endpoint("t", 'say "hi" \\ ü', "x" * 300, type="TXT"),
        ],
        "--wait",
    )
    assert cloud_dns.records() == {
        ("@", "MX"): ["10 mail.example.com."],
        ("*.apps", "A"): ["192.0.2.1"],
        ("*.apps", "AAAA"): ["2001:db8::1"],
        ("lb", "CNAME"): [balancer + "."],
        ("_s._tcp", "SRV"): ["1 2 443 s.example.net."],
        ("sub", "NS"): ["ns.example.net."],
        ("t", "TXT"): ['"say \\"hi\\" \\\\ \\195\\188"', f'"{"x" * 255}" "{"x" * 45}"'],
    }
    assert len(cloud_dns.google.calls("dns.changes.get")) == 2


def test_a_deletion_is_sent_as_it_was_read(cloud_dns):
    cloud_dns.zone.put("WWW.example.com", "A", "192.0.2.9", "192.0.2.2", ttl=77)
    cloud_dns.zone.put("t.example.com", "TXT", "unquoted", '"two" "parts"')
    cloud_dns.converge([WWW, endpoint("t", "new", type="TXT")], "--adopt", "unowned")
    assert cloud_dns.records() == {("www", "A"): ["192.0.2.1"], ("t", "TXT"): ['"new"']}
    assert [request.refusal for request in cloud_dns.google.writes()] == [""]


def test_forwarding_and_peering_zones_are_skipped(cloud_dns, google):
    google.dns.page_size = 2
    peering = google.add_zone("example.com", "peering", private=True, peeringConfig={})
    forwarding = google.add_zone("example.com", "forwarding", private=True, forwardingConfig={})
    private = google.add_zone("example.com", "inner", private=True)
    cloud_dns.converge([WWW])
    assert (
        private.records() == cloud_dns.zone.records() == {("www.example.com", "A"): ["192.0.2.1"]}
    )
    assert peering.records() == forwarding.records() == {}


@pytest.mark.parametrize("scope", ["name", "number", "label"])
def test_a_zone_is_picked_among_zones_of_the_same_name(cloud_dns, google, scope):
    twin = google.add_zone("example.com", "twin", labels={"env": "prod"})
    if scope != "label":
        google.denied.add("dns.managedZones.list")
    flags = {"name": "--zone=twin", "number": f"--zone={twin.id}", "label": "--zone-tag=env=prod"}
    cloud_dns.converge([WWW], flags[scope])
    assert (len(twin.records()), cloud_dns.records()) == (1, {})


def test_changes_fit_the_quotas(cloud_dns, google):
    big = [endpoint(f"t{i}", "x" * 900, type="TXT") for i in range(120)]
    cloud_dns.converge(many(1200) + big)
    cloud_dns.apply([], "--allow-mass-delete")
    assert len(cloud_dns.zone.sets) == 2
    assert {request.refusal for request in google.writes()} == {""}
    assert len(google.writes()) <= 10


def test_a_lower_quota_splits_the_change(cloud_dns, google):
    google.dns.quota["rrsetAdditionsPerChange"] = 10
    cloud_dns.converge(many(20))
    assert len(cloud_dns.records()) == 20


@pytest.mark.parametrize("by_name", [True, False])
def test_a_name_that_the_error_points_at_fails_alone(cloud_dns, google, by_name):
    google.dns.entries_by_name = by_name
    result = cloud_dns.apply([*many(30), routed("a", "192.0.2.1", location="nowhere")], status=3)
    assert [(p["code"], p["name"]) for p in result.json["problems"]] == [
        ("rejected", "app.example.com")
    ]
    assert len(cloud_dns.records()) == 30
    assert len(google.writes()) <= 3


def test_a_name_that_the_error_hides_fails_alone(cloud_dns, google):
    google.dns.refused.add("n7.example.com")
    assert cloud_dns.apply(many(16), status=3).codes == ["rejected"]
    assert len(cloud_dns.records()) == 15


@pytest.mark.parametrize(("kind", "value"), [("A", "192.0.2.66"), ("CNAME", "their.example.net.")])
def test_a_record_that_appears_meanwhile_is_kept(cloud_dns, google, kind, value):
    google.before("dns.changes.create", lambda _: cloud_dns.zone.put(WWW["name"], kind, value))
    assert cloud_dns.apply([WWW, *many(1)], status=3).codes == ["not-owned"]
    assert cloud_dns.records() == {("www", kind): [value], ("n0", "A"): ["192.0.2.1"]}


def test_a_record_that_vanishes_meanwhile_is_made_again(cloud_dns, google):
    cloud_dns.apply([endpoint("www", "192.0.2.9")])
    google.before("dns.changes.create", lambda _: cloud_dns.zone.remove(WWW["name"], "A"))
    cloud_dns.converge([WWW])
    assert cloud_dns.records() == {("www", "A"): ["192.0.2.1"]}


def test_owners_share_a_weighted_set(cloud_dns):
    blue, green = routed("blue", "192.0.2.1", weight=90), routed("green", "192.0.2.2", weight=0)
    cloud_dns.converge([blue], owner="a")
    cloud_dns.converge([green], owner="b")
    cloud_dns.converge([routed("blue", "192.0.2.3", weight=50)], owner="a")
    assert sorted(cloud_dns.records()["app", "A"]) == [(0, ["192.0.2.2"]), (50, ["192.0.2.3"])]
    cloud_dns.converge([], owner="a")
    assert cloud_dns.records() == {("app", "A"): [(0, ["192.0.2.2"])]}
    cloud_dns.converge([], owner="b")
    assert len(cloud_dns.zone.sets) == 2


def test_items_made_by_hand_survive(cloud_dns):
    theirs = {"weight": 0.1, "rrdatas": ["192.0.2.9", "192.0.2.8"]}
    cloud_dns.zone.put("app.example.com", "A", routingPolicy={"wrr": {"items": [theirs]}})
    cloud_dns.converge([routed("blue", "192.0.2.1", weight=1)])
    assert (0.1, theirs["rrdatas"]) in cloud_dns.records()["app", "A"]
    cloud_dns.converge([])
    assert cloud_dns.records() == {("app", "A"): [(0.1, theirs["rrdatas"])]}


def test_a_name_goes_from_simple_to_located_and_back(cloud_dns):
    cloud_dns.converge([endpoint("app", "192.0.2.1")])
    places = [("europe-west1", ["192.0.2.2"]), ("us-east1", ["192.0.2.3"])]
    cloud_dns.converge([routed(place, values[0], location=place) for place, values in places])
    assert sorted(cloud_dns.records()["app", "A"]) == places
    cloud_dns.converge([endpoint("app", "192.0.2.1")])
    assert cloud_dns.records() == {("app", "A"): ["192.0.2.1"]}


ITEM = {"location": "us-east1", "rrdatas": ["192.0.2.9"]}
CHECKED = {"externalEndpoints": ["192.0.2.8"]}


@pytest.mark.parametrize(
    "policy",
    [
        {"primaryBackup": {"primaryTargets": CHECKED, "backupGeoTargets": {"items": [ITEM]}}},
        {"geo": {"enableFencing": True, "items": [ITEM]}},
        {"geo": {"items": [ITEM | {"healthCheckedTargets": CHECKED}]}},
        {"geo": {"items": [ITEM]}, "healthCheck": "check"},
    ],
)
def test_a_policy_that_we_do_not_model_is_left_alone(cloud_dns, google, policy):
    cloud_dns.zone.put("app.example.com", "A", routingPolicy=policy)
    wanted = [routed("eu", "192.0.2.1", location="europe-west1")]
    assert cloud_dns.apply(wanted, "--adopt", "unowned", status=3).codes == ["not-owned"]
    assert google.writes() == []


def test_listings_are_trimmed_and_compressed(cloud_dns, google):
    cloud_dns.apply([WWW])
    request = google.calls("dns.resourceRecordSets.list")[0]
    assert "rrsets(" in request.query["fields"] and google.may_compress(request)


def corp(*networks):
    return {"zones": [{"name": "corp.example", "private": True, "networks": list(networks)}]}


DB = {"name": "db.corp.example", "targets": ["10.0.0.1"]}


def networks_of(zone):
    links = zone.resource["privateVisibilityConfig"]["networks"]
    return [link["networkUrl"].split("/v1/")[1] for link in links]


@pytest.mark.parametrize("answer_lost", [False, True])
def test_a_private_zone_is_made_once_with_its_records(cloud_dns, google, answer_lost):
    if answer_lost:
        google.after("dns.managedZones.create", Reply(lost=True))
    shared = "projects/host/global/networks/shared"
    cloud_dns.converge([DB], **corp("vpc", shared))
    _, zone = google.dns.zones.values()
    assert "me" in zone.resource["description"].replace("=", " ").split()
    assert networks_of(zone) == [NETWORK + "vpc", shared]
    assert zone.records() == {("db.corp.example", "A"): ["10.0.0.1"]}


def test_attaching_keeps_the_networks_and_clusters_that_a_zone_has(cloud_dns, google):
    zone = google.add_zone("corp.example", private=True, networks=[NETWORK + "a", NETWORK + "b"])
    zone.resource["privateVisibilityConfig"]["gkeClusters"] = [{"gkeClusterName": "c"}]
    cloud_dns.converge([DB], **corp("b", "c"))
    assert networks_of(zone) == [NETWORK + name for name in "abc"]
    assert zone.resource["privateVisibilityConfig"]["gkeClusters"] == [{"gkeClusterName": "c"}]


def test_a_wrong_network_is_reported_at_once(cloud_dns, google):
    google.dns.networks = set()
    assert "networks/typo" in cloud_dns.apply([DB], **corp("typo"), status=3).stderr
    assert len(google.writes()) == 1


def test_a_new_public_zone_shows_its_name_servers(cloud_dns):
    result = cloud_dns.converge([], zones=[{"name": "1st.example"}])
    assert "ns-cloud-a1.googledomains.com" in json.dumps(result.json)


def test_an_item_that_a_marker_could_not_tell_from_ours_is_in_the_way(cloud_dns):
    theirs = {"weight": 5, "rrdatas": ["192.0.2.1"]}
    cloud_dns.zone.put("app.example.com", "A", routingPolicy={"wrr": {"items": [theirs]}})
    wanted = [routed("blue", "192.0.2.1", weight=1)]
    assert cloud_dns.apply(wanted, status=3).codes == ["not-owned"]
    assert cloud_dns.records() == {("app", "A"): [(5, ["192.0.2.1"])]}


def test_an_alias_record_is_in_the_way_of_addresses_only(cloud_dns, google):
    cloud_dns.zone.put("example.com", "ALIAS", "lb.example.net.")
    mail = {"name": "example.com", "type": "MX", "targets": ["10 mx.example.net"]}
    apex = {"name": "example.com", "targets": ["192.0.2.1", "2001:db8::1"]}
    result = cloud_dns.apply([apex, mail], "--adopt", "unowned", status=3)
    assert result.codes == ["not-owned"] and "the ALIAS record" in result.stderr
    assert set(cloud_dns.records()) == {("@", "ALIAS"), ("@", "MX")}
    assert not any(request.refusal for request in google.requests)
