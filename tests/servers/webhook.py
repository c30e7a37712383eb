"""A webhook for external-dns that is strict about the protocol, and has the habits of real ones."""

import json
from dataclasses import dataclass, field

from .loopback import Reply, Server

MEDIA_TYPE = "application/external.dns.webhook+json;version=1"
FIELDS = {"dnsName", "targets", "recordType", "setIdentifier", "recordTTL", "labels"}
FIELDS |= {"providerSpecific"}
ACTIONS = {
    ("GET", "/"): "negotiate",
    ("GET", "/records"): "list",
    ("POST", "/records"): "apply",
    ("POST", "/adjustendpoints"): "adjust",
}
PROXIED = "external-dns.kubernetes.io/cloudflare-proxied"


class Failure(Exception):
    """Any error of a provider. The client sees only a 500."""


@dataclass
class Habits:
    on_existing: str = "fail"  # what a create does to a set that exists; or "skip" or "append"
    deletes_by: str = "match"  # or "name" (and type), or "value"
    lists: tuple = ()  # the types that it lists; all by default
    default_ttl: int = 0
    keeps_ttl: bool = True
    lists_values_apart: bool = False
    hides_failures: bool = False  # a write that fails still gives 204
    strips_quotes: bool = False
    proxies: bool = False  # adds a property, and a proxied record has the TTL 1
    updates_in_two_steps: bool = False


HABITS = {
    "reference": Habits(),
    "skips-creates": Habits("skip", "name", default_ttl=3600),
    "deletes-first": Habits(
        "append", "name", ("A", "AAAA", "CNAME", "TXT", "SRV", "NS"), updates_in_two_steps=True
    ),
    "drops-ttls": Habits("append", "value", keeps_ttl=False, strips_quotes=True),
    "hides-failures": Habits(
        "append", "value", default_ttl=3600, lists_values_apart=True, hides_failures=True
    ),
    "proxies": Habits(default_ttl=1, proxies=True),
}


@dataclass
class Stored:
    targets: list
    ttl: int = 0
    properties: dict = field(default_factory=dict)


def properties_of(endpoint):
    return {each["name"]: each["value"] for each in endpoint.get("providerSpecific", [])}


def as_list(properties):
    return [{"name": name, "value": value} for name, value in properties.items()]


def check(endpoint):
    kind, targets = endpoint["recordType"], endpoint["targets"]
    assert set(endpoint) <= FIELDS and targets and all(endpoint.values()), endpoint
    assert not endpoint["dnsName"].endswith("."), endpoint
    if kind in ("CNAME", "NS", "MX", "PTR", "SRV"):
        assert all(target.endswith(".") == (kind == "SRV") for target in targets), endpoint


class Webhook(Server):
    """`sets` maps (name, type) to Stored. Writes of the names or types in `refused` fail, and the
    zones in `unreadable` are left out of a listing."""

    content_type, refusal_type = MEDIA_TYPE, Failure

    def __init__(self, habits="reference"):
        super().__init__()
        self.habits, self.sets, self.filter = HABITS[habits], {}, {}
        self.refused, self.unreadable, self.min_ttl = set(), set(), 0

    def spec(self, *zones, **settings):
        words = [f"zone={zone}" for zone in zones or ["example.com"]]
        return ",".join([f"webhook:url={self.url}", *words, *map("=".join, settings.items())])

    def answer(self, request):
        request.action = ACTIONS.get((request.method, request.path), "")
        header = "accept" if request.method == "GET" else "content-type"
        if not request.action:
            return Reply("404 page not found\n", 404)
        assert request.headers[header] == request.headers["accept"] == MEDIA_TYPE
        return self.run(request, getattr(self, request.action))

    def refuse(self, request, refusal):
        request.refusal = "500"
        return Reply(status=500)

    def negotiate(self, _request):
        return Reply(json.dumps(self.filter))

    def list(self, _request):
        listed = []
        for (name, kind), stored in self.sets.items():
            if name.endswith(tuple(self.unreadable)) or kind not in (self.habits.lists or [kind]):
                continue
            apart = self.habits.lists_values_apart
            for targets in [[each] for each in stored.targets] if apart else [stored.targets]:
                endpoint = {"dnsName": name, "recordType": kind, "targets": targets}
                endpoint |= {
                    "recordTTL": stored.ttl,
                    "providerSpecific": as_list(stored.properties),
                }
                endpoint["labels"] = {"id": f"{name}/{kind}"}
                listed.append({key: value for key, value in endpoint.items() if value})
        return Reply(json.dumps(listed or None))

    def adjust(self, request):
        endpoints = json.loads(request.body)
        for endpoint in endpoints:
            check(endpoint)
            if self.habits.proxies:
                properties = {PROXIED: "false"} | properties_of(endpoint)
                endpoint["providerSpecific"] = as_list(properties)
                if properties[PROXIED] == "true":
                    endpoint.pop("recordTTL", None)
        return Reply(json.dumps(endpoints))

    def apply(self, request):
        changes = json.loads(request.body)
        assert set(changes) == {"create", "updateOld", "updateNew", "delete"}
        pairs = zip(changes["updateOld"], changes["updateNew"], strict=True)
        try:
            for endpoint in changes["delete"]:
                self.delete(endpoint)
            for old, new in pairs:
                self.update(old, new)
            for endpoint in changes["create"]:
                self.create(endpoint)
        except Failure:
            if not self.habits.hides_failures:
                raise
        return Reply(status=204)

    def key_of(self, endpoint, may_refuse=True):
        check(endpoint)
        key = endpoint["dnsName"], endpoint["recordType"]
        if may_refuse and self.refused & {*key, *endpoint["targets"]}:
            raise Failure
        return key

    def delete(self, endpoint):
        key = self.key_of(endpoint)
        stored, by = self.sets.get(key), self.habits.deletes_by
        if by == "match" and (not stored or stored.targets[0] != endpoint["targets"][0]):
            raise Failure
        if stored and by == "value":
            stored.targets = [each for each in stored.targets if each not in endpoint["targets"]]
        if stored and (by != "value" or not stored.targets):
            del self.sets[key]

    def update(self, old, new):
        assert self.key_of(old) == self.key_of(new, not self.habits.updates_in_two_steps)
        self.delete(old)
        self.create(new)

    def create(self, endpoint):
        key, habits = self.key_of(endpoint), self.habits
        properties = {PROXIED: "false"} if habits.proxies else {}
        properties |= properties_of(endpoint)
        ttl = endpoint.get("recordTTL", habits.default_ttl) if habits.keeps_ttl else 0
        targets = endpoint["targets"]
        if habits.strips_quotes and key[1] == "TXT":
            targets = [each.strip('"').replace('" "', "") for each in targets]
        if key not in self.sets:
            ttl = 1 if properties.get(PROXIED) == "true" else max(ttl, self.min_ttl)
            self.sets[key] = Stored(targets, ttl, properties)
        elif habits.on_existing == "append":
            self.sets[key].targets += targets
        elif habits.on_existing == "fail":
            raise Failure
