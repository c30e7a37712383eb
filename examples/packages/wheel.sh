#!/bin/sh
# wheel.sh FOLDER [OPTION...]: writes the sdist of the last commit there, and one wheel for every
# CPython from 3.10 that holds its own libraries. The options go to `python -m build`.
set -eu
[ $# -ge 1 ] || { echo "usage: $0 FOLDER [OPTION...]" >&2 && exit 2; }
root=$(cd "$(dirname "$0")/../.." && pwd)
# The sdist would leave such changes out, and say nothing.
changes=$(git -C "$root" status --porcelain --untracked-files=no)
[ -z "$changes" ] || { printf 'The checkout has uncommitted changes:\n%s\n' "$changes" >&2 && exit 1; }
mkdir -p "$1"
out=$(cd "$1" && pwd)
shift
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

python3 -m venv tools
PATH=$work/tools/bin:$PATH
pip install -q --disable-pip-version-check 'auditwheel == 6.8.*' build patchelf wheel
python -m build -o built "$@" "$root"

# The module uses only the stable ABI of 3.10, but gets the tag of the Python that built it.
wheel tags --remove --python-tag cp310 built/*.whl

# auditwheel expects every system to have expat and zlib, but slim images do not. It has no option
# for that, so they are taken off the list in this temporary copy of it.
python - tools/lib/python*/site-packages/auditwheel/policy/*linux-policy.json <<'END'
import json, pathlib, sys
for path in map(pathlib.Path, sys.argv[1:]):
    policies = json.loads(path.read_text())
    for policy in policies:
        policy["lib_whitelist"] = list(set(policy["lib_whitelist"]) - {"libexpat.so.1", "libz.so.1"})
    path.write_text(json.dumps(policies))
END
auditwheel repair --wheel-dir "$out" built/*.whl
cp built/*.tar.gz "$out"
