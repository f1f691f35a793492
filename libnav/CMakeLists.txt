add_library(nav_runtime STATIC)
add_library(nav::runtime ALIAS nav_runtime)
nav_target(nav_runtime base platform geometry voxel format world query inspect)
nav_precompiled_headers(nav_runtime)
nav_optimise_under_asan(nav_runtime)
add_dependencies(nav_runtime nav_schemas)
target_compile_features(nav_runtime PUBLIC cxx_std_20)
target_include_directories(nav_runtime PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_include_directories(nav_runtime SYSTEM PRIVATE ${PROJECT_BINARY_DIR}/schemas ${XXHASH_INCLUDE_DIR})
# Only the headers of FlatBuffers are used, so an installed runtime does without it.
target_link_libraries(nav_runtime PRIVATE
    fmt::fmt $<BUILD_INTERFACE:flatbuffers::flatbuffers> nav::zstd Threads::Threads)
set_source_files_properties(base/version.cpp PROPERTIES COMPILE_DEFINITIONS NAV_RELEASE="${PROJECT_VERSION}")
# Per-file options keep a file out of unity builds, so a plain debug build sets none.
set(hot_sources authoring/bake/chunk/tile_work.cpp authoring/bake/ground/floor_spans.cpp
    authoring/bake/ground/ground_band.cpp query/flow/labels.cpp query/nearest/cost_search_boxes.cpp
    query/nearest/occluders.cpp query/nearest/pick.cpp query/nearest/viewpoint.cpp
    query/octree/octree_graph.cpp query/octree/octree_search.cpp query/path/polyline/refraction.cpp
    query/path/polyline/tightener.cpp query/path/portal/portal_search.cpp query/path/portal/region_search.cpp
    query/path/portal/travel_search.cpp query/path/portal/two_way_search.cpp
    raster/binning.cpp raster/rasteriser.cpp voxel/boxes.cpp voxel/core.cpp voxel/portals.cpp
    voxel/routes.cpp voxel/tile_bits.cpp voxel/tile_octree.cpp world/graph/ray.cpp
    world/graph/ground/band_survey.cpp world/graph/ground/ground_lines.cpp world/graph/ground/height_line.cpp
    world/graph/ground/ground.cpp query/graph/draping.cpp query/path/plan/plan_funnel.cpp
    query/path/plan/plan_search.cpp)
if(NAV_SANITIZE)
    nav_optimisation(-O1 $<CONFIG:Debug> ${hot_sources})
elseif(NOT CMAKE_BUILD_TYPE STREQUAL "Debug")
    nav_optimisation(-O3 $<CONFIG:Release> ${hot_sources})
endif()
# GCC rations inlining by the size of the file, which in a unity file leaves small geometry functions out of line.
target_compile_options(nav_runtime PRIVATE $<$<CXX_COMPILER_ID:GNU>:--param=inline-unit-growth=200>)
# The state of a ray, or of a walk, stays in registers only if each of its steps is inlined.
if(NOT CMAKE_BUILD_TYPE STREQUAL "Debug")
    set_property(SOURCE world/graph/ray.cpp world/graph/ground/band_survey.cpp world/graph/ground/ground_lines.cpp
        APPEND PROPERTY COMPILE_OPTIONS $<$<CXX_COMPILER_ID:GNU>:--param=early-inlining-insns=1000>)
endif()
# Highway includes the rasteriser's source again for each instruction set. GCC 12 crashes on ARM's SVE header after a
# precompiled one.
set_source_files_properties(raster/rasteriser.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON SKIP_PRECOMPILE_HEADERS ON)

if(NAV_BUILD_AGENTS OR NAV_BUILD_BAKE OR NAV_BUILD_TOOLS)
    # Reads the text that people write, for the libraries above the runtime. The runtime reads only baked files.
    add_library(nav_text STATIC)
    add_library(nav::text ALIAS nav_text)
    nav_target(nav_text authoring/text)
    target_link_libraries(nav_text PUBLIC nav::runtime PRIVATE fmt::fmt Iconv::Iconv tomlplusplus::tomlplusplus
        $<BUILD_INTERFACE:$<TARGET_NAME_IF_EXISTS:FastFloat::fast_float>>)
endif()

if(NAV_BUILD_AGENTS)
    add_library(nav_agents STATIC)
    add_library(nav::agents ALIAS nav_agents)
    nav_target(nav_agents agents authoring/needs authoring/scenario)
    nav_precompiled_headers(nav_agents)
    target_link_libraries(nav_agents PUBLIC nav::text PRIVATE fmt::fmt)
    if(hwy_FOUND)
        target_include_directories(nav_agents SYSTEM PRIVATE $<TARGET_PROPERTY:hwy::hwy,INTERFACE_INCLUDE_DIRECTORIES>)
    endif()
endif()

if(NAV_BUILD_BAKE)
    add_library(nav_bake STATIC)
    add_library(nav::bake ALIAS nav_bake)
    nav_target(nav_bake authoring/manifest authoring/bake)
    nav_precompiled_headers(nav_bake)
    # `bake_chunk` is compiled apart from the rest, so that a binding which calls only that links no mesh reader.
    set(of_chunks "/bake/(chunk_baker|ground/|chunk/(joints|seeds|tile_work)|memory/(chunk_estimate|memory_budget))")
    get_target_property(world_sources nav_bake SOURCES)
    set(chunk_sources ${world_sources})
    list(FILTER world_sources EXCLUDE REGEX ${of_chunks})
    list(FILTER chunk_sources INCLUDE REGEX ${of_chunks})
    set_target_properties(nav_bake PROPERTIES SOURCES "${world_sources}")
    add_library(nav_chunk_baker OBJECT ${chunk_sources})
    nav_target(nav_chunk_baker raster)
    nav_precompiled_headers(nav_chunk_baker)
    target_link_libraries(nav_chunk_baker PRIVATE nav::runtime fmt::fmt hwy::hwy)
    target_link_libraries(nav_bake PUBLIC nav::text PRIVATE fmt::fmt hwy::hwy $<BUILD_INTERFACE:nav_chunk_baker>)
    if(MINGW AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
        # On Windows, GCC keeps AVX registers on the stack without aligning it.
        set_property(SOURCE raster/rasteriser.cpp APPEND PROPERTY COMPILE_OPTIONS -Wa,-muse-unaligned-vector-move)
    endif()
    add_subdirectory(authoring/import)
endif()
