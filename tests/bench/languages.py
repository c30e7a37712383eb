"""What a call through a binding costs."""

import json
import shutil
import sys
import tempfile
from pathlib import Path

from harness import CALLER_ENVIRONMENT, ROOT
from installed import Prefix, fetching
from planning import PROGRAMS, best
from table import Line, duration, times

NAMES = 100_000
SOURCES = Path(__file__).parent / "binding"
# The wheel holds its own copy of the library. It is compiled like the copy that C and Go use.
SAME_OPTIMISATION = "-Csetup-args=-Dbuildtype=debugoptimized", "-Csetup-args=-Db_ndebug=false"


def add_and_plan():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        prefix = Prefix(folder / "prefix")
        go = shutil.which("go", path=CALLER_ENVIRONMENT.get("PATH"))
        prefix.go(SOURCES, "build", "-o", folder / "in-go", program=go)
        pip = sys.executable, "-m", "pip", "install", *SAME_OPTIMISATION
        fetching(*pip, "--target", folder / "site", ROOT)
        commands = {
            "C": [PROGRAMS / "adding"],
            "Go": [folder / "in-go"],
            "Python": [sys.executable, SOURCES / "adding.py"],
        }
        env = {"PYTHONPATH": str(folder / "site")}
        runs = {language: [] for language in commands}
        for language in [*commands] * 9:
            runs[language].append(json.loads(prefix.run(*commands[language], NAMES, env=env)))
    results = {language: best(each) for language, each in runs.items()}
    for language, most in ("Go", 2), ("Python", 10):
        assert results[language]["changes"] == results["C"]["changes"] == NAMES, results
        a, b = results[language]["both"], results["C"]["both"]
        work = f"CPU time to add 100,000 endpoints and plan them, from {language}"
        yield Line(work, duration(a), f"C {duration(b)}", times(a, b), f"{most}×", a <= most * b)
        a, b = results[language]["add"], results["C"]["add"]
        target = ("5×", a <= 5 * b) if language == "Python" else ()
        yield Line(
            f"the adding alone, from {language}",
            duration(a),
            f"C {duration(b)}",
            times(a, b),
            *target,
        )
