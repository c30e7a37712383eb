"""--config and the CLOUDDNS_* variables."""

import json

import pytest
from manual import samples
from zonefiles import endpoint

USUAL = "provider: zonefile:dir=zones\nowner: me\nfile: me.json\n"


@pytest.fixture
def run(clouddns, zones):
    """Runs a command with a configuration file, where a and b are wanted."""
    zones.flags([endpoint("a", "192.0.2.1"), endpoint("b", "192.0.2.2")])

    def with_config(command, text, *args, **options):
        (clouddns.folder / "c.yaml").write_bytes(text if isinstance(text, bytes) else text.encode())
        return clouddns(command, "--config", "c.yaml", *args, **options)

    return with_config


def names(result):
    return "".join(change["name"][0] for change in result.json["changes"])


def test_a_flag_wins_over_a_variable_and_that_over_the_file(run):
    text = USUAL + "output: json\ndomain: [a.example.com, b.example.com]\n"
    env = {"CLOUDDNS_DOMAIN": "b.example.com", "CLOUDDNS_OWNER": "you"}
    assert names(run("plan", text, env={"CLOUDDNS_DOMAIN": ""})) == "ab"
    result = run("plan", text, env=env)
    assert (names(result), result.json["owner"]) == ("b", "you")
    assert names(run("plan", text, "--domain", "a.example.com", env=env)) == "a"
    run("plan", text + "check: true\n", status=4)
    run("plan", text + "check: true\n", "--check=false")


def test_variables_alone_are_enough(run, clouddns):
    env = {"CLOUDDNS_PROVIDER": "zonefile:dir=zones,private=true", "CLOUDDNS_OWNER": "me"}
    env |= {"CLOUDDNS_FILE": "me.json", "CLOUDDNS_DOMAIN": "a.example.com\nb.example.com\n"}
    assert names(clouddns("plan", "-o", "json", env=env)) == "ab"
    run("plan", USUAL)
    assert names(clouddns("plan", "-o", "json", env={"CLOUDDNS_CONFIG": "c.yaml"})) == "ab"
    message = clouddns("plan", env=env | {"CLOUDDNS_CHECK": "1"}, status=2).stderr
    assert "CLOUDDNS_CHECK: check takes true or false" in message


def test_one_file_serves_all_commands(run, zones):
    text = USUAL + "interval: 5s\nwait: true\ndry-run: false\n"
    run("plan", text, "--save", "plan.json")
    run("apply", text, "--plan", "plan.json")
    run("run", text, "--once")
    assert "a.example.com" in run("export", text).stdout
    assert len(zones.records()) == 2


def test_the_manuals_file_is_accepted(run, clouddns):
    text = next(sample.text for sample in samples("yml") if sample.page == "command.md")
    assert (
        names(
            run(
                "plan", text, "-f", "me.json", "--provider", "memory:zone=example.com", "-o", "json"
            )
        )
        == "ab"
    )


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_is_read_as_people_save_it(run, encoding):
    run("plan", ("# DNS\n" + USUAL).replace("\n", " \r\n").encode(encoding))


def test_json_and_long_lists(run):
    domains = [f"{name}.example.com" for name in ["a", *range(200)]]
    text = json.dumps({"provider": "zonefile:dir=zones", "owner": "me", "domain": domains})
    assert names(run("plan", text, "-f", "me.json", "-o", "json")) == "a"


@pytest.mark.parametrize(
    ("line", "says"),
    [
        ("domian: a.example.com", 'c.yaml:4: unknown key "domian"; did you mean "domain"?'),
        ("max_delete: 3", 'c.yaml:4: unknown key "max_delete"; did you mean "max-delete"?'),
        ("txt-owner-id: x", 'c.yaml:4: unknown key "txt-owner-id"'),
        ("domain: []", 'c.yaml:4: "domain" has no value'),
        ("domain:", 'c.yaml:4: "domain" has no value'),
        ("lookup: {elb: hunter2}", 'c.yaml:4: "lookup" takes a value or a list of values'),
        ("owner: you", 'c.yaml:4: "owner" is also on line 2'),
        ("policy: upsert", "c.yaml:4: policy takes sync, upsert-only or create-only"),
        ("max-delete: [1, 2]", "c.yaml:4: max-delete is given twice"),
        ("config: other.yaml", 'c.yaml:4: "config" cannot be set in a file'),
        ("txt-aes-key: 'hunter2", "c.yaml:"),
        ("dry-run: true", "c.yaml:4 asks for a dry run"),
    ],
)
def test_a_mistake_names_its_line(run, zones, line, says):
    message = run("apply", f"{USUAL}{line}\n", status=2).stderr
    assert says in message and "hunter2" not in message
    assert zones.records() == []


def test_the_wrong_file_is_refused(run, clouddns):
    assert "empty" in run("plan", "# nothing\n", status=2).stderr
    assert "is a list" in run("plan", "- --owner=me\n", status=2).stderr
    assert "gone.yaml" in clouddns("plan", "--config", "gone.yaml", status=2).stderr


def test_a_command_with_another_programs_flags_passes_over_no_key(run):
    assert 'unknown key "label-filter"' in run("mate", "label-filter: a=b\n", status=2).stderr


def test_a_dry_run_variable_stops_apply(run, zones):
    run("apply", USUAL, env={"CLOUDDNS_DRY_RUN": "true"}, status=2)
    run("run", USUAL, "--once", env={"CLOUDDNS_DRY_RUN": "true"})
    assert zones.records() == []


def test_a_misspelt_variable_gets_a_warning(run):
    from_kubernetes = {"CLOUDDNS_PORT": "tcp://192.0.2.1:7979", "CLOUDDNS_SERVICE_HOST": "x"}
    assert run("plan", USUAL, env=from_kubernetes | {"CLOUDDNS_LISTEN": ":1"}).stderr == ""
    message = run("plan", USUAL, env={"CLOUDDNS_DOMIAN": "a.example.com"}).stderr
    assert "CLOUDDNS_DOMIAN sets no flag; did you mean CLOUDDNS_DOMAIN?" in message


def test_a_providers_usual_name_is_suggested(run):
    assert 'did you mean "route53"' in run("export", "provider: aws\n", status=2).stderr
