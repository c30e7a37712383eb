"""Using other tools' markers, and adopting their records."""

import base64
import gzip

import clouds
import pytest
from clouds import BALANCER, BALANCER_ZONE, ingress, want
from cryptography.hazmat.primitives.ciphers.aead import AESGCM

HERE = "192.0.2.1"
EXTERNAL_DNS = ["--registry", "external-dns"]


@pytest.fixture
def hosted(clouddns, aws):
    return clouds.Route53(clouddns, aws)


def heritage(owner="me", resource=""):
    more = resource and f",external-dns/resource={resource}"
    return f'TXT 300 "heritage=external-dns,external-dns/owner={owner}{more}"'


def mate(cloud, group):
    if isinstance(cloud, clouds.Route53):
        return f'TXT 300 "mate:{group}"'
    return f'TXT 300 "heritage=mate" | "mate/record-group-id={group}"'


@pytest.mark.parametrize(
    ("label", "flags", "marker"),
    [
        ("app", [], "a-app"),
        ("app.eu", ["--txt-prefix", "txt."], "txt.a-app.eu"),
        ("app.eu", ["--txt-suffix=-TXT"], "a-app-txt.eu"),
        ("app", ["--txt-suffix=-%{record_type}"], "app-a"),
        ("*", ["--txt-wildcard-replacement", "any"], "a-any"),
        ("@", ["--txt-prefix", "%{record_type}-own."], "a-own"),
    ],
)
def test_external_dns_markers_in_each_form(cloud, label, flags, marker):
    host = cloud.zone.full(label)
    for address in (HERE, "192.0.2.2"):
        cloud.sync([ingress("web", host, address)], *EXTERNAL_DNS, *flags)
        expected = [f"{label} A 300 {address}", f"{marker} {heritage('me', 'ingress/shop/web')}"]
        assert (cloud.zone.lines(), cloud.zone.marker_count()) == (sorted(expected), 0)
    cloud.sync([], *EXTERNAL_DNS, *flags)
    assert cloud.zone.lines() == []


def test_an_alias_is_marked_for_old_and_new_external_dns(hosted):
    hosted.sync([want("lb", BALANCER)], *EXTERNAL_DNS)
    assert hosted.zone.lines()[:2] == [f"a-lb {heritage()}", f"cname-lb {heritage()}"]
    hosted.sync([want("lb", "cdn.example.net")], *EXTERNAL_DNS)
    assert hosted.zone.lines() == [f"cname-lb {heritage()}", "lb CNAME 300 cdn.example.net."]


def test_a_routed_set_has_a_routed_marker(hosted):
    hosted.sync([want("w", HERE, set_id="blue", routing={"weight": 7})], *EXTERNAL_DNS)
    assert [(r.set_id, r.extra) for r in hosted.zone.stored.records()] == [
        ("blue", {"Weight": "7"})
    ] * 2


def test_what_external_dns_wrote_is_taken_as_it_is(cloud):
    cloud.zone.put(
        *(f"{label} A 300 {HERE}" for label in ("web", "old", "mesh", "pod", "theirs", "a-trap")),
        f"a-web {heritage('me', 'ingress/shop/web')}",
        f"old {heritage()}",
        f"a-mesh {heritage('me', 'virtualservice/shop/mesh')}",
        f"a-pod {heritage('me', 'pod')}",
        f"a-theirs {heritage('staging')}",
        f"a-trap {heritage()}",
        f"trap A 300 {HERE}",
    )
    before = cloud.zone.lines()
    result = cloud.sync([ingress("web", "web.example.com", HERE)], *EXTERNAL_DNS)
    assert [change["name"] for change in result.json["changes"]] == ["old.example.com"]
    assert cloud.zone.lines() == [line for line in before if not line.startswith("old ")]


def test_a_name_that_cannot_be_marked_is_not_written(cloud):
    cloud.zone.put('a-taken TXT 60 "mine"', 'text TXT 60 "mine"')
    wanted = [want("@", HERE), want("x" * 63, HERE), want("taken", HERE)]
    wanted.append(want("a-victim", "heritage=external-dns,external-dns/owner=me", type="TXT"))
    assert len(cloud.blocked(wanted, *EXTERNAL_DNS, by="invalid").splitlines()) == 4
    wanted = [want("text", HERE), want("six", "2001:db8::1"), want("c", "cdn.example.net")]
    assert len(cloud.blocked(wanted, "--registry", "mate", by="invalid").splitlines()) == 3
    assert cloud.writes() == []


def test_a_cname_does_not_displace_another_names_marker(cloud):
    cloud.sync([want("www", HERE)], *EXTERNAL_DNS)
    cloud.zone.put(f"a-www A 300 {HERE}", f"a-a-www {heritage()}")
    wanted = [want("www", HERE), want("a-www", "cdn.example.net")]
    assert "rename one" in cloud.blocked(wanted, *EXTERNAL_DNS, by="invalid")


@pytest.mark.parametrize(
    "owner", ["/hostedzone/Z1", "arn:aws:eks:eu-west-1:1:cluster/" + "p" * 168]
)
def test_the_other_tools_ids_may_be_paths_and_arns(cloud, owner):
    for flags, marker in (
        (EXTERNAL_DNS, f"a-www {heritage(owner)}"),
        (["--registry", "mate"], f"www {mate(cloud, owner)}"),
    ):
        cloud.sync([want("www", HERE)], *flags, owner=owner)
        assert sorted(cloud.zone.lines()) == sorted([f"www A 300 {HERE}", marker])
        cloud.sync([ingress("web", "www.example.com", "192.0.2.2")], *flags, owner=owner)
        cloud.sync([], *flags, owner=owner)
        assert cloud.zone.lines() == []
        assert "owner id" in cloud.run("plan", [], *flags, owner="a,b", status=2).stderr


def test_a_source_that_loses_a_conflict_keeps_the_set_whose_marker_names_it(cloud):
    objects = []
    for kind, address, namespace in (("A", HERE, "x"), ("AAAA", "2001:db8::1", "y")):
        labels = f"external-dns/owner=me,external-dns/resource=ingress/{namespace}/web"
        marker = f'{kind.lower()}-a TXT 300 "heritage=external-dns,{labels}"'
        cloud.zone.put(f"a {kind} 300 {address}", marker)
        objects.append(ingress("web", "a.example.com", address, namespace=namespace))
    before = cloud.zone.lines()
    cloud.blocked(objects, "--registry", "external-dns", by="conflict")
    assert cloud.zone.lines() == before


def test_mate_markers_cover_the_a_record_alone(cloud):
    mail = "a MX 300 10 mx.example.net."
    cloud.zone.put(mail, f"orphan {mate(cloud, 'me')}")
    for address in (HERE, "192.0.2.2"):
        cloud.sync([want("a", address)], "--registry", "mate")
        assert cloud.zone.lines() == [f"a A 300 {address}", mail, f"a {mate(cloud, 'me')}"]
    cloud.sync([], "--registry", "mate", owner="another")
    assert len(cloud.zone.lines()) == 3
    cloud.sync([], "--registry", "mate")
    assert cloud.zone.lines() == [mail]


def test_a_record_that_mate_cannot_mark_fails_alone(cloud):
    mail = want("a", "10 mx.example.net", type="MX")
    for address in (HERE, "192.0.2.2"):
        cloud.blocked([want("a", address), mail], "--registry", "mate", by="invalid")
        assert cloud.zone.lines() == [f"a A 300 {address}", f"a {mate(cloud, 'me')}"]


def test_mates_marker_stays_when_only_the_aaaa_set_goes(cloud):
    cloud.sync([want("a", HERE)], "--registry", "mate")
    before = cloud.zone.lines()
    cloud.zone.put("a AAAA 300 2001:db8::9")
    cloud.sync([want("a", HERE)], "--registry", "mate", "--adopt", "unowned")
    assert cloud.zone.lines() == before


def test_adopting_from_mate_takes_wanted_names_only(cloud):
    for label in "abc":
        cloud.zone.put(f"{label} A 300 {HERE}", f"{label} {mate(cloud, 'old')}")
    wanted = [want("a", HERE), want("b", "cdn.example.net")]
    assert "--adopt mate:old" in cloud.blocked(wanted, by="not-owned")
    cloud.blocked(wanted, "--adopt", "mate:other", "--adopt", "unowned", by="not-owned")
    cloud.sync(wanted, "--adopt", "mate:old")
    untouched = [f"c A 300 {HERE}", f"c {mate(cloud, 'old')}"]
    assert cloud.zone.lines() == [f"a A 300 {HERE}", "b CNAME 300 cdn.example.net.", *untouched]
    cloud.sync([])
    assert cloud.zone.lines() == untouched


def test_adopting_an_alias_keeps_its_twin_and_rewrites_neither(hosted):
    aliases = [f"lb {kind} alias dualstack.{BALANCER}" for kind in ("A", "AAAA")]
    hosted.zone.put(*aliases, *(f"{form}lb {heritage('prod')}" for form in ("", "cname-", "aaaa-")))
    result = hosted.sync([want("lb", BALANCER)], "--adopt", "external-dns:prod")
    assert [change["action"] for change in result.json["changes"]] == ["adopt", "adopt"]
    [(_, batch)] = hosted.server.route53.batches
    assert {record.type for _, record in batch} == {"TXT"}
    assert hosted.zone.lines() == [f"{line} {BALANCER_ZONE}" for line in aliases]
    assert hosted.sync([want("lb", BALANCER)]).json["changes"] == []
    hosted.sync([want("lb", BALANCER)], "--alias-ipv6", "never")
    assert len(hosted.zone.lines()) == 1


@pytest.mark.parametrize(
    ("first", "twin", "marker", "taken"),
    [
        (f"alias {BALANCER}", f"alias dualstack.{BALANCER}", "mate:old", True),
        (f"alias {BALANCER}", f"alias other-{BALANCER}", "mate:old", False),
        (f"alias {BALANCER}", "300 2001:db8::1", "mate:old", False),
        (f"300 {HERE}", f"alias {BALANCER}", "mate:old", False),
        (f"alias {BALANCER}", f"alias {BALANCER}", "mate:theirs", False),
    ],
)
def test_an_unmarked_aaaa_is_adopted_only_as_an_aliass_twin(hosted, first, twin, marker, taken):
    hosted.zone.put(f"lb A {first}", f"lb AAAA {twin}", f'lb TXT 300 "{marker}"')
    result = hosted.run("apply", [want("lb", BALANCER)], "--adopt", "mate:old", status=None)
    assert set(result.codes) == (set() if taken else {"not-owned"})
    assert len(hosted.zone.marker("lb")) == (2 if taken else 0)
    assert len(hosted.writes()) == taken


def test_a_twin_that_someone_put_beside_our_alias_is_not_adopted(hosted):
    hosted.sync([want("lb", BALANCER)])
    hosted.zone.put(f"lb AAAA alias {BALANCER}")
    hosted.blocked([want("lb", BALANCER)], "--adopt", "owner:me", by="not-owned")


@pytest.mark.parametrize("target", ["cdn.example.net", "text"])
def test_a_marker_at_the_name_gives_way_with_its_record(cloud, target):
    cloud.zone.put(f"a A 300 {HERE}", f"a {heritage('prod')}")
    text = [want("a", HERE), want("a", target, type="TXT")]
    cloud.sync(text if target == "text" else [want("a", target)], "--adopt", "external-dns:prod")
    expected = [f"a A 300 {HERE}", 'a TXT 300 "text"']
    assert cloud.zone.lines() == (expected if target == "text" else [f"a CNAME 300 {target}."])


@pytest.mark.parametrize(
    ("live", "wanted"),
    [
        ([f"a A 300 {HERE}", f'a {heritage("prod")} | "mine"'], want("a", "cdn.example.net")),
        ([f"a {heritage('prod')}"], want("a", "cdn.example.net")),
        ([f"a A 300 {HERE}", f"a {heritage('prod')}"], want("a", "text", type="TXT")),
    ],
)
def test_a_marker_at_the_name_does_not_give_way_alone(cloud, live, wanted):
    cloud.zone.put(*live)
    said = cloud.blocked([wanted], "--adopt", "external-dns:prod", by="not-owned")
    assert "it is a marker of external-dns" in said and cloud.writes() == []


def test_adoption_keeps_the_users_text_beside_a_marker(cloud):
    cloud.zone.put(f"a A 300 {HERE}", f'a {heritage("prod")} | "v=spf1 -all"')
    cloud.sync([want("a", HERE)], "--adopt", "external-dns:prod")
    assert cloud.zone.lines() == [f"a A 300 {HERE}", 'a TXT 300 "v=spf1 -all"']


def test_encrypted_markers_are_read_for_adoption_only(cloud):
    key, nonce = bytes(range(32)), bytes(12)
    text = gzip.compress(b"heritage=external-dns,external-dns/owner=me")
    sealed = base64.b64encode(nonce + AESGCM(key).encrypt(nonce, text, None)).decode()
    cloud.zone.put(f"a A 300 {HERE}", f'a-a TXT 300 "{sealed}"')
    wanted, with_key = [want("a", HERE)], ["--txt-aes-key", base64.b64encode(key).decode()]
    assert "encrypted" in cloud.blocked(wanted, "--adopt", "unowned", by="not-owned")
    cloud.blocked(wanted, *EXTERNAL_DNS, *with_key, by="not-owned")
    cloud.sync(wanted, "--adopt", "external-dns:me", *with_key)
    assert cloud.zone.lines() == [f"a A 300 {HERE}"]


def test_adopting_from_another_owner_and_going_back_to_external_dns(cloud):
    wanted = [want("a", HERE)]
    cloud.sync([*wanted, want("b", HERE)], owner="old")
    cloud.sync(wanted, "--adopt", "owner:old")
    assert (
        "owner=me rev=2" in cloud.zone.marker("a")[0] and "owner=old" in cloud.zone.marker("b")[0]
    )
    cloud.sync(wanted, *EXTERNAL_DNS, "--adopt", "owner:me")
    assert f"a-a {heritage()}" in cloud.zone.lines() and cloud.zone.marker("a") == []


def test_adopting_unowned_records_spares_those_beside_them(cloud):
    cloud.zone.put(f"a A 60 {HERE}", f"b A 60 {HERE}", "b MX 60 10 mx.example.net.")
    wanted = [want("a", "cdn.example.net"), want("b", "cdn.example.net")]
    cloud.blocked(wanted, "--adopt", "unowned", by="not-owned")
    assert cloud.zone.lines()[:2] == ["a CNAME 300 cdn.example.net.", f"b A 60 {HERE}"]


def test_no_registry_owns_unmarked_addresses_only(cloud):
    cloud.sync([want("marked", HERE)], owner="blue")
    kept = [
        f"a-theirs {heritage()}",
        f"marked A 300 {HERE}",
        'note TXT 60 "x"',
        f"theirs A 60 {HERE}",
    ]
    cloud.zone.put(f"stray A 60 {HERE}", *kept)
    cloud.run("apply", [], "--registry", "none", status=2)
    flags = ["--registry", "none", "--zone", "example.com"]
    cloud.sync([want("web", HERE)], *flags)
    assert cloud.zone.lines() == [*kept, f"web A 300 {HERE}"] and cloud.zone.marker_count() == 1
    cloud.sync([], *flags, "--types", "TXT,NS")
    assert cloud.zone.lines() == [line for line in kept if not line.startswith("note")]


def test_not_even_no_registry_owns_the_zones_name_servers(cloud):
    cloud.zone.put("sub NS 300 ns.example.net.")
    result = cloud.sync([], "--registry", "none", "--zone", "example.com", "--types", "NS")
    assert [change["name"] for change in result.json["changes"]] == ["sub.example.com"]


def test_a_marker_stays_with_a_record_that_is_not_adopted(cloud):
    cloud.zone.put(f"a A 300 {HERE}", f"a {heritage('prod')}")
    wanted = [want("a", "cdn.example.net")]
    cloud.blocked(wanted, "--adopt", "external-dns:staging", by="not-owned")
    assert cloud.writes() == []


def test_an_invalid_endpoint_adopts_nothing_and_stops_no_other(cloud):
    cloud.zone.put(f"a A 300 {HERE}", "a MX 300 10 mx.example.net.")
    wanted = [want("a", HERE), want("a", "no mail", type="MX")]
    cloud.blocked(wanted, "--adopt", "unowned", by="invalid")
    assert [value.split()[2] for value in cloud.zone.marker("a")] == ["type=A"]


def test_another_owners_edited_record_is_adopted_without_a_word_of_drift(cloud):
    cloud.sync([want("a", HERE)], owner="old")
    cloud.zone.put("a A 300 192.0.2.7")
    cloud.sync([want("a", "192.0.2.2")], "--adopt", "owner:old")
    assert cloud.zone.lines() == ["a A 300 192.0.2.2"]
