# Finds what the chosen libraries and programs need. Each may be a static or a shared library.

find_package(fmt REQUIRED)
find_package(FlatBuffers REQUIRED)
find_package(Threads REQUIRED)
find_package(zstd REQUIRED)
include(${CMAKE_CURRENT_LIST_DIR}/zstd.cmake)
if(PROJECT_IS_TOP_LEVEL)
    # scripts/test-ports.sh reads this, to know whether two builds must compress alike.
    file(WRITE ${PROJECT_BINARY_DIR}/zstd-version ${zstd_VERSION})
endif()
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

# The schema compiler runs on the building machine, and must be of the same release as FlatBuffers' headers.
if(TARGET flatbuffers::flatc AND NOT CMAKE_CROSSCOMPILING)
    set(NAV_FLATC flatbuffers::flatc)
else()
    find_program(NAV_FLATC flatc PATH_SUFFIXES flatbuffers REQUIRED)
endif()

if(NAV_BUILD_AGENTS OR NAV_BUILD_BAKE OR NAV_BUILD_TOOLS)
    foreach(package IN LISTS text_packages)
        find_package(${package} REQUIRED)
    endforeach()
    # The agents only prefetch with Highway, and do without it.
    find_package(hwy QUIET)
endif()
if(NAV_BUILD_BAKE)
    foreach(package hwy draco meshoptimizer nlohmann_json TinyGLTF tinyobjloader)
        find_package(${package} REQUIRED)
    endforeach()
endif()
if(NAV_BUILD_TOOLS)
    find_package(CLI11 REQUIRED)
    find_package(nlohmann_json REQUIRED)
endif()
