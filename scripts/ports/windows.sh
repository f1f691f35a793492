# shellcheck shell=bash
# Builds the libraries that libnav needs on Windows, from Debian's sources. Source common.sh and debian.sh first.

# shellcheck disable=SC2154
windows_root=$ports/windows
windows_options=(--toolchain "$PWD/scripts/ports/windows.cmake" -DCMAKE_FIND_ROOT_PATH="$windows_root"
    -DCMAKE_PREFIX_PATH=/ -DCMAKE_BUILD_TYPE=Release)

# windows_library SOURCE_PACKAGE[/FOLDER] [CMAKE_OPTION...]: builds and installs a static library, once.
windows_library() {
    local name=${1%%/*}
    local folder=$ports/build/$name
    [[ ! -f $windows_root/built/$name ]] || return 0
    heading "Building $name for Windows"
    fetch_source "$name"
    mkdir -p "$folder" "$windows_root"/{built,notices}
    {
        cmake -S "$ports/source/$1" -B "$folder" -G Ninja "${windows_options[@]}" -DBUILD_SHARED_LIBS=OFF \
            -DBUILD_TESTING=OFF -DCMAKE_INSTALL_PREFIX="$windows_root" -DCMAKE_{C,CXX}_FLAGS_RELEASE="-O2 -DNDEBUG" \
            -DCMAKE_{C,CXX}_COMPILER_LAUNCHER=ccache "${@:2}" &&
            cmake --build "$folder" --parallel "$cores" --target install
    } >"$folder.log" 2>&1 || { cat "$folder.log" >&2 && return 1; }
    rm -r "$folder" "$folder.log"
    touch "$windows_root/built/$name"
}

# windows_headers PACKAGE TARGET PATH: takes a library of headers alone from /usr/include, since that suits any system.
windows_headers() {
    mkdir -p "$windows_root"/{include,share/"$1"}
    cp -rp "/usr/include/$3" "$windows_root/include/"
    [[ -f $windows_root/share/$1/$1Config.cmake ]] || cat >"$windows_root/share/$1/$1Config.cmake" <<END
if(NOT TARGET $2)
    add_library($2 INTERFACE IMPORTED)
    set_target_properties($2 PROPERTIES INTERFACE_INCLUDE_DIRECTORIES "\${CMAKE_CURRENT_LIST_DIR}/../../include")
endif()
END
}

# What nav::runtime needs.
windows_runtime_libraries() {
    install_packages build
    install_packages windows
    windows_library fmtlib -DFMT_DOC=OFF -DFMT_TEST=OFF
    windows_library libzstd/build/cmake -DZSTD_BUILD_{PROGRAMS,SHARED}=OFF -DZSTD_{LEGACY,MULTITHREAD}_SUPPORT=OFF
    windows_headers FlatBuffers flatbuffers::flatbuffers flatbuffers
    cp -p /usr/include/xxhash.h "$windows_root/include/"
}

# Windows has no iconv. win-iconv is a layer over the system's converters, in the public domain, which GLib carries.
windows_iconv() {
    [[ ! -f $windows_root/lib/libiconv.a ]] || return 0
    fetch_source glib2.0
    x86_64-w64-mingw32-gcc-posix -O2 -c "$ports/source/glib2.0/glib/win_iconv.c" -o "$ports/build/iconv.o"
    cp scripts/ports/iconv.h "$windows_root/include/"
    x86_64-w64-mingw32-ar rcs "$windows_root/lib/libiconv.a" "$ports/build/iconv.o"
}

# What the other libraries and the programs need.
windows_libraries() {
    windows_runtime_libraries
    windows_iconv
    windows_library highway -DHWY_ENABLE_{CONTRIB,EXAMPLES,TESTS}=OFF
    windows_library draco
    windows_library meshoptimizer
    windows_library tinyobjloader
    windows_headers tomlplusplus tomlplusplus::tomlplusplus toml++
    windows_headers nlohmann_json nlohmann_json::nlohmann_json nlohmann
    windows_headers CLI11 CLI11::CLI11 CLI
    cp -p /usr/include/tiny_gltf.h "$windows_root/include/"
    # The compiler's own libraries are linked in too.
    cp /usr/share/doc/mingw-w64-common/copyright "$windows_root/notices/mingw-w64"
    cp /usr/share/doc/gcc-mingw-w64-base/copyright "$windows_root/notices/gcc"
}

# What the tests need. They drive bakes with a Ninja for Windows, whose manifest lets it take paths in UTF-8.
windows_test_programs() {
    windows_library catch2 -DCATCH_BUILD_STATIC_LIBRARY=ON -DCATCH_INSTALL_DOCS=OFF -DCMAKE_CXX_FLAGS_RELEASE=-O0
    windows_library ninja-build -DCMAKE_CXX_FLAGS_RELEASE=-O0
    cp -p "$ports/source/ninja-build/windows/ninja.manifest" "$windows_root/bin/ninja.exe.manifest"
}
