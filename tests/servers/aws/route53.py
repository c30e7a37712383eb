"""The Route 53 API."""

import re
import time
from xml.etree import ElementTree

from ..loopback import Reply
from .records import RecordSet, Zone, invalid, listed, sort_name
from .wire import Bucket, Many, Refusal, page_of, xml

XMLNS = "https://route53.amazonaws.com/doc/2013-04-01/"
ROUTES = {
    "GET hostedzone": "ListHostedZones",
    "GET hostedzonesbyname": "ListHostedZonesByName",
    "POST hostedzone": "CreateHostedZone",
    r"GET hostedzone/(\w+)": "GetHostedZone",
    r"DELETE hostedzone/(\w+)": "DeleteHostedZone",
    r"GET hostedzone/(\w+)/rrset": "ListResourceRecordSets",
    r"POST hostedzone/(\w+)/rrset/?": "ChangeResourceRecordSets",
    r"POST hostedzone/(\w+)/associatevpc": "AssociateVPCWithHostedZone",
    r"GET hostedzonelimit/(\w+)/MAX_RRSETS_BY_ZONE": "GetHostedZoneLimit",
    "POST tags/hostedzone": "ListTagsForResources",
    r"GET change/(\w+)": "GetChange",
}


def route(request):
    """The action, and the id in the path."""
    line = f"{request.method} {request.path.removeprefix('/2013-04-01/')}"
    for pattern, action in ROUTES.items():
        if found := re.fullmatch(pattern, line):
            return action, found.groups()
    return "Unknown", ()


def document(request):
    try:
        root = ElementTree.fromstring(request.body)
    except ElementTree.ParseError as error:
        raise Refusal("MalformedInput", str(error)) from error
    if root.tag != f"{{{XMLNS}}}{request.action}Request":
        raise Refusal("MalformedInput", f"Unexpected element {root.tag}")
    for node in root.iter():
        node.tag = node.tag.removeprefix(f"{{{XMLNS}}}")
    return root


def zone_tree(zone):
    return {
        "Id": f"/hostedzone/{zone.id}",
        "Name": zone.name,
        "CallerReference": zone.reference,
        "Config": {"Comment": zone.comment, "PrivateZone": bool(zone.vpcs)},
        "ResourceRecordSetCount": zone.count(),
        "LinkedService": zone.linked_service and {"ServicePrincipal": zone.linked_service},
    }


def vpc_tree(vpc):
    return dict(zip(("VPCRegion", "VPCId"), vpc.split("/"), strict=True))


def delegation(zone):
    return None if zone.vpcs else {"NameServers": Many("NameServer", zone.servers)}


class Route53:
    def __init__(self):
        self.zones = {}
        self.deleted = []  # zones; their ids and caller references stay used
        self.batches = []  # (zone id, changes) of the writes that took effect
        self.refused = set()  # names that are rejected without being named
        self.denied_zones = set()  # ids
        self.denied_names = set()  # that an IAM condition does not allow in a write
        self.busy_until = {}  # zone id: the monotonic time until which it refuses writes
        self.busy_seconds = 0  # how long each write keeps its zone busy
        self.vpcs = set()  # as REGION/ID; those that exist
        self.health_checks = set()
        self.page_size, self.zone_page_size = 300, 100
        self.pending_polls = 0  # how often GetChange says PENDING for each change
        self.request_bucket = self.change_bucket = None
        self.polls = {}

    def add_zone(self, name, vpcs=(), reference=None, comment=None, tags=None):
        """A zone with VPCs, each as REGION/ID, is private."""
        zone_id = f"Z{len(self.zones) + len(self.deleted) + 1:012}"
        self.zones[zone_id] = Zone(zone_id, name, vpcs, reference or zone_id, comment, tags or {})
        self.vpcs |= set(vpcs)
        return self.zones[zone_id]

    def throttle(self, speedup=1):
        """Enforce the account limits of AWS, with buckets that refill `speedup` times as fast."""
        self.request_bucket = Bucket(50, 10 * speedup)
        self.change_bucket = Bucket(1500, 100 * speedup)

    def visible_zones(self, request):
        return [zone for zone in self.zones.values() if zone.account in (None, request.principal)]

    def answer(self, request):
        if self.request_bucket:
            self.request_bucket.take()
        if request.action == "Unknown":
            raise Refusal("UnknownOperationException", request.path, 404)
        tree = getattr(self, request.action)(request, *route(request)[1])
        root = f"{request.action}Response"
        status = 201 if request.action == "CreateHostedZone" else 200
        return Reply(f'<?xml version="1.0"?>\n<{root} xmlns="{XMLNS}">{xml(tree)}</{root}>', status)

    def zone(self, request, zone_id):
        account = self.zones[zone_id].account if zone_id in self.zones else None
        if zone_id in self.denied_zones or account not in (None, request.principal):
            raise Refusal("AccessDenied", f"{request.key} is not authorized for {zone_id}", 403)
        if zone_id not in self.zones:
            raise Refusal("NoSuchHostedZone", f"No hosted zone found with ID: {zone_id}", 404)
        return self.zones[zone_id]

    def change_info(self, change_id=None, status="PENDING"):
        if not change_id:
            change_id = f"C{len(self.polls) + 1}"
            self.polls[change_id] = 0
        when = "2026-01-01T00:00:00Z"
        return {"ChangeInfo": {"Id": f"/change/{change_id}", "Status": status, "SubmittedAt": when}}

    def free_vpc(self, node, name):
        vpc = f"{node.findtext('VPC/VPCRegion')}/{node.findtext('VPC/VPCId')}"
        if vpc not in self.vpcs:
            raise Refusal("InvalidVPCId", f"The VPC ID is invalid: {vpc}")
        if any(zone.name == name and vpc in zone.vpcs for zone in self.zones.values()):
            raise Refusal("ConflictingDomainExists", f"{vpc} already has a zone named {name}")
        return vpc

    def ListHostedZones(self, request):
        size = min(int(request.query.get("maxitems", 100)), self.zone_page_size)
        zones, marker = page_of(self.visible_zones(request), request.query.get("marker"), size)
        return {
            "HostedZones": Many("HostedZone", map(zone_tree, zones)),
            "IsTruncated": bool(marker),
            "NextMarker": marker,
            "MaxItems": size,
        }

    def ListHostedZonesByName(self, request):
        start = sort_name(request.query["dnsname"]) if "dnsname" in request.query else ""
        zones = sorted(self.visible_zones(request), key=lambda zone: sort_name(zone.name))
        trees = [zone_tree(zone) for zone in zones if sort_name(zone.name) >= start]
        return {"HostedZones": Many("HostedZone", trees), "IsTruncated": False, "MaxItems": 100}

    def GetHostedZone(self, request, zone_id):
        zone = self.zone(request, zone_id)
        vpcs = Many("VPC", map(vpc_tree, zone.vpcs)) if zone.vpcs else None
        return {"HostedZone": zone_tree(zone), "DelegationSet": delegation(zone), "VPCs": vpcs}

    def GetHostedZoneLimit(self, request, zone_id):
        zone = self.zone(request, zone_id)
        return {"Limit": {"Type": "MAX_RRSETS_BY_ZONE", "Value": zone.quota}, "Count": zone.count()}

    def CreateHostedZone(self, request):
        node = document(request)
        known = {"Name", "VPC", "CallerReference", "HostedZoneConfig"}
        tags = [child.tag for child in node]
        name, reference = listed(node.findtext("Name")), node.findtext("CallerReference", "")
        comment = node.findtext("HostedZoneConfig/Comment")
        if sorted(tags) != sorted(known & set(tags)) or not 0 < len(reference) <= 128:
            raise invalid("Invalid XML")
        if node.findtext("HostedZoneConfig/PrivateZone") == "true" and "VPC" not in tags:
            raise invalid("When you're creating a private hosted zone, you must specify a VPC")
        if any(zone.reference == reference for zone in [*self.zones.values(), *self.deleted]):
            raise Refusal("HostedZoneAlreadyExists", "That caller reference was used", 409)
        vpcs = [self.free_vpc(node, name)] if "VPC" in tags else []
        zone = self.add_zone(name, vpcs, reference, comment)
        rest = {"DelegationSet": delegation(zone), "VPC": vpc_tree(vpcs[0]) if vpcs else None}
        return {"HostedZone": zone_tree(zone)} | self.change_info() | rest

    def DeleteHostedZone(self, request, zone_id):
        if self.zone(request, zone_id).count() > 2:
            message = "The specified hosted zone contains non-required resource record sets"
            raise Refusal("HostedZoneNotEmpty", f"{message} and so cannot be deleted.")
        self.deleted.append(self.zones.pop(zone_id))
        return self.change_info()

    def AssociateVPCWithHostedZone(self, request, zone_id):
        zone = self.zone(request, zone_id)
        if not zone.vpcs:
            raise Refusal("PublicZoneVPCAssociation", "The hosted zone is public")
        zone.vpcs.append(self.free_vpc(document(request), zone.name))
        return self.change_info()

    def ListTagsForResources(self, request):
        ids = [node.text for node in document(request).iter("ResourceId")]
        if not 0 < len(ids) <= 10:
            raise invalid("Expected 1 to 10 resource ids")
        sets = [
            {
                "ResourceType": "hostedzone",
                "ResourceId": zone.id,
                "Tags": Many("Tag", [{"Key": k, "Value": v} for k, v in zone.tags.items()]),
            }
            for zone in (self.zone(request, zone_id) for zone_id in reversed(ids))
        ]
        return {"ResourceTagSets": Many("ResourceTagSet", sets)}

    def ListResourceRecordSets(self, request, zone_id):
        size = min(int(request.query.get("maxitems", 100)), self.page_size)
        return self.zone(request, zone_id).page(request.query, size)

    def ChangeResourceRecordSets(self, request, zone_id):
        zone = self.zone(request, zone_id)
        nodes = document(request).findall("ChangeBatch/Changes/Change")
        if not nodes:
            raise invalid("Invalid XML ; cvc-complex-type.2.4.b: Changes is not complete")
        if self.change_bucket:
            self.change_bucket.take(sum(1 + (n.findtext("Action") == "UPSERT") for n in nodes))
        changes = [
            (node.findtext("Action"), RecordSet.parse(node.find("ResourceRecordSet")))
            for node in nodes
        ]
        if zone.linked_service:
            message = f"The hosted zone {zone_id} can only be managed by {zone.linked_service}"
            raise Refusal("AccessDenied", message, 403)
        if set(map(listed, self.denied_names)) & {record.name for _, record in changes}:
            message = f"{request.principal} is not authorized to perform: route53:{request.action}"
            raise Refusal("AccessDenied", f"{message} on resource: hostedzone/{zone_id}", 403)
        if time.monotonic() < self.busy_until.get(zone_id, 0):
            message = "The request was rejected because Route 53 was still processing a prior one."
            raise Refusal("PriorRequestNotComplete", message)
        refused = set(map(listed, self.refused))
        for action, record in changes:
            check = record.extra.get("HealthCheckId")
            if check and action != "DELETE" and check not in self.health_checks:
                raise Refusal("NoSuchHealthCheck", f"No health check with the ID {check}", 404)
            if record.name in refused:
                raise Refusal("InvalidChangeBatch", ["The request contains an invalid change"])
        zone.change(changes)
        self.busy_until[zone_id] = time.monotonic() + self.busy_seconds
        self.batches.append((zone_id, changes))
        return self.change_info()

    def GetChange(self, _, change_id):
        if change_id not in self.polls:
            raise Refusal("NoSuchChange", f"No change with the ID {change_id}", 404)
        self.polls[change_id] += 1
        done = self.polls[change_id] > self.pending_polls
        return self.change_info(change_id, "INSYNC" if done else "PENDING")
