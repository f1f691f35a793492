#include "authoring/bake/scan/level_file.h"

#include <algorithm>
#include <map>

#include "authoring/manifest/world_spec.h"
#include "base/failure.h"
#include "geometry/shape_copies.h"
#include "platform/paths.h"
#include "platform/process_memory.h"

namespace nav::detail {
namespace {

template <class T>
std::uint64_t hash_onto(std::uint64_t before, std::span<const T> values) {
    const std::array<std::uint64_t, 2> both{before, hash_bytes(std::as_bytes(values))};
    return hash_bytes(std::as_bytes(std::span(both)));
}

/// Fills `named`. For each node of the scene, returns the position there of itself or its nearest named ancestor, or
/// -1.
std::vector<std::int32_t> scan_nodes(const Scene& scene, std::vector<ScannedNode>& named) {
    std::vector<std::int32_t> owners;
    named.reserve(std::ranges::count_if(scene.nodes, [](const SceneNode& node) { return !node.name.empty(); }));
    for (const SceneNode& node : scene.nodes) {
        const std::int32_t above = node.parent < 0 ? -1 : owners[node.parent];
        owners.push_back(node.name.empty() ? above : static_cast<std::int32_t>(named.size()));
        if (!node.name.empty())
            named.push_back({.name = node.name,
                             .parent = above,
                             .transform = node.transform,
                             .extras = node.extras,
                             .is_body = node.is_body});
    }
    return owners;
}

void scan_copies(const Scene& scene, std::span<const std::int32_t> owners, std::vector<ScannedNode>& named) {
    const auto is_of_named = [&](const MeshInstance& one) {
        return one.node >= 0 && is_drawn(one.role) && !scene.nodes[one.node].name.empty();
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

/// Adds a triangle's share of `area` and `edges`, and returns its bounds.
Bounds add_to_size(const Triangle& triangle, PartSize& size) {
    const auto sum_of = [](const Vec3& v) { return std::abs(v.x) + std::abs(v.y) + std::abs(v.z); };
    const Bounds box = bounds_of(triangle);
    size.area += sum_of(normal_of(triangle)) / 2;
    size.edges += sum_of(box.max - box.min);
    return box;
}

template <class DigestAt>
std::uint64_t digest_of(std::span<const std::uint32_t> parts, const DigestAt& digest_at) {
    std::vector<std::uint64_t> digests;
    digests.reserve(parts.size());
    for (const std::uint32_t part : parts) digests.push_back(digest_at(part));
    return hash_bytes(std::as_bytes(std::span(digests)));
}

}  // namespace

LevelFile::LevelFile(const std::filesystem::path& file, const std::filesystem::path& project, Workers* workers) try {
    if (is_voxel_map(file)) {
        voxel_map_ = import_voxel_map(file);
        const Bounds grid{{}, corner_of(voxel_map_->size)};
        scan_.measures.bounds = grid;
        scan_.parts.push_back({.bounds = grid,
                               .digest = hash_onto<Voxel>(
                                   hash_onto<Voxel>(0, std::vector<Voxel>{voxel_map_->solid().hi}), voxel_map_->listed),
                               .size = {.voxels = voxel_map_->listed.size()}});
    } else {
        scene_ = import_scene(file, project, workers);
        // The JSON of many nodes leaves small freed blocks behind, which the scan's large allocations cannot reuse.
        if (scene_.nodes.size() + scene_.meshes.size() > 1000) return_freed_memory();
        scan_scene();
    }
    scan_.resident_bytes = resident_bytes();
} catch (const std::bad_alloc&) {
    fail(ErrorCode::out_of_memory, "{}: out of memory while reading it; split the file, or allow more memory",
         utf8_of(file));
}

void LevelFile::scan_scene() {
    scan_ = {{}, scene_.companions, scene_.warnings, scene_.collider_fault};
    meshes_.reserve(scene_.meshes.size());
    for (const Mesh& mesh : scene_.meshes) {
        MeshSummary& summary = meshes_.emplace_back();
        summary.size = {hash_onto(hash_onto<Vec3>(0, mesh.vertices), std::span(mesh.triangles)), mesh.triangles.size()};
        summary.pieces.resize((mesh.triangles.size() + page_triangles - 1) / page_triangles);
        for (std::size_t i = 0; i < mesh.triangles.size(); ++i) {
            const auto& [a, b, c] = mesh.triangles[i];
            summary.pieces[i / page_triangles].add(
                add_to_size({mesh.vertices[a], mesh.vertices[b], mesh.vertices[c]}, summary.size));
        }
        for (const Bounds& piece : summary.pieces) summary.bounds.add(piece);
    }
    const std::vector<std::int32_t> owners = scan_nodes(scene_, scan_.nodes);
    scan_copies(scene_, owners, scan_.nodes);
    scene_.nodes = std::vector<SceneNode>();
    scan_parts(owners);
    for (const ScannedPart& part : scan_.parts) {
        if (is_drawn(part.role)) scan_.measures.triangles += part.size.triangles * part.size.copies;
        scan_.measures.bounds.add(part.bounds);
        digests_.push_back(part.digest);
    }
    instances_ = BoxTree(scene_.instances.size(), [&](std::size_t i) {
        return box_around(meshes_[scene_.instances[i].mesh].bounds, scene_.instances[i].transform);
    });
}

void LevelFile::scan_parts(std::span<const std::int32_t> owners) {
    // After this many vertices, a rotated mesh is taken to fill its box, so that no file can make its scan slow.
    std::int64_t vertices_left = 200'000'000;
    std::map<std::tuple<std::int32_t, std::uint32_t, MeshRole>, std::uint32_t> positions;
    part_of_instance_.reserve(scene_.instances.size());
    for (const MeshInstance& instance : scene_.instances) {
        const std::int32_t node = instance.node < 0 ? -1 : owners[instance.node];
        part_of_instance_.push_back(
            positions.try_emplace({node, instance.mesh, instance.role}, positions.size()).first->second);
    }
    scan_.parts.reserve(positions.size());
    source_names_.reserve(positions.size());
    for (std::size_t i = 0; i < scene_.instances.size(); ++i) {
        const MeshInstance& instance = scene_.instances[i];
        const Mesh& mesh = scene_.meshes[instance.mesh];
        const MeshSummary& summary = meshes_[instance.mesh];
        if (part_of_instance_[i] == scan_.parts.size()) {
            ScannedPart part{instance.node < 0 ? -1 : owners[instance.node], mesh.object, mesh.groups, mesh.material};
            part.role = instance.role;
            part.inherits_material = mesh.inherits_material;
            part.digest = hash_onto<char>(summary.size.mesh, source_names_.emplace_back(source_name_of(scan_, part)));
            part.size = {summary.size.mesh, summary.size.triangles};
            scan_.parts.push_back(std::move(part));
        }
        ScannedPart& part = scan_.parts[part_of_instance_[i]];
        part.digest = hash_onto<Transform>(part.digest, {&instance.transform, 1});
        const double stretch = stretch_of(instance.transform);
        ++part.size.copies;
        part.size.area += summary.size.area * stretch * stretch;
        part.size.edges += summary.size.edges * stretch;
        const Bounds around = box_around(summary.bounds, instance.transform);
        if (part.bounds.contains(around.min) && part.bounds.contains(around.max)) continue;
        vertices_left -= std::ssize(mesh.vertices);
        if (vertices_left < 0) {
            part.bounds.add(around);
            continue;
        }
        for (const Vec3& vertex : mesh.vertices) part.bounds.add(instance.transform.point(vertex));
    }
}

/// The estimate uses round figures and not `sizeof`, because the cache stores it and must be the same on every
/// platform.
std::uint64_t LevelFile::resident_bytes() const {
    std::uint64_t bytes = scene_.meshes.size() * 400 + scene_.instances.size() * 120 + digests_.size() * 64;
    for (const Mesh& mesh : scene_.meshes) bytes += mesh.vertices.size() * 28 + mesh.triangles.size() * 14;
    return bytes + (voxel_map_ ? voxel_map_->listed.size() * 12 : 0);
}

void LevelFile::for_each_piece(const ChunkInput& input, std::span<const Bounds> reach_boxes,
                               const std::function<void(const PlacedPiece&)>& visit) const {
    const bool in_range = input.parts.empty() || input.parts.back() < digests_.size();
    if (!in_range || digest_of(input.parts, [&](std::uint32_t part) { return digests_[part]; }) != input.digest) {
        fail(ErrorCode::changed, "{}: changed during the bake; bake again", input.name);
    }
    const auto is_inside = [&](const Bounds& box) {
        return std::ranges::any_of(reach_boxes,
                                   [&](const Bounds& one) { return one.contains(box.min) && one.contains(box.max); });
    };
    std::vector<std::uint32_t> numbers = instances_.near(input.placement, reach_boxes);
    std::erase_if(numbers, [&](auto i) { return !std::ranges::binary_search(input.parts, part_of_instance_[i]); });
    std::ranges::stable_sort(numbers, {}, [&](std::uint32_t i) { return part_of_instance_[i]; });
    for (const std::uint32_t number : numbers) {
        const MeshInstance& instance = scene_.instances[number];
        const MeshSummary& summary = meshes_[instance.mesh];
        PlacedPiece piece{.mesh = &scene_.meshes[instance.mesh],
                          .mesh_digest = summary.size.mesh,
                          .transform = input.placement * instance.transform,
                          .part = part_of_instance_[number]};
        const Bounds around = box_around(summary.bounds, piece.transform);
        if (!overlaps_any(around, reach_boxes)) continue;
        const bool all_inside = is_inside(around);
        for (std::size_t i = 0; i < summary.pieces.size(); ++i) {
            const Bounds box = all_inside ? around : box_around(summary.pieces[i], piece.transform);
            if (!all_inside && !overlaps_any(box, reach_boxes)) continue;
            piece.first = i * page_triangles;
            piece.count = std::min(page_triangles, piece.mesh->triangles.size() - piece.first);
            piece.inside = all_inside || is_inside(box);
            visit(piece);
        }
    }
}

std::uint64_t digest_of_parts(const FileScan& scan, std::span<const std::uint32_t> parts) {
    return digest_of(parts, [&](std::uint32_t part) { return scan.parts[part].digest; });
}

double stretch_of(const Transform& transform) {
    const auto& [x, y, z, origin] = transform;
    return std::sqrt(std::max({dot(x, x), dot(y, y), dot(z, z)}));
}

}  // namespace nav::detail
