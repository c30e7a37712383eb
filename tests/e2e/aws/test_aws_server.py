"""botocore, which is built from AWS's own API models, understands the strict server."""

import pytest
from botocore.exceptions import ClientError
from hosted import boto_client
from servers.aws.records import ORDER


def refusal(call, **arguments):
    with pytest.raises(ClientError) as caught:
        call(**arguments)
    return caught.value.response["Error"]


def batch(action, *sets):
    return {"Changes": [{"Action": action, "ResourceRecordSet": each} for each in sets]}


def write(client, zone, *sets, action="CREATE"):
    client.change_resource_record_sets(HostedZoneId=zone.id, ChangeBatch=batch(action, *sets))


def address(name, value="192.0.2.1", **more):
    return {"Name": name, "Type": "A", **more, "TTL": 60, "ResourceRecords": [{"Value": value}]}


def test_records_round_trip_in_route53s_order(aws):
    client, zone = boto_client("route53", aws.url), aws.add_zone("example.com")
    place = {"CountryCode": "US", "SubdivisionCode": "CA"}
    sets = [
        address("\\052.example.com."),
        address("a-b.example.com."),
        address("a.example.com.", SetIdentifier="a b&c", Weight=1),
        address("a.example.com.", SetIdentifier="d", Weight=2),
        address("x.a.example.com.", SetIdentifier="us", GeoLocation=place),
        address("a0.example.com."),
    ]
    client.change_resource_record_sets(
        HostedZoneId=zone.id, ChangeBatch=batch("CREATE", *sets[::-1])
    )
    aws.route53.page_size = 1
    pages = client.get_paginator("list_resource_record_sets").paginate(HostedZoneId=zone.id)
    assert pages.build_full_result()["ResourceRecordSets"][2:] == sets


def test_listings_have_the_models_order(aws):
    model = boto_client("route53", aws.url).meta.service_model
    assert list(model.shape_for("ResourceRecordSet").members)[: len(ORDER)] == ORDER


def test_elements_may_come_in_any_order(aws):
    """botocore keeps the order of the arguments, and the Go SDK sorts them."""
    client = boto_client("route53", aws.url)
    config = {"Comment": "sorted"}
    client.create_hosted_zone(CallerReference="r", HostedZoneConfig=config, Name="example.com")
    (zone,) = aws.route53.zones.values()
    alias = {"DNSName": "a.example.com", "EvaluateTargetHealth": False, "HostedZoneId": zone.id}
    place = {"SubdivisionCode": "CA", "CountryCode": "US"}
    sets = [
        dict(sorted(address("a.example.com", SetIdentifier="us", GeoLocation=place).items())),
        {"AliasTarget": alias, "Name": "b.example.com", "Type": "A"},
    ]
    write(client, zone, *sets)
    assert aws.requests[-1].body.index(b"<TTL>") < aws.requests[-1].body.index(b"<Type>")
    assert len(zone.lines()) == 2


def test_the_limits_of_a_zone_and_an_account(aws):
    client, zone = boto_client("route53", aws.url), aws.add_zone("example.com")
    a, b, c = (address(f"{label}.example.com") for label in "abc")

    def code(*sets):
        return refusal(lambda: write(client, zone, *sets))["Code"]

    write(client, zone, a, b)
    zone.quota = 2
    limit = client.get_hosted_zone_limit(Type="MAX_RRSETS_BY_ZONE", HostedZoneId=zone.id)
    assert (limit["Limit"]["Value"], limit["Count"]) == (2, 4)
    assert code(c) == "InvalidChangeBatch"
    write(client, zone, b, action="DELETE")

    zone.quota, aws.route53.denied_names = 10_000, {"c.example.com"}
    assert code(b, c) == "AccessDenied"
    primary = address("d.example.com", SetIdentifier="d", Failover="PRIMARY")
    assert code(primary) == "InvalidChangeBatch"

    aws.route53.denied_names, aws.route53.busy_seconds = set(), 3600
    write(client, zone, b)
    assert code(c) == "PriorRequestNotComplete"
    write(client, aws.add_zone("example.com"), c)
    assert len(zone.lines()) == 2

    aws.route53.throttle(speedup=0)
    for _ in range(50):
        client.list_hosted_zones()
    assert refusal(client.list_hosted_zones)["Code"] == "Throttling"


def test_zones_of_other_accounts_and_services(aws):
    client = boto_client("route53", aws.url)
    foreign, linked = aws.add_zone("example.org"), aws.add_zone("example.com")
    foreign.account, linked.linked_service = "other", "servicediscovery.amazonaws.com"
    assert refusal(client.get_hosted_zone, Id=foreign.id)["Code"] == "AccessDenied"
    (listed,) = client.list_hosted_zones()["HostedZones"]
    assert listed["LinkedService"] == {"ServicePrincipal": linked.linked_service}
    assert (
        refusal(lambda: write(client, linked, address("a.example.com")))["Code"] == "AccessDenied"
    )


def test_a_batch_is_all_or_nothing(aws):
    client, zone = boto_client("route53", aws.url), aws.add_zone("example.com")
    zone.put("a.example.com", "A", 60, ["192.0.2.9"])
    changes = batch("CREATE", address("new.example.com"), address("a.example.com"))
    error = refusal(client.change_resource_record_sets, HostedZoneId=zone.id, ChangeBatch=changes)
    assert error["Code"] == "InvalidChangeBatch" and "already exists" in error["Message"]
    assert zone.lines() == ["a.example.com A 60 192.0.2.9"]


def test_zones(aws):
    client = boto_client("route53", aws.url)
    aws.route53.vpcs |= {"eu-west-1/vpc-1", "eu-west-1/vpc-2"}
    first, second = ({"VPCRegion": "eu-west-1", "VPCId": f"vpc-{n}"} for n in (1, 2))
    wanted = {"Name": "corp.example", "VPC": first, "CallerReference": "r"}
    zone = client.create_hosted_zone(**wanted)["HostedZone"]
    assert refusal(client.create_hosted_zone, **wanted)["Code"] == "HostedZoneAlreadyExists"
    client.associate_vpc_with_hosted_zone(HostedZoneId=zone["Id"], VPC=second)
    assert client.get_hosted_zone(Id=zone["Id"])["VPCs"] == [first, second]
    assert client.list_hosted_zones()["HostedZones"] == [zone]
    tagged = aws.add_zone("example.com", tags={"team": "a"})
    sets = client.list_tags_for_resources(ResourceType="hostedzone", ResourceIds=[tagged.id])
    assert sets["ResourceTagSets"][0]["Tags"] == [{"Key": "team", "Value": "a"}]


def test_a_wrong_signature_is_refused(aws):
    client = boto_client("route53", aws.url, secret="wrong")
    assert refusal(client.list_hosted_zones)["Code"] == "SignatureDoesNotMatch"


def test_load_balancers_and_subnets(aws):
    aws.network.add_subnet("subnet-a", "us-east-1a", tags={"k": "v"}, public=False)
    aws.network.add_subnet("subnet-b", "us-east-1b")
    aws.network.instances["i-1"] = "us-east-1b"
    aws.network.add_balancer("old", subnets=["subnet-a"], members=["i-1"])
    net = aws.network.add_balancer("net", "network", {"subnet-a": {"AllocationId": "e-1"}}, ["i-1"])
    elb, v2, ec2 = (boto_client(name, aws.url) for name in ("elb", "elbv2", "ec2"))

    old = elb.describe_load_balancers()["LoadBalancerDescriptions"][0]
    assert (old["VPCId"], old["Instances"]) == ("vpc-0a1b2c", [{"InstanceId": "i-1"}])
    health = elb.describe_instance_health(LoadBalancerName="old")["InstanceStates"]
    assert health == [{"InstanceId": "i-1", "State": "OutOfService"}]
    attached = elb.attach_load_balancer_to_subnets(LoadBalancerName="old", Subnets=["subnet-b"])
    assert attached["Subnets"] == ["subnet-a", "subnet-b"]

    mappings = [{"SubnetId": "subnet-a", "AllocationId": "e-1"}, {"SubnetId": "subnet-b"}]
    v2.set_subnets(LoadBalancerArn=net.arn, SubnetMappings=mappings)
    zones = v2.describe_load_balancers()["LoadBalancers"][0]["AvailabilityZones"]
    assert [zone["LoadBalancerAddresses"] for zone in zones] == [[{"AllocationId": "e-1"}], []]
    group = v2.describe_target_groups(LoadBalancerArn=net.arn)["TargetGroups"][0]["TargetGroupArn"]
    targets = v2.describe_target_health(TargetGroupArn=group)["TargetHealthDescriptions"]
    assert targets == [{"Target": {"Id": "i-1"}, "TargetHealth": {"State": "healthy"}}]

    subnet = ec2.describe_subnets(Filters=[{"Name": "vpc-id", "Values": [old["VPCId"]]}])[
        "Subnets"
    ][0]
    assert (subnet["Tags"], subnet["AvailableIpAddressCount"]) == (
        [{"Key": "k", "Value": "v"}],
        200,
    )
    main = ec2.describe_route_tables()["RouteTables"][0]
    assert (main["Associations"], main["Routes"][1]) == ([{"Main": True}], {"GatewayId": "igw-1"})
    instance = ec2.describe_instances()["Reservations"][0]["Instances"][0]
    assert instance["Placement"] == {"AvailabilityZone": "us-east-1b"}
    aws.denied.add("DescribeSubnets")
    assert refusal(ec2.describe_subnets)["Code"] == "UnauthorizedOperation"


def test_roles(aws):
    arn = aws.identity.add_role("dns", trusts="user")
    keys = boto_client("sts", aws.url).assume_role(RoleArn=arn, RoleSessionName="test")[
        "Credentials"
    ]
    assert aws.identity.keys[keys["AccessKeyId"]].token == keys["SessionToken"]
