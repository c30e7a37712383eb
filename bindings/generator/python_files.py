"""Puts the files of the Python package together."""

from .model import Api, Function, Kind
from .prose import NOTICE, indent
from .python_calls import define
from .python_names import class_name, docstring, exception_name, python_prose
from .python_types import extern_name, handle_class, table_lines, value_class

BUILTIN_BASES = {"invalid": "ValueError", "no_memory": "MemoryError", "timeout": "TimeoutError"}
FROM_RUNTIME = {"_base": ["Error"], "_convert": ["Duration", "Setting"]}
FROM_RUNTIME |= {"_objects": ["BusyError", "ClosedError"]}

API_IMPORTS = """\
# ruff: noqa: B027
from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from os import PathLike
from typing import TypeAlias

from ._async import StreamsResults, in_thread
from ._bulk import AddsMany
from ._call import Call
from ._callbacks import Table, answer, answers, listens, notify, optional, release
from ._convert import (Duration, Pointer, Setting, copy_list, copy_settings, decode, encode,
    expect, integer, member, or_none)
from ._enums import {enums}
from ._native import ffi, lib
from ._objects import Collection, Object, View
from ._pickle import Report
"""

# The runtime's own observer, which every blocking call has.
RUNTIME_EXTERNS = {
    "python_call_log": "void python_call_log(void *, clouddns_level, const char *)",
    "python_call_poll": "void python_call_poll(void *)",
}
# In add_many.c.
ADD_MANY = """\
clouddns_status python_add_many(clouddns_endpoints *, const char *, const uint32_t *, size_t,
                                const char **, clouddns_error **);
"""


def enums(api: Api) -> list[str]:
    prose = python_prose(api)
    lines = ["from ._convert import Enum"]
    for enum in api.enums.values():
        lines += [f"class {class_name(enum.name)}(Enum):", *indent(docstring(prose(enum.doc))), ""]
        for each in enum.constants:
            lines += indent([f"{each.name.upper()} = {each.number}", *docstring(prose(each.doc))])
    return lines


def errors(api: Api) -> list[str]:
    lines = ["import builtins", "", "from ._base import Error", "from ._enums import Status"]
    for each in api.enums["status"].constants[1:]:
        builtin = f", builtins.{BUILTIN_BASES[each.name]}" if each.name in BUILTIN_BASES else ""
        lines.append(f"class {exception_name(each)}(Error{builtin}):")
        lines += indent([*docstring(each.doc), "", f"status = Status.{each.name.upper()}"])
    lines.append("BY_STATUS: dict[int, type[Error]] = {")
    lines += [f"{e.number}: {exception_name(e)}," for e in api.enums["status"].constants[1:]]
    return [*lines, "}"]


def classes(api: Api) -> list[str]:
    prose = python_prose(api)
    lines = [API_IMPORTS.format(enums=", ".join(sorted(map(class_name, api.enums))))]
    for owner in sorted(api.classes.values(), key=lambda each: not each.value):
        lines += value_class(owner, prose) if owner.value else handle_class(owner, prose)
    for table in api.tables.values():
        lines += table_lines(api, table, prose)
    for function in api.functions:
        lines += define(function, prose, in_class=False)
    return lines


def package(api: Api) -> list[str]:
    exports = FROM_RUNTIME | {
        "_api": [*map(class_name, [*api.classes, *api.tables]), *(f.verb for f in api.functions)],
        "_enums": list(map(class_name, api.enums)),
        "_errors": list(map(exception_name, api.enums["status"].constants[1:])),
    }
    return [
        '"""Keeps DNS records up to date for controllers. Start with `Sync`."""',
        *(
            f"from .{module} import {', '.join(sorted(exports[module]))}"
            for module in sorted(exports)
        ),
        "__version__: str = version()",
        f"__all__ = {sorted(name for names in exports.values() for name in names)}",
    ]


def externs(api: Api) -> dict[str, str]:
    found = dict(RUNTIME_EXTERNS)
    for table in api.tables.values():
        for slot in table.slots:
            name, params = extern_name(table, slot), ", ".join(p.c_type for p in slot.params)
            found[name] = f"{slot.returns.c_type} {name}({params})"
    return found


def stub(api: Api) -> list[str]:
    def declared(function: Function) -> str:
        types = {Kind.VOID: "None", Kind.BOOL: "bool"}
        types |= dict.fromkeys((Kind.STATUS, Kind.INTEGER, Kind.ENUM), "int")
        params = ", ".join(types.get(param.kind, "Any") for param in function.params)
        return f"{function.c_name}: Callable[[{params}], {types.get(function.returns.kind, 'Any')}]"

    return [
        "from collections.abc import Callable",
        "from typing import Any",
        "class _Library:",
        *indent(map(declared, api.all_functions.values())),
        *indent(f"{name}: Any" for name in externs(api)),
        "    python_add_many: Callable[[Any, Any, Any, int, Any, Any], int]",
        "ffi: Any",
        "lib: _Library",
    ]


def python_files(api: Api) -> dict[str, str]:
    """Each file's text, by its path below bindings/."""
    modules = {
        "__init__.py": package(api),
        "_api.py": classes(api),
        "_enums.py": enums(api),
        "_errors.py": errors(api),
        "_native.pyi": stub(api),
    }
    files = {
        f"python/clouddns/{name}": "\n".join([f"# {NOTICE}", *lines, ""])
        for name, lines in modules.items()
    }
    callbacks = "".join(f'extern "Python" {each};\n' for each in externs(api).values())
    return files | {
        "python/native.cdef": f"/* {NOTICE} */\n{api.declarations}{ADD_MANY}{callbacks}"
    }
