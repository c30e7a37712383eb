#!/bin/sh
# Fuzzes each target, or those that are named, one after another for this many seconds each.
# What libFuzzer finds and its logs stay in build-fuzz/fuzzing/.
set -eu
cd "$(dirname "$0")/../.."
seconds=${1:?usage: tests/fuzz/run.sh SECONDS [TARGET...]}
shift
# shellcheck disable=SC2046 # One word for each target.
[ $# -gt 0 ] || set -- $(ls tests/fuzz/seeds)

examples/install-packages.sh clang libclang-rt-dev time
[ -f build-fuzz/build.ninja ] ||
    CC=clang CFLAGS='-fsanitize=fuzzer-no-link -fno-sanitize-recover=all' meson setup build-fuzz \
        -Db_sanitize=address,undefined -Db_lundef=false -Ddefault_library=static -Doptimization=1
printf 'tests/fuzz/fuzz_%s\n' "$@" | xargs ninja -C build-fuzz >/dev/null

status=0
for target in "$@"; do
    work=build-fuzz/fuzzing/$target
    mkdir -p "$work/corpus"
    result=passed
    env -i /usr/bin/time -f 'took: %e s, of which %U + %S s on a processor' \
        "build-fuzz/tests/fuzz/fuzz_$target" -max_total_time="$seconds" -max_len=16384 \
        -timeout=60 -print_final_stats=1 -artifact_prefix="$work/" \
        "$work/corpus" "tests/fuzz/seeds/$target" 2>"$work/log" ||
        { result="FAILED, see $work/log" && status=1; }
    runs=$(sed -n 's/^stat::number_of_executed_units: *//p' "$work/log")
    echo "$target: $runs inputs in $(sed -n 's/^took: //p' "$work/log"): $result"
done
exit $status
