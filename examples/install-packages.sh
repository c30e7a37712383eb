#!/bin/sh
# Installs the Debian or Ubuntu packages that the build needs, and any that are given as arguments.
# On other systems it names what the build lacks.
set -eu

packages="gcc libc6-dev meson ninja-build pkg-config python3 libjansson-dev libssl-dev libidn2-dev
    libcurl4-openssl-dev libexpat1-dev libyaml-dev libldns-dev libmicrohttpd-dev zlib1g-dev $*"
programs="cc meson ninja pkg-config python3"
libraries="jansson libcrypto libidn2 libcurl expat yaml-0.1 ldns"

has() {
    command -v "$1" >/dev/null 2>&1
}

missing=
if ! has apt-get || ! has dpkg-query; then
    for program in $programs; do
        has "$program" || missing="$missing $program"
    done
    for library in $libraries; do
        pkg-config --exists "$library" 2>/dev/null || missing="$missing $library(headers)"
    done
    [ -z "$missing" ] && exit 0
    echo "This is not Debian or Ubuntu. Install these, then run this again:$missing" >&2
    exit 1
fi

for package in $packages; do
    # shellcheck disable=SC2016 # The field is dpkg's, not the shell's.
    dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null | grep -qx installed ||
        missing="$missing $package"
done
[ -z "$missing" ] && exit 0

if [ "$(id -u)" = 0 ]; then
    as_root=
elif has sudo; then
    as_root=sudo
else
    echo "Run this as root, then start again: apt-get install$missing" >&2
    exit 1
fi
echo "Installing:$missing" >&2
$as_root apt-get update -qq
wanted=$missing
missing=
for package in $wanted; do
    if apt-cache show "$package" 2>/dev/null | grep -q '^Package:'; then
        missing="$missing $package"
    else
        echo "This release has no package $package; going on without it." >&2
    fi
done
# shellcheck disable=SC2086 # One word for each package.
$as_root env DEBIAN_FRONTEND=noninteractive \
    apt-get -o DPkg::Lock::Timeout=300 install -y -qq --no-install-recommends $missing >/dev/null
