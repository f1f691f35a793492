# A game's project, which scripts/test-package.sh builds outside the checkout. It takes libnav from the git URL
# LIBNAV_URL, or else from an installation, with LIBNAV_COMPONENTS.
cmake_minimum_required(VERSION 3.22)
project(game LANGUAGES CXX)

# Engines often compile everything so.
add_compile_options(-fno-exceptions -fno-rtti -ffast-math)

if(LIBNAV_URL)
    include(FetchContent)
    FetchContent_Declare(libnav GIT_REPOSITORY ${LIBNAV_URL} GIT_TAG main)
    FetchContent_MakeAvailable(libnav)
else()
    find_package(libnav 0.1 REQUIRED COMPONENTS ${LIBNAV_COMPONENTS})
endif()

# Engines load a game's code as a shared library.
add_library(flight SHARED flight.cpp)
target_link_libraries(flight PRIVATE nav::runtime)
target_link_options(flight PRIVATE LINKER:--no-undefined)
add_executable(fly fly.cpp)
target_link_libraries(fly PRIVATE flight)

if(TARGET nav::agents)
    add_executable(game_loop game_loop.cpp)
    target_link_libraries(game_loop PRIVATE nav::agents)
endif()
if(TARGET nav::bake)
    add_executable(bake_wall bake_wall.cpp)
    target_link_libraries(bake_wall PRIVATE nav::bake)
endif()
