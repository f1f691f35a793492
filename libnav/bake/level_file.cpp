#include "bake/level_file.h"

#include <algorithm>
#include <map>

#include "bake/world_spec.h"
#include "core/failure.h"

namespace nav::detail {
namespace {

template <class T>
std::uint64_t hash_onto(std::uint64_t before, std::span<const T> values) {
    const std::array<std::uint64_t, 2> both{before, hash_bytes(std::as_bytes(values))};
    return hash_bytes(std::as_bytes(std::span(both)));
}

std::string source_name(const FileScan& scan, const ScannedPart& part) {
    if (part.node >= 0) return scan.nodes[part.node].name;
    return part.object.empty() && !part.groups.empty() ? part.groups[0] : part.object;
}

/// Fills `named`, and returns for each node of the scene the one there that it is or hangs from, or -1.
std::vector<std::int32_t> scan_nodes(const Scene& scene, std::vector<ScannedNode>& named) {
    std::vector<std::int32_t> owners;
    for (const SceneNode& node : scene.nodes) {
        const std::int32_t above = node.parent < 0 ? -1 : owners[node.parent];
        owners.push_back(node.name.empty() ? above : static_cast<std::int32_t>(named.size()));
        if (!node.name.empty()) named.push_back({node.name, above, node.transform, node.extras});
    }
    return owners;
}

void scan_copies(const Scene& scene, std::span<const std::int32_t> owners, std::vector<ScannedNode>& named) {
    const auto is_of_named = [&](const MeshInstance& one) {
        return one.node >= 0 && !scene.nodes[one.node].name.empty();
    };
    for (const MeshInstance& instance : scene.instances) {
        if (is_of_named(instance) && instance.transform != scene.nodes[instance.node].transform) {
            named[owners[instance.node]].instanced = true;
        }
    }
    std::uint32_t first_mesh = 0;
    for (const MeshInstance& instance : scene.instances) {
        if (!is_of_named(instance)) continue;
        ScannedNode& node = named[owners[instance.node]];
        if (!node.instanced || node.extras.empty()) continue;
        // A node's instances follow one another, and each copy lists the same meshes.
        if (node.copies.empty()) first_mesh = instance.mesh;
        if (instance.mesh == first_mesh) node.copies.push_back({instance.transform.origin});
        for (const Vec3& vertex : scene.meshes[instance.mesh].vertices) {
            node.copies.back().bounds.add(instance.transform.point(vertex));
        }
    }
}

}  // namespace

LevelFile::LevelFile(const std::filesystem::path& file, const std::filesystem::path& project) {
    if (is_voxel_map(file)) {
        voxel_map_ = import_voxel_map(file);
        const Bounds grid{{}, corner_of(voxel_map_->size)};
        scan_.measures.bounds = grid;
        scan_.parts.push_back({.bounds = grid, .digest = hash_onto<Voxel>(0, voxel_map_->blocked)});
    } else {
        scene_ = import_scene(file, project);
        scan_scene();
    }
}

void LevelFile::scan_scene() {
    scan_ = {measure(scene_), scene_.companions, scene_.warnings};
    std::vector<std::uint64_t> mesh_digests;
    for (const Mesh& mesh : scene_.meshes) {
        mesh_bounds_.push_back(vertex_bounds(mesh));
        mesh_digests.push_back(hash_onto(hash_onto<Vec3>(0, mesh.vertices), std::span(mesh.triangles)));
    }
    const std::vector<std::int32_t> owners = scan_nodes(scene_, scan_.nodes);
    scan_copies(scene_, owners, scan_.nodes);
    std::map<std::pair<std::int32_t, std::uint32_t>, std::size_t> positions;
    for (std::uint32_t i = 0; i < scene_.instances.size(); ++i) {
        const MeshInstance& instance = scene_.instances[i];
        const Mesh& mesh = scene_.meshes[instance.mesh];
        const std::int32_t node = instance.node < 0 ? -1 : owners[instance.node];
        const auto [entry, is_new] = positions.try_emplace({node, instance.mesh}, scan_.parts.size());
        if (is_new) {
            ScannedPart part{node, mesh.object, mesh.groups, mesh.material};
            part.digest = hash_onto<char>(mesh_digests[instance.mesh], source_name(scan_, part));
            scan_.parts.push_back(std::move(part));
            instances_of_parts_.emplace_back();
        }
        instances_of_parts_[entry->second].push_back(i);
        ScannedPart& part = scan_.parts[entry->second];
        part.digest = hash_onto<Transform>(part.digest, {&instance.transform, 1});
        const Bounds around = box_around(mesh_bounds_[instance.mesh], instance.transform);
        if (part.bounds.contains(around.min) && part.bounds.contains(around.max)) continue;
        for (const Vec3& vertex : mesh.vertices) part.bounds.add(instance.transform.point(vertex));
    }
}

std::size_t LevelFile::resident_bytes() const {
    std::size_t bytes = heap_bytes(scene_.meshes) + heap_bytes(scene_.nodes) + heap_bytes(scene_.instances) +
                        heap_bytes(scan_.nodes) + heap_bytes(scan_.parts);
    for (const Mesh& mesh : scene_.meshes) bytes += heap_bytes(mesh.vertices) + heap_bytes(mesh.triangles);
    return bytes + (voxel_map_ ? heap_bytes(voxel_map_->blocked) : 0);
}

void LevelFile::gather(const ChunkInput& input, std::span<const Bounds> regions, std::vector<Triangle>& triangles,
                       TriangleSources& sources) const {
    const bool in_range = input.parts.empty() || input.parts.back() < instances_of_parts_.size();
    if (!in_range || digest_of_parts(scan_, input.parts) != input.digest) {
        fail("{}: changed during the bake; bake again", input.name);
    }
    const auto is_far = [&](const Triangle& triangle) {
        Bounds box{triangle.a, triangle.a};
        box.add(triangle.b);
        box.add(triangle.c);
        return !overlaps_any(box, regions);
    };
    for (const std::uint32_t part : input.parts) {
        const std::size_t start = triangles.size();
        for (const std::uint32_t number : instances_of_parts_[part]) {
            const MeshInstance& instance = scene_.instances[number];
            const Bounds around = box_around(mesh_bounds_[instance.mesh], input.placement * instance.transform);
            if (!overlaps_any(around, regions)) continue;
            const auto first = static_cast<std::ptrdiff_t>(triangles.size());
            append_triangles(scene_, instance, input.placement, triangles);
            triangles.erase(std::remove_if(triangles.begin() + first, triangles.end(), is_far), triangles.end());
        }
        if (triangles.size() > start) sources.push_back({start, {input.name, source_name(scan_, scan_.parts[part])}});
    }
}

std::uint64_t digest_of_parts(const FileScan& scan, std::span<const std::uint32_t> parts) {
    std::vector<std::uint64_t> digests;
    digests.reserve(parts.size());
    for (const std::uint32_t part : parts) digests.push_back(scan.parts[part].digest);
    return hash_bytes(std::as_bytes(std::span(digests)));
}

bool overlaps_any(const Bounds& box, std::span<const Bounds> regions) {
    return std::ranges::any_of(regions, [&](const Bounds& region) { return region.overlaps(box); });
}

}  // namespace nav::detail
