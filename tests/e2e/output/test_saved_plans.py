"""`plan --save` and `apply --plan`, as people use them."""

import json

import pytest
from clouds import BALANCER, Route53, ingress, many, want
from record_samples import ENDPOINTS, GEOPROXIMITY, LINES, PRINTER
from servers.loopback import Reply

WWW = want("www", "192.0.2.1")
MOVED = want("www", "192.0.2.2")
MARKED = '"heritage=external-dns,external-dns/owner=old"'


def save(cloud, wanted, *args, status=0):
    writes = len(cloud.writes())
    planned = cloud.run("plan", wanted, "--save", "plan.json", *args, status=status)
    assert len(cloud.writes()) == writes
    return planned


def apply(cloud, *args, status=0):
    flags = ["--plan", "plan.json", "--provider", cloud.spec, "-o", "json"]
    return cloud.clouddns("apply", *flags, *args, status=status)


def refused(cloud, *args, status=1):
    writes = len(cloud.writes())
    result = apply(cloud, *args, status=status)
    assert len(cloud.writes()) == writes
    return result.stderr


def sync_by_file(cloud, wanted, *args, again=()):
    """What is applied is what was shown, and leaves what a plain apply would."""
    shown = save(cloud, wanted, *args).json["changes"]
    assert shown
    assert apply(cloud, *again).json["changes"] == [c | {"result": "applied"} for c in shown]
    assert cloud.run("plan", wanted, *args).json["changes"] == []


@pytest.fixture
def hosted(clouddns, aws):
    return Route53(clouddns, aws)


def test_every_action_survives_the_file(cloud):
    cloud.sync([WWW, want("old", "192.0.2.3"), want("edited", "192.0.2.4"), want("b", "192.0.2.5")])
    cloud.zone.put("edited A 300 192.0.2.99", "theirs A 60 192.0.2.6", 'www SPF 60 "v=spf1"')
    wanted = [
        MOVED,
        want("b", BALANCER),
        want("theirs", "192.0.2.7"),
        want("*", "2001:db8::1", ttl=0),
        want("@", 'say "hi" \\ é' + "x" * 300, type="TXT"),
        want("@", "10 mail.example.com", type="MX"),
        want("@", '0 issue "ca.example"', type="CAA"),
    ]
    sync_by_file(cloud, wanted, "--adopt", "unowned")
    saved = json.loads((cloud.clouddns.folder / "plan.json").read_text())
    actions = {change["action"] for change in saved["changes"]}
    assert actions == {"create", "update", "delete", "adopt", "release"}
    assert "edited A 300 192.0.2.99" in cloud.zone.lines()


def test_routed_sets(cloud):
    def routed(**weights):
        return [
            want("app", f"192.0.2.{len(name)}", set_id=name, routing={"weight": weight})
            for name, weight in weights.items()
        ]

    for wanted in (routed(blue=9, green=1), routed(blue=5, red=5), [want("app", "192.0.2.1")]):
        sync_by_file(cloud, wanted)


def test_objects_keep_their_sources(cloud):
    both = [ingress(name, "a.example.com", f"192.0.2.{len(name)}") for name in ("a", "bb")]
    sync_by_file(cloud, both)
    assert "source=ingress/" in cloud.zone.marker("a")[0]
    assert "merged=1" in cloud.zone.marker("a")[0]


@pytest.mark.parametrize("registry", ["external-dns", "mate"])
def test_other_registries(cloud, registry):
    for wanted in ([WWW], [MOVED], []):
        sync_by_file(cloud, wanted, "--registry", registry)
    assert cloud.zone.lines() == []


def test_adoption_swaps_the_old_marker(cloud):
    cloud.zone.put("www A 300 192.0.2.1", f"a-www TXT 300 {MARKED}")
    save(cloud, [WWW], "--adopt", "external-dns:old")
    cloud.zone.put(f"a-www TXT 300 {MARKED.replace('old', 'new')}")
    assert "www.example.com" in refused(cloud)
    sync_by_file(cloud, [WWW], "--adopt", "external-dns:new")
    assert cloud.zone.lines() == ["www A 300 192.0.2.1"]


def test_no_registry_must_be_asked_for_again(cloud):
    cloud.zone.put("old A 300 192.0.2.1")
    unmarked = ["--registry", "none", "--zone", "example.com"]
    save(cloud, [WWW], *unmarked)
    assert "--registry none again" in refused(cloud, status=2)
    sync_by_file(cloud, [WWW], *unmarked, again=["--registry", "none"])
    assert cloud.zone.lines() == ["www A 300 192.0.2.1"]


@pytest.mark.parametrize(
    "name, edit",
    [
        ("www", lambda cloud: cloud.zone.put("www A 300 192.0.2.99")),
        ("www", lambda cloud: cloud.zone.put("www A 60 192.0.2.1")),
        ("www", lambda cloud: cloud.zone.put('www TXT 60 "beside it"')),
        ("www", lambda cloud: cloud.zone.remove("www", "A")),
        ("old", lambda cloud: cloud.zone.remove(cloud.zone.marker_label("old"), "TXT")),
        ("new", lambda cloud: cloud.zone.put("new A 300 192.0.2.5")),
        ("www", lambda cloud: cloud.sync([WWW], "--adopt", "owner:me", owner="you")),
    ],
)
def test_one_changed_name_refuses_the_whole_plan(cloud, name, edit):
    cloud.sync([WWW, want("old", "192.0.2.3")])
    save(cloud, [MOVED, want("new", "192.0.2.5")])
    edit(cloud)
    message = refused(cloud)
    assert [n for n in ("www", "old", "new") if f"{n}.example.com" in message] == [name]


def test_a_plan_applies_once(cloud):
    sync_by_file(cloud, [WWW, want("b", "192.0.2.2")])
    message = refused(cloud)
    assert "www.example.com" in message and "b.example.com" in message


def test_changes_elsewhere_do_not_matter(cloud):
    kept = want("kept", "192.0.2.3")
    cloud.sync([WWW, kept])
    save(cloud, [MOVED, kept])
    cloud.zone.put("kept A 300 192.0.2.99", "other A 300 192.0.2.4")
    cloud.add_zone("example.org")
    apply(cloud)
    assert cloud.zone.lines() == [
        "kept A 300 192.0.2.99",
        "other A 300 192.0.2.4",
        "www A 300 192.0.2.2",
    ]


@pytest.mark.parametrize("name, private", [("www.example.com", False), ("example.com", True)])
def test_a_new_zone_for_its_names_refuses_it(cloud, name, private):
    save(cloud, [WWW])
    cloud.add_zone(name, private)
    assert "is new" in refused(cloud)


def test_a_zone_that_was_made_again_is_another_zone(cloud):
    save(cloud, [WWW])
    if isinstance(cloud, Route53):
        cloud.add_zone("example.com")
        del cloud.server.route53.zones[cloud.zone.id]
    else:
        cloud.server.dns.zones.clear()
        cloud.add_zone("example.com")
    assert "is gone" in refused(cloud)


def test_the_scope_is_saved(hosted):
    twin = hosted.add_zone("example.com")
    hosted.server.denied.add("ListHostedZones")
    sync_by_file(hosted, [WWW], "--zone", twin.id)
    assert (hosted.zone.lines(), twin.lines()) == ([], ["www A 300 192.0.2.1"])


def test_only_its_names_are_read(hosted):
    hosted.zone.put(*(f"n{i} A 300 192.0.2.1" for i in range(3000)))
    hosted.server.route53.denied_zones.add(hosted.add_zone("example.org").id)
    save(hosted, [WWW], status=3)
    hosted.server.requests.clear()
    apply(hosted, status=3)
    assert len(hosted.server.calls(hosted.read)) == 2 and len(hosted.writes()) == 1


def test_a_zone_that_cannot_be_read_refuses_it(hosted):
    save(hosted, [WWW])
    hosted.server.denied.add(hosted.read)
    assert "denied" in refused(hosted)


def test_a_concurrent_write_does_not_cause_a_new_plan(hosted):
    hosted.sync([WWW])
    save(hosted, [MOVED])
    hosted.server.before(hosted.write, lambda _: hosted.zone.put("www A 300 192.0.2.99"))
    assert [change["result"] for change in apply(hosted, status=3).json["changes"]] == ["failed"]
    assert hosted.zone.lines() == ["www A 300 192.0.2.99"]


def test_a_lost_response_is_checked_by_reading(cloud):
    save(cloud, [WWW])
    cloud.server.after(cloud.write, Reply(lost=True))
    assert [change["result"] for change in apply(cloud).json["changes"]] == ["applied"]


def test_zones_are_created_and_attached(hosted):
    found = hosted.server.add_zone("corp.example", ["eu-west-1/vpc-1"])
    hosted.server.route53.vpcs.add("eu-west-1/vpc-2")
    networks = ["eu-west-1/vpc-1", "eu-west-1/vpc-2"]
    document = {
        "zones": [
            {"name": "new.example"},
            {"name": "corp.example", "private": True, "networks": networks},
        ],
        "endpoints": [
            {"name": "new.example", "targets": ["z.new.example"], "alias": True},
            {"name": "z.new.example", "targets": ["192.0.2.1"]},
        ],
    }
    save(hosted, json.dumps(document))
    created, _ = apply(hosted).json["zones"]
    assert created["name_servers"] and found.vpcs == networks
    hosted.run("plan", json.dumps(document), "--check")
    assert "new.example" in refused(hosted) and len(hosted.server.route53.zones) == 3


def test_a_zone_that_cannot_be_created_skips_its_records(hosted):
    document = {"zones": [{"name": "www.example.com"}], "endpoints": [WWW, want("b", "192.0.2.2")]}
    save(hosted, json.dumps(document))
    hosted.server.denied.add("CreateHostedZone")
    result = apply(hosted, status=3)
    assert [change["result"] for change in result.json["changes"]] == ["applied", "skipped"]
    assert result.codes == ["zone-failed"] and hosted.zone.lines() == ["b A 300 192.0.2.2"]


@pytest.mark.parametrize("registry", ["clouddns", "external-dns"])
def test_a_mass_delete_must_be_allowed_at_plan_or_apply(hosted, registry):
    hosted.sync(many(12), "--registry", registry)
    save(hosted, [], "--registry", registry, status=3)
    assert apply(hosted, status=3).json["changes"] == []
    save(hosted, [], "--registry", registry, "--allow-mass-delete")
    assert "removes 12 of the 12" in refused(hosted, "--max-delete", "50%", status=2)
    assert "policy" in refused(hosted, "--policy", "upsert-only", status=2)
    apply(hosted)
    assert hosted.zone.lines() == []


def test_it_holds_no_secrets(cloud):
    key = "k" * 32
    save(cloud, [WWW], "--adopt", "external-dns:old", "--txt-aes-key", key)
    text = (cloud.clouddns.folder / "plan.json").read_text()
    assert json.loads(text)["settings"] == ["adopt=external-dns:old"]
    secrets = [key, cloud.clouddns.environment["AWS_SECRET_ACCESS_KEY"], "token", cloud.server.url]
    assert not [secret for secret in secrets if secret in text]


def test_wrong_usage(hosted):
    save(hosted, [WWW])
    assert "no other input" in refused(hosted, "-f", "input.yaml", status=2)
    assert "made for the owner me" in refused(hosted, "--owner", "you", status=2)
    assert "out of scope" in refused(hosted, "--domain", "api.example.com", status=2)
    failed = hosted.run("plan", [WWW], "--save", "missing/plan.json", status=1)
    assert "cannot write missing/plan.json" in failed.stderr
    (hosted.clouddns.folder / "plan.json").unlink()
    assert "cannot read plan.json" in refused(hosted, status=2)


def test_every_record_type_survives_the_file(cloud):
    sync_by_file(cloud, ENDPOINTS)
    assert cloud.zone.lines() == LINES
    sync_by_file(cloud, [PRINTER])
    assert cloud.zone.lines() == [r'printer TXT 300 "plain" | "txtvers=1" "" "note=\"a b\""']


def test_a_change_of_the_txt_split_survives_the_file(cloud):
    cloud.zone.put('t TXT 300 "a" "b"')
    sync_by_file(
        cloud,
        [want("t", "ab", type="TXT", ttl=60)],
        "--adopt",
        "unowned",
        again=["--adopt", "unowned"],
    )
    assert cloud.zone.lines() == ['t TXT 60 "a" "b"']
    sync_by_file(cloud, [want("t", {"strings": ["ab"]}, type="TXT", ttl=60)])
    assert cloud.zone.lines() == ['t TXT 60 "ab"']


def test_geoproximity_survives_the_file(hosted):
    sync_by_file(hosted, GEOPROXIMITY)
    sync_by_file(hosted, GEOPROXIMITY[:1])


def test_a_plan_deletes_an_edited_aaaa_set_beside_an_unchanged_a_set(cloud):
    cloud.sync([want("www", "192.0.2.1", "2001:db8::1")])
    cloud.zone.put("www AAAA 300 2001:db8::9")
    sync_by_file(cloud, [WWW])
    assert cloud.zone.lines() == ["www A 300 192.0.2.1"]


@pytest.mark.parametrize("exists", [False, True])
@pytest.mark.parametrize("shared", [False, True])
def test_a_plan_adopts_and_deletes_an_aaaa_set_beside_the_wanted_a_set(cloud, shared, exists):
    wanted = [WWW | {"shared": shared}]
    cloud.sync(wanted * exists)
    cloud.zone.put("www AAAA 300 2001:db8::9")
    sync_by_file(cloud, wanted, "--adopt", "unowned")
    assert cloud.zone.lines() == ["www A 300 192.0.2.1"]


@pytest.mark.parametrize("shared", [False, True])
@pytest.mark.parametrize("saved", [False, True])
def test_the_aaaa_set_of_another_cluster_stays_beside_a_new_a_set(cloud, shared, saved):
    cloud.sync([want("www", "2001:db8::1")], "--cluster-id", "old")
    wanted = [WWW | {"shared": shared}]
    if saved:
        sync_by_file(cloud, wanted, "--cluster-id", "new")
    cloud.sync(wanted, "--cluster-id", "new", problems=["owner-clash"])
    assert cloud.zone.lines() == ["www A 300 192.0.2.1", "www AAAA 300 2001:db8::1"]
    cloud.sync(wanted, "--cluster-id", "new", "--adopt", "owner:me")
    assert cloud.zone.lines() == ["www A 300 192.0.2.1"]
