#!/bin/sh
# headers.sh FOLDER COMPILER FLAG...
# Compiles each public header alone, and twice over to try its guard.
set -eu
folder=$1
shift
if ! command -v "$1" >/dev/null; then
    echo "There is no $1" >&2
    [ "${CI:-}" = true ] && exit 1
    exit 77
fi
for header in "$folder"/clouddns/*.h; do
    name=clouddns/$(basename "$header")
    printf '#include <%s>\n#include <%s>\n' "$name" "$name" |
        "$@" -I"$folder" -Wall -Wextra -pedantic -Werror -fsyntax-only -
done
