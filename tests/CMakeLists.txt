find_package(Catch2 REQUIRED)
find_package(fmt REQUIRED)

add_library(nav_test_support STATIC)
nav_target(nav_test_support support)
target_include_directories(nav_test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(nav_test_support PRIVATE NAV_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(nav_test_support PUBLIC nav::bake Catch2::Catch2WithMain fmt::fmt)

# One program for each folder of tests: build/bin/test_<folder>.
function(nav_tests folder)
    add_executable(test_${folder})
    nav_target(test_${folder} ${folder})
    target_link_libraries(test_${folder} PRIVATE nav_test_support)
    add_test(NAME ${folder} COMMAND test_${folder})
endfunction()

nav_tests(core)
