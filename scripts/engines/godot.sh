# shellcheck shell=bash
# Tests the Godot add-on in the real Godot, without a window. Source common.sh first. GODOT names another Godot 4.

source scripts/ports/debian.sh
source scripts/ports/godot.sh

# run_godot FOLDER ARGUMENT...: runs Godot in that folder, and keeps its output in FOLDER.log. It fails if Godot does,
# or if Godot prints an error that matches GODOT_FAULTS, since an error in a script does not change the exit code.
run_godot() {
    local log=$1.log status=0
    (cd "$1" && timeout 600 "$GODOT" --headless --no-header "${@:2}") >"$log" 2>&1 || status=$?
    # Jolt gives this warning, and then waits, when a busy machine starves its threads.
    sed -i '/^WARNING: Jolt Physics job system exceeded the maximum number of jobs/d' "$log"
    if ((status != 0)) || grep -qE "${GODOT_FAULTS:-ERROR|WARNING}" "$log"; then
        cat "$log" >&2
        echo "Godot failed, with exit code $status: ${*:2}" >&2
        return 1
    fi
}

# run_godot_test FOLDER NAME [ARGUMENT...]: runs demo/tests/NAME.gd as fast as it can go.
run_godot_test() {
    printf '%s: ' "$2"
    run_godot "$1" --fixed-fps 60 --script "res://tests/$2.gd" "${@:3}" && grep 'checks passed' "$1.log"
}

# prepare_godot_demo PREFIX [CMAKE_OPTION...]: builds the add-on against the libnav that is installed there, and adds it
# to a copy of the demo. It sets `project` to that copy, within the folder `work`, which is deleted on exit. Call it in
# a subshell.
prepare_godot_demo() {
    [[ ${GODOT:-} != */* ]] || GODOT=$(realpath "$GODOT")
    install_packages build
    fetch_godot
    work=$(mktemp -d)
    trap 'rm -rf "$work"' EXIT
    project=$work/demo
    # Godot neither reads nor changes the user's own settings.
    export XDG_CONFIG_HOME=$work/settings XDG_DATA_HOME=$work/settings XDG_CACHE_HOME=$work/settings

    heading "Building the Godot add-on"
    cp -r "$1/share/libnav/bindings/godot" "$work/source"
    cp -r "$work/source/demo" "$project"
    cmake -S "$work/source" -B "$work/build" -G Ninja --log-level=WARNING -DCMAKE_PREFIX_PATH="$1" \
        -DGODOT="$(command -v "$GODOT")" "${@:2}"
    cmake --build "$work/build"
    cmake --install "$work/build" --prefix "$project" >/dev/null
    # Godot crashes if it quits right after it has first found an extension, and the delay prevents that.
    run_godot "$project" --import --frame-delay 1000
}

# run_godot_example PREFIX: bakes and plays the demo, with the libnav that is installed at that absolute path.
run_godot_example() (
    set -euo pipefail
    prepare_godot_demo "$1"
    run_godot "$project" --script addons/libnav/bake.gd -- main.tscn
    run_godot_test "$project" crossing
)

# test_godot PREFIX: builds the add-on against the libnav that is installed there, and tests it outside the checkout.
# Do not call it as a condition, or before && or ||, where Bash ignores set -e.
test_godot() (
    set -euo pipefail
    prefix=$(realpath "$1")
    prepare_godot_demo "$prefix" -DCMAKE_CXX_FLAGS="-Wall -Wextra -Wconversion -Werror" \
        -DCMAKE_EXPORT_COMPILE_COMMANDS=ON
    # These sources need Godot's header, so scripts/lint.sh checks only their format.
    install_packages lint
    printf '%s\0' "$work"/source/src/*.cpp |
        xargs -0 -n 1 -P "$(nproc)" clang-tidy-22 -p "$work/build" --config-file .clang-tidy --quiet

    heading "Baking by the button and by the command"
    # The editor reports leaks of its own when a script quits it.
    GODOT_FAULTS='SCRIPT ERROR|: libnav:' run_godot_test "$project" bake_button --editor
    mv "$project/navigation" "$work/baked-by-button"
    run_godot "$project" --script addons/libnav/bake.gd -- main.tscn
    diff -r --exclude navbake-cache "$work/baked-by-button" "$project/navigation"
    if run_godot "$project" --script addons/libnav/bake.gd -- crate.tscn 2>"$work/refusal" ||
        ! grep -q 'exit code 2' "$work/refusal"; then
        echo "The bake of a scene with no world did not exit with 2." >&2
        return 1
    fi

    for physics in GodotPhysics3D "Jolt Physics"; do
        heading "Testing the nodes with $physics"
        printf '[physics]\n3d/physics_engine="%s"\n' "$physics" >"$project/override.cfg"
        run_godot_test "$project" crossing
        run_godot_test "$project" colliders
        run_godot_test "$project" nodes
        run_godot_test "$project" journeys
        run_godot_test "$project" terrain
    done
    rm "$project/override.cfg"

    heading "Testing bad input, and that the physics check can fail"
    GODOT_FAULTS='SCRIPT ERROR' run_godot_test "$project" errors
    run_godot_test "$project" crossing -- --ghosts >/dev/null 2>&1 || true
    grep -o '^FAILED: no body is ever inside a collider.* in Door' "$project.log"

    heading "Testing an exported pack"
    "$prefix/bin/navbake" testdata/sample/foundry/world.toml -o "$project/foundry" >/dev/null
    mkdir -p "$work/game/addons/libnav/bin"
    run_godot "$project" --export-pack Linux "$work/game/demo.pck"
    # With no export templates, the editor's program runs the pack. It gets the game's library in place of its own.
    mv "$project/addons/libnav/bin/libnav_game.so" "$work/game/addons/libnav/bin/libnav_editor.so"
    rm -r "$project"
    run_godot_test "$work/game" navbake_world --main-pack demo.pck
    run_godot_test "$work/game" crossing --main-pack demo.pck
)
