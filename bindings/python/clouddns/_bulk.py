"""Adding many endpoints in one call."""

from collections.abc import Iterable, Mapping
from typing import TypeAlias

from ._call import Call
from ._convert import Setting, setting_pairs
from ._native import ffi, lib
from ._objects import Object

Targets: TypeAlias = Iterable[str] | None
Item: TypeAlias = tuple[str, Targets] | tuple[str, Targets, Mapping[str, Setting]]


def flatten(items: Iterable[Item], common: list[str]) -> tuple[list[str], list[int]]:
    """All strings in order, and the number of targets and of settings for each item."""
    texts: list[str] = []
    counts: list[int] = []
    for item in items:
        if not isinstance(item, (tuple, list)) or not 2 <= len(item) <= 3:
            raise TypeError(f"{item!r:.80} is not (name, targets) or (name, targets, settings)")
        texts.append(item[0])
        start, targets = len(texts), item[1]
        if isinstance(targets, str):
            texts.append(targets)
        elif targets is not None:
            texts += targets
        settings = common if len(item) == 2 else common + setting_pairs(item[2])
        counts += len(texts) - start, len(settings)
        texts += settings
    return texts, counts


class AddsMany(Object):
    def add_many(self, items: Iterable[Item], **settings: Setting) -> None:
        """Adds many endpoints, several times faster than `add()` does one by one.

        Args:
            items: Each is `(name, targets)`, or `(name, targets, settings)` with a mapping.
            settings: Those of `add()`, for every item. An item's own settings come after them.
        """
        with self._cell.lock, Call(self) as call:
            endpoints = call.write(self, type(self), "endpoints")
            texts, counts = flatten(items, setting_pairs(settings))
            try:
                text = "\0".join([*texts, ""]).encode("utf-8", "surrogateescape")
            except TypeError:
                wrong = next(each for each in texts if not isinstance(each, str))
                raise TypeError(f"a name or a target must be a str, not {wrong!r:.80}") from None
            if text.count(0) != len(texts):
                wrong = next(each for each in texts if "\0" in each)
                raise ValueError(f"{wrong!r:.80} holds a NUL character")
            room = ffi.new("char *[]", 2 * max(counts, default=0) + 2)
            size = len(counts) // 2
            call.finish(lib.python_add_many(endpoints, text, counts, size, room, call.cause))
