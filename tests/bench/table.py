"""A line of the report, and how its results are written."""

from dataclasses import dataclass


@dataclass
class Line:
    work: str
    ours: str
    beside: str
    ratio: str
    target: str = ""
    met: bool | None = None

    def __str__(self):
        verdict = {None: "", True: ": met", False: ": **missed**"}[self.met]
        cells = self.work, self.ours, self.beside, self.ratio, self.target + verdict
        return f"| {' | '.join(cells)} |".replace("  ", " ")


def rounded(number):
    return f"{number:,.0f}" if number >= 99.5 else f"{number:#.3g}"


def duration(seconds):
    for unit, scale in ("s", 1), ("ms", 1e3):
        if seconds * scale >= 1:
            return f"{rounded(seconds * scale)} {unit}"
    return f"{rounded(seconds * 1e6)} µs"


def megabytes(size):
    return f"{rounded(size / 1e6)} MB"


def times(larger, smaller, word=""):
    return f"{rounded(larger / smaller)}× {word}".strip()
