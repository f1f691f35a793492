add_subdirectory(pages)

add_library(nav_tools_common STATIC)
nav_target(nav_tools_common common)
nav_precompiled_headers(nav_tools_common)
target_include_directories(nav_tools_common PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_include_directories(nav_tools_common SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
target_link_libraries(nav_tools_common PUBLIC nav::text nav_pages fmt::fmt
    PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json)
# The command line is parsed once, and optimising CLI11 would only make the build slower.
nav_optimisation(-O0 1 common/arguments/command_line.cpp)
set_source_files_properties(common/arguments/command_line.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON)

add_custom_target(nav_programs)

# Builds the folder `name` into a program, linked to the remaining arguments. The fuzzer links everything but main().
function(nav_tool name)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${name}/*.cpp)
    list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
    add_library(${name}_code STATIC ${sources})
    add_executable(${name} ${name}/main.cpp)
    foreach(target ${name}_code ${name})
        nav_target(${target})
        nav_precompiled_headers(${target})
    endforeach()
    target_link_libraries(${name}_code PUBLIC nav_tools_common ${ARGN})
    target_link_libraries(${name} PRIVATE ${name}_code)
    add_dependencies(nav_programs ${name})
endfunction()

if(NAV_BUILD_BAKE)
    nav_tool(navbake nav::bake)
endif()
if(NAV_BUILD_AGENTS)
    nav_tool(navquery nav::agents)
        nav_tool(navbench nav::agents)
    if(NAV_BUILD_BAKE)
        # The baker reads the files of mesh obstacles.
        target_link_libraries(navquery_code PUBLIC nav::bake)
        target_compile_definitions(navquery_code PRIVATE NAV_WITH_BAKE)
    endif()

endif()
nav_tool(navmem)
if(NAV_BUILD_BAKE AND CMAKE_SYSTEM_NAME STREQUAL "Linux")
    add_subdirectory(bench-peers)
endif()
