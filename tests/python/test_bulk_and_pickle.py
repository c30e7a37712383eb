"""Adding endpoints in bulk, and pickling reports."""

import pickle

import clouddns
import pytest


def test_add_many_gives_the_same_endpoints_as_add():
    items = [
        ("Bücher.example.com", ["192.0.2.2", "192.0.2.1"]),
        ("one.example.com", "192.0.2.3"),
        ("pending.example.com", None),
        ("bad..example.com", iter(["192.0.2.4"])),
        ("t.example.com", ["", "a\nb\udcff"], {"type": "TXT", "ttl": 5, "strings": ['"x" "y"']}),
    ]
    many, single = clouddns.Endpoints(), clouddns.Endpoints()
    many.add_many(iter(items), ttl=60, source="a/b")
    many.add_many([])
    items[3] = ("bad..example.com", ["192.0.2.4"])
    for name, targets, *own in items:
        single.add(name, targets, **{"ttl": 60, "source": "a/b", **dict(*own)})
    assert len(many) == 5 and list(many) == list(single)


def broken_listing():
    yield "a.example.com", "192.0.2.1"
    raise ConnectionError("the listing broke")


@pytest.mark.parametrize(
    ("items", "error", "said"),
    [
        ([("a.example.com", [1])], TypeError, "must be a str, not 1"),
        ([("a.example.com", ["192.0.2.1\0x"])], ValueError, "NUL"),
        (["ab"], TypeError, "is not .name, targets."),
        ({"ab": "192.0.2.1"}, TypeError, "is not .name, targets."),
        ([("a.example.com", [], {"tll": 1})], clouddns.InvalidError, "ttl"),
        (broken_listing(), ConnectionError, "broke"),
    ],
)
def test_endpoints_that_missed_an_item_remove_nothing(sync, wanted, items, error, said):
    with pytest.raises(error, match=said):
        wanted.add_many(items)
    with pytest.raises(clouddns.InvalidError, match="incomplete"):
        sync.apply(wanted)


def test_a_report_survives_pickling(sync, wanted):
    wanted.add("www.example.org", "192.0.2.1")
    wanted.declare_zone("example.net")
    report = sync.apply(wanted)
    with pickle.loads(pickle.dumps(pickle.loads(pickle.dumps(report)))) as copy:
        assert isinstance(copy, clouddns.Plan)
        for name in "changes", "zone_changes", "problems", "verdicts", "owner", "has_errors":
            assert getattr(copy, name) and getattr(copy, name) == getattr(report, name)
        assert str(copy) == str(report)
        assert copy.render(clouddns.Format.JSON) == report.render(clouddns.Format.JSON)
        with pytest.raises(clouddns.InvalidError, match="is a copy"):
            sync.apply_plan(copy)


def test_an_error_is_pickled_with_its_partial_report(provider, sync, wanted):
    provider.inject_fault(clouddns.Operation.WRITE, clouddns.Status.CREDENTIALS, message="expired")
    with pytest.raises(clouddns.CredentialsError) as caught:
        sync.apply(wanted)
    copy = pickle.loads(pickle.dumps(caught.value))
    assert "expired" in str(copy) and copy.partial.changes[0].name == "www.example.com"


def test_other_reports_survive_pickling(provider):
    reference = "elb://us-east-1/web"
    provider.set_lookup(reference, "web.example.net", alias_zone="Z26", internal=True)
    lookup = pickle.loads(pickle.dumps(provider.resolve(reference)))
    assert (lookup.alias_zone, lookup.scheme) == ("Z26", clouddns.Scheme.INTERNAL)
    backends = clouddns.Backends(reference)
    backends.add("balancer", reference, ["type=network", "zone=us-east-1a", "region=us-east-1"])
    assert backends.balancers[0].type is clouddns.LoadBalancerType.NETWORK
    coverage = clouddns.Coverage(backends)
    copy = pickle.loads(pickle.dumps(coverage))
    assert str(copy) == str(coverage) and list(copy.steps) == list(coverage.steps)
