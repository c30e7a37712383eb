"""What release 1.1 stored opens whole."""

import json
import shutil

import pytest
from clouds import want
from harness import ROOT
from servers.webhook import Stored, Webhook
from webhooks import WebhookCloud

CONFIG = "--config", "config.yaml"
HELD = "--provider", "zonefile:dir=held", "--owner", "release"


@pytest.fixture(autouse=True)
def stored(tmp_path):
    shutil.copytree(ROOT / "tests/release-1.1", tmp_path, dirs_exist_ok=True)
    (tmp_path / "none.yaml").write_text("endpoints: []")


def records(folder):
    """The lines that clouddns has written, markers included."""
    lines = (folder / "example.com.zone").read_text().splitlines()
    return sorted(line for line in lines if "example.com. " in line)


def test_its_markers_still_say_what_is_ours(clouddns, tmp_path):
    assert clouddns.json("plan", "-f", "before.yaml", *CONFIG, "--check")["problems"] == []
    clouddns("apply", "-f", "none.yaml", *CONFIG)
    *values, marker = records(tmp_path / "zones")
    assert values == [f"pool.example.com. 300 IN A 192.0.2.{host}" for host in (21, 30)]
    assert " owner=other " in marker


def test_another_cluster_removes_nothing(clouddns):
    result = clouddns("apply", "-f", "none.yaml", *CONFIG, "--cluster-id", "us", "-o", "json")
    assert result.json["changes"] == []
    assert set(result.codes) == {"owner-clash"}


@pytest.mark.parametrize("invalid", ["blue", "green"])
def test_each_source_of_its_merged_set_is_known(clouddns, tmp_path, invalid):
    text = (tmp_path / "before.yaml").read_text()
    spec = f"{invalid}, namespace: default}}\nspec: "
    (tmp_path / "broken.yaml").write_text(text.replace(spec, spec + "7 # "))
    plan = clouddns("plan", "-f", "broken.yaml", *CONFIG, "-o", "json", status=3)
    assert plan.json["changes"] == []


def test_its_saved_plan_applies_and_its_undo_plan_reverses_that(clouddns, tmp_path):
    before = records(tmp_path / "zones")
    clouddns("apply", "--plan", "plan.json", "--provider", "zonefile:dir=zones")
    clouddns("plan", "-f", "after.yaml", *CONFIG, "--check")
    assert records(tmp_path / "zones") != before
    clouddns("apply", "--plan", "undo.json", "--provider", "zonefile:dir=zones")
    assert records(tmp_path / "zones") == before


def test_its_hold_lasts(clouddns, tmp_path):
    # Without the stored counts, 12 removals among 52 names would be within the limit.
    before = records(tmp_path / "held")
    result = clouddns("apply", "-f", "held/wrong.yaml", *HELD, "-o", "json", status=3)
    assert result.codes == ["mass-delete"]
    assert records(tmp_path / "held") == before


@pytest.mark.parametrize(
    ("confirmation", "deletes"), [(["--allow-mass-delete"], 12), (["-f", "held/right.yaml"], 0)]
)
def test_its_hold_can_be_ended(clouddns, tmp_path, confirmation, deletes):
    report = clouddns.json("apply", "-f", "held/wrong.yaml", *HELD, *confirmation)
    assert [change["action"] for change in report["changes"]] == ["delete"] * deletes
    assert "v=1 hold" not in str(records(tmp_path / "held"))


@pytest.mark.parametrize("targets", [["192.0.2.1"], ["192.0.2.2"], []])
def test_its_interrupted_write_is_no_edit_by_hand(clouddns, tmp_path, targets):
    with Webhook() as server:
        hook = WebhookCloud(clouddns, server)
        for each in json.loads((tmp_path / "interrupted.json").read_text()):
            key = each["dnsName"], each["recordType"]
            server.sets[key] = Stored(each["targets"], each.get("recordTTL", 0))
        hook.sync([want("www", target) for target in targets])
        assert hook.zone.values() == [f"www A {target}" for target in targets]
        assert "next=" not in str(server.sets)
