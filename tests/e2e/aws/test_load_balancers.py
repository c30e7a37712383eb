"""Load balancer lookups, and `clouddns lb`."""

import json
import subprocess

import pytest
from hosted import Hosted, boto_client
from servers.aws import Reply
from zonefiles import endpoint

WEB = "elb://us-east-1/web"
ZONES = ["us-east-1a", "us-east-1b", "us-east-1c"]
SUBNETS = ["subnet-a", "subnet-b", "subnet-c"]
NODES = ["i-a", "i-b", "i-c"]
LISTING = "DescribeLoadBalancers"


@pytest.fixture
def network(aws):
    """A subnet and an instance in each of three zones, listed in short pages."""
    aws.network.page_size = 1
    for subnet, node, zone in zip(SUBNETS, NODES, ZONES, strict=True):
        aws.network.add_subnet(subnet, zone)
        aws.network.instances[node] = zone
    return aws.network


def states(report):
    return {zone["zone"]: (zone["state"], zone.get("subnet")) for zone in report["zones"]}


@pytest.mark.parametrize("kind", ["classic", "application", "network"])
def test_show_by_name_arn_and_host(clouddns, network, kind):
    network.add_balancer("other", kind)
    web = network.add_balancer("web", kind, SUBNETS[:2], [*NODES, "i-gone"])
    for reference in (WEB, web.arn, f"DualStack.{web.host.upper()}."):
        (shown,) = clouddns.json("lb", "show", reference)["load_balancers"]
        assert (shown["host"], shown["alias_zone"], shown["type"]) == (
            web.host,
            web.alias_zone,
            kind,
        )
        assert (shown["zones"], shown["subnets"]) == (ZONES[:2], SUBNETS[:2])
        assert [member.get("zone") for member in shown["members"]] == [*ZONES, None]
    text = clouddns("lb", "show", WEB).stdout
    assert web.host in text and "internet-facing" in text and "i-c  us-east-1c" in text


def test_references_that_name_no_single_load_balancer(clouddns, network):
    assert "no load balancer web in us-east-1" in clouddns("lb", "show", WEB, status=1).stderr
    network.add_balancer("web")
    network.add_balancer("web", "network")
    assert "give an ARN" in clouddns("lb", "show", WEB, status=1).stderr
    for wrong in ("elb://example.com#/web", "elb://us-east-1/", "elb://nowhere/web", "example.com"):
        clouddns("lb", "show", wrong, status=2)
    clouddns("lb", "check", status=2)


def test_an_alias_follows_a_recreated_load_balancer(route53, network):
    wanted = [endpoint("bob.kubernetes", WEB)]
    old = network.add_balancer("web")
    route53.converge(wanted)
    network.balancers.clear()
    assert route53.apply(wanted, status=3).codes == ["lookup-failed"]
    assert old.host in route53.zone.lines()[0]
    new = network.add_balancer("web", "network", address_type="dualstack")
    route53.converge(wanted)
    assert route53.zone.lines() == [
        f"bob.kubernetes.example.com {kind} alias {new.host} {new.alias_zone}"
        for kind in ("A", "AAAA")
    ]


def test_a_region_is_listed_once_and_not_for_a_known_host(route53, aws):
    hosts = [aws.network.add_balancer(f"web-{number}").host for number in range(20)]
    route53.apply([endpoint(f"web-{n}", host) for n, host in enumerate(hosts)])
    assert not aws.calls(LISTING)
    route53.apply([endpoint(f"web-{n}", f"{WEB}-{n}") for n in range(20)])
    assert len(aws.calls(LISTING)) == 2
    aws.denied.add(LISTING)
    result = route53.apply([endpoint(f"web-{n}", f"{WEB}-{n}") for n in range(20)], status=3)
    assert f"elasticloadbalancing:{LISTING} is denied" in result.stderr
    assert len(aws.calls(LISTING)) == 3 and len(route53.zone.lines()) == 20


def test_a_new_region_and_another_account_are_looked_up(route53, aws):
    web = aws.network.add_balancer("web", region="xx-north-9", scheme="internal")
    role = aws.identity.add_role("lookups", trusts="user")
    result = route53.converge([endpoint("web", web.host)], "--lookup", f"elb:role_arn={role}")
    assert result.codes == ["private-address"] and web.alias_zone in route53.zone.lines()[0]
    assert {aws.identity.keys[request.key].principal for request in aws.calls(LISTING)} == {role}


@pytest.mark.parametrize("kind", ["classic", "application", "network"])
def test_one_zone_with_instances_in_three_is_reported_and_fixed(clouddns, network, kind):
    web = network.add_balancer("web", kind, ["subnet-a"], NODES)
    result = clouddns("lb", "check", WEB, status=4)
    assert "us-east-1b  missing  needs subnet-b\n    stranded: i-b" in result.stdout
    assert "attach-subnets" in clouddns("lb", "fix", WEB, "--dry-run").stdout
    assert list(web.subnets) == ["subnet-a"]
    assert clouddns.json("lb", "fix", WEB)["steps"][0]["result"] == "applied"
    assert list(web.subnets) == SUBNETS
    assert clouddns.json("lb", "check", WEB)["complete"]


def test_fix_keeps_address_mappings_and_what_was_added_meanwhile(clouddns, network, aws):
    mapping = {"AllocationId": "eipalloc-1", "IpAddress": "192.0.2.7", "IPv6Address": "2001:db8::7"}
    web = network.add_balancer("web", "network", {"subnet-a": mapping}, ["i-b"])
    aws.after("DescribeSubnets", lambda *_: web.subnets.update({"subnet-c": {}}))
    aws.after("SetSubnets", Reply(lost=True))
    clouddns("lb", "fix", WEB)
    assert (
        sorted(web.subnets) == SUBNETS and web.subnets["subnet-a"]["AllocationId"] == "eipalloc-1"
    )


@pytest.mark.parametrize(
    ("kind", "address_type"),
    [("network", "dualstack"), ("application", "dualstack-without-public-ipv4")],
)
def test_a_dual_stack_load_balancer_gets_subnets_with_ipv6(clouddns, network, kind, address_type):
    network.add_subnet("subnet-b2", ZONES[1], ipv6="associated")
    network.subnets["subnet-c"].ipv6 = "disassociated"
    web = network.add_balancer("web", kind, ["subnet-a"], NODES, address_type=address_type)
    report = clouddns.json("lb", "fix", WEB, status=3)
    assert report["zones"][2]["reason"] == "subnet-c has no IPv6 range"
    assert (list(web.subnets), web.address_type) == (["subnet-a", "subnet-b2"], address_type)


@pytest.mark.parametrize("mapping", [{}, {"SourceNatIpv6Prefix": "2001:db8::/80"}])
def test_fix_keeps_source_nat_prefixes(clouddns, network, mapping):
    network.subnets["subnet-b"].ipv6 = "associated"
    more = {"address_type": "dualstack", "source_nat": "on"}
    web = network.add_balancer("web", "network", {"subnet-a": mapping}, ["i-b"], **more)
    clouddns("lb", "fix", WEB)
    assert (web.source_nat, web.subnets["subnet-a"]) == ("on", mapping)
    assert "subnet-b" in web.subnets


@pytest.mark.parametrize(
    ("attributes", "words"),
    [
        ({"public": False}, "no route to an internet gateway"),
        ({"free": 7}, "too few free addresses"),
        ({"tags": {"kubernetes.io/cluster/other": "owned"}}, "kubernetes.io/cluster/prod"),
        ({"vpc": "vpc-other"}, "has no subnet there"),
    ],
)
def test_a_zone_without_a_subnet_says_why_and_the_rest_is_fixed(
    clouddns, network, attributes, words
):
    network.add_subnet("subnet-c", ZONES[2], **attributes)
    web = network.add_balancer("web", subnets=["subnet-a"])
    flags = [WEB, "--cluster", "prod", "--zones", ",".join(ZONES)]
    assert words in clouddns.json("lb", "check", *flags, status=4)["zones"][2]["reason"]
    assert "no-subnet" in clouddns("lb", "fix", *flags, "-o", "json", status=3).codes
    assert list(web.subnets) == SUBNETS[:2]


def test_tag_subnets_shares_them_with_the_cluster(clouddns, network, aws):
    network.subnets["subnet-a"].tags["kubernetes.io/cluster/prod"] = "owned"
    network.subnets["subnet-b"].tags["kubernetes.io/cluster/other"] = "owned"
    web = network.add_balancer("web", subnets=["subnet-a"], members=NODES)
    clouddns("lb", "fix", WEB, "--tag-subnets", status=2)
    flags = ["lb", "fix", WEB, "--cluster", "prod", "--tag-subnets"]
    aws.denied.add("CreateTags")
    assert "ec2:CreateTags is denied" in clouddns(*flags, status=1).stderr
    assert len(web.subnets) == 1
    aws.denied.clear()
    clouddns(*flags)
    tags = [subnet.tags["kubernetes.io/cluster/prod"] for subnet in network.subnets.values()]
    assert (tags, list(web.subnets)) == (["owned", "shared", "shared"], SUBNETS)


def test_a_vpc_alone_gets_the_subnets_that_kubernetes_would_choose(clouddns, network):
    ours, role = {"KubernetesCluster": "prod"}, {"kubernetes.io/role/elb": "1"}
    network.add_subnet("subnet-a2", ZONES[0])
    network.add_subnet("subnet-b2", ZONES[1], tags=ours)
    network.add_subnet("subnet-c2", ZONES[2], tags=ours)
    network.add_subnet("subnet-c3", ZONES[2], tags=role)
    network.add_subnet("subnet-edge", "us-east-1-bos-1a")
    network.local_zones.add("us-east-1-bos-1a")
    flags = ["lb", "check", "--vpc", "us-east-1/vpc-0a1b2c", "--cluster", "prod"]
    chosen = [subnet for _, subnet in states(clouddns.json(*flags)).values()]
    assert chosen == ["subnet-a", "subnet-b2", "subnet-c3"]
    network.add_subnet("subnet-d", "us-east-1d", public=False)
    assert states(clouddns.json(*flags, status=4))["us-east-1d"] == ("missing", None)
    clouddns(*flags, "--internal")
    assert "vpc-9 is not in" in clouddns("lb", "check", "--vpc", "vpc-9", status=1).stderr


@pytest.mark.parametrize(("api", "kind"), [("elb", "classic"), ("elbv2", "network")])
def test_the_json_of_the_aws_cli(clouddns, network, aws, tmp_path, api, kind):
    network.add_balancer("web", kind, ["subnet-a"], ["i-b"])
    text = json.dumps(boto_client(api, aws.url).describe_load_balancers())
    (tmp_path / "lb.json").write_text(text, encoding="utf-16")
    report = clouddns.json("lb", "check", "-f", "-", stdin=text, status=4)
    assert states(report) == {ZONES[0]: ("covered", "subnet-a"), ZONES[1]: ("missing", "subnet-b")}

    no_keys = {"env": {"AWS_ACCESS_KEY_ID": None, "AWS_SECRET_ACCESS_KEY": None}}
    offline = ["lb", "check", "-f", "lb.json"]
    assert "give --zones" in clouddns(*offline, status=1, **no_keys).stderr
    assert "not read" in clouddns(*offline, "--zones", ZONES[2], status=4, **no_keys).stdout
    clouddns(*offline, "--zones", ZONES[0], **no_keys)
    assert "no load balancer other" in clouddns(*offline, "other", status=2).stderr
    for broken in ("", "{}", text[:50], '{"LoadBalancers": [{}]}'):
        assert "standard input" in clouddns("lb", "show", "-f", "-", stdin=broken, status=2).stderr


@pytest.mark.parametrize(("api", "kind"), [("elb", "classic"), ("elbv2", "network")])
def test_fix_refuses_an_outdated_file(clouddns, network, aws, api, kind):
    web = network.add_balancer("web", kind, SUBNETS, NODES)
    text = json.dumps(boto_client(api, aws.url).describe_load_balancers())
    clouddns("lb", "fix", "-f", "-", stdin=text)
    del web.subnets["subnet-b"]
    assert "has lost a subnet" in clouddns("lb", "fix", "-f", "-", stdin=text, status=2).stderr


def listing_without(aws, api, *fields):
    listing = boto_client(api, aws.url).describe_load_balancers()
    for balancer in listing.get("LoadBalancers") or listing["LoadBalancerDescriptions"]:
        for field in fields:
            balancer.pop(field, None)
    return json.dumps(listing)


@pytest.mark.parametrize("missing", ["LoadBalancerArn", "DNSName"])
@pytest.mark.parametrize(("api", "kind"), [("elb", "classic"), ("elbv2", "network")])
def test_a_missing_name_is_taken_from_the_host_or_arn(clouddns, network, aws, api, kind, missing):
    web = network.add_balancer("my-web", kind, ["subnet-a"], ["i-b"], scheme="internal")
    text = listing_without(aws, api, "LoadBalancerName", missing)
    report = clouddns.json("lb", "check", "-f", "-", stdin=text, status=4)
    assert states(report) == {ZONES[0]: ("covered", "subnet-a"), ZONES[1]: ("missing", "subnet-b")}
    if (kind, missing) == ("classic", "DNSName"):
        assert "has no name" in clouddns("lb", "fix", "-f", "-", stdin=text, status=2).stderr
    else:
        clouddns("lb", "fix", "-f", "-", stdin=text)
        assert list(web.subnets) == SUBNETS[:2]


def test_targets_of_a_load_balancer_with_no_name_are_not_assumed(clouddns, network, aws):
    network.add_balancer("web", "network", ["subnet-a"], ["i-b"])
    text = listing_without(aws, "elbv2", "LoadBalancerName", "LoadBalancerArn", "DNSName")
    assert "give --zones" in clouddns("lb", "check", "-f", "-", stdin=text, status=1).stderr
    report = clouddns.json("lb", "check", "-f", "-", "--zones", ZONES[1], stdin=text, status=4)
    assert [zone["state"] for zone in report["zones"]] == ["covered", "missing"]


def test_a_classic_arn_of_another_account_is_not_found(clouddns, network):
    web = network.add_balancer("web", "classic", ["subnet-a"], NODES)
    theirs = web.arn.replace("111122223333", "999999999999")
    assert "has no load balancer" in clouddns("lb", "fix", theirs, status=1).stderr
    assert list(web.subnets) == ["subnet-a"]


def test_a_silent_pipe_times_out(clouddns):
    process = clouddns.start("lb", "show", "-f", "-", "--timeout", "1s", stdin=subprocess.PIPE)
    with process.stdin:
        assert process.wait(20) == 1


def test_against_moto(clouddns, moto):
    ec2, elbv2, zones = moto("ec2"), moto("elbv2"), moto("route53")
    vpc = ec2.create_vpc(CidrBlock="10.0.0.0/16")["Vpc"]["VpcId"]
    subnets = [
        ec2.create_subnet(VpcId=vpc, CidrBlock=f"10.0.{n}.0/24", AvailabilityZone=zone)["Subnet"][
            "SubnetId"
        ]
        for n, zone in enumerate(ZONES)
    ]
    (web,) = elbv2.create_load_balancer(Name="web", Subnets=subnets[:2])["LoadBalancers"]
    node = ec2.run_instances(ImageId="ami-12c6146b", MinCount=1, MaxCount=1, SubnetId=subnets[2])
    target = {"Id": node["Instances"][0]["InstanceId"], "Port": 80}
    group = elbv2.create_target_group(Name="nodes", Protocol="HTTP", Port=80, VpcId=vpc)
    group = {"TargetGroupArn": group["TargetGroups"][0]["TargetGroupArn"]}
    elbv2.register_targets(**group, Targets=[target])
    elbv2.create_listener(
        LoadBalancerArn=web["LoadBalancerArn"],
        Protocol="HTTP",
        Port=80,
        DefaultActions=[{"Type": "forward", **group}],
    )

    missing = clouddns.json("lb", "check", WEB, status=4)["zones"][2]
    assert missing["members"] == [target["Id"]] and "internet gateway" in missing["reason"]
    gateway = ec2.create_internet_gateway()["InternetGateway"]["InternetGatewayId"]
    (table,) = ec2.describe_route_tables(Filters=[{"Name": "vpc-id", "Values": [vpc]}])[
        "RouteTables"
    ]
    ec2.create_route(
        RouteTableId=table["RouteTableId"], DestinationCidrBlock="0.0.0.0/0", GatewayId=gateway
    )
    clouddns("lb", "fix", WEB, "--cluster", "prod", "--tag-subnets")
    clouddns("lb", "check", WEB, "--cluster", "prod")
    attached = elbv2.describe_load_balancers()["LoadBalancers"][0]["AvailabilityZones"]
    assert sorted(zone["SubnetId"] for zone in attached) == sorted(subnets)
    (subnet,) = ec2.describe_subnets(SubnetIds=subnets[2:])["Subnets"]
    assert subnet["Tags"] == [{"Key": "kubernetes.io/cluster/prod", "Value": "shared"}]

    zone = zones.create_hosted_zone(Name="example.com", CallerReference="r")["HostedZone"]["Id"]
    Hosted(clouddns).converge([endpoint("web", WEB)])
    sets = zones.list_resource_record_sets(HostedZoneId=zone)["ResourceRecordSets"]
    (alias,) = (each["AliasTarget"] for each in sets if each["Type"] == "A")
    assert alias["HostedZoneId"] == web["CanonicalHostedZoneId"]
