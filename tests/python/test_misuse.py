"""No sequence of calls may crash the process."""

import contextlib
import gc
import inspect
import random
from concurrent.futures import ThreadPoolExecutor

import clouddns
import pytest


def test_use_after_close(sync, wanted):
    sync.close()
    sync.close()
    with pytest.raises(clouddns.ClosedError):
        sync.apply(wanted)


def test_closed_endpoints_are_never_taken_for_none(sync, wanted):
    sync.apply_source("service/a/b", wanted)
    wanted.close()
    with pytest.raises(clouddns.ClosedError):
        sync.apply_source("service/a/b", wanted)
    assert "www.example.com" in sync.export(clouddns.Format.TEXT)


def test_a_child_outlives_its_parent(provider, wanted):
    sync = clouddns.Sync(provider, "me")
    provider.close()
    plan = sync.plan(wanted)
    changes = plan.changes
    del sync
    wanted.close()
    gc.collect()
    first = changes[0]
    plan.close()
    assert first.after.targets == ("192.0.2.1",)
    with pytest.raises(clouddns.ClosedError):
        changes[0]


@pytest.mark.parametrize(
    "name, target, settings",
    [
        ("a.example.com\0x", "192.0.2.1", {}),
        ("a.example.com", "192.0.2.1\0", {}),
        ("a.example.com", "192.0.2.1", {"set_id": "x\0y"}),
    ],
)
def test_a_nul_is_refused_and_so_is_the_state_that_lacks_the_name(
    sync, wanted, name, target, settings
):
    with pytest.raises(ValueError, match="NUL"):
        wanted.add(name, target, **settings)
    with pytest.raises(clouddns.InvalidError, match="incomplete"):
        sync.apply(wanted)


@pytest.mark.parametrize("key", ["zone", "zone_tag", "domain"])
def test_an_empty_scope_is_not_everything(provider, key):
    with pytest.raises(clouddns.InvalidError, match=f"{key} .*empty"):
        clouddns.Sync(provider, "me", **{key: []})
    clouddns.Sync(provider, "me", exclude_domain=[], **{key: None})


def test_a_good_list_of_nodes_makes_up_for_a_refused_one():
    groups = clouddns.Groups("k8s-ig")
    with pytest.raises(ValueError, match="NUL"):
        groups.set_instances(["b/a\0"])
    groups.set_instances(["b/a"])
    steps = groups.diff(clouddns.Backends(""))
    assert [step.action for step in steps] == ["create-group", "add-members"]


def test_threads_share_a_sync(sync):
    def reconcile(number):
        wanted = clouddns.Endpoints()
        wanted.add(f"web-{number}.example.com", "192.0.2.1")
        return len(sync.apply_source(f"service/default/web-{number}", wanted).changes)

    with ThreadPoolExecutor(8) as pool:
        assert sum(pool.map(reconcile, range(200))) == 200


def test_threads_fill_one_desired_state(wanted):
    def add(number):
        with contextlib.suppress(clouddns.BusyError):
            wanted.add(f"web-{number}.example.com", "192.0.2.1")
            return 1
        return 0

    with ThreadPoolExecutor(8) as pool:
        added = sum(pool.map(add, range(20_000)))
    assert len(wanted) == added + 1 > 1


# It would talk to a cluster. No Waiter is made, which would ask a resolver.
UNCALLED = {"add_cluster"}
PLAIN = ["www.example.com", "example.com", "service/a/b", "endpoints: []", "A", "", "a\0b", None]
PLAIN += [["192.0.2.1"], [], 0, 1, 2, -1, 2**70, 1.5, b"bytes", object()]


def fresh_objects():
    provider = clouddns.Provider.open("memory:zone=example.com")
    sync, wanted, source = clouddns.Sync(provider, "me"), clouddns.Endpoints(), clouddns.Source()
    wanted.add("www.example.com", "192.0.2.1")
    source.add_text("in.yaml", "endpoints: []")
    made = [provider, sync, wanted, source, sync.plan(wanted), provider.list_zones()]
    made += [clouddns.Context(), clouddns.Records(), clouddns.Planner("me"), made[-1][0]]
    return made + [clouddns.Controller(once=True), clouddns.Groups("k8s-ig")]


def call_at_random(chance, objects):
    """Whether the call worked. Most arguments are of the kind that is asked for."""
    subject = chance.choice(objects)
    name = chance.choice(
        [each for each in dir(subject) if each[0] != "_" and not each.endswith("_async")]
    )
    if name in UNCALLED or (name == "close" and chance.random() < 0.7):
        return False
    try:
        result = getattr(subject, name)
        if inspect.ismethod(result):
            parameters = inspect.signature(result).parameters
            arguments = []
            for each in parameters.values():
                fitting = [it for it in objects if type(it).__name__ in str(each.annotation)]
                if each.kind is each.POSITIONAL_OR_KEYWORD:
                    pools = [fitting or PLAIN] * 8 + [objects, PLAIN]
                    arguments.append(chance.choice(chance.choice(pools)))
            result = result(*arguments, **({"timeout": 0.005} if "timeout" in parameters else {}))
    except (clouddns.Error, TypeError, ValueError):
        return False
    if type(result).__module__ == "clouddns._api":
        objects.append(result)
    return True


@pytest.mark.parametrize("threads", [1, 4])
def test_calls_at_random(threads):
    def run(seed, objects):
        chance = random.Random(seed)
        return sum(call_at_random(chance, objects) for _ in range(200))

    worked = 0
    with ThreadPoolExecutor(threads) as pool:
        for seed in range(0, 120, threads):
            seeds = range(seed, seed + threads)
            worked += sum(pool.map(run, seeds, [fresh_objects()] * threads))
    assert worked > 4000
