#!/usr/bin/env bash
# Builds and runs the comparison with OMPL, Recast, OpenVDB and OctoMap. Only the results go to standard output.
# Usage: scripts/bench-peers.sh [--json] [--rows A,B] [--maps A,B] [--scenarios N]; --help lists all options.
# The maps are read from NAV_DATA_DIR. The 8 x 8 world takes 260 MB, and is kept in the build folder.
set -euo pipefail
[[ -z ${NAV_DATA_DIR:-} ]] || NAV_DATA_DIR=$(realpath -m -- "$NAV_DATA_DIR")
# shellcheck source=scripts/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"
export NAV_DATA_DIR=${NAV_DATA_DIR:-$PWD/../shared/data}
folder='build-peers'

if [[ ! -d $NAV_DATA_DIR ]]; then
    echo "$NAV_DATA_DIR: not found; set NAV_DATA_DIR to the folder that holds voxel/, levels/ and scenarios/" >&2
    exit 2
fi

{
    install_build_packages
    install_packages peers
    configure $folder -DCMAKE_BUILD_TYPE=Release -DNAV_BUILD_PEERS=ON -DNAV_BUILD_TESTS=OFF
    build $folder bench-peers
    # The manifest is written last, so a world that has one is whole.
    if [[ ! -f $folder/grid/tiles.toml && ($* != *--rows* || $* == *threads*) && $* != *--help* ]]; then
        heading "Writing the 8 x 8 world"
        python3 scripts/make-scene.py grid $folder/grid
    fi
    python3 scripts/make-scene.py terrain $folder/terrain --size 1024
    python3 scripts/make-scene.py city $folder/city --size 768
} >&2
exec $folder/bin/bench-peers --data "$NAV_DATA_DIR" --grid $folder/grid \
    --scene $folder/terrain --scene $folder/city "$@"
