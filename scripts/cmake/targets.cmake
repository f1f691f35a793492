# How every target of this project is compiled.

# Gives a target of this project its compiler settings, the private headers, and every source in the named folders.
function(nav_target target)
    foreach(folder IN LISTS ARGN)
        file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
        target_sources(${target} PRIVATE ${sources})
    endforeach()
    target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/libnav)
    # These flags override a game's own. Fast math would remove the tests for NaN, and break the promise of clearance.
    target_compile_options(${target} PRIVATE -fexceptions -frtti -fno-fast-math)
    # Fused multiply-add would make bakes and paths depend on the instruction set. The other two flags change no
    # result; they let loops with square roots and comparisons vectorise.
    target_compile_options(${target} PRIVATE -ffp-contract=off -fno-math-errno -fno-trapping-math
        -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion -Wno-missing-field-initializers
        $<$<BOOL:${NAV_WERROR}>:-Werror>)
    if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
        # A game may be a shared library. The second flag keeps calls as direct as in a program.
        target_compile_options(${target} PRIVATE -fPIC -fno-semantic-interposition)
    endif()
    if(NAV_X86_64_V2 AND CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
        target_compile_options(${target} PRIVATE -msse4.2 -mpopcnt)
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
