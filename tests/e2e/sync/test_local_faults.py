"""A fault of one name, zone or provider costs few requests, and does not hold up the rest."""

import pytest
from clouds import Route53, many, want
from cost import CYCLES_IN_AUDIT, Stepper, crowd
from hosted import WRITE
from load import FAULTS, A, B, Running, start_beside_fault, start_first_sync, writes_to
from objects import service
from servers.aws import Refusal
from servers.kubernetes import ApiServer


@pytest.fixture
def route53(clouddns, aws):
    return Route53(clouddns, aws)


@pytest.fixture
def cluster():
    with ApiServer() as server:
        yield server


def set_quota(cloud, sets):
    if isinstance(cloud, Route53):
        cloud.zone.stored.quota = sets
    else:
        cloud.server.dns.quota["rrsetsPerManagedZone"] = sets


@pytest.mark.parametrize("fault", FAULTS)
def test_a_healthy_zone_is_written_while(route53, cluster, fault):
    running, _ = start_beside_fault(route53, cluster, FAULTS[fault], 30)
    running.publish("web", A)
    running.publish("web", B)
    assert len(writes_to(route53, route53.zone)) == 2


def test_a_change_overtakes_a_first_sync_and_a_deleted_service_is_never_published(route53, cluster):
    route53.server.route53.throttle(speedup=5)
    running = start_first_sync(route53, cluster, 2500)
    batches = route53.server.route53.batches
    before = len(batches)
    cluster.delete(service("bulk-02499", A))
    running.publish("fresh", B)
    names = [{record.name for _, record in changes} for _, changes in batches[before:]]
    assert "fresh.example.com." in set().union(*names[:2])
    assert running.address("bulk-02498") is None
    assert "are still waiting" in running.file.read_text()
    route53.server.route53.change_bucket = None
    running.until(lambda: running.address("bulk-02498"), seconds=60)
    assert not any("bulk-02499" in record.name for _, all in batches for _, record in all)


def test_a_full_zone_costs_few_writes_and_updates_go_on(cloud):
    cloud.server.denied |= {"GetHostedZoneLimit", "dns.projects.get"}
    cloud.sync(many(2, "old"))
    set_quota(cloud, 406)
    wanted = many(2, "old") + many(1200)
    with Stepper(cloud, wanted) as sync:
        sync.apply()
        assert 0 < sum(bool(write.refusal) for write in cloud.writes()) <= 25
        assert all(sync.timed().get("write", 0) <= 2 for _ in range(20))
        assert len(cloud.zone.lines()) == 202
        sync.want([want("old0", B), *wanted[2:]])
        sync.timed()
        assert [line for line in cloud.zone.lines() if "old" in line] == [f"old0 A 300 {B}"]
        set_quota(cloud, 10_000)
        for _ in range(CYCLES_IN_AUDIT):
            sync.timed()
        assert len(cloud.zone.lines()) == 1201


def test_plan_warns_before_a_zone_is_full(cloud):
    assert cloud.run("plan", many(4000)).codes == []
    assert cloud.run("plan", many(4800)).codes == ["zone-quota"]


def test_names_that_are_always_rejected_are_tried_less_and_less(cloud):
    cloud.refuse(*(endpoint["name"] for endpoint in many(50, "bad")))
    with Stepper(cloud, many(50, "bad") + many(50)) as sync:
        for _ in range(5):
            sync.timed()
        assert len(cloud.zone.lines()) == 50
        hour = sum(sync.timed().get("write", 0) for _ in range(CYCLES_IN_AUDIT))
        assert 0 < hour < CYCLES_IN_AUDIT
        cloud.refuse()
        sync.want([want("bad7", B), *many(50)])
        sync.apply()
        assert f"bad7 A 300 {B}" in cloud.zone.lines()


def always_exists(request):
    record = "[name='n7.example.com.', type='A']"
    message = f"Tried to create resource record set {record} but it already exists"
    return b">n7.example.com" in request.body and Refusal("InvalidChangeBatch", [message])


@pytest.mark.parametrize("words", ["is not authorized to perform", "but it already exists"])
def test_one_name_fails_alone_with_the_words_of_the_provider(route53, words):
    if "authorized" in words:
        route53.server.route53.denied_names.add("n7.example.com")
    else:
        route53.server.before(WRITE, always_exists, None)
    (problem,) = route53.run("apply", many(40), status=3).json["problems"]
    assert problem["name"] == "n7.example.com" and words in problem["message"]
    assert len(route53.zone.lines()) == 39
    assert len(route53.writes()) <= 25


def test_two_replicas_report_no_record_of_each_other_as_foreign(cloud, cluster):
    crowd(cloud, 4000)
    cluster.put(service("first", A))
    replicas = [Running(cloud, cluster, "--interval", "1s") for _ in range(2)]

    def published(address):
        labels = [f"new-{i}" for i in range(40)]
        return {f"{label} A 300 {address}" for label in labels} <= set(cloud.zone.lines())

    replicas[0].until(lambda: cluster.count("services", "watch") >= 2 and cloud.writes())
    for address in A, B:
        for i in range(40):
            cluster.put(service(f"new-{i}", address))
        replicas[0].until(lambda address=address: published(address))
    for replica in replicas:
        assert "not-owned" not in replica.file.read_text()
        assert "drift" not in replica.file.read_text()
