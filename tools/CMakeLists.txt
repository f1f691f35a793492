find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)

add_subdirectory(pages)

add_library(nav_tools_common STATIC)
nav_target(nav_tools_common common)
nav_precompiled_headers(nav_tools_common)
target_include_directories(nav_tools_common PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(nav_tools_common PUBLIC nav::runtime nav_pages fmt::fmt
    PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json)
# The command line is parsed once, and optimising CLI11 would only make the build slower.
set_source_files_properties(common/command_line.cpp PROPERTIES COMPILE_OPTIONS -O0 SKIP_PRECOMPILE_HEADERS ON)

add_custom_target(nav_programs)

# One program for each folder, linked to any further arguments.
function(nav_tool name)
    if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${name}/main.cpp)
        add_executable(${name})
        nav_target(${name} ${name})
        nav_precompiled_headers(${name})
        target_link_libraries(${name} PRIVATE nav_tools_common ${ARGN})
        add_dependencies(nav_programs ${name})
    endif()
endfunction()

if(NAV_BUILD_BAKE)
    nav_tool(navbake nav::bake)
endif()
if(NAV_BUILD_AGENTS)
    nav_tool(navquery nav::agents nav_config)
    nav_tool(navbench nav::agents)
endif()
nav_tool(navmem)
if(NAV_BUILD_BAKE)
    add_subdirectory(bench-peers)
endif()
