"""Looking at the zones, undoing an apply, and reading a configuration file."""

import json

import clouddns
import pytest


def test_an_apply_is_listed_and_undone(sync, wanted):
    report = sync.apply(wanted)
    (owner,) = json.loads(sync.list_owners(None, format=clouddns.Format.JSON))["owners"]
    assert (owner["owner"], owner["records"][0]["name"]) == ("me", "www.example.com")
    assert "owner me" in sync.explain(None, "www.example.com")
    undo = sync.plan_undo(report)
    sync.apply_plan(undo)
    assert sync.list_owners(None) == "No owner: 0 record sets\n"
    with pytest.raises(clouddns.StaleError):
        sync.apply_plan(undo)
    with pytest.raises(clouddns.InvalidError, match="report of an apply"):
        sync.plan_undo(sync.plan(wanted))


def test_a_configuration_file_gives_settings_and_their_locations(tmp_path):
    file = tmp_path / "sync.yaml"
    file.write_text("policy: sync\ndomain: [a.example, b.example]\n")
    with clouddns.ConfigFile.open(str(file)) as read:
        assert list(read.settings) == ["policy=sync", "domain=a.example", "domain=b.example"]
        assert read.locations[2] == f"{file}:2"
