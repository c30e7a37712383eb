"""Runs a program where the checkout, the build folder and the network cannot be seen."""

import os
import re
import subprocess
from pathlib import Path

from harness import BUILD, ROOT, missing, require_program
from installed import run
from manual import prose

RECIPES = "examples/packages"
GLIBC = re.compile(r"(ld-linux.*|lib(c|dl|m|pthread|resolv|rt|util))\.so")


def read_only(*paths):
    return [word for path in paths for word in ("--ro-bind-try", path, path)]


def whole_system(mounts=None):
    """This system's programs and libraries, without anything that was installed by hand."""
    mounts = list(mounts or read_only("/usr", "/etc"))
    for path in map(Path, ("/bin", "/sbin", "/lib", "/lib64")):
        mounts += ["--symlink", path.readlink(), path] if path.is_symlink() else read_only(path)
    hidden = [path for path in (Path("/usr/local"), ROOT, BUILD) if path.is_relative_to("/usr")]
    return mounts + [word for path in hidden for word in ("--tmpfs", path)]


def glibc_only():
    """A system with no other file than those of the C library."""
    paths = [Path(path) for path in re.findall(r"/\S+", run("ldd", "/bin/sh"))]
    paths += next(path for path in paths if path.name == "libc.so.6").parent.iterdir()
    return read_only(*(path for path in paths if GLIBC.match(path.name)))


class Sandbox:
    """Sees `mounts`, which are arguments of bubblewrap, and `folder` as /home/user."""

    def __init__(self, folder, mounts, **variables):
        self.bwrap = require_program("bwrap", "bubblewrap")
        if subprocess.run([self.bwrap, "--ro-bind", "/", "/", "--unshare-net", "true"]).returncode:
            missing("this system does not let bubblewrap create namespaces")
        self.folder, self.mounts = folder, mounts
        self.variables = {"HOME": "/home/user", "PATH": "/usr/bin:/usr/sbin:/bin:/sbin"} | variables

    def attempt(self, *command, cwd="", env=None, mounts=(), network=False):
        """With `network`, it can reach the test's servers on loopback."""
        options = ["--die-with-parent", "--dev", "/dev", "--proc", "/proc", "--tmpfs", "/tmp"]
        options += [*self.mounts, "--bind", self.folder, "/home/user", *mounts]
        options += ["--chdir", Path("/home/user", cwd), *([] if network else ["--unshare-net"])]
        variables = os.environ | self.variables | (env or {})
        variables = {k: v for k, v in variables.items() if k not in ("LD_LIBRARY_PATH", "TMPDIR")}
        return subprocess.run(
            list(map(str, [self.bwrap, *options, *command])),
            env=variables,
            capture_output=True,
            text=True,
            timeout=900,
        )

    def run(self, *command, **options):
        done = self.attempt(*command, **options)
        assert done.returncode == 0, f"{command}\n{done.stdout[-6000:]}\n{done.stderr[-6000:]}"
        return done.stdout


def project_version():
    return re.search(r"^  version: '(.*)'", (ROOT / "meson.build").read_text(), re.MULTILINE)[1]


def without_listed_licence(paths):
    """The libraries among these files that the manual's table of licences lacks."""
    table = re.findall(r"^\|.*", prose(ROOT / "doc/installing.md").split("## Licences")[1], re.M)
    names = {re.match(r"ld-linux|[a-z0-9_]+", path.name)[0] for path in paths if ".so" in path.name}
    assert "libcurl" in names
    return names - set(re.findall(r"`(ld-linux|lib[a-z0-9_]+)", "".join(table)))
