"""The manual's pages, and the samples in them."""

import re
from dataclasses import dataclass

from harness import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "doc").glob("*.md"))]
FENCE = re.compile(r"^```(\w*)\n(.*?)^```\n", re.MULTILINE | re.DOTALL)


@dataclass
class Sample:
    page: str
    text: str
    output: str | None  # the `text` block that follows


def samples(language):
    found = []
    for page in PAGES:
        blocks = [*FENCE.findall(page.read_text()), ("", "")]
        for (kind, text), (next_kind, next_text) in zip(blocks, blocks[1:], strict=False):
            if kind == language:
                found.append(Sample(page.name, text, next_text if next_kind == "text" else None))
    return found


def session(page):
    """Each command of a page's `console` blocks, with what it prints."""
    text = "".join(sample.text for sample in samples("console") if sample.page == page)
    return re.findall(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", text, re.MULTILINE)


def prose(page):
    return FENCE.sub("", page.read_text())
