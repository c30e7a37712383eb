"""Pickling reports. What comes back has the same class and answers, but nothing in C behind it."""

import functools
from typing import Any, NoReturn

from ._enums import Format
from ._errors import InvalidError
from ._objects import Object, View


def property_names(kind: type) -> list[str]:
    return [name for name in dir(kind) if isinstance(getattr(kind, name), property)]


class Report(Object):
    def __reduce__(self) -> Any:
        kind = type(self)
        values = {name: getattr(self, name) for name in property_names(kind)}
        values = {key: list(it) if isinstance(it, View) else it for key, it in values.items()}
        render = getattr(self, "render", None)
        texts = {each: render(each) for each in Format} if render else {}
        return restore, (kind, values, texts)


class Restored(Object):
    _original: type[Report]
    _values: dict[str, Any]
    _texts: dict[Format, str]

    def __reduce__(self) -> Any:
        return restore, (self._original, self._values, self._texts)

    def __enter__(self) -> Any:
        return self

    def _open(self) -> NoReturn:
        name = type(self).__name__
        raise InvalidError(f"this {name} is a copy, which the library cannot take back")


@functools.cache
def restored_class(kind: type) -> type[Restored]:
    def stored(name: str) -> property:
        return property(lambda self: self._values[name])

    members: dict[str, Any] = {name: stored(name) for name in property_names(kind)}
    if hasattr(kind, "render"):
        members["render"] = lambda self, format=Format.TEXT: self._texts[format]
    return type(kind.__name__, (Restored, kind), members | {"_original": kind})


def restore(kind: type, values: dict[str, Any], texts: dict[Format, str]) -> Restored:
    made = object.__new__(restored_class(kind))
    made._values, made._texts = values, texts
    return made
