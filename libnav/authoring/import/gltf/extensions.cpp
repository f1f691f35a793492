#include "authoring/import/gltf/extensions.h"

#include <algorithm>
#include <array>

namespace nav::detail {

bool is_extension_understood(std::string_view name) {
    constexpr std::array<std::string_view, 5> decoded{gltf_draco, gltf_instancing, gltf_meshopt_ext, gltf_meshopt_khr,
                                                      "KHR_mesh_quantization"};
    if (std::ranges::count(decoded, name) != 0) return true;

    // What follows the vendor's prefix: whole families, and then single extensions.
    constexpr auto families = std::to_array<std::string_view>(
        {"materials_", "texture_", "image_", "packing_", "lights_", "lightmap", "technique", "blend_", "hdri_",
         "environment_", "displaymapping", "audio", "xmp", "animation_"});
    constexpr auto singles = std::to_array<std::string_view>(
        {"blend", "lod", "single_root", "interactivity", "node_visibility", "node_hoverability", "node_selectability",
         "primitive_outline", "mesh_primitive_edge_visibility", "mesh_manifold", "mesh_features", "instance_features",
         "structural_metadata", "geometry_metadata", "stk_metadata"});
    const std::string_view subject = name.substr(name.find('_') + 1);
    if (subject.find("displace") != std::string_view::npos) return false;
    return std::ranges::count(singles, subject) != 0 ||
           std::ranges::any_of(families, [&](std::string_view start) { return subject.starts_with(start); });
}

}  // namespace nav::detail
