"""Route 53's record sets, and the rules of a zone."""

import bisect
import ipaddress
import re
from dataclasses import dataclass, field

from .. import rdata
from .wire import Many, Refusal

ORDER = [
    *("Name", "Type", "SetIdentifier", "Weight", "Region", "GeoLocation", "Failover"),
    *("MultiValueAnswer", "TTL", "ResourceRecords", "AliasTarget", "HealthCheckId"),
    *("TrafficPolicyInstanceId", "CidrRoutingConfig", "GeoProximityLocation"),
]
POLICIES = {"Weight", "Region", "GeoLocation", "Failover", "MultiValueAnswer"}
POLICIES |= {"CidrRoutingConfig", "GeoProximityLocation"}
TYPES = ("SOA", "A", "TXT", "NS", "CNAME", "MX", "PTR", "SRV", "SPF", "AAAA", "CAA", *rdata.TYPES)
MISMATCH = "the values provided do not match the current values"
CLOUDFRONT = "Z2FDTNDATAQYW2"


def listed(name):
    """A name as Route 53 lists it: lower case, octal escapes, a final dot."""

    def spell(found):
        text = found[0]
        char = chr(int(text[1:], 8)) if len(text) == 4 else text[-1]
        if re.fullmatch(r"[A-Za-z0-9_-]", char):
            return char.lower()
        return f"\\{ord(char):03o}"

    return re.sub(r"\\[0-3][0-7]{2}|\\.|[^a-z0-9_.-]", spell, name.removesuffix(".")) + "."


def sort_name(name):
    return ".".join(reversed(listed(name)[:-1].split("."))) + "."


def invalid(message):
    return Refusal("InvalidInput", message)


def content(node):
    return {child.tag: content(child) for child in node} if len(node) else node.text or ""


def check_geoproximity(location):
    if len({"AWSRegion", "LocalZoneGroup", "Coordinates"} & location.keys()) != 1:
        raise invalid("Expected exactly one of [AWSRegion, LocalZoneGroup, Coordinates]")
    if not -99 <= int(location.get("Bias", 0)) <= 99:
        raise invalid("Invalid XML ; cvc-maxInclusive-valid")
    for tag, digits in ("Latitude", 2), ("Longitude", 3):
        degrees = location.get("Coordinates", {tag: "0"}).get(tag, "")
        if not re.fullmatch(rf"[-+]?[0-9]{{1,{digits}}}(\.[0-9]{{0,2}})?", degrees):
            raise invalid("Invalid XML ; cvc-pattern-valid")


@dataclass
class RecordSet:
    """`extra` holds the routing elements and HealthCheckId under AWS's names, as text."""

    name: str
    type: str
    ttl: int | None = None
    values: tuple = ()
    alias: tuple | None = None  # host, zone id, "true" or "false"
    set_id: str = ""
    extra: dict = field(default_factory=dict)

    def __post_init__(self):
        self.name, self.values = listed(self.name), tuple(self.values)
        self.alias = self.alias and (listed(self.alias[0]), *self.alias[1:])
        self.key = sort_name(self.name), self.type, self.set_id

    @property
    def policy(self):
        return next(iter(POLICIES & self.extra.keys()), None)

    @classmethod
    def parse(cls, node):
        tags = [child.tag for child in node]
        if len(set(tags)) < len(tags) or not {"Name", "Type"} <= set(tags) <= set(ORDER):
            raise invalid(f"Invalid XML ; cvc-complex-type.2.4.a: Invalid content: {tags}")
        extra = content(node)
        extra.pop("ResourceRecords", None)
        name, kind, ttl = extra.pop("Name"), extra.pop("Type"), extra.pop("TTL", None)
        set_id, alias = extra.pop("SetIdentifier", ""), extra.pop("AliasTarget", None)
        values = [value.text or "" for value in node.iter("Value")]
        if bool(alias) == bool(values) or bool(values) != bool(ttl):
            raise invalid("Expected exactly one of [AliasTarget, all of [TTL, ResourceRecords]]")
        if len(POLICIES & extra.keys()) != bool(set_id) or len(set_id) > 128:
            raise invalid("Expected SetIdentifier and exactly one routing policy, or neither")
        if not 0 <= int(extra.get("Weight", 0)) <= 255 or not 0 <= int(ttl or 0) < 2**31:
            raise invalid("Invalid XML ; cvc-maxInclusive-valid")
        if extra.get("Failover", "PRIMARY") not in ("PRIMARY", "SECONDARY"):
            raise invalid("Invalid XML ; cvc-enumeration-valid")
        places = [["ContinentCode"], ["CountryCode"], ["CountryCode", "SubdivisionCode"]]
        if "GeoLocation" in extra and sorted(extra["GeoLocation"]) not in places:
            raise invalid("Cannot find location")
        if kind not in TYPES:
            raise invalid("Invalid XML ; cvc-enumeration-valid")
        if "GeoProximityLocation" in extra:
            check_geoproximity(extra["GeoProximityLocation"])
        if alias:
            if set(alias) != {"HostedZoneId", "DNSName", "EvaluateTargetHealth"}:
                raise invalid("Invalid XML ; cvc-complex-type.2.4.b: AliasTarget is not complete")
            alias = alias["DNSName"], alias["HostedZoneId"], alias["EvaluateTargetHealth"]
        return cls(name, kind, ttl and int(ttl), values, alias, set_id, extra)

    def tree(self):
        fields = {"Name": self.name, "Type": self.type, "SetIdentifier": self.set_id or None}
        if self.alias:
            host, zone, health = self.alias
            target = {"HostedZoneId": zone, "DNSName": host, "EvaluateTargetHealth": health}
            fields["AliasTarget"] = target
        else:
            values = Many("ResourceRecord", [{"Value": value} for value in self.values])
            fields |= {"TTL": self.ttl, "ResourceRecords": values}
        fields |= self.extra
        return {tag: fields.get(tag) for tag in ORDER}

    def __str__(self):
        """Such as `www.example.com A 300 192.0.2.1 | 192.0.2.2`."""
        data = f"{self.ttl} {' | '.join(self.values)}"
        if self.alias:
            data = f"alias {self.alias[0][:-1]} {self.alias[1]}"
        return f"{self.name[:-1]} {self.type} {data}" + (self.set_id and f" set={self.set_id}")


def value_fault(kind, value):
    if len(value) > 4000:
        return "ValueTooLong"
    if kind in ("A", "AAAA"):
        try:
            (ipaddress.IPv4Address if kind == "A" else ipaddress.IPv6Address)(value)
        except ValueError:
            return f"{kind}RRDATAIllegalAddress"
    if kind == "TXT":
        if not re.fullmatch(r'("(\\.|[^"\\])*" ?)+', value) or not value.isascii():
            return "InvalidCharacterString (Value should be enclosed in quotation marks)"
        strings = re.findall(r'"((?:\\.|[^"\\])*)"', value)
        if any(len(re.sub(r"\\([0-7]{3}|.)", "x", string)) > 255 for string in strings):
            return "CharacterStringTooLong (Value is too long)"
    decimal = re.sub(
        r"\\(?:([0-7]{3})|.)", lambda m: f"\\{int(m[1], 8):03}" if m[1] else m[0], value
    )
    if kind in rdata.TYPES and not rdata.is_valid(kind, decimal):
        return f"{kind}RRDATAIllegal"
    fields = {"MX": 2, "SRV": 4, "CNAME": 1, "NS": 1, "PTR": 1}.get(kind)
    return f"{kind}RRDATAWrongFieldCount" if fields and len(value.split()) != fields else None


class Zone:
    def __init__(self, zone_id, name, vpcs, reference, comment, tags):
        self.id, self.name, self.vpcs = zone_id, listed(name), list(vpcs)
        self.reference, self.comment, self.tags = reference, comment, tags
        self.servers = [f"ns-{number}.{zone_id.lower()}.invalid" for number in (1, 2)]
        self.quota = 10_000
        self.account = None  # the only principal that sees it; None for all
        self.linked_service = None  # such as servicediscovery.amazonaws.com
        self.names, self.order = {}, None
        self.put(name, "SOA", 900, ["ns.invalid. hostmaster.invalid. 1 7200 900 1209600 86400"])
        self.put(name, "NS", 172800, [f"{server}." for server in self.servers])

    def put(self, *fields, **more):
        """Write a RecordSet with these fields, as a person would, with no checks."""
        record = RecordSet(*fields, **more)
        self.names.setdefault(record.name, {})[record.key] = record
        self.order = None

    def remove(self, name):
        del self.names[listed(name)]
        self.order = None

    def count(self):
        return sum(map(len, self.names.values()))

    def sets(self):
        if self.order is None:
            everything = (record for sets in self.names.values() for record in sets.values())
            self.order = sorted(everything, key=lambda record: record.key)
        return self.order

    def records(self):
        """The sets, but for the apex SOA and NS and the ownership markers."""
        sets = [r for r in self.sets() if r.name != self.name or r.type not in ("SOA", "NS")]
        return [record for record in sets if "._clouddns." not in record.name]

    def lines(self):
        return sorted(map(str, self.records()))

    def markers(self):
        return [record for record in self.sets() if "._clouddns." in record.name]

    def page(self, query, size):
        if ("type" in query and "name" not in query) or (
            "identifier" in query and "type" not in query
        ):
            raise invalid("The input is not valid")
        name = sort_name(query.get("name", self.name))
        start = name, query.get("type", ""), query.get("identifier", "")
        first = bisect.bisect_left(self.sets(), start, key=lambda record: record.key)
        sets = self.sets()[first : first + size + 1]
        after = sets.pop() if len(sets) > size else None
        return {
            "ResourceRecordSets": Many("ResourceRecordSet", [record.tree() for record in sets]),
            "IsTruncated": bool(after),
            "NextRecordName": after and after.name,
            "NextRecordType": after and after.type,
            "NextRecordIdentifier": (after and after.set_id) or None,
            "MaxItems": size,
        }

    def content_fault(self, record):
        it = f"RRSet of type {record.type} with DNS name {record.name}"
        labels = re.sub(r"\\...", "x", record.name)[:-1].split(".")
        if not f".{record.name}".endswith(f".{self.name}"):
            return f"RRSet with DNS name {record.name} is not permitted in zone {self.name}"
        if not all(0 < len(label) < 64 for label in labels) or len(".".join(labels)) > 253:
            return f"FATAL problem: DomainLabelTooLong encountered with '{record.name}'"
        if record.type == "CNAME" and record.name == self.name:
            return f"{it} is not permitted at apex in zone {self.name}"
        if record.type == "NS" and record.name.startswith("\\052."):
            return f"{it} is not permitted because it is a wildcard"
        if len(record.values) > (1 if record.type == "CNAME" else 400):
            return f"{it} has too many resource records"
        if len(set(record.values)) < len(record.values):
            return f"Duplicate Resource Record in {it}"
        if record.policy == "MultiValueAnswer" and (record.alias or record.type in ("CNAME", "NS")):
            return f"{it} cannot be a multivalue answer"
        is_primary = record.extra.get("Failover") == "PRIMARY"
        if is_primary and not record.alias and "HealthCheckId" not in record.extra:
            return "A non-alias primary ResourceRecordSet must have an associated health check."
        if record.alias and record.alias[1:] == (CLOUDFRONT, "true"):
            return f"{it} cannot evaluate the health of a CloudFront distribution"
        for value in record.values:
            if fault := value_fault(record.type, value):
                return f"Invalid Resource Record: 'FATAL problem: {fault} with '{value}''"
        return None

    @staticmethod
    def neighbour_fault(record, others):
        it = f"RRSet of type {record.type} with DNS name {record.name}"
        siblings = [other for other in others if other.type == record.type]
        if record.type != "CNAME" and any(other.type == "CNAME" for other in others):
            return f"{it} is not permitted because a conflicting RRSet of type  CNAME exists"
        if record.type == "CNAME" and len(siblings) < len(others):
            return (
                f"{it} is not permitted as it conflicts with other records with the same DNS name"
            )
        if any(other.policy != record.policy for other in siblings):
            return f"{it} cannot be created as other RRSets exist with the same name and type."
        if record.policy in ("Region", "Failover", "GeoLocation") and any(
            other.extra[record.policy] == record.extra[record.policy] for other in siblings
        ):
            return f"{it} cannot be created because one with the same {record.policy} exists"
        return f"{it} would be one of more than 100" if len(siblings) >= 100 else None

    def fault(self, action, record, draft):
        """Why this change cannot be made; `draft` holds the names that the batch has changed."""
        sets = draft[record.name]
        which = f"resource record set [name='{record.name}', type='{record.type}'"
        which += f", set-identifier='{record.set_id}']" if record.set_id else "]"
        if action == "DELETE":
            if record.key not in sets:
                return f"Tried to delete {which} but it was not found"
            if sets[record.key] != record:
                return f"Tried to delete {which} but {MISMATCH}"
            if record.name == self.name and record.type in ("SOA", "NS"):
                return f"A HostedZone must contain its {record.type} record"
            return None
        if action == "CREATE" and record.key in sets:
            return f"Tried to create {which} but it already exists"
        if record.alias and record.alias[1] == self.id:
            host = record.alias[0]
            targets = draft.get(host, self.names.get(host, {})).values()
            if not any(target.type == record.type for target in targets):
                return (
                    f"Tried to create an alias that targets {host}, but that target was not found"
                )
        others = [other for key, other in sets.items() if key != record.key]
        return self.content_fault(record) or self.neighbour_fault(record, others)

    def change(self, changes):
        """Apply all of (action, RecordSet), or none."""
        cost = [(2 if action == "UPSERT" else 1, record.values) for action, record in changes]
        if sum(times * max(len(values), 1) for times, values in cost) > 1000:
            raise Refusal("InvalidChangeBatch", "Number of records limit of 1000 exceeded.")
        if sum(times * sum(map(len, values)) for times, values in cost) > 32000:
            raise Refusal("InvalidChangeBatch", "RDATA character limit of 32000 exceeded.")
        draft = {record.name: dict(self.names.get(record.name, {})) for _, record in changes}
        faults, earlier = [], {}
        for action, record in changes:
            before, earlier[record.key] = earlier.get(record.key), action
            if before and (before, action) != ("DELETE", "CREATE"):
                faults.append(
                    "The request contains an invalid set of changes for a resource record set "
                    f"'{record.type} {record.name}'"
                )
            elif fault := self.fault(action, record, draft):
                faults.append(fault)
            elif action == "DELETE":
                del draft[record.name][record.key]
            else:
                draft[record.name][record.key] = record
        names = self.names | draft
        if sum(map(len, names.values())) > max(self.quota, self.count()):
            faults.append(f"Limit of {self.quota} resource record sets per hosted zone exceeded")
        if faults:
            raise Refusal("InvalidChangeBatch", faults)
        self.names, self.order = names, None
