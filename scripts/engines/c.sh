# shellcheck shell=bash
# The C part of scripts/test-engines.sh.

# declared_functions PREFIX: lists the functions of the installed nav.h, sorted.
declared_functions() {
    grep -oP '^NAV_API .*?\Knav_\w+(?=\()' "$1/include/nav/nav.h" | sort
}

# check_c_library PREFIX: nav_c exports the functions of its header and nothing else, and needs only the C library.
check_c_library() {
    local library=("$1"/lib*/libnav_c.so)
    diff <(declared_functions "$1") \
        <(nm --dynamic --defined-only --format=just-symbols "${library[0]}" | sort)
    ! objdump -p "${library[0]}" | grep NEEDED | grep -vE 'lib[cm]\.so|ld-linux' ||
        { echo "nav_c is not self-contained." >&2 && return 1; }
}

# run_c_example PREFIX FOLDER [CMAKE_OPTION...]: builds the packaged example in FOLDER, and runs it in the sample world.
run_c_example() {
    mkdir -p "$2"
    cp -r "$1/share/libnav/bindings/c/example" "$2/source"
    "$1/bin/navbake" "$1/share/doc/libnav/testdata/sample/world.toml" -o "$2/world" >/dev/null
    cmake -S "$2/source" -B "$2/build" -G Ninja --log-level=WARNING "${@:3}"
    cmake --build "$2/build" --target chase
    "$2/build/chase" "$2/world"
}

# install_from_git PREFIX FOLDER: builds and runs the C example with libnav from a git URL. It then installs that libnav
# into FOLDER/installed, so that one build serves every binding. The build has no programs, so PREFIX's navbake bakes
# the sample into FOLDER/world.
install_from_git() {
    copy_as_repository "$2/repository"
    run_c_example "$1" "$2" -DLIBNAV_URL="file://$2/repository" -DNAV_INSTALL=ON -DCMAKE_UNITY_BUILD=ON \
        -DCMAKE_UNITY_BUILD_BATCH_SIZE=24
    build "$2/build"
    cmake --install "$2/build" --prefix "$2/installed" >/dev/null
}

# shellcheck disable=SC2154
test_c() {
    local work=$1/work-c expected
    check_c_library "$1"
    run_c_example "$1" "$work/package" -DCMAKE_PREFIX_PATH="$1"
    expected=$("$work/package/build/chase" "$work/package/world")

    heading "Under sanitizers"
    build_with_clang asan
    ctest --preset asan --tests-regex '^(c/|examples/chase)'

    heading "Under Wine, from the .zip"
    install_packages wine
    scripts/build-windows.sh
    mkdir "$work/windows"
    unzip -q -j build-windows/packages/*.zip '*/bin/nav_c.dll' '*/include/nav/nav.h' -d "$work/windows/nav"
    local headers
    headers=$(x86_64-w64-mingw32-objdump -p "$work/windows/nav/nav_c.dll")
    diff <(declared_functions "$1") \
        <(sed -n '/Ordinal\/Name Pointer\] Table/,/^$/s/.*\] //p' <<<"$headers" | grep -v '^Table' | sort)
    ! grep 'DLL Name' <<<"$headers" | grep -viE 'kernel32|msvcrt|shell32|advapi32' ||
        { echo "nav_c.dll needs more than Windows has." >&2 && return 1; }
    x86_64-w64-mingw32-gcc-posix -std=c99 -I "$work/windows" "$work/package/source/chase.c" \
        "$work/windows/nav/nav_c.dll" -o "$work/windows/nav/chase.exe"
    WINEPREFIX=$ports/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml=' \
        wine "$work/windows/nav/chase.exe" "$work/package/world" | tr -d '\r' | diff - <(echo "$expected")
}
