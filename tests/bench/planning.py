"""The rows that need no server."""

import peers
from harness import BUILD
from table import Line, duration, megabytes, rounded, times

PROGRAMS = BUILD / "tests" / "bench"
SIZES = 10_000, 100_000, 1_000_000
# The largest input no longer fits the processor's caches. A quadratic step would show as 100.
LINEAR = 3


def planner(names, rounds, zones=1, shape="plain"):
    results = peers.run_json(PROGRAMS / "planner", names, rounds, zones, shape)
    assert results["changes"] == names // 100, results
    return results


def best(runs):
    """Other work on the machine only ever adds time."""
    return {key: min(run[key] for run in runs) for key in runs[0]}


def plan():
    ours = best([planner(100_000, 9) for _ in range(3)])
    theirs = best([peers.external_dns_plan(100_000, 3) for _ in range(3)])
    a, b = ours["plan"], theirs["plan"]
    work = "CPU time of a plan of 100,000 names, 1% changed"
    beside = f"external-dns {duration(b)}"
    yield Line(work, duration(a), beside, times(b, a, "less"), "10× less", b >= 10 * a)
    a, b = a + ours["load"], b + theirs["load"]
    work = "the same, with reading the names, records and markers from text"
    yield Line(work, duration(a), f"external-dns {duration(b)}", times(b, a, "less"))


def memory():
    a, b = planner(1_000_000, 1)["peak"], peers.external_dns_plan(1_000_000, 1)["peak"]
    work = "peak memory of a plan of 1,000,000 names"
    beside = f"external-dns {megabytes(b)}"
    yield Line(work, megabytes(a), beside, times(b, a, "less"), "5× less", b >= 5 * a)


def one_source():
    def cycle(names):
        results = best([peers.run_json(PROGRAMS / "one_source", names, 2000) for _ in range(3)])
        assert results["changes"] == 2000, results
        return results["cycle"]

    small, large = cycle(1000), cycle(100_000)
    yield Line(
        "CPU time of a one-source sync of one change, at 100,000 names",
        duration(large),
        f"{duration(small)} at 1,000",
        times(large, small),
        "at most 2×",
        large <= 2 * small,
    )


def growth():
    shapes = {"one zone": (1, "plain"), "500 zones": (500, "plain"), "colliding": (1, "colliding")}
    for title, shape in shapes.items():
        runs = [best([planner(names, 1, *shape) for _ in range(3)]) for names in SIZES]
        measures = {
            "CPU time": ([1e6 * (run["load"] + run["plan"]) for run in runs], "µs"),
            "memory": ([run["grown"] for run in runs], "B"),
        }
        for what, (totals, unit) in measures.items():
            small, middle, large = (a / names for a, names in zip(totals, SIZES, strict=True))
            yield Line(
                f"{what} per name at 1,000,000 names, {title}",
                f"{rounded(large)} {unit}",
                f"{rounded(middle)} {unit} at 100,000, {rounded(small)} {unit} at 10,000",
                times(large, small),
                f"linear (under {LINEAR}×)",
                large < LINEAR * small,
            )
