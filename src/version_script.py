"""Write the linker's version script from the `@since` notes in the public headers."""

import re
import sys
from collections import defaultdict
from pathlib import Path

DECLARATION = re.compile(r"@since (\d+)\.(\d+)\s*\*/\s*CLOUDDNS_API[^(;]*?(clouddns_\w+)\(")


def version_script(headers: list[Path]) -> str:
    releases: dict[tuple[int, int], list[str]] = defaultdict(list)
    for header in headers:
        text = header.read_text(encoding="utf-8")
        found = DECLARATION.findall(text)
        if len(found) != len(re.findall(r"^CLOUDDNS_API", text, re.MULTILINE)):
            sys.exit(f"{header}: every function's comment must end with @since")
        for major, minor, name in found:
            releases[int(major), int(minor)].append(name)
    script, previous = "", ""
    for (major, minor), names in sorted(releases.items()):
        node = f"CLOUDDNS_{major}.{minor}"
        script += f"{node} {{\n  global:\n" + "".join(f"    {name};\n" for name in sorted(names))
        script += f"}} {previous};\n" if previous else "  local: *;\n};\n"
        previous = node
    return script


if __name__ == "__main__":
    sys.stdout.write(version_script([Path(argument) for argument in sys.argv[1:]]))
