#!/bin/sh
# Puts a Go that is new enough for the binding at TOOLS/go: the one on PATH, or else Go's own
# toolchain module, which the system's older Go fetches and checks against the checksum database.
set -eu
tools=$1
toolchain=1.24.9

is_new_enough() {
    minor=$("$1" env GOVERSION 2>/dev/null | sed -n 's/^go1\.\([0-9]*\).*/\1/p')
    [ "${minor:-0}" -ge 23 ]
}

is_new_enough "$tools/go/bin/go" && exit 0
rm -rf "$tools/go"
command -v go >/dev/null || "$(dirname "$0")/../examples/install-packages.sh" golang-go
if ! command -v go >/dev/null; then
    echo "Install Go, then run this again" >&2
    exit 1
fi
if is_new_enough go; then
    ln -s "$(go env GOROOT)" "$tools/go"
    exit 0
fi

echo "Installing Go $toolchain into $tools/go" >&2
module=golang.org/toolchain@v0.0.1-go$toolchain.$(go env GOOS)-$(go env GOARCH)
cache=$tools/go-download
(cd "$tools" && GOMODCACHE=$cache go mod download -modcacherw "$module")
# A module keeps no file modes, and holds no go.mod but its own.
chmod -R u+w "$cache"
chmod -R a+x "$cache/$module/bin" "$cache/$module/pkg/tool"
find "$cache/$module" -name _go.mod -execdir cp _go.mod go.mod ';'
mv "$cache/$module" "$tools/go"
rm -rf "$cache"
