"""Endpoint files and Kubernetes files as people save them, cut them and break them."""

import json
import os
import resource

import pytest
import yaml
from harness import COMMAND
from objects import Controller, a_records, ingress, make, node, service

CLEAN = """\
endpoints:
  - name: a.example.com
    targets: [192.0.2.1]
    ttl: 300
  - name: b.example.com
    targets: [192.0.2.2]
    ttl: 300
"""
ENTRIES = yaml.safe_load(CLEAN)["endpoints"]
OBJECTS = [service("a", "192.0.2.1"), ingress("b", "192.0.2.2")]
LIST = {"apiVersion": "v1", "items": OBJECTS, "kind": "List", "metadata": {}}
BOTH = a_records(a="192.0.2.1", b="192.0.2.2")
KUSTOMIZATION = {
    "apiVersion": "kustomize.config.k8s.io/v1beta1",
    "kind": "Kustomization",
    "resources": ["../base"],
}
DEPLOYMENT = make("apps/v1", "Deployment", "web", spec={})
RRSET = {"kind": "dns#resourceRecordSet", "name": "a.", "rrdatas": ["192.0.2.1"], "type": "A"}
FORMS = {
    "endpoints.yaml": CLEAN,
    "endpoints.json": json.dumps({"endpoints": ENTRIES}, indent="\t"),
    "json.yaml": json.dumps({"endpoints": ENTRIES}, indent="\t"),
    "flow.yaml": yaml.dump({"endpoints": ENTRIES}, default_flow_style=True),
    "endpoints.JSONL": "".join(json.dumps(entry) + "\n\n" for entry in ENTRIES),
    "list.yaml": yaml.dump(LIST),
    "list.json": json.dumps(LIST, indent=4),
    "documents.yaml": "---\n# none\n---\n" + yaml.dump_all(OBJECTS) + "---\n",
    "objects.json": "\n".join(map(json.dumps, OBJECTS)),
    "loose.yaml": """\
endpoints:  # a comment
  - &usual {name: A.example.com., targets: 192.0.2.1, ttl: "300", type: " a "}
  - {<<: *usual, name: b.example.com, targets: [192.0.2.2], ttl: 5m}
""",
}
SAVERS = {
    "plain": str.encode,
    "bom": lambda text: text.encode("utf-8-sig"),
    "crlf and trailing spaces": lambda text: text.replace("\n", "  \r\n").encode(),
    "powershell": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
}


@pytest.fixture
def apply(zones, tmp_path):
    def run(content, name="in.yaml", **options):
        if content is not None:
            (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        flags = ["-f", name, "--owner", "me", *zones.provider, "-o", "json"]
        return zones.clouddns("apply", *flags, **options)

    return run


@pytest.mark.parametrize("saver", SAVERS)
@pytest.mark.parametrize("name", FORMS)
def test_every_form_gives_the_same_records(apply, zones, name, saver):
    assert apply(SAVERS[saver](FORMS[name]), name).codes == []
    assert zones.records() == BOTH


def test_texts_stay_as_typed(apply, zones):
    apply("endpoints: [{name: t.example.com, type: txt, targets: [no, 007, 1.10, 'null']}]")
    expected = [f't.example.com 300 TXT "{text}"' for text in ("007", "1.10", "no", "null")]
    assert zones.records() == expected


@pytest.mark.parametrize(
    ("content", "says"),
    [
        ("", "in.yaml:1: the file is empty"),
        ("# nothing\n---\n", "the file is empty"),
        ("endpoints:\n", "in.yaml:1: endpoints is empty"),
        ("zones: []\n", "endpoints is missing"),
        ("provider: route53\n", 'unknown key "provider"; the keys here are'),
        ("endpionts: []\n", 'did you mean "endpoints"'),
        (CLEAN.replace("targets", "tragets"), 'in.yaml:3: unknown key "tragets"'),
        (CLEAN + "    weight: 1\n", 'in.yaml:8: unknown key "weight"; it goes under "routing"'),
        (CLEAN + "    ttl: 60\n", '"ttl" is given twice, on lines 7 and 8'),
        (CLEAN + "endpoints: []\n", "on lines 1 and 8"),
        ('{"endpoints": [],\n"endpoints": []}', "on lines 1 and 2"),
        (CLEAN + "  -\n", "this entry is empty"),
        ("endpoints:\n- name: *.example.com\n", "in quotes"),
        ("endpoints:\n\t- name: a\n", "in.yaml:2: broken YAML"),
        ("- {name: a.example.com}", "this is a list"),
        (b"endpoints: []\n# \xfc\n", "in.yaml:2:"),
        (CLEAN.encode() + b"\0" * 100, "in.yaml:8: a NUL byte"),
        ("{kind: Status, status: Failure, code: 403}", "an error from the API server"),
        (yaml.dump(LIST | {"metadata": {"continue": "x"}}), "one page of a longer List"),
        ("".join(map(yaml.dump, OBJECTS)), "put a line with --- between objects"),
        (yaml.dump(LIST) * 2, "put a line with --- between objects"),
        ("{kind: Table, apiVersion: meta.k8s.io/v1, rows: []}", "a table for display"),
        (
            yaml.dump(OBJECTS[1] | {"apiVersion": "networking.k8.io/v1"}),
            'did you mean "networking.k8s.io/v1"',
        ),
        (yaml.dump(OBJECTS[1] | {"kind": "Ingres"}), 'did you mean "Ingress"'),
        (yaml.dump(OBJECTS[1] | {"kind": " Ingress "}), "a stray character"),
        (json.dumps({"kind": "list", "items": OBJECTS, "metadata": {}}), 'did you mean "List"'),
        (yaml.dump(OBJECTS[0] | {"metadata": {}}), "no usable metadata.name"),
        (yaml.dump(KUSTOMIZATION), '(Kustomization); give the output of "kubectl kustomize"'),
        (yaml.dump_all([DEPLOYMENT, node("one")]), "give no DNS names (Deployment, Node)"),
        ("{apiVersion: apps/v1, kind: DeploymentList, items: []}", "no DNS names (Deployment)"),
        ("'': [{type: A, values: [192.0.2.1]}]\nwww: {type: CNAME, value: a.}", "an octoDNS zone"),
        (yaml.dump_all([RRSET, RRSET]), '"gcloud dns", not an endpoint file; "clouddns export"'),
        (json.dumps([RRSET]), '"gcloud dns"'),
        (json.dumps({"ResourceRecordSets": [{"Name": "a.", "Type": "A"}]}), '"aws route53"'),
        (json.dumps([{"Name": "a.", "Type": "A"}]), '"aws route53"'),
        (
            CLEAN.replace("    ttl", "\tttl", 1),
            r'a tab in the indentation: indent with spaces; line 4 is "\tttl: 300"',
        ),
        (CLEAN.replace("ttl: ", "ttl:\xa0", 1), r'normal space; line 4 is "    ttl:\u00a0300"'),
        (CLEAN.replace("name: ", "name:\xa0", 1), "no-break space (U+00A0): type a normal space"),
        (CLEAN.replace("ttl: ", "ttl\xa0: ", 1), r'line 4 is "    ttl\u00a0: 300"'),
        ("endpoints:\xa0[]\n", "no-break space"),
        (CLEAN.replace("ttl", "\u200bttl", 1), "the invisible character U+200B"),
        (f"```yaml\n{CLEAN}```\n", 'a Markdown code fence: remove it; line 1 is "```yaml"'),
        (f"{CLEAN}```\n", "Markdown code fence"),
        (CLEAN + "  - name: a: \x1b\n", r'line 8 is "  - name: a: \x1b"'),
        (CLEAN + "  - name: a: b\n", 'line 8 is "  - name: a: b"'),
    ],
    ids=lambda value: repr(value)[-30:],
)
def test_an_unreadable_file_touches_nothing(apply, zones, content, says):
    apply(CLEAN)
    before = zones.file.read_text()
    assert says in apply(content, status=2).stderr
    assert zones.file.read_text() == before


@pytest.mark.parametrize(
    "entry",
    [
        "{name: a.example.com}",
        "{name: a.example.com, targets: null}",
        "{name: a.example.com, targets: [[192.0.2.9]]}",
        "{name: a.example.com, targets: [192.0.2.9, ~]}",
        "{name: a.example.com, targets: 192.0.2.9, ttl: [60]}",
        "{name: a.example.com, targets: 192.0.2.9, routing: 5}",
        '{name: a.example.com, type: TXT, targets: "x\\0y"}',
        "{targets: 192.0.2.9}",
    ],
)
def test_a_wrong_shape_fails_alone_and_keeps_the_name(apply, zones, entry):
    apply(CLEAN)
    text = f"endpoints:\n- {entry}\n- {{name: b.example.com, targets: 192.0.2.3}}\n"
    problems = apply(text, status=3).json["problems"]
    assert [(each["code"], each["source"]) for each in problems] == [("invalid", "in.yaml:2")]
    assert zones.records() == a_records(a="192.0.2.1", b="192.0.2.3")


@pytest.mark.parametrize("name", ["list.yaml", "list.json", "endpoints.json", "flow.yaml"])
def test_no_truncation_of_a_file_with_an_end_mark_removes_a_record(apply, zones, name):
    text = FORMS[name]
    apply(text, name)
    for length in range(0, len(text), len(text) // 25 + 1):
        apply(text[:length], name, status=None)
        assert zones.records() == BOTH, text[:length]


@pytest.mark.parametrize("end", ["name: a.exa", "name: a.example.com\n", "targets:"])
def test_a_truncation_inside_an_endpoint_keeps_those_after_it(apply, zones, end):
    apply(CLEAN)
    assert "cut short" in apply(CLEAN[: CLEAN.index(end) + len(end)], status=3).stderr
    assert zones.records() == BOTH


def test_the_last_of_two_keys_wins_in_an_object(apply, zones):
    text = yaml.dump(OBJECTS[0]).replace("- ip: 192.0.2.1", "- ip: 192.0.2.9\n      ip: 192.0.2.1")
    assert apply(text).codes == ["duplicate-key"]
    assert zones.records() == a_records(a="192.0.2.1")


def test_json_lines_cross_read_buffers_and_keep_their_numbers(apply, zones):
    lines = [json.dumps({"name": f"n{i}.example.com", "targets": "192.0.2.1"}) for i in range(900)]
    assert "in.jsonl:901:" in apply("\n".join([*lines, '{"name": "x']), "in.jsonl", status=2).stderr
    assert len(apply("\n".join(lines), "in.jsonl").json["changes"]) == 900


@pytest.mark.parametrize("none", [{"endpoints": []}, LIST | {"items": []}])
def test_an_explicitly_empty_input_means_none(apply, zones, none):
    apply(CLEAN)
    apply(yaml.dump_all([DEPLOYMENT, none]))
    assert zones.records() == []


def test_a_kustomization_beside_objects_removes_nothing(apply, zones):
    apply(yaml.dump_all(OBJECTS))
    result = apply(yaml.dump_all([KUSTOMIZATION, service("c", "192.0.2.3")]), status=3)
    assert "source-failed" in result.codes and "kubectl kustomize" in result.stderr
    assert zones.records() == BOTH + a_records(c="192.0.2.3")


def test_a_kustomize_folder_removes_nothing(apply, zones, tmp_path):
    apply(CLEAN)
    before, folder = zones.records(), tmp_path / "base"
    folder.mkdir()
    (folder / "kustomization.yaml").write_text("resources: [deployment.yaml]\n")
    (folder / "deployment.yaml").write_text(yaml.dump(DEPLOYMENT))
    flags = "-f", folder, "--owner", "me", *zones.provider
    assert "kubectl kustomize" in zones.clouddns("apply", *flags, status=2).stderr
    assert before and zones.records() == before


def test_a_controller_keeps_the_records_when_its_file_loses_all_names(zones, tmp_path):
    (tmp_path / "in.yaml").write_text(CLEAN)
    running = Controller(zones, "-f", "in.yaml")
    running.reaches(a="192.0.2.1", b="192.0.2.2")
    (tmp_path / "in.yaml").write_text(yaml.dump(DEPLOYMENT))
    assert "(Deployment)" in running.reports("source-failed")
    assert zones.records() == BOTH


def test_standard_input(apply, zones):
    assert "stdin:1: the file is empty" in apply(None, "-", status=2).stderr
    apply(None, "-", stdin=FORMS["list.json"])
    assert zones.records() == BOTH


def test_a_silent_pipe_obeys_the_timeout(zones, tmp_path):
    os.mkfifo(tmp_path / "pipe")
    flags = ["-f", "pipe", "--owner", "me", *zones.provider, "--timeout", "100ms"]
    assert "timed out" in zones.clouddns("plan", *flags, status=1).stderr


def test_a_folder_mounted_from_a_config_map(apply, zones, tmp_path):
    folder = tmp_path / "dns"
    (folder / "..2026").mkdir(parents=True)
    (folder / "..data").symlink_to("..2026")
    (folder / "README.md").write_text("not: input")
    assert "holds no .yaml" in apply(None, "dns", status=2).stderr
    (folder / "..2026" / "a.yml").write_text(yaml.dump(OBJECTS[0]))
    for name in ("a.yml", "b.jsonl"):
        (folder / name).symlink_to(f"..data/{name}")
    assert "dns/b.jsonl: No such file" in apply(None, "dns", status=2).stderr
    (folder / "..2026" / "b.jsonl").write_text(json.dumps(ENTRIES[1]))
    apply(None, "dns")
    assert zones.records() == BOTH


def laughs():
    lines = [f"  a{i}: &a{i} [{', '.join([f'*a{i - 1}'] * 9)}]" for i in range(1, 30)]
    return "\n".join(["kind: ConfigMap", "data:", "  a0: &a0 x", *lines])


@pytest.mark.parametrize(
    ("name", "make", "says"),
    [
        ("in.yaml", laughs, "aliases expand past the limit"),
        ("in.yaml", lambda: "a: " + "[" * 1_000_000, "nested deeper than the limit"),
        ("in.json", lambda: '{"a": [' + '"",' * 2_000_000 + "1]}", "limit of 64 MiB"),
        ("in.jsonl", lambda: "[" + " " * 5_000_000, "longer than the limit of 4 MiB"),
        ("in.yaml", None, "larger than the limit of 256 MiB"),
    ],
)
def test_limits_refuse_under_a_memory_cap(apply, tmp_path, name, make, says):
    def cap():
        # AddressSanitizer cannot start under a cap.
        if b"__asan_init" not in COMMAND.read_bytes():
            resource.setrlimit(resource.RLIMIT_DATA, (200 << 20, 200 << 20))

    with (tmp_path / name).open("w") as file:
        file.write(make() if make else CLEAN)
        file.truncate(None if make else 300 << 20)
    assert says in apply(None, name, status=2, preexec_fn=cap).stderr
