#!/bin/sh
# Installs those of the named Debian packages that are missing.
set -eu
if ! command -v dpkg-query >/dev/null; then
    echo "This is not Debian or Ubuntu. Install your system's equivalents of: $*" >&2
    exit 0
fi
# Ubuntu 22.04's own Python is too old.
if command -v python3 >/dev/null && ! python3 -c 'import sys; sys.exit(sys.version_info < (3, 11))'; then
    set -- "$@" python3.11-venv python3.11-dev
fi
missing=
for package in "$@"; do
    dpkg-query -W -f '${Status}\n' "$package" 2>/dev/null | grep -q 'ok installed' || missing="$missing $package"
done
[ -n "$missing" ] || exit 0
sudo=
[ "$(id -u)" = 0 ] || sudo=sudo
echo "Installing$missing"
$sudo apt-get update
$sudo env DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends $missing
