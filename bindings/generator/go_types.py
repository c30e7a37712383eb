"""Writes Go's types: enums, handles and values."""

from dataclasses import replace

from .go_calls import argument, define
from .go_names import comment, constant_name, describe, exported, from_c, go_type, type_name
from .model import PREFIX, Api, Class, Enumeration, Function, Kind, Listing
from .prose import Prose, continued


def enum_lines(enum: Enumeration, prose: Prose) -> list[str]:
    name = exported(enum.name)
    lines = [*comment(describe(name, prose(enum.doc), "is")), f"type {name} int\n", "const ("]
    for each in enum.constants:
        lines += [*comment(prose(each.doc)), f"{constant_name(enum, each)} {name} = {each.number}"]
    words = [f'{constant_name(enum, e)}: "{e.name.replace("_", "-")}",' for e in enum.constants]
    return [
        *lines,
        ")\n",
        f"var namesOf{name} = map[{name}]string{{",
        *words,
        "}\n",
        "// String returns its name in lower case.",
        f"func (v {name}) String() string {{ return nameOf(v, namesOf{name}) }}\n",
        f'func (v {name}) known() bool {{ return namesOf{name}[v] != "" }}\n',
    ]


def list_functions(api: Api, owner: Class, listing: Listing) -> tuple[str, str, str]:
    """The element's type, and the closures that count and fetch."""
    element = replace(listing.item.returns, notes={})
    kind, this = go_type(api, element), f"p *C.{owner.c_name}"
    fetch = from_c(api, element, f"C.{listing.item.c_name}(p, i)")
    return (
        kind,
        f"func({this}) C.size_t {{ return C.{listing.count.c_name}(p) }}",
        f"func({this}, i C.size_t) {kind} {{ return {fetch} }}",
    )


def property_lines(api: Api, owner: Class, function: Function, prose: Prose) -> list[str]:
    name, result = exported(function.verb), function.returns
    kind, invoke = go_type(api, result), f"C.{function.c_name}(p)"
    if result.kind is Kind.OBJECT:
        pointer = f"func(p *C.{owner.c_name}) unsafe.Pointer {{ return unsafe.Pointer({invoke}) }}"
        access = "reads" if result.const else "writes"
        value = f"&{type_name(result.type)}{{child(o.handle(), {access}, {pointer})}}"
    else:
        read = f"func(p *C.{owner.c_name}) {kind} {{ return {from_c(api, result, invoke)} }}"
        value = f'get(o.handle(), "{name}", {read})'
    doc = prose(function.doc, '""' if result.kind is Kind.STRING else "")
    head = f"func (o *{type_name(owner.name)}) {name}() {kind} {{"
    return [*comment(describe(name, doc, "returns")), head, f"return {value}", "}\n"]


def count_name(owner: Class, listing: Listing) -> str:
    return "Len" if listing is owner.contents else exported(listing.count.verb)


def listing_lines(api: Api, owner: Class, listing: Listing, prose: Prose) -> list[str]:
    receiver = f"func (o *{type_name(owner.name)})"
    counter = count_name(owner, listing)
    name = "All" if listing is owner.contents else exported(listing.name)
    kind, count, fetch = list_functions(api, owner, listing)
    return [
        *comment(describe(counter, prose(listing.count.doc), "returns")),
        f"{receiver} {counter}() int {{",
        f'return int(get(o.handle(), "{counter}", {count}))',
        "}\n",
        *comment(describe(name, prose(listing.item.doc), "iterates over a list. Each item is")),
        f"{receiver} {name}() iter.Seq[{kind}] {{",
        f"return each(o.handle(),\n{count},\n{fetch})",
        "}\n",
    ]


def closing_lines(owner: Class, free: Function) -> list[str]:
    name = type_name(owner.name)
    kept = [
        exported(each.verb) for each in owner.properties if each.returns.kind is not Kind.OBJECT
    ]
    last = "".join(f'\n"{each}": o.{each}(),' for each in kept)
    last += "".join(
        f'\n"{count_name(owner, each)}": C.size_t(o.{count_name(owner, each)}()),'
        for each in owner.listings
    )
    return [
        f"func own{name}(p *C.{owner.c_name}) *{name} {{",
        "if p == nil { return nil }",
        f"return &{name}{{own(unsafe.Pointer(p), {str(owner.shared).lower()}, "
        f"func() {{ C.{free.c_name}(p) }})}}",
        "}\n",
        "// Close frees it, as soon as no call is using it. A second Close does nothing.",
        f"func (o *{name}) Close() error {{",
        f"return o.handle().close(func() map[string]any {{\nreturn map[string]any{{{last}\n}}\n}})"
        if last
        else "return o.handle().close(nil)",
        "}\n",
    ]


def handle_lines(api: Api, owner: Class, prose: Prose) -> list[str]:
    name = type_name(owner.name)
    lines = [
        *comment(describe(name, prose(owner.doc), "is")),
        f"type {name} struct {{ h handle }}\n",
        f"func (o *{name}) handle() handle {{",
        "if o == nil { return handle{} }",
        "return o.h",
        "}\n",
    ]
    for function in owner.constructors:
        lines += define(api, function, prose)
    lines += closing_lines(owner, owner.free) if owner.free else []
    for function in owner.properties:
        lines += property_lines(api, owner, function, prose)
    for listing in owner.listings:
        lines += listing_lines(api, owner, listing, prose)
    if owner.properties or owner.listings:
        lines += comment(
            "Err returns why a getter or an iterator could not answer, the first time that one "
            "could not: [ErrClosed] or [ErrBusy]."
        )
        lines.append(f"func (o *{name}) Err() error {{ return o.handle().err() }}\n")
    for function in owner.methods:
        lines += define(api, function, prose)
    if owner.renders:
        lines.append("// String renders it as text.")
        lines.append(
            f"func (o *{name}) String() string {{ return orCause(o.Render(FormatText)) }}\n"
        )
    return lines


def rebuilder(owner: Class, maker: Function) -> list[str]:
    holder = PREFIX + maker.params[0].type
    lines = [
        f"func (v *{type_name(owner.name)}) rebuild(c *call) *C.{owner.c_name} {{",
        "if v == nil { return nil }",
    ]
    names = []
    for param in maker.inputs:
        names.append(f"c{exported(param.name)}")
        if param.kind is not Kind.SETTINGS:
            given = f"v.{exported(owner.field_for(param.name) or param.name)}"
            lines.append(f"{names[-1]} := {argument(maker, param, given)}")
            continue
        lines.append("for key, value := range v.Settings { c.setString(key, value) }")
        for key in param.keys:
            if field := owner.field_for(key.name):
                lines.append(f'c.set{exported(key.kind)}("{key.name}", v.{exported(field)})')
        lines.append(f"{names[-1]} := c.settings(nil)")
    return [
        *lines,
        f"var holder *C.{holder}",
        f"if c.refusal != nil || !c.check(C.{holder}_new(&holder, c.cause)) {{ return nil }}",
        f"c.atEnd(func() {{ C.{holder}_free(holder) }})",
        f"c.check(C.{maker.c_name}(holder, {', '.join(names)}, c.cause))",
        f"return C.{holder}_item(holder, 0)",
        "}\n",
    ]


def value_lines(api: Api, owner: Class, prose: Prose) -> list[str]:
    name = type_name(owner.name)
    fields: list[str] = []
    copies: list[str] = []

    def add(field: str, kind: str, doc: str, copy: str) -> None:
        null = '""' if kind == "string" else ""
        fields.extend([*comment(prose(doc, null)), f"{exported(field)} {kind}"])
        copies.append(f"{exported(field)}: {copy},")

    for each in owner.properties:
        copy = from_c(api, each.returns, f"C.{each.c_name}(p)")
        add(each.verb, go_type(api, each.returns), each.doc, copy)
    for listing in owner.listings:
        kind, _, fetch = list_functions(api, owner, listing)
        doc = "Each item is " + continued(listing.item.doc)
        add(listing.name, f"[]{kind}", doc, f"copyList(p, C.{listing.count.c_name}(p), {fetch})")
    lines = []
    if owner.setting:
        keys = ", ".join(f'"{key}"' for key in owner.setting_keys)
        lines.append(f"var keysOf{name} = newKeys({keys})\n")
        read = f"func(key *C.char) *C.char {{ return C.{owner.setting.c_name}(p, key) }}"
        doc = f"What is set, of the settings that {owner.setting.params[1].keys_of} takes."
        add("settings", "map[string]string", doc, f"copySettings(keysOf{name}, {read})")
    return [
        *comment(
            describe(name, prose(owner.doc), "is"), "It is a copy, which outlives its origin."
        ),
        f"type {name} struct {{",
        *fields,
        "}\n",
        *lines,
        f"func copy{name}(p *C.{owner.c_name}) {name} {{",
        f"return {name}{{",
        *copies,
        "}",
        "}\n",
        *(rebuilder(owner, owner.maker) if owner.maker else []),
    ]
