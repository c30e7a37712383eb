"""What `clouddns terraform` writes, for what is in the cloud. test_tofu.py applies it."""

import json
import re
from pathlib import Path

import pytest
from clouds import BALANCER, BALANCER_ZONE, CloudDns, Route53, ingress, want
from record_samples import ENDPOINTS, GEOPROXIMITY, PRINTER, SAMPLES

STORED = Path(__file__).parent / "saved"
WWW = want("www", "192.0.2.1")
MINE = "Managed by Terraform for clouddns owner me"
STOP = "terraform_data"
VPC = {"terraform": "aws_vpc.main.id"}


@pytest.fixture
def hosted(clouddns, aws):
    return Route53(clouddns, aws)


@pytest.fixture
def managed(clouddns, google):
    return CloudDns(clouddns, google)


def generate(cloud, endpoints, *args, zones=(), problems="", state=None, owner="me"):
    """The HCL, after exactly these problems and no write."""
    if state is not None:
        (cloud.clouddns.folder / "state").write_text("\n".join(state))
        args = (*args, "--state", "state")
    errors = set(problems.split()) - {"pending", "twin-zone", "unverified"}
    wanted = json.dumps({"zones": zones, "endpoints": endpoints}) if zones else endpoints
    before = len(cloud.server.requests)
    result = cloud.run("terraform", wanted, *args, owner=owner, status=3 if errors else 0)
    assert result.codes == sorted(problems.split()), result.stderr
    assert {request.method for request in cloud.server.requests[before:]} == {"GET"}
    assert (STOP in result.json["hcl"]) == ("incomplete" in problems)
    cloud.said = result.stderr
    return result.json["hcl"]


def addresses(hcl):
    """As `tofu state list` would print them."""
    blocks = re.findall(r'^(resource|data) "(\w+)" "(\w+)"', hcl, re.MULTILINE)
    return [f"{kind}.{name}.{label}".removeprefix("resource.") for kind, name, label in blocks]


def kinds(hcl):
    return [address.rpartition(".")[0] for address in addresses(hcl)]


def private(*networks, **more):
    return {"name": "corp.example", "private": True, "networks": networks, **more}


def test_the_text_and_its_names_are_pinned(hosted):
    """Users' states hold these names: one that changes is a record destroyed."""
    endpoints = [
        {"name": "*.corp.example", "targets": [{"terraform": "aws_lb.api.dns_name"}]},
        want("1", "2001:db8::1", set_id="Blue 1", routing={"weight": 9}),
    ]
    zones = [private(VPC), {"name": "new.example"}]
    stored = hosted.clouddns.folder / "dns.tf"
    printed = generate(hosted, endpoints, "--save", stored, zones=zones)
    assert printed == stored.read_text() == (STORED / "aws.tf").read_text()


def test_names_never_collide_and_ignore_the_order(cloud):
    labels = ["a-b", "a_b", "a.b", "star", "*", "x", "x.txt"]
    endpoints = [want(label, "192.0.2.1", "2001:db8::1") for label in labels]
    endpoints.append(want("x", "text", type="TXT"))
    cloud.add_zone("example.com", private=True)
    hcl = generate(cloud, endpoints)
    assert len(set(addresses(hcl))) == 2 * (1 + 2 * len(labels) + 1)
    assert generate(cloud, endpoints[::-1]) == hcl
    assert set(addresses(generate(cloud, endpoints[:2]))) < set(addresses(hcl))
    assert not set(addresses(generate(cloud, endpoints, owner="you"))) & set(addresses(hcl))
    assert "_clouddns" not in hcl


def test_a_record_that_becomes_a_cname_keeps_its_resource(cloud):
    hcl = generate(cloud, [WWW])
    cloud.zone.put("www A 300 192.0.2.1")
    assert generate(cloud, [WWW]) == hcl
    state = [f"module.dns.{address}" for address in addresses(hcl)]
    changed = generate(cloud, [want("www", "other.example")], state=state)
    assert addresses(changed) == addresses(hcl) and "CNAME" in changed


@pytest.mark.parametrize("live", ["A 300 192.0.2.9", "A 60 192.0.2.1", "CNAME 300 other.example."])
def test_a_record_that_differs_is_not_overwritten(cloud, live):
    other = want("other", "192.0.2.2")
    state = addresses(generate(cloud, [other]))
    cloud.zone.put(f"www {live}")
    # It may be Terraform's own, which leaving it out would destroy.
    for unknown in (None, [], ["aws_vpc.elsewhere"]):
        hcl = generate(cloud, [WWW, other], problems="not-owned incomplete", state=unknown)
        assert "192.0.2.1" not in hcl and "--state" in cloud.said
    assert addresses(generate(cloud, [WWW, other], problems="not-owned", state=state)) == state


def test_adoption_takes_unmarked_records_alone(cloud):
    cloud.zone.put("www A 300 192.0.2.9")
    hcl = generate(cloud, [WWW], "--adopt", "unowned")
    assert "192.0.2.1" in hcl and ("allow_overwrite" in hcl) == isinstance(cloud, Route53)
    cloud.sync([WWW], "--adopt", "unowned", owner="you")
    assert "192.0.2.1" not in generate(cloud, [WWW], "--adopt", "unowned", problems="not-owned")
    assert "belongs to you" in cloud.said


@pytest.mark.parametrize(
    "doubtful, code",
    [
        (want("www"), "pending"),
        (want("www", "192.0.2.1", ttl="soon"), "invalid"),
        (want("www", "nothing://known"), "lookup-failed"),
    ],
)
def test_an_invalid_name_stops_terraform_only_if_it_has_records(cloud, doubtful, code):
    state = addresses(generate(cloud, [WWW]))
    generate(cloud, [doubtful], problems=code)
    cloud.zone.put("www A 300 192.0.2.1")
    generate(cloud, [doubtful], problems=f"{code} incomplete")
    generate(cloud, [doubtful], problems=f"{code} incomplete", state=state)
    generate(cloud, [doubtful], problems=code, state=state[:1])


def test_unreadable_input_or_zones_stop_terraform(cloud):
    generate(cloud, [want("a..b", "192.0.2.1")], problems="invalid incomplete")
    cloud.server.denied.add(cloud.read)
    generate(cloud, [WWW], problems="zone-failed incomplete")
    cloud.add_zone("example.com")
    generate(cloud, [WWW], problems="ambiguous-zone incomplete")


@pytest.mark.parametrize(
    "wanted",
    [WWW, want("www", "2001:db8::1"), want("www", "192.0.2.1", set_id="a", routing={"weight": 1})],
)
def test_a_name_in_the_state_is_never_silently_omitted(cloud, wanted):
    state = addresses(generate(cloud, [wanted]))
    cloud.add_zone("other.example")
    for flags in (["--exclude-domain", "www.example.com"], ["--zone", "other.example"]):
        generate(cloud, [wanted], *flags, state=state, problems="incomplete")
        generate(cloud, [wanted], *flags, state=state[:1])


def test_the_wrong_account_stops_terraform(hosted):
    state = addresses(generate(hosted, [WWW]))
    hosted.server.route53.zones.clear()
    generate(hosted, [WWW], state=state, problems="no-zone incomplete")


def test_placement_is_that_of_apply(cloud):
    cloud.zone.put("sub NS 300 ns.example.net.")
    endpoints = [want("a.sub", "192.0.2.2"), {"name": "a.example.org", "targets": ["192.0.2.2"]}]
    assert "192.0.2.2" not in generate(cloud, [WWW, *endpoints], problems="no-zone")


def test_a_record_stays_in_its_parent_until_the_child_is_delegated(cloud):
    endpoints, zones = [want("a.sub", "192.0.2.1")], [{"name": "sub.example.com"}]
    state = addresses(generate(cloud, endpoints))
    cloud.zone.put("a.sub A 300 192.0.2.1")
    for known in (None, state):
        assert set(state) < set(addresses(generate(cloud, endpoints, zones=zones, state=known)))
    assert state[1] not in addresses(generate(cloud, endpoints, zones=zones, state=state[:1]))
    cloud.zone.put("sub NS 300 ns.example.net.")
    assert state[1] not in addresses(generate(cloud, endpoints, zones=zones, state=state))


def test_a_zone_that_the_output_created_stays_a_resource(hosted):
    hosted.server.add_zone("corp.example", ["eu-west-1/vpc-staging"])
    endpoints = [{"name": "db.corp.example", "targets": ["10.0.0.1"]}]
    hcl = generate(hosted, endpoints, zones=[private(VPC)], problems="twin-zone")
    made = hosted.server.add_zone("corp.example", ["eu-west-1/vpc-1"], comment=MINE)
    made.put("db.corp.example", "A", 300, ["10.0.0.9"])
    for zone in (private(VPC), private(VPC, id=made.id)):
        assert generate(hosted, endpoints, zones=[zone]) == hcl
    undeclared = generate(hosted, [])
    assert addresses(undeclared) == addresses(hcl)[:1] and '"vpc-1"' in undeclared
    generate(hosted, [], "--zone-type", "public", problems="zone-failed incomplete")
    assert kinds(generate(hosted, [], zones=[private("vpc-1")], owner="you")) == [
        "data.aws_route53_zone"
    ]
    made.comment = "edited in the console"
    generate(hosted, [], state=addresses(hcl), problems="zone-failed incomplete")


def test_a_vpc_that_someone_attached_stays(hosted):
    hosted.server.add_zone("corp.example", ["eu-west-1/vpc-1", "us-east-1/vpc-2"], comment=MINE)
    for network in ("eu-west-1/vpc-1", VPC):
        assert '"vpc-2"' in generate(hosted, [], zones=[private(network)])


def test_only_missing_vpcs_are_associated_and_they_stay_so(hosted):
    found = hosted.server.add_zone("corp.example", ["eu-west-1/vpc-1"])
    zones = [private("eu-west-1/vpc-1", "eu-west-1/vpc-2", VPC)]
    hcl = generate(hosted, [], zones=zones)
    assert kinds(hcl).count("aws_route53_zone_association") == 2 and "vpc-1" not in hcl
    found.vpcs += ["eu-west-1/vpc-2", "eu-west-1/vpc-3"]
    assert '"vpc-2"' not in generate(hosted, [], zones=zones)
    found.put(re.search(r'"(vpc-\w+\._clouddns\..*)"', hcl)[1], "TXT", 300, ['"the note"'])
    assert generate(hosted, [], zones=zones) == hcl


@pytest.mark.parametrize("networks", [[], ["subnet-1"], [{"terraform": "file(var.x)"}]])
def test_a_zone_with_invalid_networks_stops_terraform(hosted, networks):
    assert "file(" not in generate(
        hosted, [], zones=[private(*networks)], problems="invalid incomplete"
    )


def test_one_owner_creates_one_zone_of_a_name(hosted):
    twins = [private("vpc-1"), private("vpc-2")]
    hcl = generate(hosted, [], zones=twins, problems="ambiguous-zone incomplete")
    assert kinds(hcl) == ["aws_route53_zone", STOP]


@pytest.mark.parametrize(
    "reference, more, lines",
    [
        (
            "aws_elb.a.dns_name",
            {},
            ["zone_id = aws_elb.a.zone_id", "evaluate_target_health = true"],
        ),
        ('data.aws_lb.a["x"].dns_name', {}, ['zone_id = data.aws_lb.a["x"].zone_id']),
        ("aws_lb.a.dns_name", {"alias": False}, ["records = [aws_lb.a.dns_name]", '"CNAME"']),
        ("aws_cloudfront_distribution.a.domain_name", {}, ["a.hosted_zone_id", "health = false"]),
        ("module.lb.host", {"alias_zone": "Z2"}, ["name = module.lb.host", 'zone_id = "Z2"']),
        ("aws_instance.a[0].private_ip", {}, ['"A"', "[aws_instance.a[0].private_ip]"]),
        ("var.address", {"type": "AAAA"}, ['"AAAA"', "records = [var.address]"]),
    ],
)
def test_references(hosted, reference, more, lines):
    hcl = re.sub(" +", " ", generate(hosted, [want("www", {"terraform": reference}, **more)]))
    assert [line for line in lines if line not in hcl] == []


@pytest.mark.parametrize(
    "reference",
    [
        "aws_lb",
        "aws_lb.a",
        "a.b.c]",
        "a.b.${c}",
        'a.b["${c}"].d',
        "a..b.c",
        "a.b.c.",
        "a.b.f(x)",
        "a.b[*].c",
        "1.2.3",
    ],
)
def test_a_reference_is_no_way_to_write_code(hosted, reference):
    endpoint = want("www", {"terraform": reference}, type="A")
    assert addresses(generate(hosted, [endpoint], problems="invalid")) == []


def test_where_references_are_refused(hosted):
    secret = {"terraform": "var.secret"}
    for endpoint in (want("www", secret), want("www", secret, type="TXT")):
        generate(hosted, [endpoint], problems="invalid")
    tenant = ingress("web", "www.example.com", "192.0.2.1")
    target = {"external-dns.alpha.kubernetes.io/target": "terraform://aws_eip.a.public_ip"}
    tenant["metadata"]["annotations"] = target
    assert "aws_eip" not in generate(hosted, [tenant], problems="invalid")
    text = generate(hosted, [want("www", "terraform://var.secret", "$var.secret", type="TXT")])
    assert '["$var.secret", "terraform://var.secret"]' in text
    assert "only `clouddns terraform`" in hosted.run("plan", [want("www", VPC)], status=2).stderr


def test_an_alias_to_a_reference_is_recognised_once_it_is_live(hosted):
    endpoints = [want("www", {"terraform": "aws_lb.api.dns_name"}), want("b", BALANCER)]
    hcl = generate(hosted, endpoints)
    hosted.zone.put(f"www A alias {BALANCER}", f"b A alias {BALANCER}")
    assert generate(hosted, endpoints) == hcl and BALANCER_ZONE in hcl


def test_google_zones(managed):
    network = {"terraform": "google_compute_network.main.id"}
    endpoints = [
        {"name": "db.corp.example", "targets": [{"terraform": "google_compute_address.db.address"}]}
    ]
    hcl = generate(managed, endpoints, zones=[private(network, "second")])
    paths = [f"projects/example-project/global/networks/{name}" for name in ("main", "second")]
    name = re.search(r'name += "(corp-example-\w+)"', hcl)[1]
    made = managed.server.add_zone("corp.example", name, True, paths, description=MINE)
    made.put("db.corp.example", "A", "10.0.0.1")
    zones = [private(network, "second")]
    assert generate(managed, endpoints, zones=zones, problems="unverified") == hcl
    assert generate(managed, endpoints, zones=zones, state=addresses(hcl)) == hcl
    generate(managed, [], zones=[private("second", "third")], owner="you", problems="zone-failed")
    assert "cannot attach third" in managed.said


def test_googles_routed_sets_are_one_resource(managed):
    def routed(*weights):
        return [want("app", f"192.0.2.{w}", set_id=f"s{w}", routing={"weight": w}) for w in weights]

    hcl = generate(managed, routed(1, 2))
    assert kinds(hcl).count("google_dns_record_set") == 1 and hcl.count("wrr {") == 2
    items = [{"weight": w, "rrdatas": [f"192.0.2.{w}"]} for w in (1, 2)]
    managed.zone.stored.put("app.example.com", "A", routingPolicy={"wrr": {"items": items}})
    assert generate(managed, routed(1, 2)) == hcl
    generate(managed, routed(1), problems="not-owned incomplete")
    broken = [*routed(1), routed(2)[0] | {"ttl": "soon"}]
    generate(managed, broken, problems="invalid incomplete", state=addresses(hcl))


def test_a_failure_leaves_the_saved_file(hosted, zones):
    stored = hosted.clouddns.folder / "dns.tf"
    stored.write_text("old")
    flags = ["terraform", *hosted.flags([WWW]), "--save", stored]
    assert "not for zonefile" in hosted.clouddns(*flags, *zones.provider, status=2).stderr
    assert "state list" in hosted.clouddns(*flags, "--state", "-", stdin="{\n", status=2).stderr
    hosted.server.denied.add("ListHostedZones")
    hosted.clouddns(*flags, status=1)
    assert stored.read_text() == "old"


def test_every_record_type_and_txt_strings(cloud):
    hcl = generate(cloud, [*ENDPOINTS, PRINTER])
    for _, _, _, written in SAMPLES:
        assert f"[{json.dumps(written)}]" in hcl
    assert r"txtvers=1\" \"\" \"note=" in hcl


def test_geoproximity(hosted):
    words = " ".join(generate(hosted, GEOPROXIMITY).split())
    for body in (
        'aws_region = "eu-west-1" bias = -20',
        'local_zone_group = "us-east-1-bue-1"',
        'bias = 5 coordinates { latitude = "49.2" longitude = "-123.10" }',
    ):
        assert f"geoproximity_routing_policy {{ {body} }}" in words
