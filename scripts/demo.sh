#!/usr/bin/env bash
# Installs what is missing, builds, bakes the sample space station into build/sample/ and puts each tool to work on it.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

# step TITLE PROGRAM [ARGUMENT...]: shows a command as it can be typed at the root of the checkout, then runs it.
step() {
    heading "$1"
    echo "\$ build/bin/${*:2}"
    "build/bin/$2" "${@:3}"
}

install_build_packages
heading "Building"
configure build
build build navbake navquery navbench navmem

sample=testdata/sample
world=build/sample
step "Bake three sublevels, for a drone and for a tug" \
    navbake $sample/world.toml -o $world
step "Fly from the bridge, down the shaft and out of the hangar, into a hollow asteroid" \
    navquery path $world --agent drone --from -50,27,0 --to 84,10,-14
step "Find the two chargers that are cheapest to reach from the quarters" \
    navquery nearest $world --agent drone --from -56,3.5,-24 --where kind=charger --count 2
step "Dive into the flooded cistern" \
    navquery path $world --agent drone --from -50,27,0 --to -50,-14,4 --filter diver
step "Run the manifest's level checks: every dock can be reached, and the vault is sealed" \
    navquery check $world
step "Fly a squad through a corridor, and check the scenario's expectations" \
    navquery simulate $world $sample/scenarios/squad.toml
step "Time a set of routes, and check each against the triangles" \
    navbench paths $world --agent drone --scenarios $sample/routes.scen --verify
step "See where the memory goes" \
    navmem $world
