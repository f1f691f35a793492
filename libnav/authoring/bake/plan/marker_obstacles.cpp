#include "authoring/bake/plan/marker_obstacles.h"

#include "base/failure.h"
#include "geometry/rotation.h"
#include "geometry/shape_copies.h"
#include "geometry/solid.h"

namespace nav::detail {
namespace {

/// Returns square, right-handed axes of length 1 that follow a transform's. They are not finite if it flattens two.
Transform squared_axes(const Transform& frame) {
    const Vec3 along = frame.x == Vec3{} ? cross(frame.y, frame.z) : frame.x;
    const Vec3 x = along / length(along);
    const Vec3 across = cross(x, frame.y == Vec3{} ? cross(frame.z, x) : frame.y);
    const Vec3 z = across / length(across);
    return {x, cross(z, x), z};
}

Vec3 place_of_node(const ScannedPlacement& placement, std::int32_t node) {
    return placement.placed->placement.point(placement.scan->nodes[node].transform.origin);
}

}  // namespace

std::vector<std::vector<std::uint32_t>> marker_parts(const FileScan& scan, const WorldSpec& spec) {
    std::vector<std::vector<std::uint32_t>> drawn(scan.nodes.size());
    std::vector<std::vector<std::uint32_t>> shapes(scan.nodes.size());
    for (std::uint32_t number = 0; number < scan.parts.size(); ++number) {
        const ScannedPart& part = scan.parts[number];
        for (const std::int32_t node : holders_of(scan, part)) {
            if (is_drawn(part.role)) drawn[node].push_back(number);
            if (is_physics_shape(part.role) && spec.uses_colliders()) shapes[node].push_back(number);
        }
    }
    for (std::size_t node = 0; node < shapes.size(); ++node) {
        if (shapes[node].empty()) shapes[node] = std::move(drawn[node]);
    }
    return shapes;
}

Obstacle marker_box(const ScannedPlacement& placement, std::int32_t node, std::span<const std::uint32_t> parts,
                    const Bounds& upright) {
    const FileScan& scan = *placement.scan;
    const auto frame_of = [&](std::int32_t one) { return placement.placed->placement * scan.nodes[one].transform; };
    // A body often stands upright, with its one shape turned.
    const Transform axes = squared_axes(frame_of(parts.size() == 1 ? scan.parts[parts.front()].node : node));
    Obstacle plain = Obstacle::box(upright);
    // Files hold floats, so a quarter turn misses the axes by their rounding.
    if (!is_finite(axes.y) || keeps_axes(axes, 1e-6)) return plain;

    const Transform into_axes = inverse_of({axes.x, axes.y, axes.z, place_of_node(placement, node)});
    Bounds own = parts.empty() ? box_around({{-1, -1, -1}, {1, 1, 1}}, into_axes * frame_of(node)) : Bounds();
    for (const std::uint32_t number : parts) {
        const ScannedPart& part = scan.parts[number];
        own.add(part.own_bounds.empty() ? box_around(part.bounds, into_axes * placement.placed->placement)
                                        : box_around(part.own_bounds, into_axes * frame_of(part.node)));
    }
    const Vec3 centre = axes.point(centre_of(own));
    const Vec3 half = (own.max - own.min) / 2;
    const Obstacle turned = Obstacle::turned_box({centre - half, centre + half}, rotation_of(axes));
    return Solid(turned).area() < Solid(plain).area() ? turned : plain;
}

Obstacle marker_mesh(const ScannedPlacement& placement, std::int32_t node, const std::vector<std::uint32_t>& parts,
                     LevelStore& store) {
    const FileScan& scan = *placement.scan;
    if (scan.nodes[node].instanced) fail_input("it is instanced, so list it under 'collidables'");
    if (parts.empty()) fail_input("it has no mesh, so list it under 'collidables'");
    ChunkInput input{placement.file, placement.placed->name, placement.placed->placement, parts,
                     digest_of_parts(scan, parts)};
    input.placement.origin = input.placement.origin - place_of_node(placement, node);
    const Bounds around = box_around(scan.measures.bounds, input.placement).grown(1);
    std::vector<Triangle> triangles;
    store.borrow(placement.file)->for_each_page(input, {&around, 1}, [&](const PlacedPage& page) {
        const std::vector<Vec3>& vertices = page.mesh->vertices;
        for (const auto& [a, b, c] : std::span(page.mesh->triangles).subspan(page.first, page.count))
            triangles.push_back(
                placed_triangle({vertices[a], vertices[b], vertices[c]}, page.transform, page.transform.mirrors()));
        if (triangles.size() > ObstacleMesh::max_triangles)
            fail_input("its mesh has more than {} triangles", ObstacleMesh::max_triangles);
    });
    return Obstacle::surface(ObstacleMesh(std::move(triangles), scan.nodes[node].name));
}

}  // namespace nav::detail
