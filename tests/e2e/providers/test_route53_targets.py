"""Aliases to S3 websites, and geoproximity routing."""

import pytest
from clouds import CloudDns, Route53, ingress, want
from record_samples import GEOPROXIMITY

ADOPT = ("--adopt", "unowned")
REGIONAL, S3_ZONE = "s3-website-us-east-1.amazonaws.com", "Z3AQBSTGFYJSTF"
BUCKET = f"www.example.com.{REGIONAL}"
NEAR = {"GeoProximityLocation": {"AWSRegion": "eu-west-1", "Bias": "0"}}


@pytest.fixture
def hosted(clouddns, aws):
    return Route53(clouddns, aws)


def locations(hosted):
    return {r.set_id: r.extra["GeoProximityLocation"] for r in hosted.zone.stored.records()}


def test_a_website_is_a_cname_unless_an_alias_is_needed(hosted):
    dotted = "b.s3-website.eu-central-1.amazonaws.com"
    wanted = [
        want("www", BUCKET),
        want("@", f"example.com.{REGIONAL}"),
        want("b", dotted, alias=True),
    ]
    hosted.sync([*wanted, want("c", REGIONAL)], "--alias-ipv6", "always")
    assert hosted.zone.lines() == [
        f"@ A alias {REGIONAL} {S3_ZONE}",
        "b A alias s3-website.eu-central-1.amazonaws.com Z21DNDUVLTQW6Q",
        f"c A alias {REGIONAL} {S3_ZONE}",
        f"www CNAME 300 {BUCKET}.",
    ]


def test_adoption_keeps_a_cname_to_a_website(hosted):
    hosted.zone.put(f"www CNAME 300 {BUCKET}")
    hosted.sync([want("www", BUCKET)], *ADOPT)
    assert hosted.zone.lines() == [f"www CNAME 300 {BUCKET}"]


def test_a_website_in_an_unknown_region_needs_its_zone_id(hosted):
    host = "example.com.s3-website.xx-new-1.amazonaws.com"
    assert "alias_zone" in hosted.blocked([want("@", host)], by="lookup-failed")
    hosted.sync([want("@", host, alias_zone="Z1")])
    assert hosted.zone.lines() == ["@ A alias s3-website.xx-new-1.amazonaws.com Z1"]


def test_an_alias_that_names_the_bucket_is_repaired_unless_it_is_described_in_full(hosted):
    hosted.zone.stored.put("www.example.com", "A", alias=(BUCKET, S3_ZONE, "true"))
    exact = want("www", BUCKET, type="A", alias=True, alias_zone=S3_ZONE)
    hosted.sync([exact], *ADOPT, problems=["bucket-alias"])
    assert hosted.zone.lines() == [f"www A alias {BUCKET} {S3_ZONE}"]
    hosted.sync([want("www", BUCKET, alias=True)])
    assert hosted.zone.lines() == [f"www A alias {REGIONAL} {S3_ZONE}"]


def test_geoproximity_sets_are_created_updated_and_removed(hosted):
    hosted.sync(GEOPROXIMITY)
    assert locations(hosted) == {
        "eu": {"AWSRegion": "eu-west-1", "Bias": "-20"},
        "bue": {"LocalZoneGroup": "us-east-1-bue-1"},
        "own": {"Coordinates": {"Latitude": "49.2", "Longitude": "-123.10"}, "Bias": "5"},
    }
    same = GEOPROXIMITY[2] | {"routing": {"coordinates": "+49.20,-123.1", "bias": "+5"}}
    assert hosted.sync([*GEOPROXIMITY[:2], same]).json["changes"] == []
    hosted.sync([GEOPROXIMITY[0] | {"routing": {"proximity_region": "eu-west-1", "bias": 0}}])
    assert locations(hosted) == {"eu": {"AWSRegion": "eu-west-1"}}


def test_geoproximity_annotations(hosted):
    def routed(name, **values):
        made = ingress(name, "near.example.com", "192.0.2.1")
        keys = {f"aws-geoproximity-{key.replace('_', '-')}": text for key, text in values.items()}
        made["metadata"]["annotations"] = {
            f"external-dns.alpha.kubernetes.io/{key}": text
            for key, text in (keys | {"set-identifier": name}).items()
        }
        return made

    hosted.sync(
        [
            routed("a", region="eu-west-1", bias="10"),
            routed("b", local_zone_group="us-west-2-den-1"),
            routed("c", coordinates="1.5,-2"),
        ]
    )
    assert locations(hosted) == {
        "a": {"AWSRegion": "eu-west-1", "Bias": "10"},
        "b": {"LocalZoneGroup": "us-west-2-den-1"},
        "c": {"Coordinates": {"Latitude": "1.5", "Longitude": "-2"}},
    }


@pytest.mark.parametrize(
    ("routing", "says"),
    [
        ({"coordinates": "91,0"}, "LATITUDE,LONGITUDE"),
        ({"coordinates": "1.234,5"}, "two decimals"),
        ({"coordinates": "1"}, "LATITUDE,LONGITUDE"),
        ({"proximity_region": "eu-west-1", "bias": 100}, "-99 to 99"),
        ({"weight": 1, "bias": 1}, "bias needs"),
        ({"proximity_region": "eu-west-1", "coordinates": "1,1"}, "more than one routing policy"),
    ],
)
def test_bad_geoproximity_is_invalid(hosted, routing, says):
    assert says in hosted.blocked(
        [want("a", "192.0.2.1", set_id="a", routing=routing)], by="invalid"
    )


def test_cloud_dns_has_no_geoproximity(clouddns, google):
    assert "no geoproximity routing" in CloudDns(clouddns, google).blocked(
        GEOPROXIMITY[:1], by="invalid"
    )


def test_geoproximity_sets_that_release_1_0_left_alone_stay(hosted):
    hosted.zone.stored.put("near.example.com", "A", 60, ["192.0.2.1"], set_id="eu", extra=NEAR)
    unmarked = ("--registry", "none", "--zone", "example.com")
    hosted.sync([], *unmarked)
    hosted.blocked([want("near", "192.0.2.2")], *ADOPT, by="not-owned")
    assert "--own-geoproximity" in hosted.run("apply", GEOPROXIMITY[:1], *unmarked, status=3).stderr
    assert locations(hosted) == {"eu": NEAR["GeoProximityLocation"]}
    hosted.sync([], *unmarked, "--own-geoproximity")
    assert hosted.zone.lines() == []
