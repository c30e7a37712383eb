#!/bin/sh
# Builds clouddns, and syncs the sample input into a scratch copy of the sample zone.
# It needs no cloud account.
set -eu
cd "$(dirname "$0")/.."
build=${CLOUDDNS_BUILD:-build}

if [ "${1:-}" != --no-build ]; then
    examples/install-packages.sh
    echo "Building into $build/" >&2
    mkdir -p "$build"
    if ! { { [ -f "$build/build.ninja" ] || meson setup "$build"; } && ninja -C "$build" clouddns; } \
        >"$build/quickstart.log" 2>&1; then
        cat "$build/quickstart.log" >&2
        exit 1
    fi
fi

zones=$build/quickstart
rm -rf "$zones"
cp -R examples/zones "$zones"

show() {
    printf '\n$ %s\n' "$*"
    "$@"
}

set -- -f examples/endpoints.yaml -f examples/ingress.yaml --provider "zonefile:dir=$zones" --owner demo
show "$build/clouddns" plan "$@"
show "$build/clouddns" apply "$@"
show cat "$zones/example.com.zone"
show "$build/clouddns" plan "$@" --check
