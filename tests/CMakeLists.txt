find_package(Catch2 REQUIRED)
find_package(Python3 REQUIRED)
include(Catch)

add_library(nav_test_support STATIC)
nav_target(nav_test_support support)
target_include_directories(nav_test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(nav_test_support PRIVATE NAV_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
string(COMPARE NOTEQUAL "${NAV_SANITIZE}" "" sanitized)
target_compile_definitions(nav_test_support PRIVATE NAV_SANITIZED=${sanitized}
    NAV_NATIVE_LINUX=$<AND:$<PLATFORM_ID:Linux>,$<NOT:$<BOOL:${CMAKE_CROSSCOMPILING}>>>
    NAV_PROGRAM_FOLDER="$<TARGET_FILE_DIR:game_loop>" NAV_PROGRAM_SUFFIX="${CMAKE_EXECUTABLE_SUFFIX}")
target_link_libraries(nav_test_support PUBLIC nav::agents nav::bake Catch2::Catch2WithMain fmt::fmt)

# Assertion macros are slow to optimise and gain nothing from it. Heavy loops belong in support/, which is optimised.
if(NOT MSVC)
    set(test_options $<$<NOT:$<CONFIG:Debug>>:-Og> $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
endif()
nav_optimise_under_asan(nav_test_support)

# Holds the one precompiled header that all test programs share.
file(CONFIGURE OUTPUT precompiled.cpp CONTENT "")
add_library(nav_test_precompiled OBJECT ${CMAKE_CURRENT_BINARY_DIR}/precompiled.cpp)
nav_target(nav_test_precompiled)
target_compile_options(nav_test_precompiled PRIVATE ${test_options})
target_link_libraries(nav_test_precompiled PRIVATE nav_test_support)
target_precompile_headers(nav_test_precompiled PRIVATE
    support/catch.h <filesystem> <fstream> <functional> <optional> <span> <thread> <variant> <fmt/format.h>)

# One program for each folder of tests, build/bin/test_<folder>, and one CTest entry for each case, <folder>/<name>.
function(nav_tests folder)
    add_executable(test_${folder})
    nav_target(test_${folder} ${folder})
    target_link_libraries(test_${folder} PRIVATE nav_test_support)
    target_compile_options(test_${folder} PRIVATE ${test_options})
    target_precompile_headers(test_${folder} REUSE_FROM nav_test_precompiled)
    catch_discover_tests(test_${folder} TEST_PREFIX ${folder}/
        PROPERTIES SKIP_REGULAR_EXPRESSION SKIPPED: FAIL_REGULAR_EXPRESSION "No test cases matched")
endfunction()

nav_tests(base)
nav_tests(voxel)
nav_tests(raster)
nav_tests(world)
nav_tests(query)
nav_tests(entities)
nav_tests(inspect)
nav_tests(steering)
nav_tests(walking)
nav_tests(needs)
nav_tests(format)
nav_tests(bake)
nav_tests(import)
nav_tests(c)
target_link_libraries(test_c PRIVATE nav::c)
if(NAV_SANITIZE STREQUAL "thread")
    # Clang links a new and a delete of its own first, and they win. No test that counts the heap runs in this build.
    target_link_options(test_world PRIVATE $<$<CXX_COMPILER_ID:Clang>:LINKER:--allow-multiple-definition>)
    # Code in the same unity file would call the losing pair directly.
    set_source_files_properties(world/heap_count.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endif()
target_include_directories(test_format SYSTEM PRIVATE ${PROJECT_BINARY_DIR}/schemas)
target_link_libraries(test_raster PRIVATE hwy::hwy)
target_link_libraries(test_import PRIVATE meshoptimizer::meshoptimizer)

add_executable(game_loop ${PROJECT_SOURCE_DIR}/docs/examples/game_loop.cpp)
nav_target(game_loop)
target_link_libraries(game_loop PRIVATE nav::agents)

enable_language(C)
add_executable(chase ${PROJECT_SOURCE_DIR}/bindings/c/example/chase.c)
set_target_properties(chase PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF UNITY_BUILD OFF)
target_compile_options(chase PRIVATE $<$<NOT:$<BOOL:${MSVC}>>:-Wall -Wextra -Wpedantic -Wconversion -Werror>)
target_link_libraries(chase PRIVATE nav::c $<$<PLATFORM_ID:Linux>:m>)
# The C++ compiler's driver knows the sanitizers that nav_c was built with.
set_target_properties(chase PROPERTIES LINKER_LANGUAGE CXX)

add_executable(release_0_1_0 compat/release_0_1_0.cpp)
nav_target(release_0_1_0)
target_link_libraries(release_0_1_0 PRIVATE nav::agents nav::bake)
add_test(NAME compat/release_0_1_0 COMMAND release_0_1_0 ${PROJECT_SOURCE_DIR}/testdata/compat/format-1/world)

add_library(nav_header_tests OBJECT compat/designated_initialisers.cpp compat/windows_macros.cpp)
set_target_properties(nav_header_tests PROPERTIES UNITY_BUILD OFF)
nav_target(nav_header_tests)
target_compile_options(nav_header_tests PRIVATE
    $<$<NOT:$<BOOL:${MSVC}>>:-Werror=missing-field-initializers>)
target_link_libraries(nav_header_tests PRIVATE nav::runtime)

# scripts/test-package.sh builds these. They are named here for the linter.
add_library(nav_package_test OBJECT EXCLUDE_FROM_ALL package/bake_wall.cpp package/flight.cpp package/fly.cpp)
nav_target(nav_package_test)
set_target_properties(nav_package_test PROPERTIES UNITY_BUILD OFF)
target_link_libraries(nav_package_test PRIVATE nav::runtime)

if(NAV_BUILD_TOOLS)
    add_test(NAME examples/sample COMMAND navbake ${PROJECT_SOURCE_DIR}/testdata/sample/world.toml -o sample)
    add_test(NAME examples/game_loop COMMAND game_loop sample ${PROJECT_SOURCE_DIR}/docs/examples/game_loop.toml)
    add_test(NAME examples/chase COMMAND chase sample)
    set_tests_properties(examples/sample PROPERTIES FIXTURES_SETUP sample)
    set_tests_properties(examples/chase PROPERTIES FIXTURES_REQUIRED sample)
    set_tests_properties(examples/game_loop PROPERTIES FIXTURES_REQUIRED sample
        PASS_REGULAR_EXPRESSION "^action: find\naction: slide_door\ntransition: slide\naction: go_to\nneed met: leave\n$")
    if(NOT NAV_SANITIZE)
        # Python is not named by its target, since CMake would then hand it to the emulator.
        set(check_pins ${Python3_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/pinned/check_pins.py $<TARGET_FILE_DIR:navbake>
            --zstd=${zstd_VERSION} --emulator=${CMAKE_CROSSCOMPILING_EMULATOR})
        add_test(NAME pinned/hashes COMMAND ${check_pins} --table=${PROJECT_BINARY_DIR}/hashes.tsv)
        set_tests_properties(pinned/hashes PROPERTIES SKIP_REGULAR_EXPRESSION SKIPPED: TIMEOUT 1800)
        if(CMAKE_SYSTEM_NAME STREQUAL "Linux" AND NAV_TARGET_IS_X86_64)
            # The C library then takes the routines that it has for older processors.
            add_test(NAME pinned/without_fma COMMAND ${check_pins} --sample-only)
            set_tests_properties(pinned/without_fma PROPERTIES
                ENVIRONMENT GLIBC_TUNABLES=glibc.cpu.hwcaps=-FMA,-FMA4,-AVX2)
        endif()
        if(NOT WIN32)
            add_test(NAME examples/docs COMMAND ${PROJECT_SOURCE_DIR}/scripts/check-docs.py $<TARGET_FILE_DIR:navbake>)
        endif()
        if(NOT CMAKE_CROSSCOMPILING)
            add_test(NAME steering/large_crowds COMMAND ${Python3_EXECUTABLE}
                ${CMAKE_CURRENT_SOURCE_DIR}/steering/crowds_test.py $<TARGET_FILE_DIR:navbake>)
            set_tests_properties(steering/large_crowds PROPERTIES SKIP_REGULAR_EXPRESSION SKIPPED:)
        endif()
        if(CMAKE_HOST_UNIX)
            add_test(NAME tools/terminal COMMAND ${Python3_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/tools/terminal_test.py
                $<TARGET_FILE_DIR:navbake> --emulator=${CMAKE_CROSSCOMPILING_EMULATOR})
        endif()
    endif()

    nav_tests(tools)
    target_link_libraries(test_tools PRIVATE nav_tools_common)
    add_dependencies(test_tools nav_programs)

    add_executable(fuzz)
    nav_target(fuzz fuzz)
    target_include_directories(fuzz PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
    target_include_directories(fuzz SYSTEM PRIVATE ${PROJECT_BINARY_DIR}/schemas)
    target_compile_definitions(fuzz PRIVATE NAV_FUZZ=$<BOOL:${NAV_FUZZ}> NAV_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
    target_link_libraries(fuzz PRIVATE navquery_code navbench_code navmem_code nav::bake)
    if(NAV_FUZZ)
        target_link_options(fuzz PRIVATE -fsanitize=fuzzer)
    else()
        add_test(NAME fuzz/kept_inputs COMMAND fuzz ${PROJECT_SOURCE_DIR}/testdata/fuzz)
    endif()
endif()
