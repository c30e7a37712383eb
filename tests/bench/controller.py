"""The rows about `clouddns run` alone, in large clusters."""

import statistics

from table import Line, duration, megabytes, times
from testbed import HOUR, Clouddns, open_testbed

CHANGES = 25


def one_change():
    def cycle(names):
        with open_testbed(Clouddns(), names) as bed:
            bed.start(interval=HOUR)
            bed.wait_for_first_cycle()
            changes = [bed.change(number * 7919 % names) for number in range(CHANGES)]
            return statistics.median(each.cpu_seconds for each in changes)

    small, large = cycle(1000), cycle(100_000)
    yield Line(
        "CPU time of the controller for one change, at 100,000 names",
        duration(large),
        f"{duration(small)} at 1,000",
        times(large, small),
        "at most 2×",
        large <= 2 * small,
    )


def peak_memory(in_zone):
    """After the first sync, ten changes and five more timed cycles."""
    with open_testbed(Clouddns(), 20_000, in_zone) as bed:
        bed.start(interval=1)
        bed.until(lambda: bed.cloud.zone.stored.count() > 40_000)
        bed.wait_for_first_cycle(0.5)
        for index in range(10):
            bed.change(index)
        goal = len(bed.cloud.server.calls("ListHostedZones")) + 5
        bed.until(lambda: len(bed.cloud.server.calls("ListHostedZones")) >= goal)
        return bed.peak_memory()


def memory():
    for title, in_zone in ("the zone is up to date", True), ("the zone is empty", False):
        peak = peak_memory(in_zone)
        work = f"peak memory of the controller at 20,000 names, if {title} at the start"
        yield Line(work, megabytes(peak), limit="under 50 MB", within_limit=peak < 50e6)
