"""Values on their way to C, and back."""

import enum
import operator
import os
from collections.abc import Callable, Iterable, Mapping
from datetime import timedelta
from typing import Any, TypeAlias, TypeVar

from ._native import ffi

T = TypeVar("T")
Pointer: TypeAlias = Any

Duration: TypeAlias = float | timedelta | str
"""Seconds, a `timedelta`, or text such as "10m"."""

Setting: TypeAlias = bool | Duration | os.PathLike[str] | Iterable[str] | None
"""The value of a provider's key. Several values repeat the key, and None leaves it out."""


class Enum(enum.IntEnum):
    """Prints as its name in lower case, as in the command's JSON."""

    def __str__(self) -> str:
        return self.name.lower().replace("_", "-")

    def __format__(self, spec: str) -> str:
        return format(str(self), spec)


def expect(value: object, kind: type[T], what: str) -> T:
    if not isinstance(value, kind):
        raise TypeError(f"{what} must be a {kind.__name__}, not {type(value).__name__}")
    return value


def encode(value: object, what: str) -> bytes:
    """Bytes that are not UTF-8, as a TXT record may hold, pass both ways as surrogates."""
    if not isinstance(value, str):
        value = expect(os.fspath(value) if isinstance(value, os.PathLike) else value, str, what)
    if "\0" in value:
        raise ValueError(f"{what} holds a NUL character")
    return value.encode("utf-8", "surrogateescape")


def decode(text: Pointer) -> str:
    return str(ffi.string(text), "utf-8", "surrogateescape") if text else ""


def integer(value: int, c_type: str, what: str) -> int:
    number = operator.index(value)
    if int(ffi.cast(c_type, number)) != number:
        raise ValueError(f"{what} is {number}, which is out of range")
    return number


def member(value: int, kind: type[Enum], what: str) -> int:
    return int(kind(expect(value, int, what)))


def setting(key: str, value: object) -> str:
    if isinstance(value, bool):
        return f"{key}={'true' if value else 'false'}"
    if isinstance(value, str | int):
        return f"{key}={value}"
    if isinstance(value, timedelta):
        value = value.total_seconds()
    if isinstance(value, float):
        # Zero lifts a limit, so a short time must not be rounded to it.
        seconds = max(value, 0.001) if value > 0 else value
        return f"{key}={f'{seconds:.3f}'.removesuffix('.000')}"
    if isinstance(value, os.PathLike):
        return f"{key}={os.fspath(value)}"
    raise TypeError(f"{key} cannot be a {type(value).__name__}")


def setting_pairs(
    given: Mapping[str, Any], lists: tuple[str, ...] | None = None, narrowing: tuple[str, ...] = ()
) -> list[str]:
    """`lists` names the keys that may repeat; without it, any may.

    An empty list for one of `narrowing` is passed as an empty value, which is refused.
    """
    pairs: list[str] = []
    for key, value in given.items():
        if value is None:
            continue
        repeats = lists is None or key in lists
        if repeats and not isinstance(value, (str, bytes, int)) and isinstance(value, Iterable):
            values = list(value)
            if not values and key in narrowing:
                values = [""]
            pairs += [setting(key, each) for each in values]
        else:
            pairs.append(setting(key, value))
    return pairs


def or_none(convert: Callable[[Pointer], T]) -> Callable[[Pointer], T | None]:
    return lambda pointer: convert(pointer) if pointer else None


def copy_list(
    this: Pointer,
    count: Callable[[Pointer], int],
    item: Callable[[Pointer, int], Pointer],
    convert: Callable[[Pointer], T],
) -> tuple[T, ...]:
    return tuple([convert(item(this, index)) for index in range(count(this))])


def copy_settings(
    this: Pointer, get: Callable[[Pointer, bytes], Pointer], keys: tuple[str, ...]
) -> dict[str, str]:
    return {key: decode(value) for key in keys if (value := get(this, key.encode()))}
