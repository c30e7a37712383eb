"""check_syntax.py BUILD: parses the library and the command with each other system's headers."""

import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from targets import TARGETS, ZIG, introspect, link_library_headers

SOURCE = Path(__file__).resolve().parents[2] / "src"
# `char` has no sign on Linux for Arm, and the second flag finds code that assumes one.
WARNINGS = "-Werror", "-Wtype-limits", "-Wunguarded-availability"
FILES_PER_PROCESS = 20


def commands(build, library_headers):
    groups = [
        group
        for target in introspect(build, "targets")
        if target["name"] in ("clouddns-objects", "clouddns")
        for group in target["target_sources"]
        if group.get("sources")
    ]
    checked = {Path(source).resolve() for group in groups for source in group["sources"]}
    if unchecked := set(SOURCE.rglob("*.c")) - checked:
        sys.exit(f"{build} lacks {min(unchecked)}; configure it with -Dauto_features=enabled")
    for name, target in TARGETS.items():
        compiler = ["clang", f"--target={target.clang}", "-fsyntax-only", "-nostdlibinc"]
        compiler += [f"-isystem{ZIG}/lib/libc/include/{folder}" for folder in target.headers]
        compiler += [f"-isystem{library_headers}", *target.flags, *WARNINGS]
        for group in groups:
            flags = [
                flag
                for flag in group["parameters"]
                if flag.startswith(("-D", "-I", "-W", "-std="))
                and not flag.startswith("-I/usr/inc")
            ]
            for start in range(0, len(group["sources"]), FILES_PER_PROCESS):
                yield name, [*compiler, *flags, *group["sources"][start:][:FILES_PER_PROCESS]]


def check(job):
    name, command = job
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode:
        print(f"For {name}:\n{done.stderr}", flush=True)
    return done.returncode == 0


if __name__ == "__main__":
    build = Path(sys.argv[1])
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(os.cpu_count()) as pool:
        link_library_headers(build, Path(folder))
        results = list(pool.map(check, commands(build, folder)))
    sys.exit(not all(results))
