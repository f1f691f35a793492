cmake_minimum_required(VERSION 3.22)
project(libnav VERSION 0.1.0 LANGUAGES CXX DESCRIPTION "3D navigation for games: baking, queries and agents")

option(NAV_BUILD_AGENTS "Build nav::agents, which needs toml++" ON)
option(NAV_BUILD_BAKE "Build nav::bake, which needs the mesh readers" ON)
option(NAV_BUILD_TOOLS "Build navbake, navquery, navbench and navmem" ${PROJECT_IS_TOP_LEVEL})
option(NAV_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(NAV_FUZZ "Instrument for libFuzzer; see scripts/fuzz.sh" OFF)
option(NAV_WERROR "Treat compiler warnings as errors" OFF)
option(NAV_X86_64_V2 "On x86-64, assume SSE4.2 and POPCNT, which processors have had since 2008" ON)
set(NAV_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

if(PROJECT_IS_TOP_LEVEL)
    if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
        set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
    endif()
    # -O3 compiles far slower, and is set only on the files where it measurably pays.
    string(REPLACE "-O3" "-O2" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")
    set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
    set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
    find_program(CMAKE_CXX_COMPILER_LAUNCHER ccache)
    if(NOT CMAKE_CXX_COMPILER_LAUNCHER)
        set(CMAKE_CXX_COMPILER_LAUNCHER "")
    endif()
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)

# Gives a target of this project its compiler settings, the private headers, and every source in the named folders.
function(nav_target target)
    foreach(folder IN LISTS ARGN)
        file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
        target_sources(${target} PRIVATE ${sources})
    endforeach()
    target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/libnav)
    # Fused multiply-add would make bakes and paths depend on the instruction set. The other two flags change no
    # result; they let loops with square roots and comparisons vectorise.
    target_compile_options(${target} PRIVATE -ffp-contract=off -fno-math-errno -fno-trapping-math
        -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion -Wno-missing-field-initializers
        $<$<BOOL:${NAV_WERROR}>:-Werror>)
    if(NAV_X86_64_V2 AND CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
        target_compile_options(${target} PRIVATE -msse4.2 -mpopcnt)
    endif()
    if(NAV_SANITIZE)
        target_compile_options(${target} PRIVATE
            -fsanitize=${NAV_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
        target_link_options(${target} PUBLIC -fsanitize=${NAV_SANITIZE})
    endif()
    if(NAV_FUZZ)
        target_compile_options(${target} PRIVATE -fsanitize=fuzzer-no-link)
    endif()
endfunction()

# For the targets whose inner loops would make the tests crawl in an unoptimised build under AddressSanitizer.
function(nav_optimise_under_asan target)
    if(NAV_SANITIZE MATCHES "address")
        target_compile_options(${target} PRIVATE -O1)
        set_target_properties(${target} PROPERTIES DISABLE_PRECOMPILE_HEADERS ON)
    endif()
endfunction()

# The standard headers take longer to parse than most sources take to compile, so targets share one precompiled copy.
# A target that calls this must not add compile options or definitions of its own.
function(nav_precompiled_headers target)
    if(PROJECT_IS_TOP_LEVEL)
        target_precompile_headers(${target} REUSE_FROM nav_precompiled)
    endif()
endfunction()
if(PROJECT_IS_TOP_LEVEL)
    file(CONFIGURE OUTPUT precompiled.cpp CONTENT "")
    add_library(nav_precompiled OBJECT ${PROJECT_BINARY_DIR}/precompiled.cpp)
    nav_target(nav_precompiled)
    target_precompile_headers(nav_precompiled PRIVATE <algorithm> <array> <atomic> <cmath> <condition_variable>
        <filesystem> <functional> <map> <memory> <mutex> <numeric> <optional> <set> <span> <string> <thread>
        <unordered_map> <variant> <vector>)
endif()

add_subdirectory(schemas)
add_subdirectory(libnav)
if(NAV_BUILD_TOOLS)
    add_subdirectory(tools)
endif()
if(NAV_BUILD_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
