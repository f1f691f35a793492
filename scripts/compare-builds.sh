#!/usr/bin/env bash
# Bakes the sample world, and the real levels if they are there, with the navbake of two builds. Every file of the
# results must be the same.
# Usage: scripts/compare-builds.sh BUILD_FOLDER OTHER_BUILD_FOLDER
set -euo pipefail
(($# == 2)) || { echo "Usage: $0 BUILD_FOLDER OTHER_BUILD_FOLDER" >&2 && exit 2; }
builds=("$(realpath -- "$1")" "$(realpath -- "$2")")
# shellcheck source=scripts/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# same NAVBAKE_ARGUMENT...
same() {
    local side
    for side in 0 1; do
        rm -rf "${scratch:?}/$side"
        "${builds[side]}/bin/navbake" "$@" -o "$scratch/$side" >/dev/null
    done
    diff -r --exclude navbake-cache "$scratch/0" "$scratch/1"
    echo "Same bytes: $*"
}

same testdata/sample/world.toml
data=${NAV_DATA_DIR:-../shared/data}
if [[ -d $data ]]; then
    for level in dungeon.obj undulating.obj zdm2.glb dream-apartment.meshopt.glb; do
        same "$data/levels/$level" --radius 0.21 --clearance 0.03
    done
elif [[ -n ${CI:-} ]]; then
    echo "$data: no such folder; set NAV_DATA_DIR." >&2
    exit 2
else
    echo "SKIPPED: the real levels, since there is no $data."
fi
