add_library(nav_c SHARED)
add_library(nav::c ALIAS nav_c)
nav_target(nav_c src)
set_target_properties(nav_c PROPERTIES CXX_VISIBILITY_PRESET hidden)
if(PROJECT_IS_TOP_LEVEL)
    set_target_properties(nav_c PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
endif()
target_compile_definitions(nav_c PRIVATE NAV_C_BUILDING)
target_include_directories(nav_c PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_link_libraries(nav_c PRIVATE nav::agents nav_chunk_baker)

if(WIN32)
    # The name is the same with every compiler, so that C# finds it.
    set_target_properties(nav_c PROPERTIES PREFIX "")
elseif(CMAKE_SYSTEM_NAME STREQUAL "Linux")
    set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
    target_link_options(nav_c PRIVATE LINKER:--version-script=${exports})
    set_property(TARGET nav_c APPEND PROPERTY LINK_DEPENDS ${exports})
    if(NAV_STATIC_DEPENDENCIES)
        # Every symbol is then found in the archive, so the shared libraries that follow it are left out.
        target_link_options(nav_c PRIVATE -static-libstdc++ -static-libgcc LINKER:--as-needed,--no-undefined
            LINKER:--whole-archive,${NAV_STATIC_DEPENDENCIES},--no-whole-archive)
    endif()
endif()
