"""Applying an export with `--adopt unowned` changes no record. The zones are random."""

import copy
import json
import random

import pytest
from clouds import BALANCER, BALANCER_ZONE, CloudDns, Route53, want
from record_samples import SAMPLES
from zonefiles import HEAD

SEEDS = range(3)
LONG = "x" * 255
VALUES = {
    "A": ["192.0.2.1", "192.0.2.2", "10.0.0.1"],
    "AAAA": ["2001:DB8:0::1", "2001:db8::2"],
    "CNAME": ["Web.Example.net.", f"{BALANCER}.", "b.s3-website-us-east-1.amazonaws.com."],
    "MX": ["10 MX.example.net.", "0 ."],
    "SRV": ["1 2 443 s.example.net.", "0 0 0 ."],
    "PTR": ["host.example.net."],
    "CAA": ['0 issue "ca.example; a=b"', '128 iodef "mailto:a@example.net"'],
    "TXT": [
        '"a" "b"',
        '"ab"',
        '""',
        '"c" ""',
        r'"\"quoted\""',
        r'"d\; e"',
        f'"{LONG}" "y"',
        f'"y" "{LONG}"',
        '" no "',
    ],
}
for _, kind, _, written in SAMPLES:
    if kind not in ("NS", "DS"):
        VALUES.setdefault(kind, []).append(written)
# An endpoint file cannot describe these.
UNSUPPORTED = {"SPF": ['"v=spf1 -all"'], "MX": ["10 192.0.2.1."], "TXT": [r'"\300\301"']}
DELEGATION = [(kind, written) for _, kind, _, written in SAMPLES if kind in ("NS", "DS")]

ALIASES = [
    (BALANCER, BALANCER_ZONE),
    (f"dualstack.{BALANCER}", BALANCER_ZONE),
    ("d111.cloudfront.net", "Z2FDTNDATAQYW2"),
    ("s3-website-us-east-1.amazonaws.com", "Z3AQBSTGFYJSTF"),
    ("b.s3-website-us-east-1.amazonaws.com", "Z3AQBSTGFYJSTF"),
    ("api.example.net", "ZUNKNOWN"),
]
POLICIES = {
    "Weight": ["0", "7", "255"],
    "Region": ["eu-west-1", "us-east-1", "ap-south-1"],
    "Failover": ["PRIMARY", "SECONDARY"],
    "GeoLocation": [
        {"ContinentCode": "EU"},
        {"CountryCode": "*"},
        {"CountryCode": "US", "SubdivisionCode": "WA"},
    ],
    "MultiValueAnswer": ["true", "true"],
    "GeoProximityLocation": [
        {"AWSRegion": "eu-west-1", "Bias": "0"},
        {"LocalZoneGroup": "us-east-1-bue-1", "Bias": "-9"},
        {"Coordinates": {"Latitude": "+1.50", "Longitude": "-120"}},
    ],
    "CidrRoutingConfig": [{"CollectionId": "c", "LocationName": "*"}],
}


def random_sets(rng, count=60):
    """(label, type, TTL, a function that gives values) for each set of `count` names."""
    for number in range(count):
        label = rng.choice(["", "", "*.", "_s."]) + f"n{number}"
        kinds = rng.sample(sorted(VALUES.keys() - {"CNAME"}), 2)
        kinds = rng.choice([kinds, kinds, ["A", "AAAA"], ["CNAME"], ["TXT"], ["SPF", "A"]])
        for kind in kinds:
            pool = VALUES.get(kind, [])
            if not pool or rng.random() < 0.05:
                pool = UNSUPPORTED.get(kind, pool)

            def values(pool=pool, most=1 if kind == "CNAME" else 3):
                return rng.sample(pool, rng.randint(1, min(most, len(pool))))

            yield label, kind, rng.choice([0, 60, 86400]), values
    for kind, value in DELEGATION:
        yield "child", kind, 300, lambda value=value: [value]


def export_and_adopt(clouddns, spec, records):
    """`records()` gives all sets but the markers. Returns the exported endpoints."""
    before = copy.deepcopy(records())
    exported = clouddns("export", "--provider", spec)
    (clouddns.folder / "export.yaml").write_text(exported.stdout)
    flags = ["-f", "export.yaml", "--provider", spec, "--owner", "me", "--adopt", "unowned"]
    applied = clouddns("apply", *flags, "-o", "json")
    assert records() == before
    assert set(applied.codes) <= {"private-address", "bucket-alias"}
    clouddns("plan", *flags, "--check")
    assert clouddns("export", "--provider", spec).stdout == exported.stdout
    return clouddns.json("export", "--provider", spec)["endpoints"]


def fill_hosted_zone(rng, zone):
    zone.stored.put(zone.full("target"), "A", 60, ["192.0.2.9"])
    for label, kind, ttl, values in random_sets(rng):
        policy = rng.choice([None, None, None, *POLICIES]) if label != "child" else None
        multivalue = policy == "MultiValueAnswer"
        for index, rule in enumerate(POLICIES[policy] if policy else [None]):
            if multivalue and kind == "CNAME":
                break
            extra = {policy: rule} if policy else {}
            if policy == "Failover" or rng.random() < 0.1:
                extra["HealthCheckId"] = f"check-{rng.randrange(2)}"
            fields = {
                "set_id": rng.choice(["", "", "", "Set "]) + str(index) if policy else "",
                "extra": extra,
            }
            if kind in ("A", "AAAA") and not multivalue and rng.random() < 0.5:
                own = [(zone.full("target"), zone.id)] * (kind == "A")
                alias = (*rng.choice(ALIASES + own), rng.choice(["true", "false"]))
                zone.stored.put(zone.full(label), kind, alias=alias, **fields)
            else:
                zone.stored.put(zone.full(label), kind, ttl, values(), **fields)


@pytest.mark.parametrize("seed", SEEDS)
def test_route53(clouddns, aws, seed):
    hosted, rng = Route53(clouddns, aws), random.Random(seed)
    zones = [hosted.zone, hosted.add_zone("sub.example.com")]
    for zone in zones:
        fill_hosted_zone(rng, zone)
    exported = export_and_adopt(
        clouddns, hosted.spec, lambda: [zone.stored.records() for zone in zones]
    )
    assert {each["type"] for each in exported} == {*VALUES, "NS", "DS"}
    policies = {key for each in exported for key in each.get("routing", ())}
    assert policies >= {"weight", "region", "failover", "country", "multivalue", "coordinates"}
    assert len(exported) > sum(len(zone.stored.records()) for zone in zones) / 2


def by_meaning(rrset):
    """Routed items are written again when they are adopted, in our spelling and order."""
    policy = rrset.get("routingPolicy", {})
    for kind in {"wrr", "geo"} & policy.keys():
        for item in policy[kind]["items"]:
            item["rrdatas"] = sorted(
                v.lower().replace(":0::", "::").replace("\\;", ";") for v in item["rrdatas"]
            )
    return rrset


@pytest.mark.parametrize("seed", SEEDS)
def test_cloud_dns(clouddns, google, seed):
    managed, rng = CloudDns(clouddns, google), random.Random(seed)
    zones = [managed.zone, managed.add_zone("example.com", private=True)]
    for zone in zones:
        for label, kind, ttl, values in random_sets(rng):
            routable = kind in ("A", "AAAA", "CNAME", "MX", "SRV", "TXT")
            policy = rng.choice([None, "wrr", "geo"]) if routable else None
            if policy == "wrr":
                items = [{"weight": rng.choice([0, 1, 1, 5, 5, 0.5])} for _ in range(3)]
            else:
                items = [{"location": place} for place in ("us-east1", "asia-east1")]
            if policy:
                routing = {policy: {"items": [item | {"rrdatas": values()} for item in items]}}
                zone.stored.put(zone.full(label), kind, ttl=ttl, routingPolicy=routing)
            elif label != "child" or zone is managed.zone:
                zone.stored.put(zone.full(label), kind, *values(), ttl=ttl)

    def records():
        return [
            {
                key: by_meaning(copy.deepcopy(rrset))
                for key, rrset in zone.stored.sets.items()
                if "._clouddns." not in key[0] and key[1] != "SOA"
            }
            for zone in zones
        ]

    exported = export_and_adopt(clouddns, managed.spec, records)
    assert {each["type"] for each in exported} == {*VALUES, "NS", "DS"}
    assert {key for each in exported for key in each.get("routing", ())} == {"weight", "location"}


@pytest.mark.parametrize("seed", SEEDS)
def test_zone_file(zones, clouddns, seed):
    sets = random_sets(random.Random(seed), 120)
    lines = [
        f"{label} {ttl} {kind} {value}\n" for label, kind, ttl, values in sets for value in values()
    ]
    zones.file.write_text(HEAD + "old DNAME example.net.\n" + "".join(lines))
    exported = export_and_adopt(clouddns, zones.provider[1], lambda: zones.text().splitlines()[2:])
    assert {each["type"] for each in exported} == {*VALUES, "NS", "DS", "DNAME"}


def test_strings_are_printed_only_where_the_split_is_not_the_default(zones, clouddns):
    zones.file.write_text(HEAD + f'a TXT "x" "y"\nb TXT "{LONG}" "y"\nb TXT "z"\n')
    assert [each["targets"] for each in clouddns.json("export", *zones.provider)["endpoints"]] == [
        [{"strings": ["x", "y"]}],
        [LONG + "y", "z"],
    ]


def test_an_owned_set_that_is_left_out_is_kept(clouddns, aws):
    hosted = Route53(clouddns, aws)
    hosted.sync([want("www", "192.0.2.1")])
    hosted.zone.stored.put(
        "www.example.com", "AAAA", 60, ["2001:db8::1"], set_id="a", extra={"Weight": "1"}
    )
    before = hosted.zone.lines()
    exported = clouddns("export", "--provider", hosted.spec, "-o", "json")
    assert "www.example.com A is left out: an endpoint for it would replace" in exported.stderr
    hosted.sync(json.dumps(exported.json), "--adopt", "unowned", problems=["pending"])
    assert hosted.zone.lines() == before


def test_a_shared_set_with_one_contributor_stays_shared(clouddns, zones, tmp_path):
    clouddns("apply", *zones.flags([{"name": "example.com", "targets": ["::1"], "shared": True}]))
    (tmp_path / "export.yaml").write_text(clouddns("export", *zones.provider).stdout)
    before = zones.file.read_text()
    clouddns("apply", "-f", "export.yaml", "--owner", "me", *zones.provider)
    assert zones.file.read_text() == before
