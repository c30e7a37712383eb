"""Handles, and what keeps a wrong use of one from reaching C."""

import functools
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from typing import Any, ClassVar, TypeVar, overload

from ._convert import Pointer
from ._errors import InvalidError
from ._native import ffi

T = TypeVar("T")
Self = TypeVar("Self", bound="Object")


class ClosedError(InvalidError):
    """The object or its parent was closed, or it was lent to a callback that has returned."""


class BusyError(InvalidError):
    """A blocking call is using the object, which cannot serve both."""


def free_unless_ending(free: Any, pointer: Pointer, ending: Any = sys.is_finalizing) -> None:
    """Freeing may call back into Python, which is not safe while that shuts down."""
    if not ending():
        free(pointer)


class Cell:
    """The state of one C object, shared with the children that live inside it.

    The memory goes with the last reference to `owner`. Whoever calls C holds one, so closing is
    safe at any time, even in a signal handler.
    """

    __slots__ = ("sticky_error", "lock", "owner", "users")

    # Reachable from here, an owner is never collected as part of a cycle, in which someone's
    # `__del__` could still use it.
    _owners: ClassVar[dict[int, Pointer]] = {}

    def __init__(self, owner: Pointer) -> None:
        self.owner = self._owners[id(self)] = owner
        self.lock = threading.RLock()
        self.users: dict[Any, bool] = {}  # each call that is using it, and whether it writes
        self.sticky_error: str | None = None  # why an addition was lost

    def close(self) -> None:
        self.owner = None
        self._owners.pop(id(self), None)

    __del__ = close

    def revoke(self) -> None:
        """End a loan, once no other thread is in C with it. Their calls are cancelled."""
        with self.lock:
            self.close()
        while self.users:
            with self.lock:
                for call in self.users:
                    call.cancel()
            time.sleep(0.001)


class Object:
    """A handle to an object of the library. It is freed when closed, or else when collected."""

    _c_type: ClassVar[str]
    _free: ClassVar[Any]
    _shared: ClassVar[bool] = False

    _cell: Cell
    _pointer: Pointer = None
    _owned = False
    _read_only = False

    def __init__(self) -> None:
        raise TypeError(f"only the library makes a {type(self).__name__}")

    def close(self) -> None:
        """Free it, as soon as no call is using it. Closing again does nothing."""
        self._pointer = None
        if self._owned:
            self._cell.close()

    def __enter__(self: Self) -> Self:
        self._open()
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __reduce__(self) -> Any:
        raise TypeError(f"a {type(self).__name__} cannot be copied or pickled")

    def _own(self: Self, pointer: Pointer) -> Self:
        if self._owned:
            type(self)._free(pointer)
            raise TypeError(f"this {type(self).__name__} is set up already")

        owner = ffi.gc(pointer, functools.partial(free_unless_ending, type(self)._free))
        self._cell, self._pointer, self._owned = Cell(owner), pointer, True
        return self

    @classmethod
    def _borrow(cls: type[Self], pointer: Pointer, cell: Cell, read_only: bool) -> Self:
        made = cls.__new__(cls)
        made._cell, made._pointer, made._read_only = cell, pointer, read_only
        return made

    def _open(self) -> tuple[Pointer, Pointer]:
        """Its pointer, and the reference that keeps that valid."""
        pointer = self._pointer
        owner = None if pointer is None else self._cell.owner
        if owner is None:
            origin = "" if self._owned else ", or the object or callback that lent it is gone"
            raise ClosedError(f"the {type(self).__name__} is closed{origin}")
        return pointer, owner

    def _busy(self) -> BusyError:
        return BusyError(f"the {type(self).__name__} is in use by another call")

    def _get(self, function: Callable[[Pointer], Any], convert: Callable[[Any], T]) -> T:
        with self._cell.lock:
            pointer, _owner = self._open()
            if not self._shared and True in self._cell.users.values():
                raise self._busy()
            return convert(function(pointer))

    def _child(self, get: Callable[[Pointer], Pointer], kind: type[Self], read_only: bool) -> Self:
        return self._get(get, lambda pointer: kind._borrow(pointer, self._cell, read_only))


class View(Sequence[T]):
    """A list inside an object. Each item is copied out when it is asked for."""

    def __init__(
        self,
        parent: Object,
        count: Callable[[Pointer], int],
        item: Callable[[Pointer, int], Pointer],
        convert: Callable[[Pointer], T],
    ) -> None:
        self._parent, self._count, self._item, self._convert = parent, count, item, convert

    def __len__(self) -> int:
        return self._parent._get(self._count, int)

    @overload
    def __getitem__(self, index: int) -> T: ...
    @overload
    def __getitem__(self, index: slice) -> list[T]: ...
    def __getitem__(self, index: int | slice) -> T | list[T]:
        if isinstance(index, slice):
            return [self[each] for each in range(len(self))[index]]

        def fetch(this: Pointer) -> Pointer:
            return self._item(this, range(self._count(this))[index])

        return self._parent._get(fetch, self._convert)

    def __iter__(self) -> Iterator[T]:
        return map(self.__getitem__, range(len(self)))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, View | list | tuple) and list(self) == list(other)

    def __repr__(self) -> str:
        return repr(list(self))


class Collection(Object, Sequence[T]):
    """An object that is itself a list."""

    @property
    def _contents(self) -> Sequence[T]:
        raise NotImplementedError

    def __len__(self) -> int:
        return len(self._contents)

    @overload
    def __getitem__(self, index: int) -> T: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[T]: ...
    def __getitem__(self, index: int | slice) -> T | Sequence[T]:
        return self._contents[index]

    def __iter__(self) -> Iterator[T]:
        return iter(self._contents)
