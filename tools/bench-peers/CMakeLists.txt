# The harness uses no peer library, so it is always configured and linted. Only the bench-peers target compiles it.
add_library(nav_peer_harness OBJECT EXCLUDE_FROM_ALL ../navbench/sample.cpp)
nav_target(nav_peer_harness harness)
nav_precompiled_headers(nav_peer_harness)
target_link_libraries(nav_peer_harness PUBLIC nav_tools_common nav::agents nav::bake)

option(NAV_BUILD_PEERS "Build bench-peers, which needs OMPL, Recast, OpenVDB and OctoMap" OFF)
if(NOT NAV_BUILD_PEERS)
    return()
endif()

# The packages' own CMake files are missing, or name libraries that are not installed with them.
find_path(OMPL_HEADERS ompl/config.h PATH_SUFFIXES ompl-1.5 ompl-1.6 ompl-1.7 REQUIRED)
find_path(EIGEN_HEADERS Eigen/Core PATH_SUFFIXES eigen3 REQUIRED)
find_path(RECAST_HEADERS Recast.h PATH_SUFFIXES recastnavigation REQUIRED)
set(peer_libraries "")
foreach(name ompl Recast DetourCrowd Detour openvdb tbb octomap octomath)
    find_library(PEER_LIBRARY_${name} ${name} REQUIRED)
    list(APPEND peer_libraries ${PEER_LIBRARY_${name}})
endforeach()

# Much of each peer is in its headers, so these files get full optimisation and none of this project's restrictions.
add_executable(bench-peers peers/detour.cpp peers/navigation_mesh.cpp peers/octomap.cpp peers/ompl.cpp
    peers/openvdb.cpp peers/recast.cpp)
set_target_properties(bench-peers PROPERTIES UNITY_BUILD OFF)
target_compile_options(bench-peers PRIVATE -O3)
target_include_directories(bench-peers SYSTEM PRIVATE ${OMPL_HEADERS} ${EIGEN_HEADERS} ${RECAST_HEADERS})
target_link_libraries(bench-peers PRIVATE nav_peer_harness ${peer_libraries})
add_dependencies(bench-peers navbake)
