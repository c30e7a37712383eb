"""A Knot on loopback that serves a few zones, and stands in for a resolver."""

import contextlib
import time

import dns.message
import dns.query
from harness import require_program
from hosted import run_server


def write_zone(folder, zone, text, serial=1):
    head = f"$TTL 60\n@ SOA ns.example.com. me {serial} 60 60 60 3600\n"
    (folder / f"{zone}.zone").write_text(head + text)


@contextlib.contextmanager
def knot(folder, addresses, port, zones):
    for zone, text in zones.items():
        write_zone(folder, zone, text)
    listen = ", ".join(f"{address}@{port}" for address in addresses)
    (folder / "knot.conf").write_text(
        f"server:\n  listen: [{listen}]\n  rundir: {folder}\n  udp-workers: 1\n  tcp-workers: 1\n"
        f"database:\n  storage: {folder}\n"
        f"template:\n  - id: default\n    storage: {folder}\n    journal-content: none\n"
        "zone:\n" + "".join(f"  - domain: {zone}\n" for zone in zones)
    )
    command = [require_program("knotd", "knot"), "-c", folder / "knot.conf"]
    with run_server(command, port, addresses[0]) as server:
        deadline = time.monotonic() + 30
        for zone in zones:
            question = dns.message.make_query(zone, "SOA")
            while not dns.query.tcp(question, addresses[0], 10, port).answer:
                assert time.monotonic() < deadline, f"Knot did not load {zone}"
                time.sleep(0.02)
        yield server
