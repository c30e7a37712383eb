#!/bin/sh
# archive.sh FOLDER: writes the source archive of the last commit there, and prints its path.
set -eu
[ $# = 1 ] || { echo "usage: $0 FOLDER" >&2 && exit 2; }
root=$(cd "$(dirname "$0")/../.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

if ! { meson setup "$work" "$root" -Dauto_features=disabled && meson dist -C "$work" --no-tests; } \
    >"$work/log" 2>&1; then
    cat "$work/log" >&2
    exit 1
fi
mkdir -p "$1"
cp "$work"/meson-dist/* "$1"
echo "$1/$(basename "$work"/meson-dist/*.tar.xz)"
