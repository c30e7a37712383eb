"""One call into C: its arguments, its claims on objects, its context and its outcome."""

import contextlib
import threading
from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeVar

from ._base import Error
from ._callbacks import Table, register, release, running
from ._convert import Duration, Pointer, decode, encode, expect, setting_pairs
from ._errors import BY_STATUS, InvalidError
from ._native import ffi, lib
from ._objects import Cell, Object

Kind = TypeVar("Kind", bound=Object)


class Call:
    """Wraps a call in a `with` block, and undoes all that it set up however that ends.

    Args:
        growing: The object that the call adds to. If the addition never reaches C, the object
            refuses to be used: a desired state that lacks a name would delete that name.
        if_refused: Tells the library of a call that never reached C.
    """

    answered: Error | None = None  # the last status that a callback answered with
    _aborted: BaseException | None = None
    _reached = False
    _context: Pointer = None
    _closure: Pointer = None
    _out: Pointer = None

    def __init__(
        self, growing: Object | None = None, if_refused: Callable[["Call"], object] | None = None
    ) -> None:
        self._growing, self._if_refused = growing, if_refused
        self._kept: list[object] = []
        self._claimed: list[Cell] = []
        self.loans: list[Cell] = []
        self.cause = ffi.new("clouddns_error **")

    def __enter__(self) -> "Call":
        self._outer: Any = getattr(running, "call", None)
        running.call = self
        return self

    def __exit__(self, _kind: object, exception: BaseException | None, _traceback: object) -> None:
        running.call = self._outer
        # In this order, because the end of a loan cancels the calls that it finds among the users.
        for cell in self._claimed:
            with cell.lock:
                cell.users.pop(self, None)
        if self._context is not None:
            lib.clouddns_context_free(self._context)
        if exception is not None:
            self._salvage(exception)
        self._kept.clear()

    def _salvage(self, exception: BaseException) -> None:
        lib.clouddns_error_free(self.cause[0])
        if self._out is not None and self._out[0]:
            result = self.text() if self._out_kind is None else self.made(self._out_kind)
            name = "partial" if isinstance(exception, Error) else "clouddns_partial"
            with contextlib.suppress(AttributeError):
                setattr(exception, name, result)
        elif self._closure is not None and not self._reached:
            release(self._closure)
        if self._if_refused is not None and not self._reached:
            # The caller gets the first exception, which is the cause of any second one.
            with contextlib.suppress(Exception), Call() as second:
                self._if_refused(second)
        if self._growing is not None and not self._reached and not self._growing._read_only:
            cell = self._growing._cell
            cell.sticky_error = cell.sticky_error or str(exception) or type(exception).__name__

    def _claim(self, value: object, kind: type[Object], what: str, writes: bool) -> Pointer:
        it = expect(value, kind, what)
        pointer, owner = it._open()
        cell = it._cell
        with cell.lock:
            if cell.owner is None:
                it._open()
            if writes and it._read_only:
                raise InvalidError(f"this {kind.__name__} may only be read")
            if cell.sticky_error and it is not self._growing:
                raise InvalidError(f"the {kind.__name__} is incomplete: {cell.sticky_error}")
            if cell.users and not kind._shared and (writes or True in cell.users.values()):
                raise it._busy()
            self._kept.append(owner)
            self._claimed.append(cell)
            cell.users[self] = writes
        return pointer

    def read(self, value: object, kind: type[Object], what: str) -> Pointer:
        return self._claim(value, kind, what, False)

    def write(self, value: object, kind: type[Object], what: str) -> Pointer:
        return self._claim(value, kind, what, True)

    def strings(self, values: Iterable[str], what: str) -> Pointer:
        """A lone string counts as a list of one."""
        if isinstance(values, str):
            values = (values,)
        array = [ffi.new("char[]", encode(value, what)) for value in values]
        self._kept.append(array)
        array.append(ffi.NULL)
        return array

    def settings(
        self,
        given: Mapping[str, Any],
        lists: tuple[str, ...] | None = None,
        narrowing: tuple[str, ...] = (),
    ) -> Pointer:
        pairs = setting_pairs(given, lists, narrowing)
        for pair in pairs:
            if "\0" in pair:
                raise ValueError(f"{pair.partition('=')[0]!r} holds a NUL character")
        return self.strings(pairs, "a setting") if pairs else ffi.NULL

    def context(self, given: object, kind: type[Object], timeout: Duration | None) -> Pointer:
        """A context of the call's own, so that ending it spares the others."""
        parent = ffi.NULL if given is None else self.read(given, kind, "context")
        ops = ffi.new("clouddns_observer_ops *", [ffi.sizeof("clouddns_observer_ops")])
        # One that was lent to a callback logs already.
        if given is None or expect(given, kind, "context")._owned:
            ops.log = lib.python_call_log
        if threading.current_thread() is threading.main_thread():
            ops.poll = lib.python_call_poll
        out = ffi.new("clouddns_context **")
        self.check(lib.clouddns_context_derive(parent, ops, ffi.NULL, out, self.cause))
        self._context = out[0]
        if timeout is not None:
            # To the library zero means never; here it means that no time is left.
            limit = self.settings({"timeout": timeout or 0.001}, ())
            self.check(lib.clouddns_context_configure(self._context, limit, self.cause))
        return self._context

    def table(self, table: Table, host: object) -> Pointer:
        return table.fill(host, self._kept)

    def host(self, host: object) -> Pointer:
        self._closure = ffi.NULL if host is None else register(host)
        return self._closure

    def out(self, kind: type[Object] | None) -> Pointer:
        """Room for the result: an object, or without `kind` a string."""
        self._out_kind = kind
        self._out = ffi.new(f"{kind._c_type if kind else 'char'} **")
        return self._out

    def _take(self) -> Pointer:
        pointer, self._out[0] = self._out[0], ffi.NULL
        return pointer

    def text(self) -> str:
        return decode(ffi.gc(self._take(), lib.clouddns_string_free))

    def made(self, kind: type[Kind]) -> Kind:
        return kind.__new__(kind)._own(self._take())

    def initialise(self, empty: Object) -> None:
        empty._own(self._take())

    def abort(self, exception: BaseException) -> None:
        """End the call for what a callback raised. An interrupt outranks an earlier error."""
        if self._aborted is None or not isinstance(exception, Exception):
            self._aborted = exception
        self.cancel()

    def cancel(self) -> None:
        if self._context is not None:
            lib.clouddns_context_cancel(self._context)

    def check(self, status: int) -> None:
        if status:
            cause = self.cause[0]
            status = lib.clouddns_error_status(cause) or status
            error = BY_STATUS.get(status, Error)(decode(lib.clouddns_error_message(cause)))
            if self.answered is not None and self.answered.status == status:
                raise error from self.answered
            raise error

    def finish(self, status: int = 0) -> None:
        self._reached = True
        if self._aborted is not None:
            raise self._aborted
        self.check(status)
