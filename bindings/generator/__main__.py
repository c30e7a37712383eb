"""Writes the bindings and version.h, or with --check says which files are stale."""

import argparse
import re
import subprocess
import sys
from pathlib import Path

from .classes import sort_into_classes
from .go_files import go_files
from .headers import read_headers
from .model import Api
from .notes import HeaderError
from .prose import NOTICE
from .python_files import python_files
from .version import version_header

ROOT = Path(__file__).resolve().parents[2]
# Where each binding's code is, and how it names a C function.
CALLS = {"Python": ("python/clouddns/*.py", r"\blib\.(\w+)"), "Go": ("go/*.go", r"\bC\.(\w+)\(")}


def piped(command: list[str], text: str, name: str) -> str:
    try:
        done = subprocess.run(command, input=text, capture_output=True, encoding="utf-8", cwd=ROOT)
    except FileNotFoundError:
        sys.exit(f"{command[0]} is missing; run tests/install-tools.sh")
    if done.returncode:
        sys.exit(f"{command[0]} refuses the generated {name}:\n{done.stderr}")
    return done.stdout


def formatted(name: str, text: str) -> str:
    if name.endswith(".go"):
        return piped(["gofmt"], text, name)
    if name.endswith((".py", ".pyi")):
        options = ["--quiet", "--no-cache", "--stdin-filename", f"bindings/{name}"]
        text = piped(["ruff", "check", "--fix-only", "--select", "I,F401", *options], text, name)
        return piped(["ruff", "format", *options], text, name)
    return text


def missing_functions(api: Api, files: dict[str, str]) -> list[str]:
    complaints = []
    for language, (pattern, call) in CALLS.items():
        texts = [text for name, text in files.items() if Path(name).match(pattern)]
        called = {name for text in texts for name in re.findall(call, text)}
        complaints += [
            f"{function.where} is missing from the {language} binding"
            for function in api.all_functions.values()
            if function.c_name not in called
        ]
    return complaints


def generate(headers: Path, folder: Path, *, check: bool) -> list[str]:
    """Returns what is wrong."""
    api = read_headers(headers)
    sort_into_classes(api)
    wanted = {
        name: formatted(name, text) for name, text in (python_files(api) | go_files(api)).items()
    }
    present = {
        str(path.relative_to(folder)): path.read_text(encoding="utf-8")
        for pattern in ("python/*.cdef", "python/clouddns/*.py*", "go/*.go")
        for path in folder.glob(pattern)
        if not path.name.endswith("_test.go")
    }
    runtime = {name: text for name, text in present.items() if NOTICE not in text}
    complaints = missing_functions(api, runtime | wanted)
    for name in sorted((present.keys() - runtime.keys()) | wanted.keys()):
        if present.get(name) == wanted.get(name):
            continue
        if check:
            complaints.append(f"bindings/{name} is stale; run bindings/generate.sh")
        elif name in wanted:
            (folder / name).write_text(wanted[name], encoding="utf-8")
        else:
            (folder / name).unlink()
    return complaints


def generate_version(root: Path, *, check: bool) -> list[str]:
    name = "include/clouddns/version.h"
    wanted = version_header(root / "meson.build")
    if (root / name).read_text(encoding="utf-8") == wanted:
        return []
    if check:
        return [f"{name} is stale; run bindings/generate.sh"]
    (root / name).write_text(wanted, encoding="utf-8")
    return []


def main() -> None:
    parser = argparse.ArgumentParser(prog="bindings/generate.sh", description=__doc__)
    parser.add_argument("--check", action="store_true", help="write nothing; fail if stale")
    parser.add_argument("--root", type=Path, default=ROOT, help="another copy of the project")
    options = parser.parse_args()
    try:
        complaints = generate_version(options.root, check=options.check)
        complaints += generate(
            options.root / "include/clouddns", options.root / "bindings", check=options.check
        )
    except HeaderError as error:
        complaints = [str(error)]
    sys.exit("\n".join(complaints) or 0)


if __name__ == "__main__":
    main()
