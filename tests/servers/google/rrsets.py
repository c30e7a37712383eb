"""What Cloud DNS accepts as a record set, and how it spells one back."""

import ipaddress
import re

from .. import rdata
from .discovery import ApiError

LABEL = r"(?:[a-z0-9_/-]|\\\d{3}){1,63}"
HOST = rf"(?:(?:{LABEL}\.)+|\.)"
STRING = r'"(?:[^"\\]|\\.)*"'
VALUES = {
    "CNAME": HOST,
    "NS": HOST,
    "PTR": HOST,
    "MX": rf"\d+ {HOST}",
    "SRV": rf"\d+ \d+ \d+ {HOST}",
    "CAA": rf"\d+ [a-z0-9]+ {STRING}",
    "TXT": rf'(?:{STRING}|[^\s"]+)(?: (?:{STRING}|[^\s"]+))*',
}
UNCHECKED = ("ALIAS", "DNSKEY", "SOA", "SPF")
ROUTABLE = ("A", "AAAA", "CNAME", "MX", "SRV", "TXT")


def invalid(where, value):
    return ApiError(400, "invalid", f"Invalid value for '{where}': '{value}'")


def _value_is_valid(kind, value):
    if kind in ("A", "AAAA"):
        try:
            return ipaddress.ip_address(value).version == (4 if kind == "A" else 6)
        except ValueError:
            return False
    if kind == "TXT":
        strings = [re.sub(r"\\\d{3}|\\.", "x", text) for text in re.findall(STRING, value)]
        if len(value) > 1000 or any(len(text.encode()) > 255 + 2 for text in strings):
            return False
    if kind in rdata.TYPES:
        return rdata.is_valid(kind, value)
    return kind in UNCHECKED or bool(re.fullmatch(VALUES[kind], value, re.IGNORECASE))


def _check_values(kind, values, where):
    if not values or (kind == "CNAME" and len(values) > 1):
        raise ApiError(400, "invalidRecordCount", f"'{where}' has a wrong number of records.")
    for index, value in enumerate(values):
        if not _value_is_valid(kind, value) or value in values[:index]:
            raise invalid(f"{where}.rrdata[{index}]", value)


def _check_policy(rrset, where):
    policy = rrset["routingPolicy"]
    kinds = [kind for kind in ("wrr", "geo", "primaryBackup") if kind in policy]
    if rrset.get("rrdatas") or len(kinds) != 1 or rrset["type"] not in ROUTABLE:
        raise invalid(f"{where}.routingPolicy", "")
    if kinds == ["primaryBackup"]:
        return
    items = policy[kinds[0]].get("items", [])
    places = [item.get("location", "") for item in items]
    if not 1 <= len(items) <= 100:
        raise invalid(f"{where}.routingPolicy.{kinds[0]}.items", len(items))
    for index, item in enumerate(items):
        at = f"{where}.routingPolicy.{kinds[0]}.items[{index}]"
        if not 0 <= item.get("weight", 0) <= 1000:
            raise invalid(f"{at}.weight", item["weight"])
        place = places[index]
        if kinds == ["geo"] and (place in places[:index] or not re.fullmatch(r"\w+-\w+\d", place)):
            raise invalid(f"{at}.location", place)
        if "healthCheckedTargets" not in item:
            _check_values(rrset["type"], item.get("rrdatas"), at)


def check(rrset, zone, where):
    """Raise the error that an addition gets whatever the zone holds."""
    name, kind, apex = rrset.get("name", "").lower(), rrset.get("type"), zone["dnsName"]
    if len(name) > 254 or not re.fullmatch(rf"(?:\*\.)?{HOST}", name):
        raise invalid(f"{where}.name", name)
    if name != apex and not name.endswith("." + apex):
        raise invalid(f"{where}.name", name)
    if kind not in (*VALUES, *UNCHECKED, *rdata.TYPES, "A", "AAAA"):
        raise invalid(f"{where}.type", kind)
    if not 0 <= rrset.get("ttl", 0) < 2**31:
        raise invalid(f"{where}.ttl", rrset["ttl"])
    if kind == "NS" and name.startswith("*"):
        raise ApiError(400, "wildcardNotAllowed", f"'{where}' may not be a wildcard.")
    if kind == "NS" and name != apex and zone["visibility"] == "private":
        raise invalid(f"{where}.type", kind)
    if "routingPolicy" in rrset:
        _check_policy(rrset, where)
    else:
        _check_values(kind, rrset.get("rrdatas"), where)


def essence(value):
    """Without the fields that carry nothing, as two sets are compared for a deletion."""
    if isinstance(value, list):
        return [essence(item) for item in value]
    if not isinstance(value, dict):
        return value
    return {key: essence(item) for key, item in value.items() if item and key != "kind"}


def spelt(rrset):
    """As it is listed: with kinds, empty lists, and weights as doubles."""
    listed = {"ttl": 0, "rrdatas": []} | essence(rrset)
    listed |= {"signatureRrdatas": [], "kind": "dns#resourceRecordSet"}
    policy = listed.get("routingPolicy", {})
    for kind in {"wrr", "geo"} & policy.keys():
        prefix = f"dns#rRSetRoutingPolicy{kind.title()}Policy"
        policy["kind"] = "dns#rRSetRoutingPolicy"
        policy[kind]["kind"] = prefix
        for item in policy[kind]["items"]:
            item |= {"signatureRrdatas": [], "kind": f"{prefix}{kind.title()}PolicyItem"}
            if "weight" in item:
                item["weight"] = float(item["weight"])
    return listed


def data_size(value):
    """The bytes that count toward `totalRrdataSizePerChange`."""
    if isinstance(value, list):
        return sum(map(data_size, value))
    if not isinstance(value, dict):
        return 0
    return sum(map(len, value.get("rrdatas", []))) + sum(map(data_size, value.values()))
