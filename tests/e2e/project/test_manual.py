"""The manual is true. Its programs are run by test_installed.py."""

import json
import re
import shlex
import shutil
import subprocess
from fnmatch import fnmatch

import pytest
from harness import COMMAND, ROOT
from manual import PAGES, prose, samples, session
from servers.google import Google


@pytest.fixture
def shell(environment, aws, tmp_path):
    """Runs a line in what looks like a checkout, with example.com in each cloud."""
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    (tmp_path / "build").mkdir()
    (tmp_path / "build/clouddns").symlink_to(COMMAND)
    aws.add_zone("example.com")
    with Google("my-project") as google:
        google.add_zone("example.com")
        (tmp_path / "key.json").write_text(json.dumps(google.identity.key_file()))
        env = environment | {
            "PATH": f"{tmp_path}/build:{environment['PATH']}",
            "CLOUDSDK_API_ENDPOINT_OVERRIDES_DNS": google.url,
            "GOOGLE_APPLICATION_CREDENTIALS": str(tmp_path / "key.json"),
        }

        def run(line):
            command = ["sh", "-c", f"exec 2>&1; {line}"]
            return subprocess.run(
                command, cwd=tmp_path, env=env, capture_output=True, text=True, timeout=60
            ).stdout

        yield run


@pytest.mark.parametrize("page", sorted({sample.page for sample in samples("console")}))
def test_a_session_prints_what_the_page_shows(shell, page):
    steps = session(page)
    assert steps
    for line, shown in steps:
        assert shell(line) == shown, line


def test_every_command_line_has_known_flags(clouddns):
    text = "".join(sample.text for kind in ("sh", "console") for sample in samples(kind))
    lines = re.findall(r"^(?:\$ )?clouddns ([^>|;\n]*)", text.replace("\\\n", ""), re.MULTILINE)
    assert len(lines) > 20
    for line in lines:
        clouddns(*shlex.split(line, comments=True), "--help")


def test_every_endpoint_file_is_readable(clouddns):
    files = [each.text for each in samples("yaml") if "terraform:" not in each.text]
    assert files
    provider = "--provider", "memory:zone=other.example", "--domain", "other.example"
    for text in files:
        clouddns("plan", "-f", "-", *provider, "--owner", "me", stdin=text)


def anchors(page):
    titles = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


def test_every_link_leads_somewhere():
    linked = set()
    for page in PAGES:
        for path, anchor in re.findall(r"\]\(([^):#]*)#?([^):]*)\)", prose(page)):
            target = (page.parent / path).resolve() if path else page
            assert target.exists(), f"{page.name}: {path}"
            assert not anchor or anchor in anchors(target), f"{page.name}: {path}#{anchor}"
            if page.name == "README.md":
                linked.add(target)
    assert linked >= set(PAGES[1:])


def test_every_function_that_is_named_exists():
    headers = "".join(path.read_text() for path in (ROOT / "include").rglob("*.h"))
    named = {name for page in PAGES for name in re.findall(r"(clouddns_[a-z_]+)\(", prose(page))}
    assert named
    assert {name for name in named if f"{name}(" not in headers} == set()


def test_the_problem_codes_are_those_of_the_source():
    source = "".join(path.read_text() for path in (ROOT / "src").rglob("*.c"))
    in_the_table = set(re.findall(r'CDNS_CODE_\w+\] = \{"([a-z-]+)"', source))
    # The readers of files and objects pass their codes as strings.
    warnings = r'(?:clouddns_endpoints|cdns_converter)_warn\([^,;]+,\s*"([a-z-]+)"'
    as_strings = set(re.findall(warnings, source))
    listed = set(re.findall(r"^\| `([a-z-]+)`", prose(ROOT / "doc/problems.md"), re.MULTILINE))
    assert listed == in_the_table | as_strings


def test_the_glossary_explains_only_names_that_exist():
    headers = "".join(path.read_text() for path in (ROOT / "include").rglob("*.h"))
    named = set(re.findall(r"`(clouddns_\w+)`", prose(ROOT / "doc/glossary.md")))
    assert "clouddns_verdict" in named
    assert named - set(re.findall(r"clouddns_\w+", headers)) == set()


@pytest.mark.parametrize("parent", ["tests", "tests/e2e"])
def test_the_map_of_the_tests_has_every_folder(parent):
    section = prose(ROOT / "doc/tests.md").split(f"## The folders of `{parent}/`")[1]
    listed = re.findall(r"^\| `(\S+)/`", section.split("\n## ")[0], re.MULTILINE)
    folders = [each.name for each in (ROOT / parent).glob("[a-z]*") if each.is_dir()]
    assert [name for name in folders if not any(fnmatch(name, row) for row in listed)] == []
    assert [row for row in listed if not any(fnmatch(name, row) for name in folders)] == []
