#!/bin/sh
# Fuzzes each target, or those that are named, for this many seconds of processor time.
# What libFuzzer finds and its logs stay in build-fuzz/fuzzing/.
set -eu
cd "$(dirname "$0")/../.."
seconds=${1:?usage: tests/fuzz/run.sh SECONDS [TARGET...]}
shift
# shellcheck disable=SC2046 # One word for each target.
[ $# -gt 0 ] || set -- $(ls tests/fuzz/seeds)

examples/install-packages.sh clang libclang-rt-dev procps
[ -f build-fuzz/build.ninja ] ||
    CC=clang CFLAGS='-fsanitize=fuzzer-no-link -fno-sanitize-recover=all' meson setup build-fuzz \
        -Db_sanitize=address,undefined -Db_lundef=false -Ddefault_library=static -Doptimization=1

status=0
for target in "$@"; do
    ninja -C build-fuzz "tests/fuzz/fuzz_$target" >/dev/null
    work=build-fuzz/fuzzing/$target
    mkdir -p "$work/corpus"
    env -i "build-fuzz/tests/fuzz/fuzz_$target" -max_len=16384 -timeout=30 -print_final_stats=1 \
        -artifact_prefix="$work/" "$work/corpus" "tests/fuzz/seeds/$target" 2>"$work/log" &
    fuzzer=$!
    used=0
    while now=$(ps -o times= -p $fuzzer) && used=$((now)) && [ "$used" -lt "$seconds" ]; do
        sleep 1
    done
    result=passed
    kill $fuzzer 2>/dev/null || { result="FAILED, see $work/log" && status=1; }
    wait $fuzzer || true
    runs=$(sed -n 's/^stat::number_of_executed_units: *//p' "$work/log")
    echo "$target: $runs inputs in $used s: $result"
done
exit $status
