"""Names, types and doc comments in Go."""

from .model import PREFIX, Api, Constant, Enumeration, Function, Kind, Param
from .prose import Prose, continued, wrap

INITIALISMS = {
    "aes",
    "arn",
    "dns",
    "fd",
    "fqdn",
    "hcl",
    "id",
    "json",
    "ok",
    "ttl",
    "txt",
    "url",
    "vpc",
}
# Go's keywords, and the names that a generated function uses itself.
RESERVED = {"type", "range", "func", "map", "default", "select", "import", "interface", "package"}
RESERVED |= {"context", "string", "len", "c", "o", "err", "out", "ctx", "options"}
KEY_TYPES = {
    "string": "string",
    "strings": "[]string",
    "bool": "bool",
    "int": "int",
    "duration": "time.Duration",
}


def exported(name: str) -> str:
    words = [word.upper() if word in INITIALISMS else word.title() for word in name.split("_")]
    return "".join(words).replace("Ipv", "IPv")


def type_name(name: str) -> str:
    """Go has a Context of its own, which carries ours."""
    return "Control" if name == "context" else exported(name)


def local(name: str) -> str:
    first, _, rest = name.partition("_")
    word = first + exported(rest)
    return "typ" if word == "type" else word + "Arg" if word in RESERVED else word


def constant_name(enum: Enumeration, constant: Constant) -> str:
    is_error = enum.name == "status" and constant.number
    return ("Err" if is_error else exported(enum.name)) + exported(constant.name)


def function_name(function: Function) -> str:
    result = function.result
    if function.this or not result or not function.c_name.startswith(f"{PREFIX}{result.type}_"):
        return exported(function.verb)
    verb, _, rest = function.verb.partition("_")
    if verb == "from":
        return type_name(result.type) + exported(function.verb)
    return exported(verb) + type_name(result.type) + exported(rest)


def options_name(param: Param) -> str:
    owner = param.keys_of.removeprefix(PREFIX).removesuffix("_new")
    return exported(owner).replace("Context", "Control") + "Options"


def go_type(api: Api, param: Param) -> str:
    name = type_name(param.type)
    by_pointer = param.nullable and not (
        param.kind is Kind.TABLE and api.tables[param.type].required
    )
    return {
        Kind.BOOL: "bool",
        Kind.INTEGER: "int" if param.type == "size_t" else param.type.removesuffix("_t"),
        Kind.ENUM: name,
        Kind.STRING: "string",
        Kind.STRINGS: "[]string",
        Kind.SETTINGS: f"*{options_name(param)}" if param.keys else "...string",
        Kind.OBJECT: f"*{name}",
        Kind.CONTEXT: "context.Context",
        Kind.ARRAY: f"[]*{name}",
    }.get(param.kind, "*" * by_pointer + name)


def c_type(param: Param) -> str:
    if param.kind is Kind.CLOSURE:
        return "unsafe.Pointer"
    return "*" * param.c_type.count("*") + "C." + PREFIX * (PREFIX in param.c_type) + param.type


def from_c(api: Api, param: Param, expression: str) -> str:
    """Turns what C gives into Go's own value."""
    if param.kind is Kind.STRING:
        return f"C.GoString({expression})"
    if param.kind is Kind.VALUE:
        copy = f"copy{type_name(param.type)}"
        return f"orNil({expression}, {copy})" if param.nullable else f"{copy}({expression})"
    return f"{go_type(api, param)}({expression})"


def comment(*paragraphs: str) -> list[str]:
    lines: list[str] = []
    for paragraph in filter(None, paragraphs):
        lines += ["//"] * bool(lines) + wrap(paragraph, 96, "// ", "// ")
    return lines


def describe(name: str, doc: str, link: str = "") -> str:
    """Start a summary with the name, as Go does. `link` is the verb before a noun phrase."""
    return " ".join(filter(None, (name, link, continued(doc))))


def go_prose(api: Api) -> Prose:
    names = {PREFIX + name: type_name(name) for name in (*api.classes, *api.enums, *api.tables)}
    for enum in api.enums.values():
        names |= {each.c_name: f"[{constant_name(enum, each)}]" for each in enum.constants}
    for owner in api.classes.values():
        for function in owner.constructors + owner.methods + owner.properties:
            receiver = f"{type_name(owner.name)}." if function.this else ""
            names[function.c_name] = f"[{receiver}{function_name(function)}]"
    return Prose(names, "nil")
