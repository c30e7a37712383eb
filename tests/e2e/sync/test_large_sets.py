"""Record sets that are larger than a batch, or than the provider allows."""

from clouds import Route53, want
from cost import address


def both_families(count, first=0):
    numbers = range(first, first + count)
    return [want("pods", *map(address, numbers), *(f"2001:db8::{i + 1:x}" for i in numbers))]


def values(cloud, kind):
    (line,) = (line for line in cloud.zone.lines() if line.startswith(f"pods {kind} "))
    return set(line.split(" ", 3)[3].split(" | "))


def test_one_pod_of_260_changes_in_both_families(clouddns, aws):
    cloud = Route53(clouddns, aws)
    cloud.sync(both_families(260))
    cloud.sync(both_families(260, first=1))
    assert values(cloud, "A") == set(map(address, range(1, 261)))
    assert len(values(cloud, "AAAA")) == 260 and "2001:db8::1" not in values(cloud, "AAAA")
    cloud.sync([])
    assert (cloud.zone.lines(), cloud.zone.marker_count()) == ([], 0)


def test_a_set_over_the_limit_keeps_live_values_and_drops_dead_ones(cloud):
    def sync(addresses):
        cloud.sync([want("pods", *addresses)], problems=["too-many-values"])
        return values(cloud, "A")

    if not isinstance(cloud, Route53):
        cloud.server.dns.quota["resourceRecordsPerRrset"] = 100
        cloud.more_settings = ",set_values=100"
    wanted = set(map(address, range(500)))
    first = sync(wanted)
    assert len(first) == (400 if isinstance(cloud, Route53) else 100) and first < wanted
    dead = set(sorted(first)[:10])
    second = sync(wanted - dead | set(map(address, range(500, 520))))
    assert len(second) == len(first) and first - second == dead
