"""What is changed by hand is found within the audit, wherever the audit stands at the time."""

import pytest
from clouds import CloudDns, Route53, want
from cost import CYCLES_IN_AUDIT, Stepper, address, crowd, endpoints, fill, label, own

OURS = 700  # five pages on Route 53, and two on Cloud DNS


@pytest.fixture(params=["whole", "markers"])
def wanted(request, cloud):
    """The zone is read whole, or else only its markers and our few names are."""
    count = OURS if request.param == "whole" else 5
    fill(cloud, count)
    crowd(cloud, 5 if request.param == "whole" else 4500)
    if isinstance(cloud, CloudDns):
        cloud.server.dns.page_size = 1000 if request.param == "whole" else 100
        # Or else the log would find it all in one cycle.
        cloud.server.denied.add("dns.changes.list")
    return endpoints(count)


def let_an_audit_pass(sync, cycles=CYCLES_IN_AUDIT):
    changes = 0
    for _ in range(cycles):
        sync.timed()
        changes += sync.changes
    return changes


def test_edits_by_hand_are_found_and_ours_are_repaired(cloud, wanted):
    zone = cloud.zone
    right = zone.lines()
    with Stepper(cloud, wanted) as sync:
        sync.apply()
        # Each of these keeps the count of records, so nothing hurries the audit.
        for head_start in 0, 7, 19:
            assert let_an_audit_pass(sync, head_start) == 0
            zone.put(f"{label(0)} A 300 192.0.2.66", f"{label(1)} A 5 {address(1)}")
            zone.remove(label(2), "A")
            zone.remove(label(4), "A")
            zone.remove(zone.marker_label(label(4)), "TXT")
            own(zone, "left-over", "192.0.2.7")
            theirs = [f"theirs-{head_start} A 300 192.0.2.8"]
            zone.put(*theirs)
            assert let_an_audit_pass(sync) == 5
            right = sorted(right + theirs)
            assert zone.lines() == right
            assert zone.marker_count() == len(wanted)


def test_what_is_not_ours_is_noticed_and_left_alone(cloud, wanted):
    zone = cloud.zone
    zone.put("taken A 300 192.0.2.8")
    with Stepper(cloud, [*wanted, want("taken", "192.0.2.1")]) as sync:
        assert "write" not in sync.apply()
        zone.put("host-1.team-1 A 300 192.0.2.66", f'{label(1)} TXT 300 "beside ours"')
        zone.remove(zone.marker_label(label(3)), "TXT")
        zone.put(f"{label(3)} A 300 192.0.2.66")
        theirs = zone.lines()
        assert let_an_audit_pass(sync) == 0
        assert zone.lines() == theirs and all(write.refusal for write in cloud.writes())

        zone.remove("taken", "A")
        assert let_an_audit_pass(sync) == 1
        assert "taken A 300 192.0.2.1" in zone.lines()


def test_a_record_count_that_has_moved_is_followed_up_sooner(cloud):
    fill(cloud, OURS)
    with Stepper(cloud, endpoints(OURS)) as sync:
        sync.apply()
        cloud.zone.remove(label(96), "A")
        assert let_an_audit_pass(sync, 1 if isinstance(cloud, CloudDns) else 8) == 1


def test_an_edit_in_a_zone_of_one_page_is_repaired_in_one_interval(cloud):
    fill(cloud, 100)
    with Stepper(cloud, endpoints(100)) as sync:
        sync.apply()
        for head_start in 0, 7:
            let_an_audit_pass(sync, head_start)
            cloud.zone.put(f"{label(5)} A 300 192.0.2.66")
            assert let_an_audit_pass(sync, 1) == 1


def test_zones_with_nothing_of_ours_are_looked_at_slowly(clouddns, google):
    cloud = CloudDns(clouddns, google)
    for i in range(199):
        cloud.add_zone(f"other-{i}.example")
    with Stepper(cloud, endpoints(5)) as sync:
        sync.apply()
        assert max(sum(sync.timed().values()) for _ in range(CYCLES_IN_AUDIT)) <= 8


def test_the_audit_of_many_small_zones_is_spread_evenly(clouddns, aws):
    cloud = Route53(clouddns, aws)
    zones = [cloud.add_zone(f"zone-{i}.example") for i in range(300)]
    for zone in zones:
        own(zone, "www", "192.0.2.1")
    with Stepper(cloud, [{"name": z.full("www"), "targets": ["192.0.2.1"]} for z in zones]) as sync:
        sync.apply()
        assert max(sync.timed()["read"] for _ in range(CYCLES_IN_AUDIT)) <= 6
        for zone in zones:
            zone.put("www A 300 192.0.2.66")
        assert let_an_audit_pass(sync) == 300
        assert all(zone.lines() == ["www A 300 192.0.2.1"] for zone in zones)
