"""Writes Go's callbacks. A table with required slots is an interface; any other is a struct."""

from .go_calls import go_name
from .go_names import c_type, comment, describe, exported, from_c, go_type, local, type_name
from .model import PREFIX, Api, Function, Kind, Param, Table
from .prose import Prose


def export_name(table: Table, slot: Function) -> str:
    return f"go{exported(PREFIX + table.name)}{exported(slot.verb)}"


def prototypes(table: Table) -> list[str]:
    return [
        f"extern {slot.returns.c_type} {export_name(table, slot)}"
        f"({', '.join(param.c_type for param in slot.params)});"
        for slot in table.slots
    ]


def signature(api: Api, slot: Function) -> str:
    params = ", ".join(f"{go_name(param)} {go_type(api, param)}" for param in slot.inputs)
    return f"({params}){' error' * (slot.returns.kind is Kind.STATUS)}"


def slot_doc(slot: Function, prose: Prose) -> list[str]:
    notes = [f"{go_name(param)}: {prose(param.doc)}" for param in slot.inputs if param.doc]
    return comment(prose(slot.doc), *notes)


def extension(table: Table, slot: Function) -> str:
    return type_name(table.name) + exported(slot.verb)


def interface_lines(api: Api, table: Table, prose: Prose) -> list[str]:
    name = type_name(table.name)
    optional = [slot for slot in table.slots if slot not in table.required]
    more = ", ".join(f"[{extension(table, slot)}]" for slot in optional)
    lines = comment(describe(name, prose(table.doc), "is"), more and f"It may also be: {more}.")
    lines.append(f"type {name} interface {{")
    for slot in table.required:
        lines += [*slot_doc(slot, prose), exported(slot.verb) + signature(api, slot)]
    lines.append("}\n")
    for slot in optional:
        lines += comment(f"{extension(table, slot)} is an optional part of [{name}].")
        lines += [f"type {extension(table, slot)} interface {{", *slot_doc(slot, prose)]
        lines += [exported(slot.verb) + signature(api, slot), "}\n"]
    return lines


def struct_lines(api: Api, table: Table, prose: Prose) -> list[str]:
    name = type_name(table.name)
    lines = comment(describe(name, prose(table.doc), "is") + " Any field may be nil.")
    lines.append(f"type {name} struct {{")
    for group in table.groups:
        lines += [*comment(prose(group.doc)), f"{exported(group.name)} {go_type(api, group)}"]
    for slot in table.slots:
        lines += [*slot_doc(slot, prose), f"{exported(slot.verb)} func{signature(api, slot)}"]
    return [*lines, "}\n"]


def filler(table: Table) -> list[str]:
    name, struct = type_name(table.name), f"C.{PREFIX}{table.name}"
    star = "" if table.required else "*"
    lines = [
        f"func table{name}(c *call, ops {star}{name}, h *host) *{struct} {{",
        "if ops == nil { return nil }",
        f"h.{local(table.name)} = {star}ops",
        f"t := (*{struct})(c.allocate(C.sizeof_{PREFIX}{table.name}))",
        f"t.size = C.sizeof_{PREFIX}{table.name}",
    ]
    for group in table.groups:
        lines.append(
            f"t.{group.name} = table{type_name(group.type)}(c, ops.{exported(group.name)}, h)"
        )
    for slot in table.slots:
        fill = f"t.{slot.verb} = (*[0]byte)(C.{export_name(table, slot)})"
        if slot.verb == "destroy" and table.required:
            has = f"it, ok := ops.({extension(table, slot)}); ok"
            lines += [f"if {has} {{ h.destroy = it.Destroy }}", fill]
        elif slot.verb == "destroy":
            lines += ["h.destroy = ops.Destroy", fill]
        elif slot in table.required:
            lines.append(fill)
        elif table.required:
            lines.append(f"if _, ok := ops.({extension(table, slot)}); ok {{ {fill} }}")
        else:
            lines.append(f"if ops.{exported(slot.verb)} != nil {{ {fill} }}")
    return [*lines, "return t", "}\n"]


def table_lines(api: Api, table: Table, prose: Prose) -> list[str]:
    declare = interface_lines if table.required else struct_lines
    return declare(api, table, prose) + filler(table)


def callback_argument(api: Api, param: Param) -> str:
    def lent(pointer: str) -> str:
        access = "reads" if param.const else "writes"
        shared = str(api.classes[param.type].shared).lower()
        return f"&{type_name(param.type)}{{l.lend(unsafe.Pointer({pointer}), {shared}, {access})}}"

    name = local(param.name)
    if param.kind is Kind.CONTEXT:
        return f"l.context({name})"
    if param.kind is Kind.ARRAY:
        kind, pointer = type_name(param.type), c_type(param)[1:]
        wrap = f"func(p {pointer}) *{kind} {{ return {lent('p')} }}"
        return f"wrapAll({name}, {local(param.notes['array'])}, {wrap})"
    return lent(name) if param.kind is Kind.OBJECT else from_c(api, param, name)


def trampoline(api: Api, table: Table, slot: Function) -> list[str]:
    name = export_name(table, slot)
    params = ", ".join(f"{local(param.name)} {c_type(param)}" for param in slot.params)
    if slot.verb == "destroy":
        return [f"//export {name}", f"func {name}({params}) {{ release(self) }}\n"]
    target = f"hostOf(self).{local(table.name)}"
    if table.required and slot not in table.required:
        target += f".({extension(table, slot)})"
    arguments = ", ".join(callback_argument(api, param) for param in slot.inputs)
    invoke = f"{target}.{exported(slot.verb)}({arguments})"
    if slot.returns.kind is Kind.STATUS:
        head = f"func {name}({params}) C.{PREFIX}status {{"
        body = f"return answer({local('err')}, func(l *loans) error {{\nreturn {invoke}\n}})"
    else:
        head, body = f"func {name}({params}) {{", f"notify(func(l *loans) {{\n{invoke}\n}})"
    return [f"//export {name}", head, body, "}\n"]


def callback_lines(api: Api) -> list[str]:
    lines = ["// host is what a closure pointer stands for.", "type host struct {"]
    lines += [f"{local(name)} {type_name(name)}" for name in api.tables]
    lines += ["destroy func()", "}\n"]
    for table in api.tables.values():
        for slot in table.slots:
            lines += trampoline(api, table, slot)
    return lines
