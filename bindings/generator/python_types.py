"""Writes Python's classes: handles, values, and the base classes of callbacks."""

from dataclasses import replace

from .model import PREFIX, Api, Class, Function, Kind, Listing, Param, Table
from .prose import Prose, continued, indent
from .python_calls import argument, define
from .python_names import annotation, class_name, converter, docstring, identifier

# The base classes with what is written by hand.
MIXINS = {"controller": "StreamsResults", "endpoints": "AddsMany"}
MIXINS |= dict.fromkeys(("plan", "steps", "coverage", "lookup", "object_results"), "Report")


def element(listing: Listing) -> Param:
    return replace(listing.item.returns, notes={})


def view(listing: Listing) -> str:
    functions = f"lib.{listing.count.c_name}, lib.{listing.item.c_name}"
    return f"{functions}, {converter(element(listing))}"


def getter(name: str, returns: str, doc: str, expression: str) -> list[str]:
    head = ["@property", f"def {identifier(name)}(self) -> {returns}:"]
    return [*head, *indent([*docstring(doc), f"return {expression}"]), ""]


def property_lines(function: Function, prose: Prose) -> list[str]:
    result = function.returns
    if result.kind is Kind.OBJECT:
        child = f"{class_name(result.type)}, read_only={result.const}"
        expression = f"self._child(lib.{function.c_name}, {child})"
    else:
        expression = f"self._get(lib.{function.c_name}, {converter(result)})"
    return getter(function.verb, annotation(result), prose(function.doc), expression)


def handle_class(owner: Class, prose: Prose) -> list[str]:
    contents = owner.contents
    base = f"Collection[{annotation(element(contents))}]" if contents else "Object"
    if mixin := MIXINS.get(owner.name):
        base = f"{mixin}, {base}" if contents else mixin
    lines = [*docstring(prose(owner.doc)), "", f'_c_type = "{owner.c_name}"']
    lines += [f"_free = lib.{owner.free.c_name}"] if owner.free else []
    lines += ["_shared = True"] * owner.shared + [""]
    for function in owner.constructors:
        lines += define(function, prose, in_class=True)
    for function in owner.properties:
        lines += property_lines(function, prose)
    for listing in owner.listings:
        lines += getter(
            "_contents" if listing is contents else listing.name,
            f"Sequence[{annotation(element(listing))}]",
            "Each item is " + prose(continued(listing.item.doc)),
            f"View(self, {view(listing)})",
        )
    for function in owner.methods:
        lines += define(function, prose, in_class=True)
    if owner.renders:
        lines += ["def __str__(self) -> str:", "    return self.render()"]
    return [f"class {class_name(owner.name)}({base}):", *indent(lines), ""]


def rebuilder(owner: Class, maker: Function) -> list[str]:
    holder = maker.params[0].type
    arguments = ["holder"]
    for param in maker.inputs:
        if param.kind is Kind.SETTINGS:
            fields = {key.name: owner.field_for(key.name) for key in param.keys}
            pairs = "".join(f', "{key}": value.{name}' for key, name in fields.items() if name)
            arguments.append(f"_call.settings({{**value.settings{pairs}}})")
        else:
            given = f"value.{owner.field_for(param.name)}"
            arguments.append(argument(maker, replace(param, notes={}), given))
    return [
        f"def _rebuild_{owner.name}(_call: Call, value: {class_name(owner.name)}) -> Pointer:",
        f'    holder = _call.write({class_name(holder)}(), {class_name(holder)}, "{holder}")',
        f"    _call.check(lib.{maker.c_name}({', '.join(arguments)}, _call.cause))",
        f"    return lib.{PREFIX}{holder}_item(holder, 0)",
    ]


def value_class(owner: Class, prose: Prose) -> list[str]:
    """Only a value that C can take back has defaults, as only that is worth making."""
    name = class_name(owner.name)
    lines = [*docstring(prose(owner.doc)), ""]
    copies = []

    def add(field: str, kind: str, default: str, doc: str, copy: str) -> None:
        default = f" = {default}" if owner.maker and default else ""
        lines.extend([f"{identifier(field)}: {kind}{default}", *docstring(prose(doc))])
        copies.append(f"{identifier(field)}={copy}")

    for each in owner.properties:
        default = {Kind.BOOL: "False", Kind.INTEGER: "0"}.get(each.returns.kind, "")
        copy = f"{converter(each.returns)}(lib.{each.c_name}(this))"
        add(each.verb, annotation(each.returns), default, each.doc, copy)
    for listing in owner.listings:
        kind = f"tuple[{annotation(element(listing))}, ...]"
        doc = "Each item is " + continued(listing.item.doc)
        add(listing.name, kind, "()", doc, f"copy_list(this, {view(listing)})")
    if owner.setting:
        keys = "".join(f'"{key}", ' for key in owner.setting_keys)
        copy = f"copy_settings(this, lib.{owner.setting.c_name}, ({keys}))"
        doc = f"What is set, of the settings that {owner.setting.params[1].keys_of}() takes."
        add(
            "settings", "Mapping[str, str] = field(default_factory=dict, hash=False)", "", doc, copy
        )
    return [
        "@dataclass(frozen=True, slots=True, kw_only=True)",
        f"class {name}:",
        *indent(lines),
        f"def _copy_{owner.name}(this: Pointer) -> {name}:",
        f"    return {name}({', '.join(copies)})",
        *(rebuilder(owner, owner.maker) if owner.maker else []),
    ]


def extern_name(table: Table, slot: Function) -> str:
    return f"python_{table.name}_{slot.verb}"


def callback_argument(param: Param) -> str:
    name, kind = identifier(param.name), class_name(param.type)
    if param.kind is Kind.ARRAY:
        return f"[lend({kind}, each) for each in {name}[0:{param.notes['array']}]]"
    if param.kind in (Kind.OBJECT, Kind.CONTEXT):
        return f"lend({kind}, {name}{', read_only=True' * param.const})"
    return f"{converter(param)}({name})"


def trampoline(table: Table, slot: Function) -> list[str]:
    fails = slot.returns.kind is Kind.STATUS
    params = ", ".join(f"{identifier(param.name)}: Pointer" for param in slot.params)
    arguments = "".join(callback_argument(param) + ", " for param in slot.inputs)
    call = f'self, "{slot.verb}", lambda lend: ({arguments})'
    action = f"return answer({call}, err)" if fails else f"notify({call})"
    return [
        f"@{'answers' if fails else 'listens'}",
        f"def {extern_name(table, slot)}({params}) -> {'int' if fails else 'None'}:",
        "    release(self)" if slot.verb == "destroy" else f"    {action}",
    ]


def table_class(table: Table, prose: Prose) -> list[str]:
    name = class_name(table.name)
    if table.groups:
        return [f"{name}: TypeAlias = " + " | ".join(class_name(g.type) for g in table.groups)]
    lines = [*docstring(prose(table.doc) + " Subclass it."), ""]
    for slot in table.slots:
        params = "".join(f", {identifier(p.name)}: {annotation(p)}" for p in slot.inputs)
        entries = [f"{param.name}: {prose(param.doc)}" for param in slot.inputs if param.doc]
        lines.append("@abstractmethod" if slot in table.required else "@optional")
        lines.append(f"def {slot.verb}(self{params}) -> None:")
        lines += [
            *indent(
                docstring(prose(slot.doc) + " It is optional." * slot.optional, ("Args", entries))
            ),
            "",
        ]
    return [f"class {name}{'(ABC)' if table.required else ''}:", *indent(lines)]


def table_lines(api: Api, table: Table, prose: Prose) -> list[str]:
    slots = ", ".join(f'"{slot.verb}": lib.{extern_name(table, slot)}' for slot in table.slots)
    required = "".join(f'"{slot.verb}", ' for slot in table.required)
    groups = ", ".join(f'"{g.name}": _{api.tables[g.type].name.upper()}' for g in table.groups)
    return [
        *table_class(table, prose),
        *(line for slot in table.slots for line in trampoline(table, slot)),
        f'_{table.name.upper()} = Table("{PREFIX}{table.name}", {{{slots}}}, ({required}),',
        f"{{{groups}}})",
    ]
