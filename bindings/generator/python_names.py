"""Names, annotations and docstrings in Python."""

import keyword

from .model import PREFIX, Api, Constant, Kind, Param
from .notes import Key
from .prose import Prose, wrap

WIDTH = 88
KEY_TYPES = {
    "string": "str",
    "strings": "Iterable[str]",
    "bool": "bool",
    "int": "int",
    "duration": "Duration",
}


def class_name(name: str) -> str:
    return name.title().replace("_", "")


def identifier(name: str) -> str:
    return name + "_" if keyword.iskeyword(name) else name


def exception_name(status: Constant) -> str:
    return class_name(status.name) + "Error"


def key_type(key: Key) -> str:
    return KEY_TYPES[key.kind] + " | None"


def annotation(param: Param | None) -> str:
    if param is None:
        return "None"
    name = class_name(param.type)
    plain = {
        Kind.BOOL: "bool",
        Kind.INTEGER: "int",
        Kind.STRING: "str | PathLike[str]" if param.name == "path" else "str",
        Kind.STRINGS: "Iterable[str]",
        Kind.ARRAY: f"Sequence[{name}]",
    }.get(param.kind, name)
    return f"{plain} | None" if param.nullable else plain


def converter(param: Param) -> str:
    """A callable that turns what C gives into Python's own value."""
    convert = {
        Kind.BOOL: "bool",
        Kind.INTEGER: "int",
        Kind.ENUM: class_name(param.type),
        Kind.STRING: "decode",
        Kind.VALUE: f"_copy_{param.type}",
    }[param.kind]
    return f"or_none({convert})" if param.nullable else convert


def docstring(summary: str, *sections: tuple[str, list[str]]) -> list[str]:
    def escaped(text: str) -> str:
        return text.replace("\\", "\\\\")

    lines = wrap('"""' + escaped(summary), WIDTH)
    for title, entries in sections:
        if entries:
            lines += ["", f"{title}:"]
        for entry in entries:
            lines += wrap(escaped(entry), WIDTH, " " * 4, " " * 8)
    return [lines[0] + '"""'] if len(lines) == 1 and lines[0][-1] != '"' else [*lines, '"""']


def python_prose(api: Api) -> Prose:
    names = {PREFIX + name: class_name(name) for name in (*api.classes, *api.enums, *api.tables)}
    for enum in api.enums.values():
        for each in enum.constants:
            names[each.c_name] = f"`{class_name(enum.name)}.{each.name.upper()}`"
    for each in api.enums["status"].constants[1:]:
        names[each.c_name] = f"`{exception_name(each)}`"
    for owner in api.classes.values():
        name = class_name(owner.name)
        for function in owner.constructors + owner.methods:
            member = "" if function.verb == "new" else "." + function.verb
            names[function.c_name] = f"`{name}{member}()`"
        for function in owner.properties:
            names[function.c_name] = f"`{name}.{function.verb}`"
    return Prose(names, "None")
