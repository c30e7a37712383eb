#!/bin/sh
# debian.sh FOLDER: builds the Debian packages from the source archive, and writes them there.
# The maintainer is the author of the last commit, unless DEBFULLNAME and DEBEMAIL are set.
set -eu
[ $# = 1 ] || { echo "usage: $0 FOLDER" >&2 && exit 2; }
here=$(cd "$(dirname "$0")" && pwd)
mkdir -p "$1"
out=$(cd "$1" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

last_commit() {
    git -C "$here" log -1 --format="$1"
}

archive=$("$here/archive.sh" "$work/archive")
version=$(basename "$archive" .tar.xz)
version=${version#clouddns-}
maintainer="${DEBFULLNAME:-$(last_commit %an)} <${DEBEMAIL:-$(last_commit %ae)}>"

cd "$work"
cp "$archive" "clouddns_$version.orig.tar.xz"
tar -xf "$archive"
cd "clouddns-$version"
cp -R examples/packages/debian debian
sed -i "1a Maintainer: $(printf '%s' "$maintainer" | sed 's/\\/\\\\/g')" debian/control
cat >debian/changelog <<END
clouddns ($version-1) stable; urgency=medium

  * Package release $version.

 -- $maintainer  $(date -R -u -d "@$(last_commit %ct)")
END
dpkg-buildpackage --no-sign
cp "$work"/*clouddns*_* "$out"
