"""Calls from C into Python. They run on the thread that made the call, and no exception is lost."""

import itertools
import logging
import threading
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Protocol, TypeAlias, TypeVar

from ._base import Error
from ._convert import Pointer, decode
from ._enums import Level, Status
from ._errors import InvalidError
from ._native import ffi, lib
from ._objects import BusyError, Cell, ClosedError, Object

F = TypeVar("F", bound=Callable[..., Any])
Arguments: TypeAlias = Callable[[Callable[..., Object]], tuple[object, ...]]

logger = logging.getLogger("clouddns")


class Caller(Protocol):
    """The call that a callback belongs to."""

    loans: list[Cell]
    answered: Error | None

    def abort(self, exception: BaseException) -> None: ...


class Running(threading.local):
    call: Caller


running = Running()
hosts: dict[int, object] = {}
numbers = itertools.count(1)


def optional(method: F) -> F:
    """Marks a slot that stays empty unless a subclass overrides it."""
    method.__dict__["_is_placeholder"] = True
    return method


@dataclass
class Table:
    """A struct of callbacks, and of further such tables."""

    c_type: str
    slots: dict[str, Pointer]
    required: tuple[str, ...]
    groups: dict[str, "Table"]

    def fill(self, host: object, kept: list[object]) -> Pointer:
        def has(slot: str) -> bool:
            method = getattr(host, slot, None)
            return callable(method) and not hasattr(method, "_is_placeholder")

        name = type(host).__name__
        if isinstance(host, type):
            raise TypeError(f"pass an instance of {host.__name__}, not the class")
        if lacking := [slot for slot in self.required if not has(slot)]:
            raise TypeError(f"{name} lacks the methods {', '.join(lacking)}")
        groups = {key: each for key, each in self.groups.items() if any(map(has, each.required))}
        if not groups and not any(map(has, self.slots)):
            known = [slot for each in self.groups.values() for slot in each.required] or self.slots
            raise TypeError(f"{name} has none of the methods {', '.join(known)}")
        fields = {slot: each for slot, each in self.slots.items() if has(slot) or slot == "destroy"}
        fields |= {key: group.fill(host, kept) for key, group in groups.items()}
        kept.append(ffi.new(self.c_type + " *", {"size": ffi.sizeof(self.c_type), **fields}))
        return kept[-1]


def register(host: object) -> Pointer:
    number = next(numbers)
    hosts[number] = host
    return ffi.cast("void *", number)


def release(closure: Pointer) -> None:
    """It may run in the collector, which is no call's business, so a failure is only logged."""
    host = hosts.pop(int(ffi.cast("uintptr_t", closure)), None)
    try:
        getattr(host, "destroy", lambda: None)()
    except Exception:
        logger.exception("%s.destroy failed", type(host).__name__)


def end_loans(call: Caller) -> None:
    while call.loans:
        call.loans[-1].revoke()
        call.loans.pop()


def notify(closure: Pointer, slot: str, arguments: Arguments) -> None:
    call = running.call
    cells: list[Cell] = []

    def lend(kind: type[Object], pointer: Pointer, read_only: bool = False) -> Object:
        cells.append(Cell(pointer))
        call.loans.append(cells[-1])
        return kind._borrow(pointer, cells[-1], read_only)

    host = hosts[int(ffi.cast("uintptr_t", closure))]
    try:
        result = getattr(host, slot)(*arguments(lend))
    finally:
        end_loans(call)
    # A coroutine or a generator has done nothing yet, and False is not how a callback fails.
    if result is not None:
        raise TypeError(f"{type(host).__name__}.{slot} must return None, not {result!r:.80}")
    for cell in cells:
        if cell.sticky_error:
            raise InvalidError(
                f"{slot} went on after part of its answer was lost: {cell.sticky_error}"
            )


def answer(closure: Pointer, slot: str, arguments: Arguments, err: Pointer) -> int:
    try:
        notify(closure, slot, arguments)
    except Error as error:
        if error.status in (Status.OK, Status.CALLBACK) or isinstance(
            error, ClosedError | BusyError
        ):
            raise
        running.call.answered = error
        message = (str(error) or type(error).__name__).encode("utf-8", "backslashreplace")
        return lib.clouddns_error_set(err, error.status, message.replace(b"\0", b"\\x00"))
    return Status.OK


def escaped(_kind: object, exception: BaseException, traceback: Any) -> None:
    """Gets whatever leaves a callback, also an interrupt that came before its first line."""
    call = getattr(running, "call", None)
    if call is None:
        raise exception
    call.abort(exception.with_traceback(traceback))
    end_loans(call)


answers: Callable[[Any], Any] = ffi.def_extern(error=int(Status.CALLBACK), onerror=escaped)
listens: Callable[[Any], Any] = ffi.def_extern(onerror=escaped)


@listens
def python_call_log(_closure: Pointer, level: int, message: Pointer) -> None:
    logger.log(getattr(logging, Level(level).name), "%s", decode(message))


@listens
def python_call_poll(_closure: Pointer) -> None:
    """Entering Python is enough: it runs the signal handlers that are due."""
