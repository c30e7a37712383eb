#!/bin/sh
# Writes the Python and Go bindings from include/clouddns/*.h, and version.h from meson.build.
# With --check it writes nothing, and fails if they are stale. It needs the tools that
# tests/install-tools.sh installs.
set -eu
cd "$(dirname "$0")/.."
tools=$(cd "${CLOUDDNS_TOOLS:-.tools}" 2>/dev/null && pwd) || {
    echo "The tools are missing; run tests/install-tools.sh" >&2
    exit 1
}
PATH=$tools/go/bin:$tools/venv/bin:$PATH PYTHONPATH=bindings exec python3 -m generator "$@"
