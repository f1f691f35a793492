# Builds the Godot add-on against an installed libnav. `cmake --install BUILD --prefix PROJECT` puts the whole add-on in
# PROJECT/addons/libnav. docs/godot.md has the commands.
cmake_minimum_required(VERSION 3.22)
project(libnav_godot LANGUAGES CXX)

find_package(libnav 0.1 REQUIRED COMPONENTS agents bake)
find_program(GODOT NAMES godot godot4 REQUIRED DOC "The Godot editor, 4.5 or later")

set(interface_folder ${PROJECT_BINARY_DIR}/interface)
file(MAKE_DIRECTORY ${interface_folder})
execute_process(COMMAND ${GODOT} --headless --dump-gdextension-interface WORKING_DIRECTORY ${interface_folder}
                OUTPUT_QUIET TIMEOUT 120)
if(NOT EXISTS ${interface_folder}/gdextension_interface.h)
    message(FATAL_ERROR "${GODOT} did not write gdextension_interface.h. Set GODOT to Godot 4.5 or later.")
endif()

set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)

add_library(common OBJECT src/classes.cpp src/conversions.cpp src/crowd.cpp src/debug_lines.cpp src/edits.cpp
            src/engine.cpp src/godot_files.cpp src/queries.cpp src/runtime.cpp src/variant.cpp)
target_include_directories(common SYSTEM PUBLIC ${interface_folder})
target_link_libraries(common PUBLIC nav::agents)

# Only the editor bakes, so an exported game does without the importers and their libraries.
add_library(libnav_game MODULE src/entry.cpp)
add_library(libnav_editor MODULE src/entry.cpp src/baker.cpp)
target_compile_definitions(libnav_editor PRIVATE NAV_GODOT_BAKER)
target_link_libraries(libnav_editor PRIVATE nav::bake)

include(GenerateExportHeader)
generate_export_header(libnav_game BASE_NAME NAV_GODOT EXPORT_FILE_NAME ${interface_folder}/export.h)

foreach(library IN ITEMS libnav_game libnav_editor)
    target_link_libraries(${library} PRIVATE common)
    set_target_properties(${library} PROPERTIES PREFIX "" DEFINE_SYMBOL libnav_game_EXPORTS)
    if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
        target_link_options(${library} PRIVATE LINKER:--no-undefined LINKER:--exclude-libs,ALL)
    endif()
    install(TARGETS ${library} LIBRARY DESTINATION addons/libnav/bin)
endforeach()
install(DIRECTORY addons/libnav DESTINATION addons)
