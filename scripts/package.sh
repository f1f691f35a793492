#!/usr/bin/env bash
# Installs what is missing, builds, and packs a .deb and a .tar.gz into build/packages/.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"
source scripts/ports/debian.sh

install_build_packages
install_packages package

# Debian has only shared builds of most of what nav_c needs, so this makes one archive of position-independent code.
archive=$ports/static/dependencies.a
if [[ ! -f $archive ]]; then
    heading "Building the static libraries of nav_c"
    fetch_source fmtlib
    fetch_source highway
    rm -rf "$ports/static"
    mkdir -p "$ports/static"
    (
        cd "$ports/static"
        compile=(ccache g++ -std=c++20 -fPIC -DNDEBUG -c)
        printf '#define TOML_IMPLEMENTATION\n#include <toml++/toml.h>\n' >toml.cpp
        "${compile[@]}" -O1 -DTOML_HEADER_ONLY=0 toml.cpp &
        "${compile[@]}" -O2 -I ../source/fmtlib/include ../source/fmtlib/src/format.cc
        "${compile[@]}" -O2 -I ../source/highway ../source/highway/hwy/targets.cc
        wait $!
        ar x "$(g++ -print-file-name=libzstd.a)"
        # zstd's trainer of dictionaries is not needed, and was not compiled for a shared library.
        rm cover.o divsufsort.o fastcover.o zdict.o
        ar rcs "$archive" ./*.o
    )
fi

configure build -DNAV_STATIC_DEPENDENCIES="$archive"
build build nav_programs nav_c
rm -rf build/packages
cpack --config build/CPackConfig.cmake
