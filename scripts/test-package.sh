#!/usr/bin/env bash
# Makes the packages. Then, outside the checkout, it unpacks them, bakes and flies the sample world with their programs,
# and builds a game against libnav in each way.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"
source scripts/engines/c.sh

scripts/package.sh

checkout=$PWD
outside=$(mktemp -d)
trap 'rm -rf "$outside"' EXIT
cd "$outside"

refuse() {
    echo "$1" >&2
    exit 1
}

heading "The three ways to install give the same files, but for the libraries that the archive carries"
cmake --install "$checkout/build" --strip --prefix "$outside/installed" >/dev/null
mkdir tar
tar -xf "$checkout"/build/packages/*.tar.gz --strip-components 1 -C tar
dpkg-deb --extract "$checkout"/build/packages/*.deb deb
bundle=$(cd tar && echo lib*/libnav)
mv "tar/$bundle" bundle
diff -r installed tar
mv bundle "tar/$bundle"
diff -r installed deb/usr
apt-get install --reinstall --simulate --quiet "$checkout"/build/packages/*.deb | grep '^Inst libnav'
! grep -rlF -e "$checkout/build" -e "$checkout/libnav/" -e "$checkout/tools/" installed ||
    refuse "These files name the checkout."

heading "The archive's programs take only the C and C++ runtimes from the system"
ldd tar/bin/* | grep -F "$outside/tar/bin/../$bundle/libzstd" >/dev/null
! ldd tar/bin/* | grep -vE "^tar/|$outside/tar/|linux-vdso|ld-linux|lib(c|m|stdc\+\+|gcc_s)\.so" ||
    refuse "The archive does not carry these."
tar/bin/navbake tar/share/doc/libnav/testdata/sample/world.toml -o archived >/dev/null
tar/bin/navquery check archived

# The installation moves to a path with spaces and non-ASCII letters, to prove that it can be relocated.
prefix="$outside/Spiel für 日本"
mv deb/usr "$prefix"
rm -r installed tar

heading "The installed programs bake and fly the sample world"
PATH=$prefix/bin:$PATH
sample=$prefix/share/doc/libnav/testdata/sample
world="$outside/Welt ü"
navbake "$sample/world.toml" -o "$world"
navquery path "$world" --agent drone --from -50,27,0 --to 84,10,-14
navquery check "$world"
navquery simulate "$world" "$sample/scenarios/squad.toml"
navquery view "$world" --agent drone -o world.html
navbench paths "$world" --agent drone --scenarios "$sample/routes.scen" --verify
navmem "$world"

heading "The C library and its example"
check_c_library "$prefix"
run_c_example "$prefix" "$outside/c" -DCMAKE_PREFIX_PATH="$prefix"

cp -r "$checkout/tests/package" game
cp "$prefix"/share/doc/libnav/docs/examples/game_loop.* game

# game FOLDER [CMAKE_OPTION...]: builds the game, and flies it.
game() {
    cmake -S game -B "$1" -G Ninja --log-level=WARNING --no-warn-unused-cli "${@:2}"
    cmake --build "$1" --parallel "$cores"
    "$1/fly" "$world"
}

# without PACKAGE...: the options that make CMake act as if they were not installed.
without() {
    printf -- '-DCMAKE_DISABLE_FIND_PACKAGE_%s=ON\n' "$@"
}
mapfile -t no_readers < <(without draco meshoptimizer TinyGLTF tinyobjloader hwy nlohmann_json tomlplusplus CLI11 Catch2)

needs_no_readers() {
    grep -qE '^ *LINK_LIBRARIES.*nav_runtime' "$1/build.ninja" || refuse "$1 does not link the runtime."
    ! grep -E '^ *LINK_LIBRARIES.*(draco|meshopt|tinyobj|hwy|nav_bake)' "$1/build.ninja" || refuse "$1 links the baker."
}

heading "find_package, with every library"
game whole -DCMAKE_PREFIX_PATH="$prefix"
whole/game_loop "$world" game/game_loop.toml | grep -x 'need met: leave'
whole/bake_wall

heading "find_package, without the mesh readers"
game runtime -DCMAKE_PREFIX_PATH="$prefix" "${no_readers[@]}" "$(without FlatBuffers)"
needs_no_readers runtime
! cmake runtime -DLIBNAV_COMPONENTS=bake >refusal 2>&1 || refuse "nav::bake was found without its readers."
grep 'nav::bake needs' refusal

heading "FetchContent, without the mesh readers"
(cd "$checkout" && copy_as_repository "$outside/repository")
game fetched -DLIBNAV_URL="file://$outside/repository" "${no_readers[@]}" \
    -DCMAKE_UNITY_BUILD=ON -DCMAKE_UNITY_BUILD_BATCH_SIZE=24
needs_no_readers fetched

heading "Without Node.js, the programs are configured without their pages"
cmake -S repository -B plain -G Ninja --log-level=WARNING -DNAV_BUILD_TESTS=OFF -DNODE= -DNPM= 2>&1 | grep 'lack their HTML pages'
ninja -C plain nav_pages

heading "FetchContent offers the other libraries where their readers are installed"
cmake -S game -B offered -G Ninja --log-level=WARNING -DLIBNAV_URL="file://$outside/repository"
ninja -C offered -t commands bake_wall game_loop >/dev/null
