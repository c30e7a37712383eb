"""The requests of a long-running sync object, and how it learns of changes by others."""

import dns.message
import dns.rcode
from clouds import want
from cost import Stepper, endpoints, label
from name_servers import HEAD, KEY, Bind, rfc2136

A = "192.0.2.1"


def test_an_idle_cycle_is_one_query_a_zone_and_a_change_one_update(cloud):
    cloud.add_zone("example.org")
    cloud.use("example.com", "example.org")
    wanted = [*endpoints(300), {"name": "a.example.org", "targets": [A]}]
    with Stepper(cloud, wanted) as sync:
        assert sync.apply() == {"AXFR": 2, "UPDATE": 4}
        assert sync.timed() == {"IXFR": 2}
        assert [sync.timed() for _ in range(70)] == [{"SOA": 2}] * 70
        for changed in want(label(0), A), want(label(0), "to.example.net"):
            sync.want([changed, *wanted[1:]])
            assert (sync.apply(), sync.changes > 0) == ({"UPDATE": 1}, True)
        assert (sync.timed(), sync.changes) == ({"IXFR": 1, "SOA": 1}, 0)


def test_edits_by_others_are_found_in_one_cycle(cloud):
    with Stepper(cloud, endpoints(150)) as sync:
        sync.apply()
        sync.timed()
        right = cloud.zone.lines()
        cloud.zone.put(f"{label(0)} A 300 192.0.2.66", "theirs A 60 192.0.2.9")
        cloud.zone.remove(label(2), "A")
        cloud.zone.put(right[-1].replace(" 300 ", " 5 "))
        assert (sync.timed(), sync.changes) == ({"SOA": 1, "IXFR": 1, "UPDATE": 1}, 3)
        assert cloud.zone.lines() == [*right, "theirs A 60 192.0.2.9"]


def test_a_server_without_ixfr(on_bind):
    def refuse(request):
        response = dns.message.make_response(dns.message.from_wire(request, keyring=KEY))
        response.set_rcode(dns.rcode.NOTIMP)
        return [response.to_wire()]

    on_bind.server.before("IXFR", refuse, None)
    with Stepper(on_bind, [want("a", A)]) as sync:
        sync.apply()
        on_bind.zone.remove("a", "A")
        assert (sync.timed(), sync.changes) == ({"IXFR": 1, "AXFR": 1, "UPDATE": 1}, 1)


def test_a_zone_that_is_restored_from_a_file(clouddns, tmp_path_factory):
    folder = tmp_path_factory.mktemp("server")

    def restore(serial):
        primary.kill()
        (folder / "example.com.zone.jnl").unlink()
        (folder / "example.com.zone").write_text(HEAD.format(serial=serial))
        primary.start()

    with (
        Bind(folder, ["example.com"]) as primary,
        rfc2136(clouddns, primary) as cloud,
        Stepper(cloud, [want("a", A)]) as sync,
    ):
        sync.apply()
        sync.timed()
        restore(serial=1)
        sync.timed()
        assert primary.query("a.example.com", "A") == [A], "the serial went back"
        sync.timed()
        restore(serial=2)
        sync.want([want("a", "192.0.2.2")])
        sync.timed()
        assert primary.query("a.example.com", "A") == ["192.0.2.2"], "the serial stayed the same"


def test_a_full_transfer_is_repeated(on_bind):
    on_bind.use(full_transfer="1ms")
    with Stepper(on_bind, [want("a", A)]) as sync:
        sync.apply()
        assert "AXFR" in [kind for _ in range(20) for kind in sync.timed()]
