"""cross_build.py BUILD [TARGET...]: builds and links the project for other systems, with zig.

Those systems' builds of libcurl and the rest are not at hand, so each library is replaced by a stub
that only exports the same names. What is built cannot run.
"""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

from targets import TARGETS, ZIG, libraries, link_library_headers, output

ROOT = Path(__file__).resolve().parents[2]
# The one that meson-python brings. An older meson does not know zig's linker.
MESON = Path(sys.executable).with_name("meson")
CROSS_FILE = """\
[binaries]
c = {compiler}
ar = ['{zig}', 'ar']
pkg-config = 'pkg-config'
[properties]
pkg_config_libdir = '{folder}'
needs_exe_wrapper = true
[built-in options]
c_link_args = ['-L{folder}']
[host_machine]
system = '{target.system}'
cpu_family = '{target.cpu}'
cpu = '{target.cpu}'
endian = 'little'
"""


def write_stub(compiler, target, folder, name, symbols):
    source = folder / f"{name}.c"
    source.write_text("".join(f"void {symbol}(void) {{}}\n" for symbol in sorted(symbols)))
    library = folder / f"lib{name}.{'dylib' if target.system == 'darwin' else 'so'}"
    subprocess.run([*compiler, "-w", "-O1", "-shared", source, "-o", library], check=True)


def write_stubs(build, compiler, target, folder):
    for package in libraries(build):
        name = output("pkg-config", "--libs-only-l", package).split()[0].removeprefix("-l")
        library = output("cc", f"-print-file-name=lib{name}.so").strip()
        exported = re.findall(r" [BDRT] ([a-zA-Z]\w*)", output("nm", "-D", library))
        write_stub(compiler, target, folder, name, set(exported))
        (folder / f"{package}.pc").write_text(
            f"Name: {package}\nDescription: stub\n"
            f"Version: {output('pkg-config', '--modversion', package)}"
            f"Cflags: -isystem {folder}/include\nLibs: -L{folder} -l{name}\n"
        )
    if target.system == "darwin":  # there it is a library of its own, which zig lacks
        write_stub(compiler, target, folder, "iconv", {"iconv", "iconv_open", "iconv_close"})


def cross_build(build, target, folder):
    compiler = [str(ZIG / "zig"), "cc", "-target", target.zig, "-fno-sanitize=all"]
    link_library_headers(build, folder / "include")
    write_stubs(build, compiler, target, folder)
    text = CROSS_FILE.format(compiler=compiler, zig=ZIG / "zig", folder=folder, target=target)
    (folder / "cross.ini").write_text(text)
    options = "-Dmetrics=enabled", "-Dbuildtype=plain", "-Dwerror=true"
    for command in (
        [MESON, "setup", "out", ROOT, "--cross-file=cross.ini", *options],
        ["ninja", "-C", "out", "-k", "20"],
        [MESON, "install", "-C", "out", "--destdir", folder / "installed"],
    ):
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
        if done.returncode:
            lines = (done.stdout + done.stderr).splitlines()
            sys.exit("\n".join(line for line in lines if not line.startswith("[")))
    if (folder / "out/src/config.h").read_text() != (build / "src/config.h").read_text():
        sys.exit(f"The build for {target.zig} has other features than {build}")
    print(target.zig, *sorted(path.name for path in folder.glob("installed/**/libclouddns*")))


if __name__ == "__main__":
    for name in sys.argv[2:] or TARGETS:
        with tempfile.TemporaryDirectory() as folder:
            cross_build(Path(sys.argv[1]).resolve(), TARGETS[name], Path(folder))
