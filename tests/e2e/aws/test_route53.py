"""Records, routing and zones on Route 53. The server checks every signature with botocore."""

import pytest
from hosted import READ, WRITE, Hosted, numbered
from servers.aws import Refusal, Reply
from zonefiles import endpoint

BALANCER = "web-1.us-east-1.elb.amazonaws.com"
EVERY_TYPE = [
    endpoint("www", "192.0.2.1", "2001:db8::1"),
    endpoint("*.apps", "192.0.2.2"),
    endpoint("bücher", "shop.example.net"),
    endpoint("@", "10 mail.example.net", type="MX"),
    endpoint("@", '0 issue "ca.example.net"', type="CAA"),
    endpoint("@", BALANCER),
    endpoint("_sip._tcp", "1 2 5060 sip.example.net", type="SRV"),
    endpoint("child", "ns.example.net", type="NS"),
    endpoint("1", "host.example.net", type="PTR"),
    endpoint("text", 'é <a> & "b" \\ \\123', "x" * 300, type="TXT"),
]


def test_every_type_is_written_and_removed(route53):
    route53.converge(EVERY_TYPE)
    lines = route53.zone.lines()
    assert len(lines) == 11
    assert "\\052.apps.example.com A 300 192.0.2.2" in lines
    assert f"example.com A alias {BALANCER} Z35SXDOTRQ7X7K" in [
        line.replace("dualstack.", "") for line in lines
    ]
    text = next(record for record in route53.zone.records() if record.type == "TXT")
    assert set(text.values) == {
        '"\\303\\251 <a> & \\"b\\" \\\\ \\\\123"',
        f'"{"x" * 255}" "{"x" * 45}"',
    }
    route53.converge([], "--allow-mass-delete")
    assert len(route53.zone.sets()) == 2


def test_moto_holds_what_boto3_expects(clouddns, moto):
    client, hosted = moto("route53"), Hosted(clouddns)
    zone = client.create_hosted_zone(Name="example.com", CallerReference="r")["HostedZone"]["Id"]
    hosted.converge([*EVERY_TYPE, *numbered(400)])
    pages = client.get_paginator("list_resource_record_sets").paginate(HostedZoneId=zone)
    sets = {(s["Name"], s["Type"]): s for s in pages.build_full_result()["ResourceRecordSets"]}
    assert sets["www.example.com.", "AAAA"]["ResourceRecords"] == [{"Value": "2001:db8::1"}]
    assert sets["example.com.", "A"]["AliasTarget"]["HostedZoneId"] == "Z35SXDOTRQ7X7K"
    assert ("xn--bcher-kva.example.com.", "CNAME") in sets and ("svc-399.example.com.", "A") in sets
    hosted.converge([], "--allow-mass-delete")
    assert len(client.list_resource_record_sets(HostedZoneId=zone)["ResourceRecordSets"]) == 2


def test_a_delete_repeats_the_listed_spelling(route53):
    route53.zone.put("a.example.com", "AAAA", 5, ["2001:DB8:0::2", "2001:db8::1"])
    route53.zone.put("b.example.com", "TXT", 5, ['"\\101\\8" "\\777"'])
    route53.zone.put(
        "c.example.com", "A", alias=(f"dualstack.{BALANCER}", "Z35SXDOTRQ7X7K", "false")
    )
    wanted = [endpoint("a", "::1"), endpoint("b", "new", type="TXT"), endpoint("c", "192.0.2.1")]
    route53.converge(wanted, "--adopt", "unowned")
    assert route53.zone.lines() == [
        "a.example.com AAAA 300 ::1",
        'b.example.com TXT 300 "new"',
        "c.example.com A 300 192.0.2.1",
    ]


@pytest.mark.parametrize(
    ("routing", "stored"),
    [
        ({"weight": 0}, {"Weight": "0"}),
        ({"region": "eu-west-1"}, {"Region": "eu-west-1"}),
        ({"failover": "PRIMARY"}, {"Failover": "PRIMARY"}),
        ({"continent": "EU"}, {"GeoLocation": {"ContinentCode": "EU"}}),
        ({"country": "*"}, {"GeoLocation": {"CountryCode": "*"}}),
        (
            {"country": "US", "subdivision": "CA"},
            {"GeoLocation": {"CountryCode": "US", "SubdivisionCode": "CA"}},
        ),
        ({"multivalue": True}, {"MultiValueAnswer": "true"}),
    ],
)
def test_routing(route53, aws, routing, stored):
    aws.route53.health_checks.add("check-1")
    routed = {"set_id": "a <b> & c", "routing": routing, "health_check": "check-1"}
    route53.converge([endpoint("app", "192.0.2.1", **routed)])
    (record,) = route53.zone.records()
    assert (record.set_id, record.extra) == ("a <b> & c", stored | {"HealthCheckId": "check-1"})
    route53.converge([endpoint("app", "192.0.2.1")])
    assert route53.zone.lines() == ["app.example.com A 300 192.0.2.1"]


def test_an_alias_in_the_same_zone_comes_after_its_target(route53):
    route53.converge([endpoint("a", "z.example.com", alias=True), endpoint("z", "192.0.2.1")])
    assert f"a.example.com A alias z.example.com {route53.zone.id}" in route53.zone.lines()
    route53.converge([])
    assert route53.zone.lines() == []


PRIMARY = {"set_id": "a", "routing": {"failover": "PRIMARY"}}
TO_CNAME = endpoint("z", "to.example.net")


@pytest.mark.parametrize(
    ("wanted", "words"),
    [
        ([endpoint("a", "192.0.2.1", **PRIMARY)], "for a failover PRIMARY"),
        ([endpoint("a", "z.example.com", alias=True, type="A"), TO_CNAME], "is a CNAME"),
        ([endpoint("a", "z.example.com", alias=True), TO_CNAME], "is a CNAME"),
        ([endpoint("a", "theirs.example.com", alias=True, type="A")], "is a CNAME"),
    ],
)
def test_what_route53_would_refuse_is_invalid_and_is_not_sent(route53, aws, wanted, words):
    route53.zone.put("theirs.example.com", "CNAME", 60, ["to.example.net."])
    result = route53.apply(wanted, status=3)
    assert result.codes == ["invalid"] and words in result.stderr
    assert not any(request.refusal for request in aws.requests)


def test_a_policy_that_we_do_not_model_is_left_alone(route53):
    near = {"CidrRoutingConfig": {"CollectionId": "c", "LocationName": "*"}}
    route53.zone.put("app.example.com", "A", 60, ["192.0.2.9"], set_id="eu", extra=near)
    result = route53.apply([endpoint("app", "192.0.2.1")], "--adopt", "unowned", status=3)
    assert result.codes == ["not-owned"]
    assert route53.zone.lines() == ["app.example.com A 60 192.0.2.9 set=eu"]


def test_pages_split_between_routed_sets_and_zones(route53, aws, clouddns):
    aws.route53.page_size, aws.route53.zone_page_size = 2, 1
    aws.add_zone("example.org").put("*.example.org", "A", 60, ["192.0.2.9"])
    sets = [endpoint("*", "192.0.2.1", set_id=f"é +{n}", routing={"weight": n}) for n in range(5)]
    route53.converge(sets)
    assert len(clouddns.json("export", "--provider", "route53")["endpoints"]) == 6
    assert any("identifier" in request.query for request in aws.calls(READ))


def test_a_few_names_in_a_large_zone_cost_few_requests(route53, aws):
    route53.zone.quota = 60_000
    for number in range(50_000):
        route53.zone.put(f"host-{number}.example.com", "A", 60, ["192.0.2.9"])
    route53.apply(numbered(10))
    assert len(route53.zone.markers()) == 10
    assert len(aws.requests) <= 25
    assert sum(int(request.query["maxitems"]) for request in aws.calls(READ)) < 1000


def test_zones_are_read_concurrently_over_reused_connections(aws, clouddns):
    zones = [aws.add_zone(f"zone-{number}.example") for number in range(40)]
    Hosted(clouddns).apply([{"name": f"www.{z.name}", "targets": ["192.0.2.1"]} for z in zones])
    assert all(zone.lines() for zone in zones)
    assert 1 < len({request.connection for request in aws.requests}) <= 8


def test_tags_pick_zones(route53, aws):
    same_name = [aws.add_zone("example.com", tags={"stage": f"s{n}"}) for n in range(12)]
    route53.converge([endpoint("www", "192.0.2.1")], "--zone-tag", "stage=s10")
    assert [zone.id for zone in same_name if zone.lines()] == [same_name[10].id]


def test_a_zone_given_by_id_needs_no_listing(route53, aws):
    aws.denied.add("ListHostedZones")
    route53.converge([endpoint("www", "192.0.2.1")], "--zone", route53.zone.id)
    assert len(route53.zone.lines()) == 1


def test_zones_of_two_accounts_are_given_by_id(route53, aws):
    role = aws.identity.add_role("dns", trusts="user")
    theirs, hidden = aws.add_zone("example.org"), aws.add_zone("example.net")
    route53.zone.account, theirs.account, hidden.account = "user", role, "nobody"
    aws.denied.add("ListHostedZones")
    wanted = [endpoint("www", "192.0.2.1"), {"name": "www.example.org", "targets": ["192.0.2.2"]}]
    flags = [
        "--provider",
        f"route53:role_arn={role}",
        "--zone",
        route53.zone.id,
        "--zone",
        theirs.id,
    ]
    route53.converge(wanted, *flags)
    assert route53.zone.lines() == ["www.example.com A 300 192.0.2.1"]
    assert theirs.lines() == ["www.example.org A 300 192.0.2.2"]
    message = route53.apply([], *flags, "--zone", hidden.id, status=3).stderr
    assert "GetHostedZone is denied" in message and hidden.id in message
    assert theirs.lines() and route53.zone.lines()


def test_a_zone_of_another_service_is_skipped(route53, aws):
    linked = aws.add_zone("example.com", ["eu-west-1/vpc-1"])
    linked.linked_service = "servicediscovery.amazonaws.com"
    wanted = [endpoint("www", "192.0.2.1")]
    assert route53.converge(wanted).codes == []
    assert len(route53.zone.lines()) == 1
    assert not any(linked.id in request.path for request in aws.requests)
    message = route53.apply(wanted, "--zone", linked.id, status=None).stderr
    assert "is managed by servicediscovery.amazonaws.com" in message


def test_a_private_zone_takes_a_delegation(aws, clouddns):
    zone = aws.add_zone("example.com", ["eu-west-1/vpc-1"])
    Hosted(clouddns).converge([endpoint("child", "ns.example.net", type="NS")])
    assert zone.lines() == ["child.example.com NS 300 ns.example.net."]


def test_apply_waits_until_the_change_is_in_sync(route53, aws):
    aws.route53.pending_polls = 2
    route53.apply([endpoint("www", "192.0.2.1")], "--wait")
    assert len(aws.calls("GetChange")) == 3


PRIVATE = {
    "name": "corp.example",
    "private": True,
    "networks": ["eu-west-1/vpc-1", "us-east-1/vpc-2"],
}
INSIDE = [{"name": "db.corp.example", "targets": ["10.0.0.1"]}]


@pytest.mark.parametrize("when", ["never", "before", "after"])
@pytest.mark.parametrize("action", ["CreateHostedZone", "AssociateVPCWithHostedZone"])
def test_a_private_zone_is_created_once_when_a_response_is_lost(aws, clouddns, action, when):
    aws.route53.vpcs |= set(PRIVATE["networks"])
    if when != "never":
        getattr(aws, when)(action, Reply(lost=True))
    Hosted(clouddns).converge(INSIDE, zones=[PRIVATE])
    (zone,) = aws.route53.zones.values()
    assert (zone.vpcs, zone.lines()) == (PRIVATE["networks"], ["db.corp.example A 300 10.0.0.1"])


def test_a_private_zone_in_moto(clouddns, moto):
    vpc = moto("ec2").create_vpc(CidrBlock="10.0.0.0/16")["Vpc"]["VpcId"]
    Hosted(clouddns).converge(INSIDE, zones=[PRIVATE | {"networks": [f"us-east-1/{vpc}"]}])
    (zone,) = moto("route53").list_hosted_zones()["HostedZones"]
    assert moto("route53").get_hosted_zone(Id=zone["Id"])["VPCs"][0]["VPCId"] == vpc


@pytest.mark.parametrize("code", ["InvalidVPCId", "ConflictingDomainExists", "AccessDenied"])
def test_a_permanent_error_in_making_a_zone_is_not_retried(aws, clouddns, code):
    aws.before("CreateHostedZone", Refusal(code, "no"), times=None)
    result = clouddns("apply", *Hosted(clouddns).flags(INSIDE, zones=[PRIVATE]), status=None)
    assert result.returncode in (1, 3) and code in result.stderr
    assert len(aws.calls("CreateHostedZone")) == 1 and not aws.calls(WRITE)
