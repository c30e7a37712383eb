#!/bin/sh
# Installs what the tests need: system packages, then Python packages and conda-forge programs
# into ${CLOUDDNS_TOOLS:-.tools}. What is there already is left alone.
set -eu
cd "$(dirname "$0")/.."
tools=${CLOUDDNS_TOOLS:-.tools}
mkdir -p "$tools"
tools=$(cd "$tools" && pwd)

examples/install-packages.sh \
    abigail-tools \
    bind9-dnsutils \
    bind9-utils \
    bubblewrap \
    build-essential \
    buildah \
    ca-certificates \
    check \
    clang \
    clang-format \
    clang-tidy \
    cmake \
    debhelper \
    doxygen \
    g++ \
    git \
    knot-dnssecutils \
    knot-dnsutils \
    lintian \
    locales \
    mandoc \
    openssl \
    python3-dev \
    python3-venv \
    shellcheck \
    zsh

tests/unpack-servers.sh "$tools" bind9 knot pebble prometheus
tests/install-go.sh "$tools"

if ! cmp -s tests/requirements.txt "$tools/venv/requirements.txt"; then
    echo "Installing Python packages into $tools/venv" >&2
    python3 -m venv "$tools/venv"
    "$tools/venv/bin/pip" install -q --disable-pip-version-check -r tests/requirements.txt
    cp tests/requirements.txt "$tools/venv/requirements.txt"
fi

# The oldest and the newest Python that the wheel is tested on.
for version in 3.10 3.14; do
    if [ ! -x "$tools/python$version/bin/python3" ] &&
        conda=$(command -v micromamba || command -v conda); then
        echo "Installing Python $version into $tools/python$version" >&2
        "$conda" create -q -y -p "$tools/python$version" --override-channels -c conda-forge \
            "python=$version" >/dev/null
    fi
done

programs="kubernetes-server=1.34 kubernetes-client etcd opentofu terraform-provider-aws"
programs="$programs kubernetes-helm terraform-provider-google"
[ "$(cat "$tools/conda/programs.txt" 2>/dev/null)" = "$programs" ] && exit 0
if ! conda=$(command -v micromamba || command -v conda); then
    echo "Neither micromamba nor conda is here. Unless these are on PATH, the tests that use" \
        "them are skipped: $programs" >&2
    exit 0
fi
echo "Installing into $tools/conda: $programs" >&2
verb=create
[ -d "$tools/conda/conda-meta" ] && verb=install
# shellcheck disable=SC2086 # One word for each package.
"$conda" $verb -q -y -p "$tools/conda" --override-channels -c conda-forge $programs >/dev/null
echo "$programs" >"$tools/conda/programs.txt"
