"""Zones under `zones:` are found, or created and attached, on each provider."""

import json

import clouds
import pytest
from hosted import Hosted
from servers.loopback import Reply

INSIDE = [{"name": "db.corp.example", "targets": ["192.0.2.1"]}]
LINE = "db.corp.example A 300 192.0.2.1"
OURS = "Created by clouddns for owner me"


class OnRoute53(clouds.Route53):
    """Networks are numbered; 1 to 3 exist. `corp` describes the zones of that name."""

    create, attach = "CreateHostedZone", "AssociateVPCWithHostedZone"
    wrong_network, name_taken = "InvalidVPCId", "ConflictingDomainExists"
    denied = "AccessDenied"

    def start(self):
        self.server.route53.vpcs |= set(map(self.network, (1, 2, 3)))

    def network(self, number):
        return f"eu-west-1/vpc-{number}"

    def exists(self, *numbers, name="corp.example", comment=""):
        return self.server.add_zone(name, list(map(self.network, numbers)), comment=comment).id

    def corp(self):
        return [
            ([int(vpc[-1]) for vpc in zone.vpcs], zone.comment or "", zone.lines() == [LINE])
            for zone in self.server.route53.zones.values()
            if zone.name == "corp.example."
        ]


class OnCloudDns(clouds.CloudDns):
    create, attach = "dns.managedZones.create", "dns.managedZones.patch"
    wrong_network, name_taken = "net-9", "already has a zone"
    denied = "Forbidden"

    def start(self):
        self.server.dns.networks = set(map(self.network, (1, 2, 3)))

    def network(self, number):
        return f"projects/example-project/global/networks/net-{number}"

    def exists(self, *numbers, name="corp.example", comment=""):
        label, networks = f"zone-{len(self.server.dns.zones)}", list(map(self.network, numbers))
        return self.server.add_zone(name, label, bool(numbers), networks, description=comment).name

    def corp(self):
        def numbers(resource):
            networks = resource.get("privateVisibilityConfig", {}).get("networks", [])
            return [int(network["networkUrl"][-1]) for network in networks]

        return [
            (numbers(zone.resource), zone.resource["description"], bool(zone.records()))
            for zone in self.server.dns.zones.values()
            if zone.resource["dnsName"] == "corp.example."
        ]


@pytest.fixture(params=["route53", "google"])
def cloud(request, clouddns):
    kind, server = (OnCloudDns, "google") if request.param == "google" else (OnRoute53, "aws")
    made = kind(clouddns, request.getfixturevalue(server))
    made.start()
    return made


def corp(cloud, *numbers, **more):
    private = {"private": True, "networks": list(map(cloud.network, numbers))} if numbers else {}
    return {"name": "corp.example", **private, **more}


def document(*zones, endpoints=INSIDE):
    return json.dumps({"zones": zones, "endpoints": endpoints})


def converge(cloud, *zones, args=()):
    result = cloud.run("apply", document(*zones), *args)
    cloud.run("plan", document(*zones), "--check", *args)
    return result.json


def test_plan_shows_and_one_apply_makes_a_zone_and_its_records(cloud):
    planned = cloud.run("plan", document(corp(cloud, 1, 2)), "--check", status=4).json
    assert [(z["action"], len(z["networks"])) for z in planned["zones"]] == [("create", 2)]
    assert [change["name"] for change in planned["changes"]] == ["db.corp.example"]
    assert cloud.corp() == []
    (made,) = converge(cloud, corp(cloud, 1, 2))["zones"]
    assert made["result"] == "applied" and made["zone_id"] and made["name_servers"] == []
    assert cloud.corp() == [([1, 2], OURS, True)]


def test_a_new_public_zone_tells_its_name_servers(cloud):
    shown = cloud.clouddns("apply", *cloud.flags(document(corp(cloud)))).stdout
    assert "+ zone corp.example" in shown and "delegate to ns" in shown
    assert cloud.corp() == [([], OURS, True)]


def test_the_zone_of_its_network_is_reused_and_gains_the_others(cloud):
    cloud.exists(3)
    cloud.exists(1)
    (change,) = converge(cloud, corp(cloud, 2, 1))["zones"]
    assert (change["action"], change["networks"]) == ("attach", [cloud.network(2)])
    assert cloud.corp() == [([3], "", False), ([1, 2], "", True)]


def test_nothing_is_detached_or_deleted(cloud):
    converge(cloud, corp(cloud, 1, 2))
    assert "zones" not in converge(cloud, corp(cloud, 2))
    cloud.sync([])
    assert cloud.corp() == [([1, 2], OURS, False)]


def test_neighbours_and_other_networks_zones_are_no_match(cloud):
    for name in ("corp.example.com", "a.corp.example", "xcorp.example"):
        cloud.exists(1, name=name)
    cloud.exists(2)
    converge(cloud, corp(cloud, 1))
    assert cloud.corp() == [([2], "", False), ([1], OURS, True)]


@pytest.mark.parametrize("there, wanted", [((), (1,)), ((1,), ())])
def test_public_and_private_are_never_taken_for_each_other(cloud, there, wanted):
    cloud.exists(*there)
    converge(cloud, corp(cloud, *wanted))
    assert [zone[:2] for zone in cloud.corp()] == [(list(there), ""), (list(wanted), OURS)]


def test_several_that_fit_are_listed_until_an_id_picks(cloud):
    ids = [cloud.exists(1), cloud.exists(2)]
    result = cloud.run("apply", document(corp(cloud, 1, 2)), status=3)
    assert result.codes == ["ambiguous-zone"] and all(found in result.stderr for found in ids)
    assert cloud.corp() == [([1], "", False), ([2], "", False)]
    converge(cloud, corp(cloud, 3, id=ids[1]))
    assert cloud.corp() == [([1], "", False), ([2, 3], "", True)]


def test_an_id_that_does_not_fit_creates_nothing(cloud):
    for wrong in ("nothing", cloud.exists(), cloud.exists(1, name="other.example")):
        declared = document(corp(cloud, 1, id=wrong), endpoints=[])
        assert cloud.run("apply", declared, status=3).codes == ["no-zone"]
    assert len(cloud.corp()) == 1


def test_our_zone_is_found_after_its_network_was_replaced(cloud):
    converge(cloud, corp(cloud, 1))
    converge(cloud, corp(cloud, 2))
    assert cloud.corp() == [([1, 2], OURS, True)]


@pytest.mark.parametrize("order", [(1, 2), (2, 1)])
def test_a_second_zone_of_one_name_is_not_folded_into_the_first(cloud, order):
    converge(cloud, corp(cloud, 1))
    converge(cloud, *(corp(cloud, number) for number in order))
    assert cloud.corp() == [([1], OURS, True), ([2], OURS, True)]


def test_a_zone_declared_twice_is_planned_and_made_once(cloud):
    twice = (corp(cloud, private=True), corp(cloud, 1), corp(cloud, 2, 3), corp(cloud, 1, 2))
    cloud.run("plan", document(*twice), "--save", "plan.json")
    cloud.clouddns("apply", "--plan", "plan.json", "--provider", cloud.spec)
    assert "zones" not in converge(cloud, *twice)
    ((networks, *rest),) = cloud.corp()
    assert (sorted(networks), rest) == ([1, 2, 3], [OURS, True])


def test_two_new_zones_of_one_name_cannot_be_saved(cloud):
    both = document(corp(cloud, 1), corp(cloud, 2))
    assert "plain apply" in cloud.run("plan", both, "--save", "plan.json", status=1).stderr


@pytest.mark.parametrize("when", ["before", "after"])
@pytest.mark.parametrize("fault", [Reply(lost=True), Reply("", 503)], ids=["lost", "503"])
@pytest.mark.parametrize("networks", [(), (1, 2)])
def test_a_lost_answer_makes_no_second_zone(cloud, when, fault, networks):
    getattr(cloud.server, when)(cloud.create, fault)
    getattr(cloud.server, when)(cloud.attach, fault)
    converge(cloud, corp(cloud, *networks))
    assert cloud.corp() == [(list(networks), OURS, True)]


def test_a_listing_that_lags_after_a_lost_answer(clouddns, aws):
    listings = []
    aws.after("ListHostedZones", lambda _, reply: listings.append(reply))
    aws.before("ListHostedZones", lambda _: listings[0] if listings else None, times=3)
    aws.after("CreateHostedZone", Reply(lost=True))
    Hosted(clouddns).converge(INSIDE, zones=[{"name": "corp.example"}])
    assert [zone.lines() for zone in aws.route53.zones.values()] == [[LINE]]


@pytest.mark.parametrize("step", ["create", "attach"])
@pytest.mark.parametrize("cause", ["wrong_network", "denied"])
def test_a_permanent_error_is_told_at_once(cloud, step, cause):
    if step == "attach":
        cloud.exists(1)
    if cause == "denied":
        cloud.server.denied.add(getattr(cloud, step))
    networks = [1] * (step == "attach") + [2 if cause == "denied" else 9]
    wanted = [*INSIDE, clouds.want("www", "192.0.2.2")]
    result = cloud.run("apply", document(corp(cloud, *networks), endpoints=wanted), status=3)
    (problem,) = result.json["problems"]
    assert (problem["code"], problem["source"]) == ("zone-failed", "input.yaml:1")
    assert getattr(cloud, cause) in problem["message"]
    assert len(cloud.server.calls(getattr(cloud, step))) == 1
    assert [zone["result"] for zone in result.json["zones"]] == ["failed"]
    again = cloud.flags(document(corp(cloud, *networks), endpoints=wanted))
    assert cloud.clouddns("apply", *again, status=3).stdout.endswith("0 deleted, 1 not applied.\n")
    assert cloud.zone.lines() == ["www A 300 192.0.2.2"]


def test_a_network_that_has_such_a_zone_already(cloud):
    cloud.exists(2)
    declared = corp(cloud, 2, id=cloud.exists(1))
    assert cloud.name_taken in cloud.run("apply", document(declared), status=3).stderr
    assert len(cloud.server.calls(cloud.attach)) == 1


def test_the_names_of_a_zone_that_fails_do_not_land_in_its_parent(cloud):
    cloud.server.denied.add(cloud.create)
    declared = document({"name": "b.example.com"}, endpoints=[clouds.want("a.b", "192.0.2.1")])
    assert cloud.run("apply", declared, status=3).codes == ["zone-failed"]
    assert cloud.zone.lines() == []


def test_the_scope_may_name_a_new_zone_or_leave_it_out(cloud):
    for args in (["--zone", "example.com"], ["--zone-type", "public"], ["--domain", "example.com"]):
        converge(cloud, corp(cloud, 1), args=args)
    assert cloud.corp() == []
    converge(cloud, corp(cloud, 1), args=["--zone", "corp.example"])
    assert cloud.corp() == [([1], OURS, True)]


@pytest.mark.parametrize(
    "zone", [{"networks": ["x"]}, {"private": True, "networks": ["terraform://aws_vpc.main.id"]}]
)
def test_a_bad_declaration_shows_in_the_plan(cloud, zone):
    assert cloud.run("plan", document(corp(cloud) | zone), status=3).codes == ["invalid"]


def test_a_bare_network_is_that_of_our_own_project(clouddns, google):
    cloud = OnCloudDns(clouddns, google)
    google.add_zone("corp.example", "shared", True, ["projects/host/global/networks/net-1"])
    converge(cloud, {"name": "corp.example", "private": True, "networks": ["net-1"]})
    assert cloud.corp() == [([1], "", False), ([1], OURS, True)]


def test_in_moto(clouddns, moto):
    route53, hosted = moto("route53"), Hosted(clouddns)
    vpcs = [moto("ec2").create_vpc(CidrBlock="10.0.0.0/16")["Vpc"]["VpcId"] for _ in range(2)]
    private = {"name": "corp.example", "private": True}
    for count in (1, 2):
        networks = [f"us-east-1/{vpc}" for vpc in vpcs[:count]]
        hosted.converge(INSIDE, zones=[{"name": "corp.example"}, private | {"networks": networks}])
    public, inner = (
        route53.get_hosted_zone(Id=z["Id"]) for z in route53.list_hosted_zones()["HostedZones"]
    )
    assert [vpc["VPCId"] for vpc in inner["VPCs"]] == vpcs and not public.get("VPCs")
    for zone in (public["HostedZone"], inner["HostedZone"]):
        sets = route53.list_resource_record_sets(HostedZoneId=zone["Id"])["ResourceRecordSets"]
        assert zone["Config"]["Comment"] == OURS and "db.corp.example." in [s["Name"] for s in sets]


def test_a_zone_file_is_made_once(zones):
    flags = zones.flags(INSIDE, zones=[{"name": "corp.example"}, {"name": "example.com"}])
    assert "+ zone corp.example" in zones.clouddns("plan", *flags).stdout
    assert [file.name for file in zones.path.glob("*.zone")] == ["example.com.zone"]
    assert "delegate to" in zones.clouddns("apply", *flags).stdout
    zones.clouddns("plan", *flags, "--check")
    assert zones.records("corp.example") == ["db.corp.example 300 A 192.0.2.1"]
    assert OURS in (zones.path / "corp.example.zone").read_text()
    zones.converge([])
    assert zones.records("corp.example") == []


def test_a_zone_file_is_never_overwritten_by_its_private_twin(zones):
    before = zones.file.read_text()
    flags = zones.flags([], zones=[{"name": "example.com", "private": True}])
    assert "private=true" in zones.clouddns("apply", *flags, status=3).stderr
    assert zones.file.read_text() == before


def test_with_several_providers_one_must_be_named(zones, aws):
    def flags(**more):
        return [
            *zones.flags(INSIDE, zones=[{"name": "corp.example", **more}]),
            "--provider=route53",
        ]

    assert "name one with `provider`" in zones.clouddns("apply", *flags(), status=3).stderr
    zones.clouddns("apply", *flags(provider="route53"))
    assert [zone.lines() for zone in aws.route53.zones.values()] == [[LINE]]
    assert not (zones.path / "corp.example.zone").exists()
