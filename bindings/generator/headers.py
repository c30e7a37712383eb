"""Parses the headers, and pairs each declaration with its doc comment."""

import re
from pathlib import Path
from typing import Any

from pycparser import CParser, c_ast, c_generator, c_parser

from .model import PREFIX, Api, Class, Constant, Enumeration, Function, Kind, Param, Table
from .notes import Comment, HeaderError, Noted, parse_comment

INTEGERS = ("size_t", "uint16_t", "uint32_t", "uint64_t", "int32_t", "int64_t")
COMMENT = re.compile(r"/\*.*?\*/", re.S)
NOT_C = re.compile(r"#ifdef __cplusplus\n.*\n#endif|^#(?:.*\\\n)*.*|CLOUDDNS_API", re.M)
OWNERSHIP = {"borrowed", "retained", "consumed", "copied", "closure", "strings", "settings"}
OWNERSHIP |= {"owned", "borrowed-from", "static", "error"}


def in_include_order(folder: Path) -> dict[str, str]:
    """Each header's text, after that of the headers which it includes."""
    texts: dict[str, str] = {}

    def visit(name: str) -> None:
        text = (folder / name).read_text(encoding="utf-8")
        for included in re.findall(r"#include <clouddns/(\S+)>", text):
            visit(included)
        texts.setdefault(name, text)

    for path in sorted(folder.glob("*.h")):
        visit(path.name)
    return texts


def blanked(text: str) -> str:
    """Plain C, with every declaration still on its line."""
    for pattern in (COMMENT, NOT_C):
        text = pattern.sub(lambda match: "\n" * match[0].count("\n"), text)
    return text


def place(node: Any) -> str:
    return f"{node.coord.file}:{node.coord.line}"


class Reader:
    def __init__(self, texts: dict[str, str]) -> None:
        self.texts = texts
        self.makers: dict[str, str] = {}
        plain = "\n".join(map(blanked, texts.values()))
        self.api = Api("".join(f"{line.rstrip()}\n" for line in plain.splitlines() if line.strip()))

    def comment(self, node: Any, *, trailing: bool = False) -> Comment:
        """The comment just before a declaration, or the `/**<` one just after it."""
        text = self.texts[node.coord.file]
        at = sum(map(len, text.splitlines(keepends=True)[: node.coord.line - 1]))
        if trailing:
            found = re.compile(r"[^;,]*[;,]\s*(/\*\*<.*?\*/)", re.S).match(text, at)
        else:
            start = max(text.rfind("/**", 0, at), 0)
            found = re.compile(r"(/\*\*[^<](?:(?!\*/).)*\*/)[^;#]*$", re.S).match(text, start, at)
        if not found:
            raise HeaderError(f"{place(node)}: {node.name} has no doc comment")
        return parse_comment(found[1], place(node))

    def kind(self, base: str, depth: int, notes: dict[str, str]) -> Kind | None:
        api = self.api
        if depth == 0:
            plain = {"void": Kind.VOID, "bool": Kind.BOOL, "status": Kind.STATUS}
            plain |= dict.fromkeys(INTEGERS, Kind.INTEGER)
            return plain.get(base, Kind.ENUM if base in api.enums else None)
        if base == "error":
            return Kind.ERROR
        if "out" in notes:
            depth -= 1
        if depth == 2 and base == "char":
            return next((k for k in (Kind.STRINGS, Kind.SETTINGS) if k.name.lower() in notes), None)
        if depth == 2 and base in api.classes and "array" in notes:
            return Kind.ARRAY
        if depth != 1:
            return None
        if base in api.classes:
            return Kind.VALUE if api.classes[base].value else Kind.OBJECT
        if base in api.tables:
            return Kind.TABLE
        return {"char": Kind.STRING, "void": Kind.CLOSURE}.get(base)

    def param(self, name: str, node: Any, doc: Noted, where: str) -> Param:
        inner, depth = node, 0
        while isinstance(inner, c_ast.PtrDecl):
            inner, depth = inner.type, depth + 1
        c_type = c_generator.CGenerator().visit(c_ast.Typename(None, [], None, node))
        c_type = re.sub(rf"\s*\b{name}$", "", c_type)
        names = inner.type.names if isinstance(inner.type, c_ast.IdentifierType) else []
        base = " ".join(names).removeprefix(PREFIX)
        if depth and not OWNERSHIP & doc.notes.keys():
            raise HeaderError(f"{where}: the pointer `{name}` has no ownership note")
        kind = self.kind(base, depth, doc.notes)
        if kind is None:
            raise HeaderError(f"{where}: cannot bind `{c_type} {name}`; see doc/api-conventions.md")
        return Param(name, kind, base, c_type, "const" in inner.quals, doc.text, doc.notes)

    def function(self, decl: Any, signature: Any) -> Function:
        comment = self.comment(decl)
        where = f"{place(decl)}: {decl.name}"
        params = []
        for node in signature.args.params:
            if not isinstance(node, c_ast.Decl):
                continue
            if node.name not in comment.params:
                raise HeaderError(f"{where}: `{node.name}` has no @param, so no ownership note")
            param = self.param(node.name, node.type, comment.params[node.name], where)
            param.keys = comment.keys.get(node.name, [])
            param.keys_of = comment.keys_from.get(node.name, decl.name if param.keys else "")
            params.append(param)
        if unknown := comment.params.keys() - {param.name for param in params}:
            raise HeaderError(f"{where}: there is no parameter `{min(unknown)}`")
        counts = [param.notes["array"] for param in params if param.kind is Kind.ARRAY]
        for position, param in enumerate(params):
            if param.name in counts:
                param.kind = Kind.COUNT
            elif param.kind is Kind.STATUS:
                param.kind = Kind.ENUM
            elif param.type == "context" and not param.out:
                is_object = position == 0 and decl.name.startswith(PREFIX + "context_")
                param.kind = Kind.OBJECT if is_object else Kind.CONTEXT
        returns = self.param(decl.name, signature.type, comment.returns, where)
        header = Path(decl.coord.file).stem
        return Function(decl.name, where, header, comment.summary.text, params, returns, decl.name)

    def constant(self, node: Any, enum: str) -> Constant:
        if not isinstance(node.value, c_ast.Constant):
            raise HeaderError(f"{place(node)}: {node.name} needs an explicit number")
        name = re.sub(rf"^{PREFIX}({enum}_|err_)?", "", node.name.lower())
        doc = self.comment(node, trailing=True).summary.text
        return Constant(node.name, name, int(node.value.value, 0), doc)

    def slot(self, member: Any) -> Function:
        slot = self.function(member, member.type.type)
        notes = self.comment(member).summary.notes
        slot.optional = "optional" in notes
        if slot.optional == ("required" in notes):
            raise HeaderError(f"{slot.where}: a slot needs the note (optional) or (required)")
        return slot

    def table(self, table: Table, members: list[Any]) -> None:
        for member in members[1:]:
            if isinstance(member.type.type, c_ast.FuncDecl):
                table.slots.append(self.slot(member))
            else:
                doc = self.comment(member, trailing=True).summary
                table.groups.append(self.param(member.name, member.type, doc, place(member)))
        if members[0].name != "size" or any(each.kind is not Kind.TABLE for each in table.groups):
            raise HeaderError(f"{place(members[0])}: a table holds its size, slots and tables")

    def typedef(self, node: Any) -> None:
        inner = node.type.type
        name, header = node.name.removeprefix(PREFIX), Path(node.coord.file).stem
        if not isinstance(inner, c_ast.Enum | c_ast.Struct):
            raise HeaderError(f"{place(node)}: cannot bind the type {node.name}")
        doc = self.comment(inner).summary
        if isinstance(inner, c_ast.Enum):
            constants = [self.constant(each, name) for each in inner.values.enumerators]
            self.api.enums[name] = Enumeration(name, header, doc.text, constants)
        elif inner.decls:
            self.api.tables[name] = Table(name, header, doc.text, [], [])
            self.table(self.api.tables[name], inner.decls)
        elif name != "error":
            shared, value = "shared" in doc.notes, "value" in doc.notes
            self.api.classes[name] = Class(name, header, doc.text, shared, value)
            if doc.notes.get("value"):
                self.makers[name] = doc.notes["value"]

    def named(self, c_name: str, where: str) -> Function:
        if c_name not in self.api.all_functions:
            raise HeaderError(f"{where}: there is no function {c_name}")
        return self.api.all_functions[c_name]

    def link(self) -> None:
        """Follow the names in `@keys` and `(value MAKER)`."""
        for function in self.api.all_functions.values():
            for param in function.params:
                while param.keys_of and not param.keys:
                    lender = self.named(param.keys_of, function.where)
                    lent = next((each for each in lender.params if each.keys_of), None)
                    if lent is None or lent is param:
                        raise HeaderError(f"{function.where}: {lender.c_name} lists no keys")
                    param.keys, param.keys_of = lent.keys, lent.keys_of
        for name, maker in self.makers.items():
            self.api.classes[name].maker = self.named(maker, PREFIX + name)


def read_headers(folder: Path) -> Api:
    texts = in_include_order(folder)
    source = "".join(f"typedef int {name};\n" for name in (*INTEGERS, "bool"))
    source += "".join(f'#line 1 "{name}"\n{blanked(text)}\n' for name, text in texts.items())
    try:
        nodes = CParser().parse(source).ext[len(INTEGERS) + 1 :]
    except c_parser.ParseError as error:
        raise HeaderError(str(error)) from error
    reader = Reader(texts)
    for node in nodes:
        if isinstance(node, c_ast.Typedef):
            reader.typedef(node)
        elif isinstance(node, c_ast.Decl) and isinstance(node.type, c_ast.FuncDecl):
            reader.api.all_functions[node.name] = reader.function(node, node.type)
        else:
            raise HeaderError(f"{place(node)}: only typedefs and functions can be bound")
    reader.link()
    return reader.api
