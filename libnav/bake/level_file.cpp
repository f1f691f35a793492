#include "bake/level_file.h"

#include <algorithm>

#include "bake/world_spec.h"
#include "core/bytes.h"

namespace nav::detail {

LevelFile::LevelFile(const std::filesystem::path& file) {
    if (is_voxel_map(file)) {
        voxel_map_ = import_voxel_map(file);
        return;
    }
    scene_ = import_scene(file);
    for (const Mesh& mesh : scene_.meshes) {
        Bounds& bounds = mesh_bounds_.emplace_back();
        for (const Vec3& vertex : mesh.vertices) bounds.add(vertex);
    }
}

FileScan LevelFile::scan() const {
    if (voxel_map_) return {.measures = {.bounds = {{}, corner_of(voxel_map_->size)}}};
    return {measure(scene_), scene_.companions, scene_.warnings};
}

std::size_t LevelFile::resident_bytes() const {
    std::size_t bytes = heap_bytes(scene_.meshes) + heap_bytes(scene_.nodes) + heap_bytes(scene_.instances);
    for (const Mesh& mesh : scene_.meshes) bytes += heap_bytes(mesh.vertices) + heap_bytes(mesh.triangles);
    return bytes + (voxel_map_ ? heap_bytes(voxel_map_->blocked) : 0);
}

void LevelFile::gather(const Transform& placement, std::span<const Bounds> regions,
                       std::vector<Triangle>& triangles) const {
    const auto is_far = [&](const Triangle& triangle) {
        Bounds box{triangle.a, triangle.a};
        box.add(triangle.b);
        box.add(triangle.c);
        return !overlaps_any(box, regions);
    };
    for (const MeshInstance& instance : scene_.instances) {
        if (!overlaps_any(placed_bounds(mesh_bounds_[instance.mesh], placement * instance.transform), regions))
            continue;
        const auto first = static_cast<std::ptrdiff_t>(triangles.size());
        append_triangles(scene_, instance, placement, triangles);
        triangles.erase(std::remove_if(triangles.begin() + first, triangles.end(), is_far), triangles.end());
    }
}

Bounds placed_bounds(const Bounds& box, const Transform& placement) {
    Bounds placed;
    if (box.empty()) return placed;
    for (const double x : {box.min.x, box.max.x}) {
        for (const double y : {box.min.y, box.max.y}) {
            for (const double z : {box.min.z, box.max.z}) placed.add(placement.point({x, y, z}));
        }
    }
    return placed;
}

bool overlaps_any(const Bounds& box, std::span<const Bounds> regions) {
    return std::ranges::any_of(regions, [&](const Bounds& region) { return region.overlaps(box); });
}

}  // namespace nav::detail
