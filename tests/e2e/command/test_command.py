"""The command's flags, output and exit statuses."""

import contextlib
import json
import os
import pty
import re
import shlex

import pytest
from harness import ROOT
from zonefiles import HEAD, endpoint

WWW = [endpoint("www", "192.0.2.10")]
LOST = [{"name": "www.example.org", "targets": ["192.0.2.1"]}]


def command_names(clouddns):
    listing = clouddns("--help").stdout.split("Commands:\n")[1].split("\n\n")[0]
    return [line.split()[0] for line in listing.splitlines()]


def on_terminal(clouddns, stream, *args, **options):
    """What the command writes to `stream` when that is a terminal."""
    ours, theirs = pty.openpty()
    process = clouddns.start(*args, **{stream: theirs}, **options)
    os.close(theirs)
    shown = b""
    with open(ours, "rb", buffering=0) as terminal, contextlib.suppress(OSError):
        while chunk := terminal.read(4096):
            shown += chunk
    assert process.wait(30) == 0, shown
    return shown.decode()


def test_version(clouddns):
    version = re.search(r" version: '(.*)'", (ROOT / "meson.build").read_text())[1]
    assert clouddns("--version").stdout == f"clouddns {version}\n"


def test_every_command_has_help_with_examples_that_parse(clouddns):
    names = command_names(clouddns)
    assert {"plan", "apply", "export", "explain"} <= set(names)
    for name in names:
        text = clouddns(name, "--help").stdout
        assert text == clouddns("help", name).stdout
        examples = re.findall(r"^  # .*\n  clouddns (.*)", text, re.MULTILINE)
        assert examples, name
        for example in examples:
            # With --help the flags are parsed, and nothing is run.
            clouddns(*shlex.split(re.split(" [>|]+ ", example)[0]), "--help")


def test_every_sync_setting_has_a_flag():
    keys = re.findall(r"@key (\w+)", (ROOT / "include/clouddns/sync.h").read_text())
    tables = "".join(file.read_text() for file in (ROOT / "src/cli").glob("*.c"))
    assert keys
    assert [key for key in keys if f'"{key.replace("_", "-")}"' not in tables] == []


@pytest.mark.parametrize(
    ("args", "says"),
    [
        ("", "name a command"),
        ("aply", 'did you mean "apply"?'),
        ("--owner me plan", "the command comes before"),
        ("plan --onwer me", "did you mean --owner?"),
        ("plan --template x", "did you mean --fqdn-template?"),
        ("plan --own me", "unknown flag --own; did you mean --owner?"),
        ("plan --allow", "unknown flag --allow; did you mean --allow-mass-delete?"),
        ("plan --own", "unknown flag --own;"),
        ("plan --kube=x", "unknown flag --kube;"),
        ("plan --=x", "unknown flag --\n"),
        ("plan -x", "unknown flag -x\n"),
        ("plan -:", "unknown flag -:\n"),
        ("plan -f", "--file needs a value"),
        ("plan -f --check", "--file needs a value"),
        ("plan -vh", '--verbose takes true or false, not "h"'),
        ("plan -- --check", 'unexpected argument "--check"'),
        ("export --provider aws", 'did you mean "route53"'),
        ("export --provider GCP:project=p", 'did you mean "google"'),
        ("export --provider inmemory", 'did you mean "memory"'),
        ("plan -owner me", "write --owner, with two dashes"),
        ("plan --owner", "--owner needs a value"),
        ("plan --owner --check", "--owner needs a value"),
        ("plan --owner a --owner b", "--owner is given twice"),
        ("plan --check=yes", "--check takes true or false"),
        ("plan --output yaml", '--output takes text or json, not "yaml"'),
        ("plan -f a.yaml b.yaml", 'unexpected argument "b.yaml"'),
        ("plan -f a.yaml --owner me", "--provider SPEC is missing"),
        ("plan -f a.yaml --provider memory", "--owner ID is missing"),
        ("plan --owner me --provider memory", "-f FILE"),
        ("plan -f a.yaml --owner me --provider memory", "a.yaml"),
        ("plan -f a.yaml --owner a/b --provider memory", "owner"),
        ("plan -f a.yaml --owner me --provider zonefil", "zonefile"),
        ("plan -f a.yaml --owner me --provider zonefile", "zonefile:dir="),
        ("plan -f a.yaml --owner me --provider zonefile:dri=x", 'did you mean "dir"'),
        ("export --provider memory --timeout soon", "use a duration"),
        ("explain --provider memory", "NAME is missing"),
    ],
)
def test_wrong_usage(clouddns, args, says):
    result = clouddns(*args.split(), status=2)
    assert says in result.stderr
    assert result.stdout == ""


@pytest.mark.parametrize("posix", [None, "1"])
@pytest.mark.parametrize(
    "args",
    [
        "www.example.com -f me.json -o json",
        "-fme.json www.example.com -ojson",
        "-f=me.json -o=json -v=false -- www.example.com",
        "--file=me.json --output json --verbose www.example.com --output=json",
    ],
)
def test_every_way_to_write_a_flag(clouddns, zones, args, posix):
    zones.flags(WWW)
    given = "explain", "--owner", "me", *zones.provider, *args.split()
    result = clouddns(*given, env={"POSIXLY_CORRECT": posix})
    assert [source["targets"] for source in result.json["sources"]] == [["192.0.2.10"]]


def test_a_value_may_start_with_a_dash_or_an_equals_sign(clouddns, zones, tmp_path):
    for name in ("-a", "=a"):
        (tmp_path / name).write_text(json.dumps({"endpoints": WWW}))
        for flag in (["-f", name], [f"-f={name}"], [f"--file={name}"]):
            assert clouddns.json("plan", *flag, "--owner=me", *zones.provider)["changes"]


def test_a_misspelt_flag_keeps_its_value_out_of_the_log(clouddns):
    stderr = clouddns("plan", "--txt-aes-kye=hunter2", status=2).stderr
    assert "--txt-aes-key" in stderr
    assert "hunter2" not in stderr


def test_plan_apply_and_check(clouddns, zones):
    flags = zones.flags(WWW)
    assert re.search(r"\+ www\.example\.com.*192\.0\.2\.10", clouddns("plan", *flags).stdout)
    clouddns("plan", *flags, "--check", status=4)
    clouddns("plan", *flags, "--check=false")
    assert zones.file.read_text() == HEAD

    report = clouddns.json("apply", *flags, "--wait")
    assert (report["version"], report["owner"], report["problems"]) == (1, "me", [])
    [change] = report["changes"]
    assert (change["action"], change["result"]) == ("create", "applied")
    assert change["after"] == {"ttl": 300, "targets": ["192.0.2.10"]}
    assert clouddns("plan", *flags, "--check").stderr == ""


def test_flags_reach_the_library_in_either_form(zones):
    wanted = [endpoint(label, "192.0.2.1") for label in ("a", "b", "x.b", "c")]
    zones.apply(wanted, "--domain=a.example.com", "--domain", "b.example.com",
                "--exclude-domain=x.b.example.com")  # fmt: skip
    assert [line.split()[0] for line in zones.records()] == ["a.example.com", "b.example.com"]
    assert zones.apply([], "--policy", "upsert-only").json["changes"] == []


def test_providers_repeat_and_input_comes_from_a_pipe(clouddns, zones):
    report = clouddns.json(
        *("apply", "-f-", "--owner=me", *zones.provider, "--provider", "memory:zone=example.org"),
        stdin=json.dumps({"endpoints": WWW + LOST}),
    )
    assert sorted(change["zone"] for change in report["changes"]) == ["example.com", "example.org"]


def test_a_problem_goes_to_stderr_and_outranks_a_difference(clouddns, zones):
    result = clouddns("plan", *zones.flags(WWW + LOST), "--check", status=3)
    assert result.stderr.startswith("error: [no-zone] www.example.org (me.json")
    assert "www.example.com" in result.stdout
    assert "no-zone" not in result.stdout


def test_json_logs(clouddns, zones):
    result = zones.apply(WWW + LOST, "--log-format", "json", "--verbose", status=3)
    lines = [json.loads(line) for line in result.stderr.splitlines()]
    assert all({"time", "level", "message"} <= line.keys() for line in lines)
    assert [(line["code"], line["name"]) for line in lines if line["level"] == "error"] == [
        ("no-zone", "www.example.org")
    ]
    odd = 'a"\\.yaml'
    result = clouddns("plan", *zones.flags([]), "-f", odd, "--log-format=json", status=2)
    assert odd in json.loads(result.stderr)["message"]


def test_one_unreadable_file_stops_everything(clouddns, zones, tmp_path):
    (tmp_path / "broken.yaml").write_text("endpoints:\n  - {name: [\n")
    result = clouddns("apply", *zones.flags(WWW), "-f", "broken.yaml", status=2)
    assert re.search(r"broken\.yaml:\d", result.stderr)
    assert zones.file.read_text() == HEAD


@pytest.mark.parametrize("output", ["text", "json"])
def test_export_then_plan_is_empty(clouddns, zones, tmp_path, output):
    zones.converge(
        [
            *WWW,
            endpoint("*", "www.example.com", ttl=60),
            endpoint("@", "no", "007", 'a: "b" #c', type="TXT"),
            endpoint("@", "10 www.example.com", type="MX"),
        ]
    )
    exported = clouddns("export", *zones.provider, "--zone", "example.com", "-o", output).stdout
    assert "_clouddns" not in exported
    (tmp_path / "exported").write_text(exported)
    clouddns("plan", "-f", "exported", "--owner", "me", *zones.provider, "--check")


def test_explain_names_the_owner_in_the_way(clouddns, zones):
    clouddns("apply", *zones.flags([endpoint("www", "192.0.2.99")], owner="team-blue"))
    text = clouddns("explain", "www.example.com", *zones.flags(WWW)).stdout
    assert all(word in text for word in ("team-blue", "192.0.2.99", "me.json"))
    assert "team-blue" in json.dumps(clouddns.json("explain", "www.example.com", *zones.flags(WWW)))


def test_a_result_that_cannot_be_written_is_a_failure(clouddns, zones):
    with open("/dev/full", "w") as full:
        result = clouddns("export", *zones.provider, stdout=full, status=1)
    assert "cannot write to standard output: No space left" in result.stderr
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer, "w") as broken:
        assert "Broken pipe" in clouddns("--help", stdout=broken, status=1).stderr


def test_colour_is_for_terminals_that_want_it(clouddns, zones):
    plan = ["plan", *zones.flags(WWW)]
    assert "\033[" not in clouddns(*plan).stdout
    assert "\033[" in on_terminal(clouddns, "stdout", *plan)
    assert "\033[" not in on_terminal(clouddns, "stdout", *plan, env={"NO_COLOR": "1"})
    assert json.loads(on_terminal(clouddns, "stdout", *plan, "-o", "json"))["changes"]


def test_progress_is_shown_on_a_terminal_and_then_erased(clouddns, zones):
    flags = zones.flags([endpoint(f"h{i}", "192.0.2.1") for i in range(50)])
    flags[-1] = "memory:zone=example.com,max_batch_sets=10"
    assert clouddns("apply", *flags).stderr == ""
    shown = on_terminal(clouddns, "stderr", "apply", *flags)
    assert re.search(r"applying (\d+)/\1 \(100%\)", shown)
    assert shown.endswith("\r\033[K")
