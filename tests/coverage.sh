#!/bin/sh
# Runs the unit and end-to-end tests with counters. Prints the share of lines in src/ that they
# reach, and of the branches that decide ownership and the guards.
set -eu
cd "$(dirname "$0")/.."
tools=${CLOUDDNS_TOOLS:-.tools}
build="build-coverage"

tests/install-tools.sh
examples/install-packages.sh gcovr
rm -rf "$build"
meson setup "$build" -Db_coverage=true -Dbuildtype=debug -Dauto_features=enabled \
    -Ddefault_library=shared -Dc_args=-fprofile-update=atomic >/dev/null
ninja -C "$build" >/dev/null
meson test -C "$build" --suite unit --timeout-multiplier 4 --quiet
CLOUDDNS_BUILD=$build "$tools/venv/bin/pytest" -q -n auto --dist loadfile -m "not unsanitized"

gcovr --object-directory "$build" "$build" --filter src/ --output "$build/lines.txt" --print-summary
gcovr --object-directory "$build" "$build" --branches \
    --filter 'src/(ownership|safety)/'
