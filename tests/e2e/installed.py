"""Installs the project as a user would, outside the checkout."""

import os
import shutil
import subprocess

from harness import BUILD, CALLER_ENVIRONMENT, ROOT, TOOLS

# One unoptimised build is several times quicker, and proves a way of installing as well.
QUICK = "-Csetup-args=-Doptimization=0"


def run(*command, env=None, **options):
    """Its output. Without `env` it gets the loopback environment."""
    done = subprocess.run(
        list(map(str, command)), env=env, capture_output=True, text=True, timeout=900, **options
    )
    assert done.returncode == 0, f"{command}\n{done.stdout[-6000:]}\n{done.stderr[-6000:]}"
    return done.stdout


def fetching(*command, **options):
    """Runs a package tool, which needs the caller's settings to reach its registry."""
    return run(*command, env=CALLER_ENVIRONMENT, **options)


def pip_install(folder, *arguments):
    """The interpreter of a new virtual environment."""
    fetching(TOOLS / "venv/bin/python", "-m", "venv", "--without-pip", folder)
    python = folder / "bin/python"
    fetching(TOOLS / "venv/bin/pip", "--python", python, "install", *arguments)
    return python


def copy_of_project(folder):
    """The files as they are now, in a repository of their own."""
    left_out = shutil.ignore_patterns(
        ".git", ".tools", "build", "build-*", ".*cache*", "__pycache__"
    )
    shutil.copytree(ROOT, folder, ignore=left_out)
    identity = "-c", "user.name=test", "-c", "user.email=test@example.com"
    for command in ["init"], ["add", "."], [*identity, "commit", "-m", "copy"]:
        run("git", *command, cwd=folder)
    return folder


class Prefix:
    """The result of `meson install`."""

    def __init__(self, folder):
        fetching("meson", "install", "-C", BUILD, "--no-rebuild", "--destdir", folder)
        self.folder = folder
        description = next(folder.rglob("clouddns.pc"))
        text = description.read_text()
        description.write_text(text.replace("prefix=/", f"prefix={folder}/", 1))
        self.path = next(folder.rglob("bin")).parent
        self.variables = {
            "PKG_CONFIG_PATH": str(description.parent),
            "LD_LIBRARY_PATH": str(next(folder.rglob("libclouddns.so")).parent),
        }

    def run(self, *command, env=None, **options):
        return run(*command, env=os.environ | self.variables | (env or {}), **options)

    def compile(self, source, program, *flags):
        found = self.run("pkg-config", "--cflags", "--libs", "clouddns").split()
        self.run("cc", "-Wall", "-Werror", source, "-o", program, *found, *flags)
        return program

    def go(self, module, *arguments, program=None):
        # The cache does not notice a changed header, so each installation has flags of its own.
        settings = {
            "GOCACHE": str(TOOLS / "go-cache"),
            "GOMODCACHE": str(TOOLS / "go-modules"),
            "GOPROXY": "off",
            "GOTOOLCHAIN": "local",
            "GOFLAGS": "-buildvcs=false -trimpath",
            "CGO_CFLAGS": f"-O1 -DINSTALLED_{self.folder.stat().st_mtime_ns}",
        }
        return self.run(program or TOOLS / "go/bin/go", "-C", module, *arguments, env=settings)
