#!/usr/bin/env bash
# Builds a release and the checkout, and measures them side by side. Only the results go to standard output.
# Usage: scripts/bench-release.sh [COMMIT] [--json] [--rounds N] [--levels A,B]. COMMIT defaults to the last release.
set -euo pipefail
[[ -z ${NAV_DATA_DIR:-} ]] || NAV_DATA_DIR=$(realpath -m -- "$NAV_DATA_DIR")
# shellcheck source=scripts/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

commit=3febfdc
if (($#)) && [[ $1 != -* ]]; then
    commit=$1
    shift
fi
release=$PWD/.cache/release-$(git rev-parse --short=12 --verify "$commit^{commit}")

{
    if [[ ! -f $release/built ]]; then
        heading "Building $commit"
        mkdir -p "$release"
        git archive "$commit" | tar -x -C "$release"
        # A release installs its own dependencies and builds its programs in its own way.
        "$release/scripts/demo.sh" >/dev/null
        touch "$release/built"
    fi
    install_build_packages
    configure build
    build build nav_programs
} >&2
exec python3 scripts/compare-speed.py "$release/build/bin" build/bin "$@"
