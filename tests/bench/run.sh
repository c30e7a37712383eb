#!/bin/sh
# Measures libclouddns beside external-dns and octoDNS: tests/bench/run.sh [ROW...]
# It builds the project, and installs the peers into ${CLOUDDNS_TOOLS:-.tools}/bench.
set -eu
cd "$(dirname "$0")/../.."
build=${CLOUDDNS_BUILD:-build}
venv=${CLOUDDNS_TOOLS:-.tools}/bench/venv

[ -f "$build/build.ninja" ] || meson setup "$build" >&2
ninja -C "$build" >&2

if ! cmp -s tests/bench/requirements.txt "$venv/requirements.txt"; then
    echo "Installing Python packages into $venv" >&2
    python3 -m venv "$venv"
    "$venv/bin/pip" install -q --disable-pip-version-check -r tests/bench/requirements.txt
    cp tests/bench/requirements.txt "$venv/requirements.txt"
fi

PYTHONPATH=tests:tests/e2e exec "$venv/bin/python" tests/bench/report.py "$@"
