# A game in C. It takes libnav from the git URL LIBNAV_URL, or else from an installation.
cmake_minimum_required(VERSION 3.22)
project(chase LANGUAGES C)

if(LIBNAV_URL)
    include(FetchContent)
    FetchContent_Declare(libnav GIT_REPOSITORY ${LIBNAV_URL} GIT_TAG main)
    FetchContent_MakeAvailable(libnav)
else()
    find_package(libnav REQUIRED COMPONENTS c)
endif()

add_executable(chase chase.c)
set_target_properties(chase PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
target_link_libraries(chase PRIVATE nav::c $<$<PLATFORM_ID:Linux>:m>)
