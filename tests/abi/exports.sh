#!/bin/sh
# exports.sh LIBRARY HEADER...
# Fails unless the library exports exactly the functions that the headers declare.
set -eu
library=$1
shift
declared=$(mktemp)
trap 'rm -f "$declared"' EXIT
cat "$@" | tr '\n' ' ' | grep -o 'CLOUDDNS_API [^(#]*clouddns_[a-z0-9_]*(' |
    sed 's/.*\(clouddns_[a-z0-9_]*\)($/\1/' | sort >"$declared"
test -s "$declared"
nm -D --defined-only "$library" | awk '$2 != "A" { sub(/@.*/, "", $3); print $3 }' | sort |
    diff "$declared" -
