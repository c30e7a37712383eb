#!/bin/sh
# Unpacks Debian packages of servers into TOOLS/servers, and installs only their libraries.
# Installing the packages themselves would start system services.
set -eu
servers=$1/servers
shift
if ! command -v apt-get >/dev/null; then
    echo "Unless these servers are on PATH, the tests that use them are skipped: $*" >&2
    exit 0
fi

mkdir -p "$servers"
for package in "$@"; do
    # A server must have the same version as its libraries, so it follows their upgrades.
    stamp=$servers/$package.libraries
    libraries=$(cut -d ' ' -f 1 "$stamp" 2>/dev/null || true)
    # shellcheck disable=SC2016,SC2086 # The fields are dpkg's. One word for each package.
    versions() { dpkg-query -W -f '${Package} ${Version}\n' $libraries 2>/dev/null; }
    [ -n "$libraries" ] && versions | cmp -s - "$stamp" && continue

    echo "Unpacking $package into $servers" >&2
    rm -f "$servers/$package"_*.deb
    (cd "$servers" && apt-get download -qq -o APT::Sandbox::User=root "$package")
    dpkg -x "$servers/$package"_*.deb "$servers"
    libraries=$(dpkg -f "$servers/$package"_*.deb Depends | tr , '\n' |
        awk '$1 ~ /^lib|-libs$/ { print $1 }')
    # shellcheck disable=SC2086 # One word for each package.
    "$(dirname "$0")/../examples/install-packages.sh" $libraries
    versions >"$stamp"
done
