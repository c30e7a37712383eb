"""The checks on the headers, the bindings and the ABI can fail."""

import os
import re
import shutil
import subprocess
import sys

import pytest
from harness import ROOT, TOOLS, require_program

pytestmark = pytest.mark.unsanitized


def attempt(*command):
    env = os.environ | {"CLOUDDNS_TOOLS": str(TOOLS)}
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, env=env)
    return done.returncode, done.stdout + done.stderr


def replace(path, old, new):
    text = path.read_text()
    assert old in text
    path.write_text(text.replace(old, new))


@pytest.mark.parametrize(
    "file, old, new, complaint",
    [
        ("include/clouddns/plan.h", "The number of", "The count of", "is stale"),
        ("include/clouddns/lookup.h", "(optional)", "", "(optional) or (required)"),
        ("include/clouddns/plan.h", "@param verdict (borrowed)", "@param verdict", "plan.h:"),
        ("meson.build", "  version: '", "  version: '9", "version.h is stale"),
        ("bindings/go/errors.go", "C.clouddns_error_retryable(", "(", "missing from the Go"),
        ("bindings/python/clouddns/_base.py", "lib.clouddns_error_retryable", "", "the Python"),
    ],
)
def test_the_generator_refuses(tmp_path, file, old, new, complaint):
    for folder in "include", "bindings":
        shutil.copytree(ROOT / folder, tmp_path / folder)
    shutil.copy(ROOT / "meson.build", tmp_path)
    replace(tmp_path / file, old, new)
    status, output = attempt(ROOT / "bindings/generate.sh", "--check", "--root", tmp_path)
    assert (status, complaint in output) == (1, True), output


def test_the_wording_of_summaries_changes_only_comments(tmp_path):
    for folder in "include", "bindings":
        shutil.copytree(ROOT / folder, tmp_path / folder)
    shutil.copy(ROOT / "meson.build", tmp_path)

    def reword(match):
        notes = re.findall(r"\((?:optional|required|shared|value)[\w ]*\)", match[0])
        return "/** Optional. Any slot may be NULL. " + " ".join(notes) + "\n"

    for header in (tmp_path / "include/clouddns").glob("*.h"):
        summary = r"/\*\*(?!<| @file).*?(?=\* @|\*/)"
        header.write_text(re.sub(summary, reword, header.read_text(), flags=re.S))
    assert attempt(ROOT / "bindings/generate.sh", "--root", tmp_path) == (0, "")

    def code(path):
        return re.sub(r'//[^\n]*|""".*?"""', "", path.read_text(), flags=re.S).split()

    for name in "python/clouddns/_api.py", "go/dns_ops_gen.go", "go/context_gen.go":
        before, after = ROOT / "bindings" / name, tmp_path / "bindings" / name
        assert before.read_text() != after.read_text()
        assert code(before) == code(after)


SAMPLE = """
#include <stdint.h>
struct hidden { int secret; };
#include "sample.h"
int32_t sample_count(struct hidden *it, const struct sample_ops *ops) { return it && ops; }
enum sample_kind sample_kind(void) { return SAMPLE_A; }
"""
SAMPLE_HEADER = """
enum sample_kind { SAMPLE_A = 0, SAMPLE_B = 1 };
struct sample_ops { void (*first)(void); int (*second)(int); };
"""


@pytest.mark.parametrize(
    "old, new, breaks",
    [
        ("int secret;", "long more; int secret;", False),
        ("SAMPLE_B = 1", "SAMPLE_B = 1, SAMPLE_C = 2", False),
        ("(*second)(int);", "(*second)(int); void (*third)(void);", False),
        ("(*second)(int);", "(*second)(long); void (*third)(void);", True),
        ("int32_t sample_count", "int64_t sample_count", True),
        ("SAMPLE_B = 1", "SAMPLE_B = 2", True),
        ("void (*first)(void);", "void (*early)(int); void (*first)(void);", True),
        ("enum sample_kind sample_kind(", "static enum sample_kind sample_kind(", True),
    ],
)
def test_the_abi_check_tells_breaks_from_growth(tmp_path, old, new, breaks):
    require_program("abidw", "abigail-tools")

    def compare(edit, *flags):
        (tmp_path / "sample.c").write_text(edit(SAMPLE))
        (tmp_path / "sample.h").write_text(edit(SAMPLE_HEADER))
        library = tmp_path / "libsample.so"
        assert attempt("cc", "-g", "-shared", "-fPIC", tmp_path / "sample.c", "-o", library)[0] == 0
        script = ROOT / "tests/abi/compare.py"
        return attempt(sys.executable, script, library, tmp_path, tmp_path / "a.abi", "1.0", *flags)

    assert compare(str, "--refresh") == (0, "")
    status, output = compare(lambda text: text.replace(old, new))
    assert (status, "breaks the ABI" in output) == (int(breaks), breaks), output
    assert compare(lambda text: text.replace(old, new), "--refresh")[0] == int(breaks)


def test_the_abi_baseline_takes_new_functions_only_with_a_new_release(tmp_path):
    require_program("abidw", "abigail-tools")
    source, script, library = (tmp_path / name for name in ("sample.c", "sample.map", "sample.so"))

    def compare(version, functions, *flags):
        source.write_text("".join(f"void {name}(void) {{}}\n" for name in functions))
        nodes = {}
        for name, release in functions.items():
            nodes[release] = f"{nodes.get(release, '')}{name};"
        script.write_text("".join(f"SAMPLE_{key} {{ {nodes[key]} }};" for key in nodes))
        linking = "-shared", "-fPIC", f"-Wl,--version-script={script}"
        assert attempt("cc", "-g", *linking, source, "-o", library)[0] == 0
        arguments = library, tmp_path, tmp_path / "a.abi", version, *flags
        return attempt(sys.executable, ROOT / "tests/abi/compare.py", *arguments)[0]

    first = {"first": "1.0"}
    both = first | {"second": "1.1"}
    assert compare("1.0.0", first, "--refresh") == 0
    assert compare("1.0.0", both) == 0
    assert compare("1.1.0", both) == 1  # The release lacks its baseline.
    assert compare("1.1.0", both | {"late": "1.0"}, "--refresh") == 1
    assert compare("1.1.0", both, "--refresh") == 0
    assert compare("1.1.0", both) == 0
    assert compare("1.1.1", both | {"late": "1.1"}, "--refresh") == 1
