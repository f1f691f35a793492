#include <algorithm>
#include <cmath>

#include "authoring/import/file_limits.h"
#include "authoring/import/gltf/reader.h"
#include "authoring/import/obj/reader.h"
#include "authoring/import/properties.h"
#include "authoring/import/voxel_map.h"
#include "authoring/text/text.h"
#include "base/bytes.h"
#include "fuzz/targets.h"

namespace nav::fuzz {
namespace {

using detail::Scene;

void require_sound_mesh(const detail::Mesh& mesh) {
    require(!mesh.triangles.empty(), "a mesh has triangles");
    require(std::ranges::all_of(mesh.vertices, detail::within_coordinate_limit), "vertices are within the limit");
    std::vector<bool> used(mesh.vertices.size());
    for (const auto& corners : mesh.triangles) {
        require(std::ranges::max(corners) < used.size(), "corners are vertices");
        for (const std::uint32_t corner : corners) used[corner] = true;
    }
    require(std::ranges::count(used, false) == 0, "every vertex is used");
    for (const std::string& name : {mesh.object, mesh.material}) {
        require(detail::valid_utf8(name) == name, "names are UTF-8");
    }
}

void require_sound_scene(const Scene& scene) {
    for (const detail::Mesh& mesh : scene.meshes) require_sound_mesh(mesh);
    std::uint64_t triangles = 0;
    for (const detail::MeshInstance& instance : scene.instances) {
        require(instance.mesh < scene.meshes.size() && instance.node < std::ssize(scene.nodes), "instances refer");
        triangles += scene.meshes[instance.mesh].triangles.size();
    }
    if (triangles > 0 && triangles < 100'000) {
        const detail::SceneMeasures measures = detail::measure(scene);
        require(std::isfinite(measures.area), "the area is a number");
        require(detail::within_coordinate_limit(measures.bounds.min) &&
                    detail::within_coordinate_limit(measures.bounds.max),
                "placed vertices are within the limit");
    }
    for (std::int32_t node = 0; node < std::ssize(scene.nodes); ++node) {
        require(scene.nodes[node].parent < node, "a parent comes before its children");
        if (!scene.nodes[node].extras.empty()) detail::properties_of_json(scene.nodes[node].extras);
    }
}

/// JSON, a zero byte and a buffer stand for a GLB. A mutation can change their lengths, which a GLB's header forbids.
std::string glb_of_loose_parts(std::string_view bytes) {
    const std::size_t zero = bytes.find('\0');
    const auto word = [](std::size_t value) {
        const auto narrow = static_cast<std::uint32_t>(value);
        return std::string(detail::as_text(std::as_bytes(std::span(&narrow, 1))));
    };
    const std::string chunks = word(zero) + "JSON" + std::string(bytes.substr(0, zero)) +
                               word(bytes.size() - zero - 1) + "BIN" + std::string(bytes.substr(zero));
    return "glTF" + word(2) + word(12 + chunks.size()) + chunks;
}

void fuzz_gltf(std::string_view bytes) {
    static const std::filesystem::path file = scratch_file("a b.bin", std::string(64, '\0')).replace_filename("a.gltf");
    const bool loose = bytes.starts_with('{') && bytes.find('\0') != std::string_view::npos;
    require_sound_scene(loose ? detail::parse_gltf(glb_of_loose_parts(bytes), file) : detail::parse_gltf(bytes, file));
}

void fuzz_voxel_map(std::string_view bytes) {
    const detail::VoxelMap map = detail::parse_voxel_map(bytes, "a.3dmap");
    require(std::ranges::min(map.size) > 0 && std::ranges::max(map.size) < detail::voxel_limit, "the grid has a size");
    for (const detail::Voxel& voxel : map.listed) {
        for (int axis = 0; axis < 3; ++axis) {
            require(voxel[axis] >= 0 && voxel[axis] < map.size[axis], "voxels are inside the grid");
        }
    }
}

}  // namespace

Targets level_targets() {
    return {{"obj", [](std::string_view bytes) { require_sound_scene(detail::parse_obj(bytes, "a.obj")); }},
            {"gltf", fuzz_gltf},
            {"voxel_map", fuzz_voxel_map}};
}

}  // namespace nav::fuzz
