# shellcheck shell=bash
# Builds what makes nav_c self-contained on Debian, which has only shared builds of most of its libraries. Source
# common.sh and debian.sh first.

# shellcheck disable=SC2154
static_dependencies=$ports/static/dependencies.a

# Makes one archive of position-independent code, for the CMake option NAV_STATIC_DEPENDENCIES.
build_static_dependencies() {
    [[ ! -f $static_dependencies ]] || return 0
    heading "Building the static libraries of nav_c"
    install_packages package
    fetch_source fmtlib
    fetch_source highway
    rm -rf "$ports/static"
    mkdir -p "$ports/static"
    (
        cd "$ports/static" || exit
        compile=(ccache g++ -std=c++20 -fPIC -DNDEBUG -c)
        printf '#define TOML_IMPLEMENTATION\n#include <toml++/toml.h>\n' >toml.cpp
        "${compile[@]}" -O1 -DTOML_HEADER_ONLY=0 toml.cpp &
        "${compile[@]}" -O2 ../source/fmtlib/src/format.cc
        "${compile[@]}" -O2 -I ../source/highway ../source/highway/hwy/targets.cc
        wait $!
        ar x "$(g++ -print-file-name=libzstd.a)"
        ar rcs "$static_dependencies" ./*.o
    )
}
