"""Writes one Go function, method or constructor, and the struct of its options."""

from .go_names import (
    KEY_TYPES,
    c_type,
    comment,
    describe,
    exported,
    from_c,
    function_name,
    go_type,
    local,
    options_name,
    type_name,
)
from .model import Api, Function, Kind, Param
from .prose import Prose


def go_name(param: Param) -> str:
    if param.kind is Kind.CONTEXT:
        return "ctx"
    return "options" if param.kind is Kind.SETTINGS and param.keys else local(param.name)


def options_struct(function: Function, param: Param, prose: Prose) -> list[str]:
    name = options_name(param)
    doc = f"{name} holds the settings of {prose(function.c_name)}. A zero field is left out."
    fields, writes = [], []
    for key in param.keys:
        field = exported(key.name)
        fields += [*comment(prose(key.doc)), f"{field} {'*' * key.explicit}{KEY_TYPES[key.kind]}"]
        write = f"set{exported(key.kind)}"
        if key.explicit:
            writes.append(f'if o.{field} != nil {{ c.{write}("{key.name}", *o.{field}) }}')
        else:
            given = {"string": '{} != ""', "strings": "{} != nil", "bool": "{}"}
            test = given.get(key.kind, "{} != 0").format(f"o.{field}")
            writes.append(f'if {test} {{ c.{write}("{key.name}", o.{field}) }}')
        if key.narrowing:
            empty = f"o.{field} != nil && len(o.{field}) == 0"
            writes.append(f'if {empty} {{ c.setString("{key.name}", "") }}')
    return [
        *comment(doc),
        f"type {name} struct {{",
        *fields,
        '// More settings as "key=value": the way to give a zero, as in "ttl=0".',
        "More []string",
        "}\n",
        f"func (o *{name}) settings(c *call) **C.char {{",
        "if o == nil { return nil }",
        *writes,
        "return c.settings(o.More)",
        "}\n",
    ]


def argument(function: Function, param: Param, given: str = "") -> str:
    """The expression that C gets for a parameter."""
    name = given or ("o" if param is function.this else go_name(param))
    label = f'"{local(param.name).removesuffix("Arg")}"'
    if param.kind is Kind.OBJECT:
        access = "reads" if param.const else "writes"
        if param is function.this and function.holds_lock:
            hold = "replace" if "replaced" in param.notes else "hold"
            return f"({c_type(param)})(c.{hold}(o.handle(), {label}, {access}))"
        if param.nullable and param is not function.this:
            return f"({c_type(param)})(c.useIf({name} != nil, {name}.handle(), {label}, {access}))"
        return f"({c_type(param)})(c.use({name}.handle(), {label}, {access}))"
    if param.kind is Kind.SETTINGS:
        return f"{name}.settings(c)" if param.keys else f"c.settings({name})"
    table = param.notes.get("closure", "")
    return {
        Kind.ENUM: f"{c_type(param)}(c.member(int({name}), {name}.known(), {label}))",
        Kind.STRING: f"c.text{'OrNil' * param.nullable}({name}, {label})",
        Kind.STRINGS: f"c.strings({name}, {label})",
        Kind.VALUE: f"{name}.rebuild(c)",
        Kind.CONTEXT: "c.context(ctx)",
        Kind.TABLE: f"table{type_name(param.type)}(c, {name}, h)",
        Kind.CLOSURE: f"c.closure(h, c{exported(table)} != nil)",
    }.get(param.kind, f"{c_type(param)}({name})")


def table_argument(api: Api, function: Function, param: Param) -> str:
    """A struct of callbacks is always read through a pointer."""
    by_value = not param.nullable and not api.tables[param.type].required
    return argument(function, param, "&" * by_value + go_name(param))


def zero(api: Api, result: Param) -> str:
    if result.kind is Kind.VALUE and not result.nullable:
        return go_type(api, result) + "{}"
    zeros = {Kind.STRING: '""', Kind.BOOL: "false", Kind.INTEGER: "0", Kind.ENUM: "0"}
    return zeros.get(result.kind, "nil")


def body(api: Api, function: Function) -> list[str]:
    result = function.result
    lines = ["c := begin()", "defer c.end()"]
    if any(param.kind is Kind.TABLE for param in function.params):
        lines.append("h := new(host)")
    names = []
    for param in function.params:
        if param.out or param.kind is Kind.ERROR:
            names.append("&out" if param.out else "c.cause")
            continue
        names.append(f"c{exported(param.name)}")
        is_table = param.kind is Kind.TABLE
        value = table_argument(api, function, param) if is_table else argument(function, param)
        lines.append(f"{names[-1]} := {value}")
    if function.this and function.this.type == "context":
        lines.append("c.listen()")
    refused = f"{zero(api, result)}, c.refuse()" if result else "c.refuse()"
    refused = f"return {refused}"
    if any(param.null_if_refused for param in function.params):
        kept = [
            name if param is function.this or param.kind is Kind.STRING else "nil"
            for name, param in zip(names, function.params, strict=True)
        ]
        refused = f"\nC.{function.c_name}({', '.join(kept)})\n{refused}\n"
    lines.append(f"if c.refusal != nil {{ {refused} }}")
    invoke = f"C.{function.c_name}({', '.join(names)})"
    if result is None:
        fails = function.returns.kind is Kind.STATUS
        return lines + ([f"return c.finish({invoke})"] if fails else [invoke, "return c.finish(0)"])
    if not result.out:
        return [*lines, f"out := {invoke}", f"return {from_c(api, result, 'out')}, c.finish(0)"]
    take = "takeString" if result.kind is Kind.STRING else f"own{type_name(result.type)}"
    lines += [f"var out {c_type(result)[1:]}", f"err := c.finish({invoke})"]
    return [*lines, f"return {take}(out), err"]


def documentation(function: Function, prose: Prose) -> list[str]:
    notes = [f"{go_name(p)}: {prose(p.doc)}" for p in function.inputs if p.doc]
    result = function.result
    if result and "partial" in result.notes:
        notes.append("An error may come with a result, which tells what was done before it.")
    return comment(describe(function_name(function), prose(function.doc)), *notes)


def define(api: Api, function: Function, prose: Prose) -> list[str]:
    name, result = function_name(function), function.result
    lines = documentation(function, prose)
    if result and not function.params:
        value = from_c(api, result, f"C.{function.c_name}()")
        return [*lines, f"func {name}() {go_type(api, result)} {{ return {value} }}\n"]
    order = {Kind.CONTEXT: -1, Kind.SETTINGS: 1}
    inputs = sorted(function.inputs, key=lambda param: order.get(param.kind, 0))
    params = ", ".join(f"{go_name(param)} {go_type(api, param)}" for param in inputs)
    receiver = f"(o *{type_name(function.this.type)}) " if function.this else ""
    returns = f"({go_type(api, result)}, error)" if result else "error"
    lines += [f"func {receiver}{name}({params}) {returns} {{", *body(api, function), "}\n"]
    for param in function.inputs:
        if param.keys_of == function.c_name:
            lines += options_struct(function, param, prose)
    return lines
