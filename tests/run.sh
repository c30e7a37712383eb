#!/bin/sh
# shellcheck disable=SC2317,SC2329 # The stages are called by name.

# Installs the test tools, and runs every stage, or the stages that are named.
# To add a stage, write a function stage_NAME and add NAME to this list.
stages="format ruff mypy gofmt generated shellcheck build govet unit e2e sanitize threads minimal portable tidy"
# These are slow, and run only when they are named.
by_name="govet_operator webhook differential cross"

set -u
cd "$(dirname "$0")/.." || exit 1
build=${CLOUDDNS_BUILD:-build}
tools=${CLOUDDNS_TOOLS:-.tools}
jobs=$(getconf _NPROCESSORS_ONLN)

# The project's files with these names, one a line.
sources() {
    for pattern in "$@"; do
        find .ci include src bindings examples tests doc -type f -name "$pattern" 2>/dev/null
    done | sort
}

# configure FOLDER OPTION...
configure() {
    folder=$1
    shift
    [ -f "$folder/build.ninja" ] && set -- --reconfigure "$@"
    mkdir -p "$folder"
    meson setup -Dwerror=true "$@" "$folder" >"$folder/setup.log" 2>&1 && return
    cat "$folder/setup.log"
    return 1
}

# compile FOLDER [TARGET...]. Shows only what the compiler says.
compile() {
    ninja -C "$@" >"$1/compile.log" 2>&1 && return
    grep -v '^\[[0-9]*/[0-9]*\] ' "$1/compile.log"
    return 1
}

# e2e FOLDER PYTEST-ARGUMENT...
e2e() {
    folder=$1
    shift
    CLOUDDNS_BUILD=$folder "$tools/venv/bin/pytest" -q -n "$jobs" --dist loadfile "$@"
}

stage_format() {
    sources '*.[ch]' | xargs clang-format --dry-run -Werror
}

stage_ruff() {
    "$tools/venv/bin/ruff" check . && "$tools/venv/bin/ruff" format --check .
}

stage_mypy() {
    "$tools/venv/bin/mypy"
}

stage_gofmt() {
    difference=$(sources '*.go' | xargs "$tools/go/bin/gofmt" -d 2>&1)
    [ -z "$difference" ] || { echo "$difference" && return 1; }
}

stage_generated() {
    bindings/generate.sh --check
}

stage_shellcheck() {
    sources '*.sh' | xargs shellcheck .ci/run
}

stage_build() {
    configure "$build" -Dauto_features=enabled && compile "$build"
}

stage_govet() {
    stage_build || return
    PKG_CONFIG_PATH=$(cd "$build" && pwd)/meson-uninstalled
    export PKG_CONFIG_PATH
    for module in bindings/go bindings/libdnsprovider examples/go tests/peers/libdns \
        tests/release-*/go tests/bench/binding; do
        "$tools/go/bin/go" -C "$module" vet ./... || return
    done
}

# Vet reads all of Kubernetes' client first. The stage `e2e` builds and runs the operator.
stage_govet_operator() {
    stage_build || return
    PKG_CONFIG_PATH=$(cd "$build" && pwd)/meson-uninstalled \
        "$tools/go/bin/go" -C examples/operator vet ./...
}

stage_unit() {
    stage_build && meson test -C "$build" --print-errorlogs
}

stage_e2e() {
    stage_build && e2e "$build"
}

stage_sanitize() {
    export UBSAN_OPTIONS=halt_on_error=1:print_stacktrace=1
    configure "$build-sanitize" -Db_sanitize=address,undefined -Dbuildtype=debug \
        -Ddefault_library=shared &&
        compile "$build-sanitize" &&
        meson test -C "$build-sanitize" --suite unit --print-errorlogs &&
        e2e "$build-sanitize" -m "not unsanitized"
}

stage_threads() {
    configure "$build-threads" -Db_sanitize=thread -Dbuildtype=debug -Ddefault_library=static &&
        compile "$build-threads" clouddns tests/guest/host tests/simulation/threads &&
        "$build-threads/tests/simulation/threads" &&
        e2e "$build-threads" tests/e2e/embedding/test_host_process.py -k test_threads
}

# With clang, and every provider and source off.
stage_minimal() {
    CC=clang configure "$build-minimal" -Dauto_features=disabled -Dcli=enabled -Dbuildtype=debug &&
        compile "$build-minimal"
}

stage_portable() {
    stage_build && "$tools/venv/bin/python" tests/portability/check_syntax.py "$build"
}

stage_cross() {
    stage_build && "$tools/venv/bin/python" tests/portability/cross_build.py "$build"
}

# Beside the real external-dns. Its first build takes about five minutes.
stage_differential() {
    stage_build && e2e "$build" tests/e2e/differential/compare.py
}

# Against external-dns's own webhook server. Its first build takes a few minutes.
stage_webhook() {
    stage_build && "$tools/go/bin/go" -C tests/peers/webhook vet . &&
        e2e "$build" tests/e2e/webhook/reference_server.py
}

stage_tidy() {
    stage_build || return
    sources '*.c' | grep -v '^bindings/' |
        xargs -P "$jobs" -n 4 clang-tidy --quiet -p "$build" >"$build/tidy.log" 2>&1 && return
    grep -v 'warnings\? generated' "$build/tidy.log"
    return 1
}

for stage in "$@"; do
    case " $stages $by_name " in
    *" $stage "*) ;;
    *)
        echo "usage: tests/run.sh [STAGE...]; the stages are: $stages $by_name" >&2
        exit 2
        ;;
    esac
done
stages=${*:-$stages}

tests/install-tools.sh || exit 1

results=
status=0
for stage in $stages; do
    echo "== $stage"
    started=$(date +%s)
    result=passed
    ("stage_$stage") || { result=FAILED && status=1; }
    results=$(printf '%s\n%-12s %s in %s s' "$results" "$stage" $result $(($(date +%s) - started)))
done
printf '\n== results%s\n' "$results"
exit $status
