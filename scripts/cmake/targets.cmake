# How every target of this project is compiled.

# Sources in a folder with one of these names are only for that system.
set(nav_other_systems posix linux macos windows)
if(WIN32)
    list(REMOVE_ITEM nav_other_systems windows)
elseif(APPLE)
    list(REMOVE_ITEM nav_other_systems posix macos)
else()
    list(REMOVE_ITEM nav_other_systems posix linux)
endif()
list(JOIN nav_other_systems "|" nav_other_systems)

# These flags override a game's own. Fast math would remove the tests for NaN, and break the promise of clearance. Fused
# multiply-add would make bakes and paths depend on the instruction set.
if(MSVC)
    # From Visual Studio 2022 on, /fp:precise fuses nothing.
    if(MSVC_VERSION LESS 1930)
        message(FATAL_ERROR "libnav needs Visual Studio 2022 or later; see docs/install.md")
    endif()
    set(nav_options /EHsc /GR /fp:precise /utf-8 /permissive- /Zc:__cplusplus /bigobj /W3 /DNOMINMAX
        /D_CRT_SECURE_NO_WARNINGS $<$<BOOL:${NAV_WERROR}>:/WX>
        $<IF:$<CXX_COMPILER_ID:Clang>,/clang:-ffp-contract=off,/Zc:preprocessor>)
else()
    # Without errno and traps, loops with square roots and comparisons vectorise. That changes no result.
    set(nav_options -fexceptions -frtti -fno-fast-math -ffp-contract=off -fno-math-errno -fno-trapping-math
        -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion -Wno-missing-field-initializers
        $<$<BOOL:${NAV_WERROR}>:-Werror>)
    # The compiler is asked, because a build for macOS may be for other processors than CMake names.
    include(CheckCXXSymbolExists)
    check_cxx_symbol_exists(__x86_64__ cstddef NAV_TARGET_IS_X86_64)
    if(NAV_X86_64_V2 AND NAV_TARGET_IS_X86_64)
        list(APPEND nav_options -msse4.2 -mpopcnt)
    endif()
    if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
        # A game may be a shared library. The second flag keeps calls as direct as in a program.
        list(APPEND nav_options -fPIC -fno-semantic-interposition)
    elseif(MINGW)
        list(APPEND nav_options -Wa,-mbig-obj)
    endif()
endif()

# Gives a target of this project its compiler settings, the private headers, and every source in the named folders.
function(nav_target target)
    foreach(folder IN LISTS ARGN)
        file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${folder}/*.cpp)
        list(FILTER sources EXCLUDE REGEX "/(${nav_other_systems})/")
        target_sources(${target} PRIVATE ${sources})
        # The macros of windows.h, such as `near`, would spoil the files that follow it in a unity file.
        list(FILTER sources INCLUDE REGEX "/windows/")
        set_source_files_properties(${sources} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
    endforeach()
    target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/libnav)
    target_compile_options(${target} PRIVATE ${nav_options})
    if(WIN32)
        # Programs get as much stack as on Linux.
        target_link_options(${target} PRIVATE $<IF:$<BOOL:${MSVC}>,/STACK:8388608,LINKER:--stack=8388608>)
    endif()
    if(NAV_SANITIZE)
        target_compile_options(${target} PRIVATE
            -fsanitize=${NAV_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
        target_link_options(${target} PUBLIC -fsanitize=${NAV_SANITIZE})
    endif()
    if(NAV_FUZZ)
        # Each exception leaks frames of ASan's fake stack, and once that is full a run is tens of times slower.
        target_compile_options(${target} PRIVATE -O1 -fsanitize=fuzzer-no-link -fsanitize-address-use-after-return=never)
    endif()
endfunction()

# Compiles sources with another level of optimisation, where a condition holds. MSVC's levels are left as they are.
function(nav_optimisation level condition)
    if(NOT MSVC)
        # Clang refuses a header that was precompiled at another level, and GCC takes that level's limits on inlining.
        set_source_files_properties(${ARGN} PROPERTIES COMPILE_OPTIONS $<${condition}:${level}>
            SKIP_PRECOMPILE_HEADERS ON)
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
# A target that calls this must not add definitions, or options that change the language.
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
