"""The rows that compare `clouddns run` with external-dns, with and without its caches."""

import statistics
import time
from concurrent.futures import ProcessPoolExecutor

import cost
import peers
from table import ControllerLine, count, duration, megabytes
from testbed import HOUR, INTERVAL, Clouddns, ExternalDns, open_testbed

PROGRAMS = Clouddns(), ExternalDns(caches=False), ExternalDns(caches=True)
NAMES = 10_000
IDLE_MINUTES, CHANGES, EDITS = 3, 5, 20
SPEEDUP = 30  # where a measurement would take hours, all intervals are this many times shorter
# external-dns runs a second cycle for the events of its first listing. A measurement begins after
# that, and well away from the beginning of a timed cycle.
WARM_UP_SECONDS = 20


def for_each_program(measure):
    """They run at the same time, so that other work on the machine affects all of them alike."""
    peers.external_dns("controller")
    with ProcessPoolExecutor(len(PROGRAMS)) as pool:
        return list(pool.map(measure, PROGRAMS))


def line(work, form, values, most=None):
    """`most` limits the result of clouddns."""
    values = list(values)
    limit = (f"at most {most}", values[0] <= most) if most else ()
    return ControllerLine(work, [form(value) for value in values], *limit)


def median(costs, field):
    return statistics.median(getattr(each, field) for each in costs)


def measure_cold_start(program):
    with open_testbed(program, NAMES) as bed:
        restarts = [bed.run_once() for _ in range(3)]
        assert not bed.batches
    with open_testbed(program, 10, in_zone=False) as bed:
        cost.crowd(bed.cloud, 50_000)
        shared_zone = bed.run_once()
        assert all(bed.address(index) == cost.address(index) for index in range(10))
    return restarts, shared_zone


def cold_start():
    restarts, shared_zone = zip(*for_each_program(measure_cold_start), strict=True)
    yield line("cold start: requests", count, (median(each, "requests") for each in restarts))
    yield line("cold start: CPU time", duration, (median(each, "cpu_seconds") for each in restarts))
    yield line("cold start: wall time", duration, (median(each, "seconds") for each in restarts))
    work = "first start with 10 names beside 50,000 other records: requests"
    yield line(work, count, (each.requests for each in shared_zone), most=25)


def measure_running(program):
    with open_testbed(program, NAMES) as bed:
        bed.start()
        bed.wait_for_first_cycle()
        time.sleep(WARM_UP_SECONDS)
        idle = bed.idle(IDLE_MINUTES * 60)
        changes = [bed.change(number * 7919 % NAMES) for number in range(CHANGES)]
        return idle, changes, bed.peak_memory()


def running():
    idle, changes, memory = zip(*for_each_program(measure_running), strict=True)
    yield line("idle minute: requests", count, (each.requests / IDLE_MINUTES for each in idle), 3)
    yield line("idle minute: CPU time", duration, (x.cpu_seconds / IDLE_MINUTES for x in idle))
    yield line("one change: requests", count, (median(each, "requests") for each in changes), 1)
    yield line("one change: CPU time", duration, (median(each, "cpu_seconds") for each in changes))
    work = "one change: time until the write"
    yield line(work, duration, (median(each, "seconds") for each in changes))
    yield line("peak memory", megabytes, memory)


def repair_delays(bed, period):
    """Edit records at even steps through `period`, and give the seconds until each is repaired."""
    began, edited_at, delays = time.monotonic(), {}, {}

    def step():
        now = time.monotonic()
        if len(edited_at) < EDITS and now - began >= period * len(edited_at) / EDITS:
            # The stride spreads the names over the zone, in an order unrelated to the audit's.
            index = len(edited_at) * 7919 % NAMES
            with bed.cloud.server.lock:
                bed.cloud.zone.put(f"{cost.label(index)} A 300 203.0.113.1")
            edited_at[index] = now
        for index in edited_at.keys() - delays.keys():
            if bed.address(index) == cost.address(index):
                delays[index] = now - edited_at[index]
        return len(delays) == EDITS

    bed.until(step)
    return list(delays.values())


def measure_audit(program):
    speedup = 1 if program.reread_seconds == INTERVAL else SPEEDUP
    period = program.reread_seconds / speedup
    with open_testbed(program, NAMES) as bed:
        bed.start(interval=INTERVAL // speedup)
        bed.until(lambda: len(bed.requests) > 2 * NAMES / bed.cloud.server.route53.page_size)
        time.sleep(WARM_UP_SECONDS)
        requests = bed.idle(period).requests * HOUR / program.reread_seconds
        return requests, [speedup * seconds for seconds in repair_delays(bed, period)]


def audit():
    requests, delays = zip(*for_each_program(measure_audit), strict=True)
    yield line("idle hour: requests", count, requests)
    yield line("edit by hand: median time to repair", duration, map(statistics.median, delays))
    yield line("edit by hand: longest time to repair", duration, map(max, delays), most=HOUR)
