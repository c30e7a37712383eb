"""The `async` forms of blocking calls, and a controller's results as an async iterator."""

from __future__ import annotations

import asyncio
import contextlib
import contextvars
import functools
import threading
from collections import deque
from collections.abc import AsyncIterator, Callable
from concurrent.futures import Future
from typing import TYPE_CHECKING, TypeVar, cast

from ._call import Call
from ._errors import InvalidError
from ._native import ffi, lib
from ._objects import ClosedError, Object

if TYPE_CHECKING:
    from ._api import Context, Controller, ObjectResult

T = TypeVar("T")


def start_thread(work: Callable[[], T]) -> asyncio.Future[T]:
    """A thread for each call, as in Go: in a pool, a long wait would delay every other call."""
    future: Future[T] = Future()

    def run() -> None:
        try:
            future.set_result(work())
        except BaseException as error:
            future.set_exception(error)

    variables = contextvars.copy_context()
    threading.Thread(target=variables.run, args=(run,), name="clouddns", daemon=True).start()
    return asyncio.wrap_future(future)


def derive(parent: Context | None, kind: type[Context]) -> Context:
    with Call() as call:
        pointer = ffi.NULL if parent is None else call.read(parent, kind, "context")
        if parent is not None and not parent._owned:
            raise InvalidError("the context of a callback cannot be used in an async call")
        out = call.out(kind)
        call.finish(lib.clouddns_context_derive(pointer, ffi.NULL, ffi.NULL, out, call.cause))
        return call.made(kind)


async def in_thread(call: Callable[[Context], T], parent: Context | None, kind: type[Context]) -> T:
    """When the task is cancelled, so is the call, and the task waits until the call has ended."""
    context = derive(parent, kind)
    owners = [parent._open()] if parent is not None else []  # the parent must outlive its child

    def work() -> T:
        try:
            return call(context)
        finally:
            context.close()
            owners.clear()

    done = start_thread(work)
    try:
        await asyncio.wait([done])
    except asyncio.CancelledError as cancelled:
        with contextlib.suppress(InvalidError):
            context.cancel()
        while not done.done():
            with contextlib.suppress(asyncio.CancelledError):
                await asyncio.wait([done])
        error = done.exception()
        partial = done.result() if error is None else getattr(error, "partial", None)
        cancelled.__dict__["clouddns_partial"] = partial
        raise
    return done.result()


class StreamsResults(Object):
    @functools.cached_property
    def _undelivered(self) -> deque[ObjectResult]:
        """Taken from C but not yielded. They are kept here, so that a `break` loses none."""
        return deque()

    @property
    def _waiting(self) -> dict[asyncio.Event, asyncio.AbstractEventLoop]:
        # Unlike cached_property, this gives two threads the same object.
        return cast(
            "dict[asyncio.Event, asyncio.AbstractEventLoop]", vars(self).setdefault("_events", {})
        )

    def close(self) -> None:
        """Free it, as soon as no call is using it. That also ends `results()`."""
        super().close()
        for readable, loop in self._waiting.copy().items():
            with contextlib.suppress(RuntimeError):  # The loop has been closed.
                loop.call_soon_threadsafe(readable.set)

    async def results(self) -> AsyncIterator[ObjectResult]:
        """Yields each object's result as it arrives, until the controller is closed.

        It needs `queue_results`, and uses no thread. Use it in one task at a time, and do not mix
        it with `take_results()`. After a `break`, the next call continues with the next result.
        """
        controller = cast("Controller", self)
        _owner = self._open()  # keeps the descriptor open
        descriptor = controller.result_fd
        with contextlib.suppress(ClosedError):
            while self._open():
                if not self._undelivered:
                    with controller.take_results() as taken:
                        self._undelivered.extend(taken)
                if self._undelivered:
                    yield self._undelivered.popleft()
                else:
                    await self._wait_for(descriptor)

    async def _wait_for(self, descriptor: int) -> None:
        loop, readable = asyncio.get_running_loop(), asyncio.Event()
        self._waiting[readable] = loop
        loop.add_reader(descriptor, readable.set)
        try:
            self._open()  # Another thread may have closed it just before.
            await readable.wait()
        finally:
            loop.remove_reader(descriptor)
            del self._waiting[readable]
