"""Prints a source file with one safeguard taken out: mutate.py SAFEGUARD FILE."""

import re
import sys
from pathlib import Path

# For each safeguard, a pattern and what takes its place.
MUTATIONS = {
    "ownership": (r"return claimed &&", "return (claimed || true) &&"),
    "failed-source": (r"scope->endpoints->incomplete", "false"),
}

pattern, replacement = MUTATIONS[sys.argv[1]]
mutated, count = re.subn(pattern, replacement, Path(sys.argv[2]).read_text())
if count == 0:
    sys.exit(f"{sys.argv[2]} no longer holds {pattern}; update {__file__}")
print(mutated, end="")
