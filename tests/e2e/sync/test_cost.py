"""How many requests a cycle takes, on both clouds, at the default interval and audit."""

import time

from clouds import Route53, want
from cost import CYCLES_IN_AUDIT, Stepper, crowd, endpoints, fill, label, raise_quota, tally


def on(cloud, route53, google):
    return route53 if isinstance(cloud, Route53) else google


def test_the_cycles_of_10000_names(cloud):
    fill(cloud, 10_000)
    wanted = endpoints(10_000)
    with Stepper(cloud, wanted) as sync:
        assert sync.apply() == {"zones": 1} | on(cloud, {"read": 67}, {"log": 1, "read": 21})
        assert (sync.changes, sync.apply()) == (0, {})

        idle = [sync.timed() for _ in range(CYCLES_IN_AUDIT)]
        assert max(sum(cycle.values()) for cycle in idle) == 3
        assert sum(cycle.pop("read", 0) for cycle in idle) == on(cloud, 77, 60)
        assert idle == [on(cloud, {"zones": 1}, {"zones": 1, "log": 1})] * CYCLES_IN_AUDIT

        changed = [want(label(0), "192.0.2.1"), *wanted[1:]]
        for state in changed, [*changed, want("new.team-new", "192.0.2.1")], changed:
            sync.want(state)
            assert (sync.apply(), sync.changes) == ({"write": 1}, 1)
        # Our own writes are no news to the record count, or to the change log.
        assert all(sum(sync.timed().values()) <= 3 for _ in range(5))


def test_a_cold_start_beside_50000_unmarked_records(cloud):
    crowd(cloud, 50_000)
    costs = []
    for changes in 10, 0:
        with Stepper(cloud, endpoints(10)) as sync:
            costs.append(sync.apply())
            assert sync.changes == changes
            if changes:
                audit = sum(sync.timed().get("read", 0) for _ in range(CYCLES_IN_AUDIT))
                assert audit == on(cloud, 83, 113)
    first, restart = costs
    assert first == {"zones": 1, "write": 1} | on(cloud, {"read": 21}, {"log": 2, "read": 42})
    assert restart == {"zones": 1} | on(cloud, {"read": 21}, {"log": 2, "read": 42})


def test_a_first_sync_fills_its_batches(cloud):
    raise_quota(cloud)
    with Stepper(cloud, endpoints(2000)) as sync:
        assert sync.apply() == {"zones": 1, "read": 1} | on(
            cloud, {"write": 7}, {"log": 1, "write": 4}
        )
    assert cloud.zone.marker_count() == 2000


def test_listings_come_compressed(cloud):
    fill(cloud, 200)
    compressed = []
    may_compress = cloud.server.may_compress
    cloud.server.may_compress = lambda request: compressed.append(may_compress(request)) or True
    assert cloud.run("plan", endpoints(200)).json["changes"] == []
    assert compressed and all(compressed)


def spread(cloud, count):
    zones = [cloud.add_zone(f"z{i}.example") for i in range(count)]
    return [{"name": f"a.{zone.name}", "targets": ["192.0.2.1"]} for zone in zones]


def test_zones_are_read_side_by_side_over_reused_connections(cloud):
    wanted = spread(cloud, 40)
    answer, under_way, most = cloud.server.answer, [], []

    def answer_in_company(request):
        """The first read is held until a second one has come."""
        if request.path.endswith(("/rrset", "/rrsets")):
            under_way.append(request)
            deadline = time.monotonic() + 20
            while len(under_way) < 2 and time.monotonic() < deadline:
                time.sleep(0.001)
            most.append(len(under_way))
        return answer(request)

    cloud.server.answer = answer_in_company
    assert len(cloud.run("plan", wanted).json["changes"]) == 40
    assert min(most) > 1
    assert tally(cloud.server.requests)["read"] == 41
    assert 1 < len({request.connection for request in cloud.server.requests}) <= 8


def test_zones_read_side_by_side_share_one_rate(cloud):
    flags = [flag.replace("rate=1000", "rate=50") for flag in cloud.flags(spread(cloud, 24))]
    began = time.monotonic()
    cloud.clouddns("plan", *flags)
    assert time.monotonic() - began >= (len(cloud.server.requests) - 1) / 50
