"""The lines of the report's two tables, and how their results are written."""

from dataclasses import dataclass


def markdown(*cells):
    return f"| {' | '.join(cells)} |".replace("  ", " ")


@dataclass
class Line:
    """A result of libclouddns. `limit` is not printed unless the result is outside it."""

    HEADINGS = "measure", "libclouddns", "compared with", "ratio"

    work: str
    ours: str
    beside: str = ""
    ratio: str = ""
    limit: str = ""
    within_limit: bool = True

    def cells(self):
        return self.work, self.ours, self.beside, self.ratio


@dataclass
class ControllerLine:
    """One result for each of the three controllers."""

    HEADINGS = "measure", "`clouddns run`", "external-dns", "external-dns with caches"

    work: str
    results: list[str]
    limit: str = ""
    within_limit: bool = True

    def cells(self):
        return self.work, *self.results


def rounded(number):
    return f"{number:,.0f}" if number >= 99.5 else f"{number:#.3g}"


def count(number):
    return f"{number:,.1f}".removesuffix(".0")


def duration(seconds):
    if seconds >= 600:
        return f"{seconds / 60:.0f} min"
    for unit, scale in ("s", 1), ("ms", 1e3):
        if seconds * scale >= 1:
            return f"{rounded(seconds * scale)} {unit}"
    return f"{rounded(seconds * 1e6)} µs"


def megabytes(size):
    return f"{rounded(size / 1e6)} MB"


def times(larger, smaller, word=""):
    return f"{rounded(larger / smaller)}× {word}".strip()
