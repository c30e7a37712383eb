"""What release 1.0 stored opens whole."""

import shutil

import pytest
from harness import ROOT

FLAGS = "--provider", "zonefile:dir=zones"
OWNER = *FLAGS, "--owner", "release"


@pytest.fixture(autouse=True)
def stored(tmp_path):
    shutil.copytree(ROOT / "tests/release-1.0", tmp_path, dirs_exist_ok=True)


def test_its_markers_still_say_what_is_ours(clouddns, tmp_path):
    plan = clouddns.json("plan", "-f", "before.yaml", *OWNER, "--check")
    assert plan["problems"] == []
    (tmp_path / "none.yaml").write_text("endpoints: []")
    report = clouddns.json("apply", "-f", "none.yaml", *OWNER, "--allow-mass-delete")
    assert [change["action"] for change in report["changes"]] == ["delete"] * 12
    zone = (tmp_path / "zones/example.com.zone").read_text()
    assert "_clouddns" not in zone
    assert "mail" in zone


def test_its_saved_plan_applies(clouddns):
    clouddns("plan", "-f", "after.yaml", *OWNER, "--check", status=4)
    clouddns("apply", "--plan", "plan.json", *FLAGS)
    clouddns("plan", "-f", "after.yaml", *OWNER, "--check")
