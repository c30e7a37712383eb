"""A held mass delete stays held until a person ends it, or the input is corrected."""

import pytest
from clouds import Route53, digest, many, want

HOLD = f"hold-{digest('me', 13)}._clouddns"
WRONG = many(50, "stage")


def hold(zone):
    return [line for label, line in zone.relative() if label == HOLD]


def count(zone, prefix):
    return sum(line.startswith(prefix) for line in zone.lines())


@pytest.fixture
def held(cloud):
    cloud.sync(many(20, "prod"))
    cloud.blocked(WRONG, by="mass-delete")
    return cloud


@pytest.mark.parametrize("registry", ["clouddns", "external-dns", "none"])
def test_repeating_the_command_removes_nothing(cloud, registry):
    flags = "--registry", registry, "--zone", "example.com"
    cloud.sync(many(20, "prod"), *flags)
    for _ in range(3):
        message = cloud.blocked(WRONG, *flags, by="mass-delete")
        assert (count(cloud.zone, "prod"), count(cloud.zone, "stage")) == (20, 50)
    assert "20 of the 70 names" in message and "--allow-mass-delete" in message
    assert '"v=1 hold owner=me owned=20 ' in hold(cloud.zone)[0]


@pytest.mark.parametrize("flags", [["--allow-mass-delete"], ["--max-delete", "20"]])
def test_a_person_ends_it(held, flags):
    held.sync(WRONG, *flags)
    assert (count(held.zone, "prod"), hold(held.zone)) == (0, [])


def test_a_corrected_input_ends_it(held):
    held.sync([*WRONG, *many(12, "prod")])
    assert (count(held.zone, "prod"), hold(held.zone)) == (12, [])


def test_the_message_says_how_to_remove_the_names_that_a_wrong_input_created(held):
    right = many(20, "prod")
    message = held.blocked(right, by="mass-delete")
    assert "even if the input is correct again" in message and "--allow-mass-delete" in message
    held.sync(right, "--allow-mass-delete")
    assert (count(held.zone, "prod"), count(held.zone, "stage"), hold(held.zone)) == (20, 0, [])


@pytest.mark.parametrize(
    "wanted, flags",
    [
        (WRONG, ["--domain", "stage1.example.com"]),
        (WRONG, ["--policy", "upsert-only"]),
        ([*WRONG, {"targets": ["192.0.2.1"]}], []),
    ],
)
def test_a_run_that_cannot_remove_the_names_does_not_end_it(held, wanted, flags):
    held.run("apply", wanted, *flags, status=None)
    held.blocked(WRONG, by="mass-delete")
    assert count(held.zone, "prod") == 20


def test_updates_go_on(held):
    held.blocked([want("stage0", "192.0.2.9"), *WRONG[1:]], by="mass-delete")
    assert "stage0 A 300 192.0.2.9" in held.zone.lines()


def test_plan_writes_no_hold(cloud):
    cloud.sync(many(20, "prod"))
    assert cloud.run("plan", WRONG, status=3).codes == ["mass-delete"]
    assert hold(cloud.zone) == []


def test_creates_wait_if_the_hold_cannot_be_written(cloud):
    cloud.sync(many(20, "prod"))
    cloud.refuse(f"{HOLD}.example.com")
    result = cloud.run("apply", [*WRONG, want("prod0", "192.0.2.9")], status=3)
    assert result.codes == ["mass-delete", "zone-failed"]
    assert (count(cloud.zone, "prod"), count(cloud.zone, "stage")) == (20, 0)
    assert "prod0 A 300 192.0.2.9" in cloud.zone.lines()


def spread(zones, prefix, each):
    return [
        {"name": f"{prefix}{i}.{zone.name}", "targets": ["192.0.2.1"]}
        for zone in zones
        for i in range(each)
    ]


def test_many_small_zones_count_together(clouddns, aws):
    cloud = Route53(clouddns, aws)
    zones = [cloud.add_zone(f"z{i}.test") for i in range(20)]
    cloud.sync(spread(zones, "prod", 5))
    wrong = spread([cloud.zone], "stage", 300)
    for _ in range(2):
        message = cloud.blocked(wrong, by="mass-delete")
    assert "100 of 400 in all zones" in message
    cloud.blocked(wrong, "--zone", "z0.test", by="mass-delete")
    assert [count(zone, "prod") for zone in zones] == [5] * 20
    cloud.sync([*wrong, *spread(zones, "prod", 5)[2:]])
    assert [hold(zone) for zone in zones] == [[]] * 20


def apply_saved(cloud, *flags, status=0):
    return cloud.clouddns(
        "apply", "--plan", "plan.json", "--provider", cloud.spec, *flags, status=status
    )


def test_a_saved_plan_begins_and_ends_a_hold(cloud):
    cloud.sync(many(20, "prod"))
    cloud.run("plan", WRONG, "--save", "plan.json", status=3)
    apply_saved(cloud, status=3)
    cloud.blocked(WRONG, by="mass-delete")
    assert count(cloud.zone, "prod") == 20
    cloud.run("plan", [*WRONG, *many(19, "prod")], "--save", "plan.json")
    apply_saved(cloud)
    assert (count(cloud.zone, "prod"), hold(cloud.zone)) == (19, [])


def test_an_older_saved_plan_removes_nothing_during_a_hold(cloud):
    cloud.sync(many(20, "prod"))
    cloud.run("plan", many(15, "prod"), "--save", "plan.json")
    cloud.blocked(WRONG, by="mass-delete")
    assert "a mass delete is held" in apply_saved(cloud, status=2).stderr
    assert count(cloud.zone, "prod") == 20


def test_a_zone_that_cannot_be_read_does_not_split_a_mass_delete(clouddns, aws):
    cloud = Route53(clouddns, aws)
    other = cloud.add_zone("example.org")
    theirs = [{"name": other.full(f"prod{i}"), "targets": ["192.0.2.1"]} for i in range(8)]
    cloud.sync(many(8, "prod") + theirs)
    aws.route53.denied_zones.add(other.id)
    assert "a zone that cannot be read" in cloud.blocked(WRONG, by="mass-delete zone-failed")
    aws.route53.denied_zones.clear()
    cloud.blocked(WRONG, by="mass-delete")
    assert (count(cloud.zone, "prod"), count(other, "prod")) == (8, 8)


@pytest.mark.parametrize("looks_empty", [False, True])
def test_a_zone_that_is_missing_for_one_run_does_not_end_a_hold(clouddns, aws, looks_empty):
    cloud = Route53(clouddns, aws)
    other = cloud.add_zone("example.org")
    cloud.sync(spread([cloud.zone, other], "prod", 8))
    cloud.blocked(WRONG, by="mass-delete")
    del aws.route53.zones[other.id]
    if looks_empty:
        cloud.add_zone("example.org")
    for _ in range(2):
        assert "8 names" in cloud.blocked(WRONG, by="mass-delete")
    assert count(cloud.zone, "prod") == 8
    cloud.sync(WRONG + many(8, "prod"))
    assert hold(cloud.zone) == []
