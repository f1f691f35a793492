add_library(nav_import OBJECT)
nav_target(nav_import .)
target_include_directories(nav_import SYSTEM PRIVATE ${TINYGLTF_INCLUDE_DIR})
# TinyOBJLoader parses no coordinates here, so its default build, which every distribution has, is enough.
set(readers draco::draco meshoptimizer::meshoptimizer tinyobjloader::tinyobjloader)
target_link_libraries(nav_import PRIVATE nav::runtime fmt::fmt nlohmann_json::nlohmann_json ${readers})
target_link_libraries(nav_bake PRIVATE $<BUILD_INTERFACE:nav_import> ${readers})

# tinygltf is compiled here without images or file access. Its namespace is renamed, so that a game can link a copy
# of its own that was built with other settings.
target_compile_definitions(nav_import PRIVATE tinygltf=nav_tinygltf
    TINYGLTF_NO_FS TINYGLTF_NO_EXTERNAL_IMAGE TINYGLTF_NO_STB_IMAGE TINYGLTF_NO_STB_IMAGE_WRITE)
nav_optimisation(-O1 $<NOT:$<CONFIG:Debug>>
    gltf/tinygltf.cpp gltf/document.cpp gltf/estimate.cpp gltf/json_shape.cpp gltf/json_text.cpp gltf/physics.cpp
    properties.cpp)
set_source_files_properties(gltf/tinygltf.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
