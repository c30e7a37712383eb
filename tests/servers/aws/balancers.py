"""Classic and v2 load balancers, and the part of EC2 around them. All regions share them."""

import fnmatch
import re
from dataclasses import dataclass, field

from .wire import Refusal, page_of

VPC = "vpc-0a1b2c"
PREFIX = "SourceNatIpv6Prefix"
ALIAS_ZONES = {"network": "Z26RNL4JYFTOTI"}


@dataclass
class Subnet:
    id: str
    zone: str
    public: bool = True
    free: int = 200
    tags: dict = field(default_factory=dict)
    vpc: str = VPC
    ipv6: str | None = None  # the state of its IPv6 range, such as "associated"


@dataclass
class Balancer:
    name: str
    type: str  # classic, application or network
    serial: int
    subnets: dict  # id: the rest of its address mapping
    members: list  # instance ids or addresses
    scheme: str = "internet-facing"
    address_type: str = "ipv4"
    region: str = "us-east-1"
    source_nat: str = "off"  # EnablePrefixForIpv6SourceNat

    @property
    def host(self):
        if self.type == "network":
            return f"{self.name}-{self.serial:016x}.elb.{self.region}.amazonaws.com"
        prefix = "internal-" if self.scheme == "internal" else ""
        return f"{prefix}{self.name}-{self.serial}.{self.region}.elb.amazonaws.com"

    @property
    def arn(self):
        start = f"arn:aws:elasticloadbalancing:{self.region}:111122223333:loadbalancer"
        kind = {"network": "net", "application": "app"}.get(self.type)
        return f"{start}/{kind}/{self.name}/{self.serial:016x}" if kind else f"{start}/{self.name}"

    @property
    def alias_zone(self):
        return ALIAS_ZONES.get(self.type, "Z35SXDOTRQ7X7K")


def numbered(form, prefix):
    """The values of PREFIX.1, PREFIX.2 and so on; a dict for each that has fields."""
    items = {}
    for key, value in form.items():
        if found := re.fullmatch(rf"{re.escape(prefix)}\.(\d+)(?:\.(.+))?", key):
            number = int(found[1])
            items[number] = items.get(number, {}) | {found[2]: value} if found[2] else value
    if sorted(items) != list(range(1, len(items) + 1)):
        raise Refusal("MalformedInput", f"{prefix} is not numbered from 1")
    return [items[number] for number in sorted(items)]


def without_prefix(mapping):
    return {key: value for key, value in mapping.items() if key != PREFIX}


class Network:
    def __init__(self):
        self.subnets, self.balancers = {}, []
        self.instances = {}  # id: zone
        self.local_zones = set()
        self.page_size = 400
        self.made = 0

    def add_subnet(self, subnet_id, zone, **more):
        self.subnets[subnet_id] = Subnet(subnet_id, zone, **more)

    def add_balancer(self, name, kind="classic", subnets=(), members=(), **more):
        self.made += 1
        mapped = subnets if isinstance(subnets, dict) else {subnet: {} for subnet in subnets}
        self.balancers.append(Balancer(name, kind, 1000 + self.made, mapped, list(members), **more))
        return self.balancers[-1]

    def zones_of(self, balancer):
        return [self.subnets[subnet].zone for subnet in balancer.subnets]

    def find(self, request, classic, **wanted):
        found = [
            each
            for each in self.balancers
            if (each.type == "classic") == classic
            and each.region == request.region
            and all(getattr(each, key) == value for key, value in wanted.items())
        ]
        if wanted and not found:
            raise Refusal("LoadBalancerNotFound", "There is no such load balancer")
        return found

    def page(self, request, items):
        size = int(request.form.get("PageSize", 400))
        if not 1 <= size <= 400:
            raise Refusal("ValidationError", "PageSize must be 1 to 400")
        return page_of(items, request.form.get("Marker"), min(size, self.page_size))

    def check_subnets(self, balancer, wanted):
        if unknown := set(wanted) - self.subnets.keys():
            raise Refusal("SubnetNotFound", f"No such subnets: {unknown}")
        if len({self.subnets[subnet].zone for subnet in wanted}) < len(wanted):
            raise Refusal("InvalidConfigurationRequest", "Two subnets are in one zone", 409)
        for subnet in (self.subnets[each] for each in wanted if each not in balancer.subnets):
            if subnet.free < 8 or subnet.vpc != VPC:
                raise Refusal("InvalidSubnet", f"{subnet.id} is full, or in another VPC")
            if balancer.address_type != "ipv4" and subnet.ipv6 != "associated":
                raise Refusal("ValidationError", f"{subnet.id} has no IPv6 CIDR block")


class Classic:
    def __init__(self, network):
        self.network = network

    def named(self, request):
        return self.network.find(request, True, name=request.form["LoadBalancerName"])[0]

    def DescribeLoadBalancers(self, request):
        names = numbered(request.form, "LoadBalancerNames.member")
        found = [self.network.find(request, True, name=name)[0] for name in names]
        page, marker = self.network.page(request, found or self.network.find(request, True))
        trees = [
            {
                "LoadBalancerName": each.name,
                "DNSName": each.host,
                "CanonicalHostedZoneNameID": each.alias_zone,
                "AvailabilityZones": self.network.zones_of(each),
                "Subnets": list(each.subnets),
                "SourceSecurityGroup": {"OwnerAlias": "111122223333", "GroupName": "default"},
                "VPCId": VPC,
                "Instances": [{"InstanceId": member} for member in each.members],
                "Scheme": each.scheme,
            }
            for each in page
        ]
        return {"LoadBalancerDescriptions": trees, "NextMarker": marker}

    def DescribeInstanceHealth(self, request):
        balancer = self.named(request)
        zones = self.network.zones_of(balancer)
        served = {each: self.network.instances.get(each) in zones for each in balancer.members}
        states = [
            {"InstanceId": each, "State": "InService" if up else "OutOfService"}
            for each, up in served.items()
        ]
        return {"InstanceStates": states}

    def AttachLoadBalancerToSubnets(self, request):
        balancer = self.named(request)
        added = {subnet: {} for subnet in numbered(request.form, "Subnets.member")}
        self.network.check_subnets(balancer, balancer.subnets | added)
        balancer.subnets |= added
        return {"Subnets": list(balancer.subnets)}


class ElbV2:
    def __init__(self, network):
        self.network = network

    def by_arn(self, request, arn):
        return self.network.find(request, False, arn=arn)[0]

    def zones(self, balancer):
        return [
            {
                "ZoneName": self.network.subnets[subnet].zone,
                "SubnetId": subnet,
                "LoadBalancerAddresses": [address] if (address := without_prefix(mapping)) else [],
                "SourceNatIpv6Prefixes": [mapping[PREFIX]] if PREFIX in mapping else None,
            }
            for subnet, mapping in balancer.subnets.items()
        ]

    def DescribeLoadBalancers(self, request):
        names = numbered(request.form, "Names.member")
        found = [self.network.find(request, False, name=name)[0] for name in names]
        found += [
            self.by_arn(request, a) for a in numbered(request.form, "LoadBalancerArns.member")
        ]
        page, marker = self.network.page(request, found or self.network.find(request, False))
        trees = [
            {
                "LoadBalancerArn": each.arn,
                "DNSName": each.host,
                "CanonicalHostedZoneId": each.alias_zone,
                "LoadBalancerName": each.name,
                "Scheme": each.scheme,
                "VpcId": VPC,
                "State": {"Code": "active"},
                "Type": each.type,
                "AvailabilityZones": self.zones(each),
                "IpAddressType": each.address_type,
                "EnablePrefixForIpv6SourceNat": each.source_nat if each.type == "network" else None,
            }
            for each in page
        ]
        return {"LoadBalancers": trees, "NextMarker": marker}

    def DescribeTargetGroups(self, request):
        arn = self.by_arn(request, request.form["LoadBalancerArn"]).arn
        groups = [{"TargetGroupArn": f"{arn}#{number}"} for number in (1, 2)]
        page, marker = self.network.page(request, groups)
        return {"TargetGroups": page, "NextMarker": marker}

    def DescribeTargetHealth(self, request):
        balancer = self.by_arn(request, request.form["TargetGroupArn"].partition("#")[0])
        targets = []
        for member in balancer.members:
            zone = self.network.instances.get(member)
            target = {"Id": member, "AvailabilityZone": None if member.startswith("i-") else zone}
            state = "healthy" if zone in self.network.zones_of(balancer) else "unused"
            targets.append({"Target": target, "TargetHealth": {"State": state}})
        return {"TargetHealthDescriptions": targets}

    def SetSubnets(self, request):
        balancer = self.by_arn(request, request.form["LoadBalancerArn"])
        wanted = {subnet: {} for subnet in numbered(request.form, "Subnets.member")}
        for mapping in numbered(request.form, "SubnetMappings.member"):
            wanted[mapping.pop("SubnetId")] = mapping
        self.network.check_subnets(balancer, wanted)
        if len(wanted) < (2 if balancer.type == "application" else 1):
            raise Refusal("ValidationError", "Too few subnets")
        for subnet in wanted.keys() & balancer.subnets.keys():
            kept = {k: v for k, v in balancer.subnets[subnet].items() if k != "IpAddress"}
            if wanted[subnet] != kept:
                raise Refusal("ValidationError", f"The addresses of {subnet} cannot be changed")
        source_nat = request.form.get("EnablePrefixForIpv6SourceNat", "off")
        if source_nat == "off" and any(PREFIX in mapping for mapping in wanted.values()):
            raise Refusal(
                "ValidationError", "Source NAT prefixes need EnablePrefixForIpv6SourceNat"
            )
        balancer.subnets, balancer.source_nat = wanted, source_nat
        balancer.address_type = request.form.get("IpAddressType", balancer.address_type)
        return {"AvailabilityZones": self.zones(balancer)}


class Ec2:
    def __init__(self, network):
        self.network = network

    def listing(self, request, name, items, most):
        """Filter and page `items`, which are pairs of filterable fields and a tree."""
        for each in numbered(request.form, "Filter"):
            patterns = numbered(each, "Value")
            if len(patterns) > 200:
                raise Refusal("FilterLimitExceeded", "At most 200 values")
            items = [
                item
                for item in items
                if any(fnmatch.fnmatchcase(item[0][each["Name"]], p) for p in patterns)
            ]
        size = int(request.form.get("MaxResults", most))
        if not 5 <= size <= most:
            raise Refusal("InvalidParameterValue", f"MaxResults must be 5 to {most}")
        trees = [tree for _, tree in items]
        size = min(size, self.network.page_size)
        page, token = page_of(trees, request.form.get("NextToken"), size)
        return {name: page, "nextToken": token}

    def DescribeSubnets(self, request):
        items = [
            (
                {"vpc-id": each.vpc},
                {
                    "subnetId": each.id,
                    "vpcId": each.vpc,
                    "availabilityZone": each.zone,
                    "availableIpAddressCount": each.free,
                    "ipv6CidrBlockAssociationSet": [
                        {"ipv6CidrBlock": "2001:db8::/64", "ipv6CidrBlockState": {"state": state}}
                        for state in filter(None, [each.ipv6])
                    ],
                    "tagSet": [{"key": k, "value": v} for k, v in each.tags.items()] or None,
                },
            )
            for each in self.network.subnets.values()
        ]
        return self.listing(request, "subnetSet", items, 1000)

    def DescribeRouteTables(self, request):
        """The main table leads to an internet gateway, and private subnets have their own."""
        local = {"gatewayId": "local"}
        main = {"associationSet": [{"main": True}], "routeSet": [local, {"gatewayId": "igw-1"}]}
        private = [
            {
                "associationSet": [{"subnetId": each.id, "main": False}],
                "routeSet": [local, {"natGatewayId": "nat-1"}],
            }
            for each in self.network.subnets.values()
            if not each.public
        ]
        items = [({"vpc-id": VPC}, table) for table in [main, *private]]
        return self.listing(request, "routeTableSet", items, 100)

    def DescribeInstances(self, request):
        if unknown := set(numbered(request.form, "InstanceId")) - self.network.instances.keys():
            raise Refusal("InvalidInstanceID.NotFound", f"No such instances: {unknown}")
        items = [
            (
                {"instance-id": each},
                {"instancesSet": [{"instanceId": each, "placement": {"availabilityZone": zone}}]},
            )
            for each, zone in self.network.instances.items()
        ]
        return self.listing(request, "reservationSet", items, 1000)

    def DescribeAvailabilityZones(self, _):
        zones = sorted({subnet.zone for subnet in self.network.subnets.values()})
        kinds = dict.fromkeys(self.network.local_zones, "local-zone")
        trees = [{"zoneName": z, "zoneType": kinds.get(z, "availability-zone")} for z in zones]
        return {"availabilityZoneInfo": trees}

    def CreateTags(self, request):
        tags = {tag["Key"]: tag.get("Value", "") for tag in numbered(request.form, "Tag")}
        for subnet in numbered(request.form, "ResourceId"):
            self.network.subnets[subnet].tags |= tags
        return {"return": True}
