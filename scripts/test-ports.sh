#!/usr/bin/env bash
# Installs what is missing, builds for other platforms, runs the tests there, and compares what each gives with what the
# native build gives. All three take about half an hour on two cores.
# Usage: scripts/test-ports.sh [windows] [arm64] [newest]
set -euo pipefail
script=$(realpath "${BASH_SOURCE[0]}")
# shellcheck source=scripts/common.sh
source "$(dirname "$script")/common.sh"
source scripts/ports/debian.sh
source scripts/ports/windows.sh

# A test that lacks the real levels then fails, and is not skipped.
export CI=1 CCACHE_DEPEND=1

refuse() {
    echo "$1" >&2
    exit 1
}

# compare FOLDER COMMAND...: shows a tested build's hashes beside the native build's. Then each of the two takes over a
# folder that the other baked. COMMAND runs the build's programs, with % for the name of one.
compare() {
    local folder=$1 theirs=("${@:2}") name ours found
    heading "$folder beside the native build"
    for name in sample/{,turned/}{bake,payloads} draco/{bake,payloads} zdm2/paths/default zdm2/flight/crowd; do
        ours=$(grep -P "^$name\t" build/hashes.tsv | cut -f 2)
        found=$(grep -P "^$name\t" "$folder/hashes.tsv" | cut -f 2)
        printf '%-24s %s %s\n' "$name" "$ours" "$found"
    done
    # The version of zstd is a part of each chunk's key, so only builds with the same one find each other up to date.
    local same_zstd=false ignored='/bake\t'
    [[ $(cat build/zstd-version) != "$(cat "$folder/zstd-version")" ]] || same_zstd=true ignored='^$'
    diff <(grep -vP "$ignored" build/hashes.tsv) <(grep -vP "$ignored" "$folder/hashes.tsv")
    echo "All $(grep -cvP "$ignored" build/hashes.tsv) hashes that must be equal are."

    local sample=testdata/sample worlds=$folder/shared
    rm -rf "$worlds"
    build/bin/navbake $sample/world.toml -o "$worlds/ours" >/dev/null
    "${theirs[@]/\%/navbake}" $sample/world.toml -o "$worlds/theirs" >/dev/null
    "${theirs[@]/\%/navquery}" check "$worlds/ours" >/dev/null
    build/bin/navquery check "$worlds/theirs" >/dev/null
    echo "Each opens the other's world, and passes its checks."
    if $same_zstd; then
        diff -r "$worlds/ours" "$worlds/theirs"
        "${theirs[@]/\%/navbake}" $sample/world.toml -o "$worlds/ours" --check >/dev/null
        build/bin/navbake $sample/world.toml -o "$worlds/theirs" --check >/dev/null
        echo "Each finds the other's cache up to date."
    else
        found=$(build/bin/navbake $sample/world.toml -o "$worlds/theirs" --check) || true
        grep -m 1 'the version of zstd changed' <<<"$found"
    fi
}

port_windows() {
    install_packages wine
    local -x WINEPREFIX=$ports/wine WINEDEBUG=-all WINEPATH=$windows_root/bin LC_ALL=C.UTF-8
    # Wine would otherwise offer to download two parts that no test needs.
    local -x WINEDLLOVERRIDES='mscoree,mshtml='
    windows_libraries
    windows_test_programs
    # A server that stays makes each of the hundreds of starts quick.
    mkdir -p "$WINEPREFIX"
    wineserver --kill || true
    wineserver --wait
    wineserver --persistent=900
    wineboot --init >/dev/null 2>&1
    scripts/build-windows.sh -DNAV_BUILD_TESTS=ON -DNAV_WERROR=ON
    run_tests build-windows

    # From here on, the programs are those of the .zip, with nothing beside them.
    rm -rf build-windows/unpacked
    unzip -q -j build-windows/packages/*.zip '*/bin/*.exe' -d build-windows/unpacked
    local needed
    needed=$(x86_64-w64-mingw32-objdump -p build-windows/unpacked/*.exe | grep 'DLL Name')
    ! grep -viE 'kernel32|msvcrt|shell32|advapi32' <<<"$needed" || refuse "The programs need more than Windows has."
    compare build-windows wine build-windows/unpacked/%.exe
    wineserver --kill
}

port_arm64() {
    install_packages arm64
    local root=$ports/arm64 package
    if [[ ! -f $root/complete ]]; then
        heading "Fetching Debian's libraries for ARM64"
        # shellcheck disable=SC2046
        private_apt arm64 install --yes --download-only --no-install-recommends catch2 libc6-dev libstdc++6 \
            $(packages_of build | grep -E '^(lib|nlohmann)') >/dev/null
        for package in "$ports"/apt-arm64/archives/*.deb; do dpkg-deb --extract "$package" "$root"; done
        # Absolute paths in links and in CMake files would lead out to this machine's own files.
        find "$root" -name '*.cmake' -exec sed -i "s|\"/usr|\"$root/usr|g" {} +
        find "$root" -type l -lname '/*' -printf '%p\0%l\0' | while read -rd '' link && read -rd '' target; do
            ln -sfn "$root$target" "$link"
        done
        touch "$root/complete"
    fi
    # qemu's default processor has every extension, and is slow to emulate. This one has NEON alone.
    local -x QEMU_LD_PREFIX=$root QEMU_CPU=neoverse-n1
    if ! "$root/lib/ld-linux-aarch64.so.1" --version >/dev/null 2>&1; then
        [[ -z ${NAV_IN_NAMESPACE:-} ]] || refuse "ARM64 programs do not start. Install binfmt-support, or run systemd-binfmt."
        # The tests start programs that start others, so the kernel must know to hand them all to qemu. From Linux 6.7
        # on, it can be told so for one namespace, and the rest of the system stays as it is.
        # shellcheck disable=SC2016
        NAV_IN_NAMESPACE=1 unshare --user --map-root-user --mount bash -c '
            mount -t binfmt_misc none /proc/sys/fs/binfmt_misc &&
                cat /usr/lib/binfmt.d/qemu-aarch64.conf >/proc/sys/fs/binfmt_misc/register
            exec "$0" arm64' "$script"
        return
    fi
    configure build-arm64 --toolchain "$PWD/scripts/ports/arm64.cmake" -DCMAKE_SYSROOT="$root" -DNAV_WERROR=ON
    build build-arm64
    run_tests build-arm64
    heading "The rasteriser with SVE"
    QEMU_CPU=max build-arm64/bin/test_raster

    # From here on, the programs are those of the archive.
    rm -rf build-arm64/{packages,unpacked}
    cpack --config build-arm64/CPackConfig.cmake
    mkdir build-arm64/unpacked
    tar -xf build-arm64/packages/*.tar.gz --strip-components 1 -C build-arm64/unpacked
    compare build-arm64 build-arm64/unpacked/bin/%
}

port_newest() {
    command -v micromamba >/dev/null || refuse "Install micromamba, which fetches the newest compilers from conda-forge."
    local prefix=$ports/newest compiler folder
    if [[ ! -f $prefix/include/tiny_gltf.h ]]; then
        micromamba create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge gxx clangxx cmake \
            ninja catch2 cli11 draco flatbuffers fmt libhwy libtinyobjloader meshoptimizer nlohmann_json tomlplusplus \
            xxhash zstd
        # conda-forge has no tinygltf.
        cp /usr/include/tiny_gltf.h "$prefix/include/"
    fi
    for compiler in g++ clang++; do
        folder=build-newest-${compiler%++}
        folder=${folder/%-g/-gcc}
        (
            PATH=$prefix/bin:$PATH
            heading "$($compiler --version | head -n 1), with Ninja $(ninja --version)"
            configure "$folder" -DCMAKE_CXX_COMPILER="$prefix/bin/$compiler" -DCMAKE_PREFIX_PATH="$prefix" \
                -DCMAKE_IGNORE_PREFIX_PATH='/;/usr' -DPython3_EXECUTABLE=/usr/bin/python3 -DNAV_WERROR=ON
            build "$folder"
            run_tests "$folder"
        )
        compare "$folder" "$folder/bin/%"
    done
}

(($#)) || set -- windows arm64 newest
for port in "$@"; do
    declare -F "port_$port" >/dev/null || { echo "No port is named $port." >&2 && exit 2; }
done
if [[ -z ${NAV_IN_NAMESPACE:-} ]]; then
    heading "The native build"
    install_build_packages
    configure build
    build build nav_programs
    tests/pinned/check_pins.py build/bin --zstd "$(cat build/zstd-version)" --table build/hashes.tsv
fi
for port in "$@"; do
    heading "Port: $port"
    "port_$port"
done
[[ -n ${NAV_IN_NAMESPACE:-} ]] || heading "Passed in $SECONDS s: $*"
