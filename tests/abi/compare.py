#!/usr/bin/env python3
"""Fails if a library breaks the ABI in a baseline. --refresh adds what is new to the baseline."""

import argparse
import copy
import hashlib
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

SKIPPED = 77
ABIDW = ["abidw", "--no-architecture", "--no-corpus-path", "--no-elf-needed", "--no-show-locs"]
ABIDW += ["--exported-interfaces-only"]


def output(*command: object) -> str:
    return subprocess.check_output(list(map(str, command)), encoding="utf-8")


def obstacle(library: Path) -> str:
    if not shutil.which("abidw"):
        return "install libabigail (Debian: abigail-tools)"
    summary = output("readelf", "--file-header", "--sections", library)
    if "debug_info" not in summary:
        return f"{library} has no debug information"
    return "" if "ELF64" in summary else "the baseline is for 64-bit systems"


class PublicTypes:
    """Copies what the exported functions reach, under ids that depend on content alone.

    libabigail's own filter goes by a header's base name, and so takes the structs in
    src/base/context.h for those of include/clouddns/context.h.
    """

    def __init__(self, corpus: Element, public_structs: set[str]) -> None:
        self.by_id = {node.get("id"): node for node in corpus.iterfind("abi-instr//*[@id]")}
        self.public_structs = public_structs
        self.ids: dict[str, str] = {}
        self.kept: dict[str, Element] = {}

    def copy(self, node: Element) -> Element:
        name = node.get("name", "")
        if node.tag == "class-decl" and name not in self.public_structs:
            return Element(node.tag, {"name": name, "is-declaration-only": "yes"})
        made = Element(node.tag, {key: node.attrib[key] for key in node.attrib if key != "id"})
        if node.tag == "parameter":
            made.attrib.pop("name", None)
        if "type-id" in made.attrib:
            made.set("type-id", self.keep(node.attrib["type-id"]))
        made.extend(map(self.copy, node))
        return made

    def keep(self, old_id: str) -> str:
        if old_id not in self.ids:
            made = self.copy(self.by_id[old_id])
            self.ids[old_id] = hashlib.sha256(ElementTree.tostring(made)).hexdigest()[:10]
            made.set("id", self.ids[old_id])
            self.kept[self.ids[old_id]] = made
        return self.ids[old_id]


def public_abi(library: Path, headers: Path) -> Element:
    corpus = ElementTree.fromstring(output(*ABIDW, library))
    text = "".join(path.read_text(encoding="utf-8") for path in headers.rglob("*.h"))
    types = PublicTypes(corpus, set(re.findall(r"struct (\w+) \{", text)))
    exported = corpus.iterfind("abi-instr/function-decl[@elf-symbol-id]")
    functions = {node.attrib["name"]: types.copy(node) for node in exported}
    symbols = {node.attrib["name"] for node in corpus.iterfind("elf-function-symbols/*")}
    if untyped := symbols - functions.keys():
        sys.exit(f"The debug information does not describe {', '.join(sorted(untyped))}")
    for unit in corpus.findall("abi-instr"):
        corpus.remove(unit)
    unit = ElementTree.SubElement(corpus, "abi-instr", {"address-size": "64", "path": "public"})
    for group in types.kept, functions:
        unit.extend(group[key] for key in sorted(group))
    ElementTree.indent(corpus)
    return corpus


def without_later_slots(now: Element, baseline: Element) -> Element:
    """A table of callbacks may grow at its end. abidiff's own rule for that hides real breaks."""
    cut = copy.deepcopy(now)
    known = {node.get("name"): node for node in baseline.iter("class-decl")}
    for table in cut.iter("class-decl"):
        then = known.get(table.get("name"))
        if then is not None and table.attrib["name"].endswith("_ops") and len(table) > len(then):
            table.set("size-in-bits", table[len(then)].attrib["layout-offset-in-bits"])
            del table[len(then) :]
    return cut


def write(corpus: Element, path: Path) -> None:
    # libabigail tells its own format by the first bytes, quotes included.
    text = ElementTree.tostring(corpus, "unicode").replace('"', "'")
    path.write_text(text + "\n", encoding="utf-8")


def release(text: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", text)[:2]]


def newest_release(baseline: Element) -> list[int]:
    return max(release(node.get("version", "0.0")) for node in baseline.iter("elf-symbol"))


def late_additions(baseline: Element, now: Element, released: list[int]) -> list[str]:
    """New functions that claim a release which is out. abidiff lets those pass."""
    known = {node.get("name") for node in baseline.iter("elf-symbol")}
    number = ".".join(map(str, released))
    return [
        f"{node.get('name')} is not in the baseline, so its @since must be later than {number}"
        for node in now.iter("elf-symbol")
        if node.get("name") not in known and release(node.get("version", "")) <= released
    ]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in "library", "headers", "baseline":
        parser.add_argument(name, type=Path)
    parser.add_argument("version", help="the project's")
    parser.add_argument("--refresh", action="store_true")
    options = parser.parse_args()
    if reason := obstacle(options.library):
        print(f"The ABI cannot be compared: {reason}", file=sys.stderr)
        return 1 if options.refresh or os.environ.get("CI") == "true" else SKIPPED
    now = public_abi(options.library, options.headers)
    if options.refresh and not options.baseline.exists():
        write(now, options.baseline)
    baseline = ElementTree.parse(options.baseline).getroot()
    # Two dumps are compared, because abidiff misses changed integer types when it reads a library.
    with tempfile.TemporaryDirectory() as folder:
        dump = Path(folder, "now.abi")
        write(without_later_slots(now, baseline), dump)
        broken = subprocess.call(["abidiff", "--no-added-syms", options.baseline, dump])
    # A refresh is part of making the project's release, so that release is not out yet.
    released = newest_release(baseline) if options.refresh else release(options.version)
    complaints = late_additions(baseline, now, released)
    complaints += ["This breaks the ABI, which is frozen."] * bool(broken)
    if complaints:
        print(*complaints, sep="\n")
    elif options.refresh:
        write(now, options.baseline)
    return int(bool(complaints))


if __name__ == "__main__":
    sys.exit(main())
