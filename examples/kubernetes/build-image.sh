#!/bin/sh
# Builds a container image that holds only the command, its libraries and the CA certificates.
# It pulls no base image. Run examples/install-packages.sh first.
#
#   build-image.sh [NAME]           the image NAME; by default clouddns
#   build-image.sh --files FOLDER   only the image's files, in a new folder
#
# The first of buildah, podman and docker on PATH is used, unless CONTAINER_TOOL names one.
set -eu
top=$(cd "$(dirname "$0")/../.." && pwd)
build=$top/build-image

fail() {
    echo "build-image.sh: $*" >&2
    exit 1
}

compile() {
    [ -f "$build/build.ninja" ] ||
        meson setup "$build" "$top" --buildtype=release -Ddefault_library=static \
            -Dauto_features=enabled -Dtests=disabled
    ninja -C "$build" clouddns
}

# Each file keeps its path, because that is where the loader and libcurl look for it.
copy_files() {
    mkdir "$1" "$1/usr" "$1/usr/bin"
    strip -o "$1/usr/bin/clouddns" "$build/clouddns"
    certificates=$(curl-config --ca)
    [ -s "$certificates" ] || fail "libcurl has no CA certificates; install ca-certificates"
    libraries=$(ldd "$build/clouddns" | grep -o '/[^ ]*')
    # glibc loads a module when it reads a file in UTF-16, so ldd does not list that.
    modules=$(dirname "$(realpath -s "$(cc -print-file-name=gconv/UTF-16.so)")")
    # shellcheck disable=SC2086 # One word for each library.
    cp --parents --dereference "$certificates" $libraries "$modules/gconv-modules" \
        "$modules/UTF-16.so" "$1"
    chmod -R a+rX "$1"
}

case ${1:-} in
--files)
    [ $# = 2 ] || fail "--files needs one folder"
    compile
    copy_files "$2"
    exit
    ;;
-*) fail "usage: build-image.sh [NAME], or --files FOLDER" ;;
esac
[ $# -le 1 ] || fail "give at most one image name"
tool=${CONTAINER_TOOL:-$(command -v buildah || command -v podman || command -v docker)} ||
    fail "install buildah, podman or docker"

compile
context=$(mktemp -d)
trap 'rm -rf "$context"' EXIT
copy_files "$context/image"
cat >"$context/Dockerfile" <<'END'
FROM scratch
COPY image/ /
ENV PATH=/usr/bin
USER 65532:65532
ENTRYPOINT ["/usr/bin/clouddns"]
END
"$tool" build -t "${1:-clouddns}" "$context"
