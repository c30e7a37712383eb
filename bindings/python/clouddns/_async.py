"""The `async` forms of blocking calls, and a controller's results as an async iterator."""

from __future__ import annotations

import asyncio
import contextlib
import contextvars
import threading
from collections.abc import AsyncIterator, Callable
from concurrent.futures import Future
from typing import TYPE_CHECKING, TypeVar, cast

from ._call import Call
from ._errors import InvalidError
from ._native import ffi, lib
from ._objects import Object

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
    async def results(self) -> AsyncIterator[ObjectResult]:
        """Yields each object's result as it arrives, until the task is cancelled.

        It needs `queue_results`, and uses no thread. Use it in one task at a time.
        """
        controller = cast("Controller", self)
        _owner = self._open()  # keeps the descriptor open
        loop, descriptor, readable = (
            asyncio.get_running_loop(),
            controller.result_fd,
            asyncio.Event(),
        )
        while True:
            with controller.take_results() as taken:
                results = list(taken)
            for result in results:
                yield result
            readable.clear()
            loop.add_reader(descriptor, readable.set)
            try:
                await readable.wait()
            finally:
                loop.remove_reader(descriptor)
