"""NS records, their glue, and the names that they would hide."""

import pytest
from clouds import want

DELEGATION = want("sub", "ns1.sub.example.com", type="NS")
GLUE = want("ns1.sub", "192.0.2.53")
WITH_GLUE = ["ns1.sub A 300 192.0.2.53", "sub NS 300 ns1.sub.example.com."]


@pytest.mark.parametrize("label", ["sub", "a.b.sub"])
@pytest.mark.parametrize("padding", [0, 1500])
def test_a_delegation_may_not_hide_someone_elses_record(cloud, label, padding):
    cloud.zone.put(*(f"pad{i} A 300 192.0.2.9" for i in range(padding)))
    cloud.sync([want(label, "192.0.2.1")], owner="you")
    message = cloud.blocked([want("sub", "ns.example.net", type="NS")], by="not-owned")
    assert f"{label}.example.com" in message and "belongs to you" in message
    assert not [line for line in cloud.zone.lines() if " NS " in line]


def test_glue_made_by_hand_and_similar_names_are_not_hidden(cloud):
    cloud.zone.put(WITH_GLUE[0], "notsub A 300 192.0.2.1")
    cloud.sync([DELEGATION])
    assert WITH_GLUE[1] in cloud.zone.lines()


def test_glue_goes_to_the_parent_and_other_names_do_not(cloud):
    cloud.blocked([DELEGATION, GLUE, want("www.sub", "192.0.2.1")], by="no-zone")
    assert cloud.zone.lines() == WITH_GLUE


def test_glue_goes_to_the_parent_and_to_the_child(cloud):
    child = cloud.add_zone("sub.example.com")
    cloud.sync([DELEGATION, GLUE])
    assert (cloud.zone.lines(), child.lines()) == (WITH_GLUE, ["ns1 A 300 192.0.2.53"])


def test_an_export_with_glue_is_accepted_and_changes_no_record(cloud):
    cloud.zone.put(*WITH_GLUE)
    exported = cloud.clouddns("export", "--provider", cloud.spec).stdout
    result = cloud.sync(exported, "--adopt", "unowned")
    assert [change["action"] for change in result.json["changes"]] == ["adopt", "adopt"]
    assert cloud.zone.lines() == WITH_GLUE


@pytest.mark.parametrize("lost", ["copy", "delegation"])
def test_a_saved_plan_is_stale_once_the_reason_for_a_removal_is_gone(cloud, lost):
    wanted = [want("a.sub", "192.0.2.1")]
    cloud.sync(wanted)
    child = cloud.add_zone("sub.example.com")
    cloud.sync(wanted)
    cloud.zone.put("sub NS 300 ns.example.net.")
    [change] = cloud.run("plan", wanted, "--save", "plan.json").json["changes"]
    assert (change["action"], change["zone"]) == ("delete", "example.com")
    if lost == "copy":
        child.remove("a", "A")
    else:
        cloud.zone.remove("sub", "NS")
    refused = cloud.clouddns("apply", "--plan", "plan.json", "--provider", cloud.spec, status=1)
    assert "out of date" in refused.stderr
    assert "a.sub A 300 192.0.2.1" in cloud.zone.lines()
