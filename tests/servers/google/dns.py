"""Cloud DNS: zones, atomic changes with exact deletions, quotas and the change log."""

import datetime
import itertools
import re

from . import rrsets
from .discovery import ApiError, paged

NAME_SERVERS = [f"ns-cloud-a{n}.googledomains.com." for n in range(1, 5)]
NETWORK = r"https://www\.googleapis\.com/compute/v1/(projects/[^/]+/global/networks/[^/]+)"


def _now():
    return datetime.datetime.now(datetime.timezone.utc).strftime("%Y-%m-%dT%H:%M:%S.%fZ")


def _key(rrset):
    return rrset.get("name", "").lower(), rrset.get("type")


class Zone:
    def __init__(self, resource):
        self.resource = resource
        self.name, self.id = resource["name"], resource["id"]
        self.sets = {}
        self.changes = []
        self.log_length = None  # how many changes are remembered; None for all
        self.ordered = None
        apex = resource["dnsName"]
        soa = f"{NAME_SERVERS[0]} cloud-dns-hostmaster.google.com. 1 21600 3600 259200 300"
        first = [("NS", NAME_SERVERS), ("SOA", [soa])]
        self.commit([{"name": apex, "type": t, "ttl": 21600, "rrdatas": v} for t, v in first], [])

    def commit(self, additions, deletions):
        additions = [rrsets.spelt(rrset) for rrset in additions]
        deletions = [self.sets.pop(_key(rrset)) for rrset in deletions]
        self.sets |= {_key(rrset): rrset for rrset in additions}
        self.ordered = None
        change = {"additions": additions, "deletions": deletions, "startTime": _now()}
        change |= {"id": str(len(self.changes)), "status": "pending", "kind": "dns#change"}
        self.changes.append(change)
        return change

    def in_order(self, keys):
        return [self.sets[k] for k in sorted(keys, key=lambda k: (k[0].split(".")[::-1], k[1]))]

    def listing(self):
        if self.ordered is None:
            self.ordered = self.in_order(self.sets)
        return self.ordered

    def put(self, name, kind, *values, ttl=300, **fields):
        """Write a set as another user would, in place of any that is there."""
        rrset = {"name": name + ".", "type": kind, "ttl": ttl, "rrdatas": list(values)} | fields
        self.commit([rrset], [rrset] if _key(rrset) in self.sets else [])

    def remove(self, name, kind):
        self.commit([], [{"name": name + ".", "type": kind}])

    def get(self, name, kind):
        return rrsets.essence(self.sets.get((name + ".", kind)))

    def records(self):
        """{(name, type): values or policy}, the apex SOA and NS and the markers aside."""
        apex = self.resource["dnsName"]
        return {
            (name[:-1], kind): rrsets.essence(rrset.get("routingPolicy") or rrset["rrdatas"])
            for (name, kind), rrset in self.sets.items()
            if (name, kind) not in ((apex, "NS"), (apex, "SOA")) and "._clouddns." not in name
        }


class Dns:
    def __init__(self):
        self.zones = {}
        self.page_size = 1000
        self.quota = {
            "rrsetAdditionsPerChange": 1000,
            "rrsetDeletionsPerChange": 1000,
            "totalRrdataSizePerChange": 100_000,
            "rrsetsPerManagedZone": 10_000,
            "resourceRecordsPerRrset": 10_000,
        }
        self.refused = set()  # names that are rejected without being named
        self.networks = None  # the "projects/P/global/networks/N" that exist; None for any
        self.entries_by_name = True  # how errors point at an entry; False for its index
        self.pending_polls = 1  # how often a change is seen as pending
        self.ids = itertools.count(7_000_000_000_000_000_001)
        self.handlers = {
            "dns.managedZones.list": self.list_zones,
            "dns.managedZones.get": lambda p, _: self.zone(p).resource,
            "dns.managedZones.create": lambda _, body: self.create_zone(body).resource,
            "dns.managedZones.patch": self.patch_zone,
            "dns.managedZones.delete": self.delete_zone,
            "dns.resourceRecordSets.list": self.list_sets,
            "dns.changes.create": self.create_change,
            "dns.changes.get": self.get_change,
            "dns.changes.list": self.list_changes,
        }

    def add_zone(self, dns_name, name=None, private=False, networks=(), **fields):
        body = {"name": name or dns_name.replace(".", "-"), "dnsName": dns_name + "."}
        if private:
            links = [{"networkUrl": f"https://www.googleapis.com/compute/v1/{n}"} for n in networks]
            body |= {"visibility": "private", "privateVisibilityConfig": {"networks": links}}
        return self.create_zone(body | {"description": ""} | fields)

    def zone(self, parameters):
        wanted = parameters["managedZone"]
        for zone in self.zones.values():
            if wanted in (zone.name, zone.id):
                return zone
        message = f"The 'parameters.managedZone' resource named '{wanted}' does not exist."
        raise ApiError(404, "notFound", message)

    def list_zones(self, parameters, _):
        zones = [zone.resource for zone in self.zones.values()]
        zones = [z for z in zones if parameters.get("dnsName", z["dnsName"]) == z["dnsName"]]
        page, more = paged(zones, parameters, self.page_size)
        return {"managedZones": page, "kind": "dns#managedZonesListResponse"} | more

    def check_networks(self, resource):
        where = "entity.managedZone.privateVisibilityConfig"
        if "privateVisibilityConfig" in resource and resource["visibility"] != "private":
            raise rrsets.invalid(where, "")
        for network in resource.get("privateVisibilityConfig", {}).get("networks", []):
            url = network["networkUrl"]
            found = re.fullmatch(NETWORK, url)
            if not found or (self.networks is not None and found[1] not in self.networks):
                raise rrsets.invalid(f"{where}.networks[0].networkUrl", url)
            for other in (zone.resource for zone in self.zones.values()):
                theirs = other.get("privateVisibilityConfig", {}).get("networks", [])
                twin = other["name"] != resource["name"] and other["dnsName"] == resource["dnsName"]
                if twin and any(url == entry["networkUrl"] for entry in theirs):
                    message = f"The network '{url}' already has a zone named {other['dnsName']}"
                    raise ApiError(400, "managedZoneDnsNameNotAvailable", message)

    def create_zone(self, body):
        name = body.get("name", "")
        if not re.fullmatch(r"[a-z]([-a-z0-9]{0,61}[a-z0-9])?", name):
            raise rrsets.invalid("entity.managedZone.name", name)
        if not re.fullmatch(rrsets.HOST, body.get("dnsName", "")):
            raise rrsets.invalid("entity.managedZone.dnsName", body.get("dnsName"))
        if "description" not in body:
            message = "The 'entity.managedZone.description' parameter is required but was missing."
            raise ApiError(400, "required", message)
        if name in self.zones:
            message = f"The resource 'entity.managedZone' named '{name}' already exists"
            raise ApiError(409, "alreadyExists", message)
        resource = {"visibility": "public"} | body | {"id": str(next(self.ids))}
        resource |= {"nameServers": NAME_SERVERS, "creationTime": _now(), "kind": "dns#managedZone"}
        self.check_networks(resource)
        self.zones[name] = Zone(resource)
        return self.zones[name]

    def patch_zone(self, parameters, body):
        zone = self.zone(parameters)
        self.check_networks(zone.resource | body)
        zone.resource |= body
        return {"id": "1", "startTime": _now(), "status": "done", "kind": "dns#operation"}

    def delete_zone(self, parameters, _):
        zone = self.zone(parameters)
        if len(zone.sets) > 2:
            message = f"The resource named '{zone.name}' cannot be deleted because it is not empty"
            raise ApiError(400, "containerNotEmpty", message)
        del self.zones[zone.name]

    def list_sets(self, parameters, _):
        zone = self.zone(parameters)
        name, kind = parameters.get("name"), parameters.get("type")
        if "filter" in parameters:
            found = re.fullmatch(r'name=has_suffix\("([^"]+\.)"\)', parameters["filter"])
            if not found or name or kind:
                raise rrsets.invalid("parameters.filter", parameters["filter"])
            suffix = found[1]
            sets = zone.in_order([key for key in zone.sets if key[0].endswith(suffix)])
        elif name or kind:
            if not name or not re.fullmatch(rf"(?:\*\.)?{rrsets.HOST}", name.lower()):
                raise rrsets.invalid("parameters.name", name)
            name = name.lower()
            sets = zone.in_order([k for k in zone.sets if k[0] == name and kind in (None, k[1])])
        else:
            sets = zone.listing()
        page, more = paged(sets, parameters, self.page_size)
        return {"rrsets": page, "kind": "dns#resourceRecordSetsListResponse"} | more

    def entry(self, side, index, rrset):
        if self.entries_by_name:
            return f"entity.change.{side}[{rrset.get('name')}][{rrset.get('type')}]"
        return f"entity.change.{side}[{index}]"

    def check_quotas(self, zone, additions, deletions):
        used = {
            "rrsetAdditionsPerChange": ("additions per change", len(additions)),
            "rrsetDeletionsPerChange": ("deletions per change", len(deletions)),
            "totalRrdataSizePerChange": (
                "total rrdata size per change",
                rrsets.data_size(additions + deletions),
            ),
            "resourceRecordsPerRrset": (
                "resource records per resource record set",
                max((len(rrset.get("rrdatas", [])) for rrset in additions), default=0),
            ),
            "rrsetsPerManagedZone": (
                "resource record sets per zone",
                len(zone.sets) + len(additions) - len(deletions),
            ),
        }
        over = [what for key, (what, amount) in used.items() if amount > self.quota[key]]
        if over:
            messages = [f"The change would exceed quota for {what}." for what in over]
            raise ApiError(403, "quotaExceeded", *messages)

    def check_deletions(self, zone, deletions):
        gone = set()
        for index, rrset in enumerate(deletions):
            where, key = self.entry("deletions", index, rrset), _key(rrset)
            if key not in zone.sets or key in gone:
                message = f"The '{where}' resource named '{key[0]} ({key[1]})' does not exist."
                raise ApiError(404, "notFound", message)
            if rrsets.essence(rrset) != rrsets.essence(zone.sets[key]):
                raise ApiError(412, "conditionNotMet", f"Precondition not met for '{where}'")
            gone.add(key)
        return gone

    def check_additions(self, zone, additions, gone):
        keys = zone.sets.keys() - gone
        taken = []
        for index, rrset in enumerate(additions):
            where, key = self.entry("additions", index, rrset), _key(rrset)
            rrsets.check(rrset, zone.resource, where)
            if key[0][:-1] in self.refused:
                raise ApiError(400, "invalid", "The change is invalid.")
            if key in keys:
                taken.append(f"The resource '{where}' named '{key[0]} ({key[1]})' already exists")
            keys.add(key)
        if taken:
            raise ApiError(409, "alreadyExists", *taken)
        others = {name for name, kind in keys if kind != "CNAME"}
        for index, rrset in enumerate(additions):
            name = _key(rrset)[0]
            if (name, "CNAME") in keys and name in others:
                message = (
                    f"The resource record set '{self.entry('additions', index, rrset)}' is invalid "
                    f"because the DNS name '{name}' may have either one CNAME resource record set "
                    "or resource record sets of other types, but not both."
                )
                raise ApiError(400, "cnameResourceRecordSetConflict", message)
            if (name, "ALIAS") in keys and keys & {(name, "A"), (name, "AAAA")}:
                raise rrsets.invalid(f"{self.entry('additions', index, rrset)}.type", rrset["type"])
        if not {(zone.resource["dnsName"], kind) for kind in ("SOA", "NS")} <= keys:
            raise ApiError(400, "invalidZoneApex", "The zone must keep its SOA and NS sets.")

    def create_change(self, parameters, body):
        zone = self.zone(parameters)
        additions, deletions = body.get("additions", []), body.get("deletions", [])
        if "peeringConfig" in zone.resource:
            message = f"The zone '{zone.name}' cannot be modified because it is a Peering zone."
            raise ApiError(400, "peeringChangeDisallowed", message)
        if not additions and not deletions:
            message = "The 'entity.change' parameter is required but was missing."
            raise ApiError(400, "required", message)
        self.check_quotas(zone, additions, deletions)
        self.check_additions(zone, additions, self.check_deletions(zone, deletions))
        return zone.commit(additions, deletions)

    def get_change(self, parameters, _):
        changes, wanted = self.zone(parameters).changes, parameters["changeId"]
        if not wanted.isdigit() or int(wanted) >= len(changes):
            message = f"The 'parameters.changeId' resource named '{wanted}' does not exist."
            raise ApiError(404, "notFound", message)
        if self.pending_polls:
            self.pending_polls -= 1
        else:
            changes[int(wanted)]["status"] = "done"
        return changes[int(wanted)]

    def list_changes(self, parameters, _):
        zone = self.zone(parameters)
        changes = zone.changes[-(zone.log_length or 0) :]
        if parameters.get("sortOrder") == "descending":
            changes = changes[::-1]
        page, more = paged(changes, parameters, self.page_size)
        return {"changes": page, "kind": "dns#changesListResponse"} | more
