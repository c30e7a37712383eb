"""Writes one Python function, method or constructor."""

from .model import PREFIX, Function, Kind, Param
from .prose import Prose, indent
from .python_names import annotation, class_name, converter, docstring, identifier, key_type


def keyword_for(function: Function, key: str) -> str:
    """A key's keyword, which gives way to a parameter of the same name."""
    taken = [param.name for param in function.inputs if param.kind is not Kind.SETTINGS]
    return key + "_" if key in taken or (key == "timeout" and function.blocks) else identifier(key)


def signature(function: Function) -> list[str]:
    positional: list[str] = []
    keywords: list[str] = []
    rest: list[str] = []
    may_default = True
    for param in reversed(function.inputs):
        if param.kind is Kind.CONTEXT:
            rest = ["timeout: Duration | None = None", "context: Context | None = None", *rest]
        elif param.kind is Kind.SETTINGS and param.keys:
            keywords += [
                f"{keyword_for(function, key.name)}: {key_type(key)} = None" for key in param.keys
            ]
        elif param.kind is Kind.SETTINGS:
            rest.append(f"**{param.name}: Setting")
        else:
            default = " = None" if param.nullable else ""
            default = " = Format.TEXT" if param.type == "format" else default
            # Leaving an object out may mean that it is gone, so that has to be spelt out.
            may_default = may_default and bool(default) and param.kind is not Kind.OBJECT
            declared = f"{identifier(param.name)}: {annotation(param)}"
            positional.insert(0, declared + default * may_default)
    named = keywords + rest
    return positional + (["*"] if named and not named[0].startswith("**") else []) + named


def settings(function: Function, param: Param) -> str:
    if not param.keys:
        return f"_call.settings({param.name})"
    pairs = ", ".join(f'"{key.name}": {keyword_for(function, key.name)}' for key in param.keys)
    lists = "".join(f'"{key.name}", ' for key in param.keys if key.kind == "strings")
    narrowing = "".join(f'"{key.name}", ' for key in param.keys if key.narrowing)
    more = f", ({narrowing})" if narrowing else ""
    return f"_call.settings({{{pairs}}}, ({lists}){more})"


def argument(function: Function, param: Param, given: str = "") -> str:
    """The expression that C gets for a parameter."""
    name, label = given or identifier(param.name), f'"{param.name}"'
    kind = class_name(param.type)
    if param.out:
        return "_call.out(None)" if param.kind is Kind.STRING else f"_call.out({kind})"
    if param.kind is Kind.OBJECT and param is function.this:
        return f"_call.{'read' if param.const else 'write'}(self, {kind}, {label})"
    if param.kind is Kind.SETTINGS:
        return settings(function, param)
    expression = {
        Kind.BOOL: f"bool({name})",
        Kind.INTEGER: f'integer({name}, "{param.c_type}", {label})',
        Kind.ENUM: f"member({name}, {kind}, {label})",
        Kind.STRING: f"encode({name}, {label})",
        Kind.STRINGS: f"_call.strings({name}, {label})",
        Kind.OBJECT: f"_call.{'read' if param.const else 'write'}({name}, {kind}, {label})",
        Kind.VALUE: f"_rebuild_{param.type}(_call, expect({name}, {kind}, {label}))",
        Kind.CONTEXT: "_call.context(context, Context, timeout)",
        Kind.TABLE: f"_call.table(_{param.type.upper()}, {name})",
        Kind.CLOSURE: f"_call.host({param.notes.get('closure')})",
        Kind.ERROR: "_call.cause",
    }[param.kind]
    if param.nullable and param.kind not in (Kind.CONTEXT, Kind.CLOSURE, Kind.ERROR):
        return f"ffi.NULL if {name} is None else {expression}"
    return expression


def documentation(function: Function, prose: Prose) -> list[str]:
    entries = []
    for param in function.inputs:
        entries += [f"{keyword_for(function, key.name)}: {prose(key.doc)}" for key in param.keys]
        if param.doc and not param.keys:
            entries.append(f"{identifier(param.name)}: {prose(param.doc)}")
    if function.blocks:
        entries += ["timeout: Give up after this long.", "context: Ends or observes the call."]
    result = function.result
    partial = ["Error: Its `partial`, if set, tells what was done before it."]
    return docstring(
        prose(function.doc),
        ("Args", entries),
        ("Raises", partial if result and "partial" in result.notes else []),
    )


def call_options(function: Function) -> str:
    if not any(param.null_if_refused for param in function.params):
        return "self" if function.adds else ""
    arguments = ", ".join(
        argument(function, param)
        if param is function.this or param.kind is Kind.STRING
        else "ffi.NULL"
        for param in function.params
    )
    return f"if_refused=lambda _call: lib.{function.c_name}({arguments})"


def body(function: Function, *, initialises: bool) -> list[str]:
    arguments = ", ".join(argument(function, param) for param in function.params)
    invoke, result = f"lib.{function.c_name}({arguments})", function.result
    if function.returns.kind is Kind.STATUS:
        lines = [f"_call.finish({invoke})"]
    elif result is None:
        lines = [invoke, "_call.finish()"]
    else:
        lines = [f"_result = {invoke}", "_call.finish()", f"return {converter(result)}(_result)"]
    if initialises:
        lines.append("_call.initialise(self)")
    elif result and result.out:
        taken = "text()" if result.kind is Kind.STRING else f"made({class_name(result.type)})"
        lines.append(f"return _call.{taken}")
    lock = "self._cell.lock, " if function.holds_lock else ""
    return [f"with {lock}Call({call_options(function)}) as _call:", *indent(lines)]


def define_async(function: Function, name: str, *, in_class: bool) -> list[str]:
    """The same call on a thread of its own."""
    params = signature(function)
    passed = []
    for param in params:
        word = param.partition(":")[0]
        if word != "*":
            keyword = "*" in params[: params.index(param)] and not word.startswith("**")
            passed.append(f"{word}={word}" if keyword else word)
    target = (
        "self."
        if function.this
        else f"{class_name(function.result.type)}."
        if in_class and function.result
        else ""
    )
    call = f"lambda context: {target}{name}({', '.join(passed)})"
    declared = ", ".join(["self"] * bool(function.this) + params)
    doc = f"Like `{name}()`, for asyncio. Cancelling the task ends the call."
    return [
        *(["@staticmethod"] if in_class and not function.this else []),
        f"async def {name}_async({declared}) -> {annotation(function.result)}:",
        *indent([*docstring(doc), f"return await in_thread({call}, context, Context)"]),
        "",
    ]


def define(function: Function, prose: Prose, *, in_class: bool) -> list[str]:
    initialises = in_class and function.this is None and function.verb == "new"
    bound = initialises or function.this is not None
    name = "__init__" if initialises else identifier(function.verb.removeprefix(PREFIX))
    params = ", ".join(["self"] * bound + signature(function))
    return [
        *(["@staticmethod"] if in_class and not bound else []),
        f"def {name}({params}) -> {annotation(None if initialises else function.result)}:",
        *indent(documentation(function, prose) + body(function, initialises=initialises)),
        "",
        *(
            define_async(function, name, in_class=in_class)
            if function.blocks and not initialises
            else []
        ),
    ]
