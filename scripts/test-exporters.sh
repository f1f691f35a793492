#!/usr/bin/env bash
# Checks the advice of docs/exporting.md against Blender and Godot 4, and has Godot's physics test baked paths. It
# installs Blender, and fetches Godot into .cache/. CI does not run it.
# Usage: scripts/test-exporters.sh [blender] [godot]
# NAV_PROGRAMS names a folder with navbake and navquery; without it they are built. GODOT names another Godot 4.
set -euo pipefail
[[ -z ${NAV_PROGRAMS:-} ]] || NAV_PROGRAMS=$(realpath "$NAV_PROGRAMS")
[[ ${GODOT:-} != */* ]] || GODOT=$(realpath "$GODOT")
# shellcheck source=scripts/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"
source scripts/ports/debian.sh
source scripts/ports/godot.sh

(($#)) || set -- blender godot
for editor in "$@"; do
    if [[ $editor != blender && $editor != godot ]]; then
        echo "Usage: scripts/test-exporters.sh [blender] [godot]" >&2
        exit 2
    fi
done

install_packages exporters
[[ $* != *godot* ]] || fetch_godot
if [[ -z ${NAV_PROGRAMS:-} ]]; then
    install_build_packages
    configure build
    build build navbake navquery
    NAV_PROGRAMS=$PWD/build/bin
fi

heading "Checking $*"
export NAV_PROGRAMS NAV_OUTPUT=$PWD/build-exporters GODOT
# The editors neither read nor change the user's own settings.
export XDG_CONFIG_HOME=$NAV_OUTPUT/settings XDG_DATA_HOME=$NAV_OUTPUT/settings XDG_CACHE_HOME=$NAV_OUTPUT/settings
# Debian's Blender takes its library from the first Python on the path, and needs the system's.
export PATH=/usr/bin:$PATH
cd tests/exporters
python3 -B -m unittest --verbose "${@/#/test_}"
