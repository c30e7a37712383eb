"""The package under asyncio."""

import asyncio
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import clouddns
import pytest
from clouddns import Operation, Status


def endpoints(name):
    wanted = clouddns.Endpoints()
    wanted.add(name, "192.0.2.1")
    return wanted


class RefusingExecutor(ThreadPoolExecutor):
    def submit(self, *_args, **_options):
        raise AssertionError("the default executor was used")


def test_many_calls_run_without_the_default_executor(sync):
    async def main():
        asyncio.get_running_loop().set_default_executor(RefusingExecutor())
        calls = [
            sync.apply_source_async(f"a/{i}", endpoints(f"n{i}.example.com")) for i in range(50)
        ]
        return await asyncio.gather(*calls)

    names = [report.changes[0].name for report in asyncio.run(main())]
    assert names == [f"n{i}.example.com" for i in range(50)]


@pytest.mark.parametrize("cancels", [1, 3])
def test_a_cancelled_task_ends_its_call_before_it_returns(provider, sync, wanted, cancels):
    async def main():
        provider.inject_fault(Operation.WRITE, Status.OK, delay=60, times=1)
        with clouddns.Context() as shared:
            task = asyncio.create_task(sync.apply_async(wanted, context=shared))
            await asyncio.sleep(0.1)
            for _ in range(cancels):
                task.cancel()
                await asyncio.sleep(0)
            with pytest.raises(asyncio.CancelledError):
                await task
            wanted.add("b.example.com", "192.0.2.2")  # It would be busy.
            return await sync.apply_async(wanted, context=shared)

    began = time.monotonic()
    assert len(asyncio.run(main()).changes) == 2
    assert time.monotonic() - began < 30


def test_timeouts_and_errors_reach_the_task(provider, sync, wanted):
    async def main():
        provider.inject_fault(Operation.LIST_ZONES, Status.OK, delay=60, times=2)
        with pytest.raises(asyncio.TimeoutError):
            await asyncio.wait_for(sync.plan_async(wanted), 0.2)
        provider.inject_fault(Operation.LIST_ZONES, Status.OK, delay=60)
        with pytest.raises(clouddns.TimeoutError):
            await sync.plan_async(wanted, timeout=0.05)
        provider.clear_faults()
        provider.inject_fault(Operation.LIST_ZONES, Status.CREDENTIALS, message="expired")
        with pytest.raises(clouddns.CredentialsError, match="expired"):
            await provider.list_zones_async()

    asyncio.run(main())


def test_results_are_an_async_iterator_and_stop_ends_the_controller(sync, wanted):
    async def main():
        controller, context = clouddns.Controller(queue_results=True), clouddns.Context()
        running = asyncio.create_task(controller.run_objects_async(sync, context=context))
        controller.finish_listing()
        controller.set_object("site/web", wanted, generation=7)
        seen = []
        async for result in controller.results():
            seen.append((result.generation, result.is_removed, result.verdicts[0].name))
            if result.is_removed:
                break
            threading.Thread(target=controller.remove_object, args=["site/web"]).start()
        context.stop()
        await running
        return seen

    assert asyncio.run(main()) == [(7, False, "www.example.com"), (0, True, "www.example.com")]


def test_results_need_the_queue():
    async def first():
        await anext(clouddns.Controller().results())

    with pytest.raises(clouddns.InvalidError, match="queue_results"):
        asyncio.run(first())


def run_once(sync, names):
    controller = clouddns.Controller(queue_results=True, once=True)
    for name in names:
        controller.set_object(f"site/{name}", endpoints(f"{name}.example.com"))
    controller.finish_listing()
    controller.run_objects(sync)
    return controller


def test_a_break_loses_no_result(sync):
    controller = run_once(sync, "abc")

    async def main():
        return [(await asyncio.wait_for(anext(controller.results()), 10)).source for _ in "abc"]

    assert asyncio.run(main()) == ["site/a", "site/b", "site/c"]


def test_closing_the_controller_ends_its_results(sync):
    controller = run_once(sync, "a")

    async def main():
        async for _ in controller.results():
            threading.Timer(0.05, controller.close).start()

    asyncio.run(asyncio.wait_for(main(), 10))
    with pytest.raises(clouddns.ClosedError):
        asyncio.run(main())


def test_an_object_that_the_binding_refuses_keeps_its_records(sync):
    run_once(sync, "abcd")
    closed, incomplete = clouddns.Endpoints(), clouddns.Endpoints()
    closed.close()
    with pytest.raises(TypeError):
        incomplete.add("c.example.com", [7])
    controller = clouddns.Controller(once=True)
    for name, given, generation in [
        ("a", None, 1),
        ("b", closed, 1),
        ("c", incomplete, 1),
        ("d", endpoints("d.example.com"), object()),
    ]:
        with pytest.raises((TypeError, clouddns.InvalidError)):
            controller.set_object(f"site/{name}", given, generation=generation)
    controller.finish_listing()
    controller.run_objects(sync)
    assert controller.changes == 0
