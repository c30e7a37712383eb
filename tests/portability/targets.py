"""The systems that the source is compiled for, and the headers for each."""

import json
import subprocess
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

# The ziglang package has a C compiler, and the C library's headers of every system.
ZIG = Path(find_spec("ziglang").origin).parent


@dataclass
class Target:
    system: str
    cpu: str
    clang: str
    zig: str
    headers: tuple[str, ...]
    flags: tuple[str, ...] = ()


TARGETS = {
    "macos": Target(
        "darwin", "aarch64", "arm64-apple-macos12", "aarch64-macos.13.0", ("any-darwin-any",)
    ),
    "musl": Target(
        "linux",
        "x86_64",
        "x86_64-linux-musl",
        "x86_64-linux-musl",
        ("x86_64-linux-musl", "generic-musl", "x86-linux-any", "any-linux-any"),
    ),
    "aarch64": Target(
        "linux",
        "aarch64",
        "aarch64-linux-gnu",
        "aarch64-linux-gnu.2.34",
        ("aarch64-linux-gnu", "generic-glibc", "aarch64-linux-any", "any-linux-any"),
        ("-D__GLIBC_MINOR__=34",),
    ),
}


def output(*command):
    return subprocess.check_output(command, text=True)


def introspect(build, what):
    return json.loads((build / f"meson-info/intro-{what}.json").read_text())


def libraries(build):
    """The pkg-config names of the libraries that the build uses, apart from the tests' own."""
    names = {each["name"] for each in introspect(build, "dependencies")} - {"check"}
    return sorted(
        name for name in names if subprocess.run(["pkg-config", "--exists", name]).returncode == 0
    )


def link_library_headers(build, folder):
    """Fills `folder` with the libraries' headers alone. /usr/include would also bring glibc's."""
    multiarch = output("cc", "-print-multiarch").strip()
    for name in libraries(build):
        description = Path(output("pkg-config", "--path", name).strip()).resolve()
        package = output("dpkg-query", "--search", description).split(": ")[0]
        for line in output("dpkg-query", "--listfiles", package).splitlines():
            if line.startswith("/usr/include/") and line.endswith(".h"):
                link = folder / line.removeprefix("/usr/include/").removeprefix(f"{multiarch}/")
                link.parent.mkdir(parents=True, exist_ok=True)
                if not link.is_symlink():
                    link.symlink_to(line)
