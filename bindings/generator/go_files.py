"""Puts the files of the Go package together: one for each header."""

import re
from collections import defaultdict

from .go_calls import define
from .go_names import go_prose
from .go_tables import callback_lines, prototypes, table_lines
from .go_types import enum_lines, handle_lines, value_lines
from .model import Api
from .prose import NOTICE

PACKAGES = ("context", "iter", "time", "unsafe")


def go_file(lines: list[str], declarations: list[str]) -> str:
    body = "\n".join(lines)
    code = re.sub(r"//.*", "", body)
    imports = "".join(f'"{name}"\n' for name in PACKAGES if re.search(rf"\b{name}\.[A-Z]", code))
    preamble = "".join(f"// {line}\n" for line in ["#include <clouddns/clouddns.h>", *declarations])
    imports = f"import (\n{imports})\n\n" if imports else ""
    return f'// {NOTICE}\n\npackage clouddns\n\n{preamble}import "C"\n\n{imports}{body}'


def go_files(api: Api) -> dict[str, str]:
    """Each file's text, by its path below bindings/."""
    prose = go_prose(api)
    parts: dict[str, list[str]] = defaultdict(list)
    declarations: dict[str, list[str]] = defaultdict(list)
    for enum in api.enums.values():
        parts[enum.header] += enum_lines(enum, prose)
    for owner in api.classes.values():
        parts[owner.header] += (value_lines if owner.value else handle_lines)(api, owner, prose)
    for function in api.functions:
        parts[function.header] += define(api, function, prose)
    for table in api.tables.values():
        parts[table.header] += table_lines(api, table, prose)
        declarations[table.header] += prototypes(table)
    # cgo declares an exported function without `const`, so its prototype needs another file.
    parts["exports"] = callback_lines(api)
    return {
        f"go/{name}_gen.go": go_file(lines, declarations[name]) for name, lines in parts.items()
    }
