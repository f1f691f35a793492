#include "authoring/import/scene.h"

namespace nav::detail {
namespace {

double placed_area(const Mesh& mesh, const Transform& transform) {
    double doubled = 0;
    for (const auto& [a, b, c] : mesh.triangles) {
        const Vec3& first = mesh.vertices[a];
        doubled +=
            length(cross(transform.direction(mesh.vertices[b] - first), transform.direction(mesh.vertices[c] - first)));
    }
    return doubled / 2;
}

/// Whether the transform scales all lengths by one factor, to within rounding.
bool keeps_shape(const Transform& t) {
    const double scale = dot(t.x, t.x);
    const double worst = std::max({std::abs(dot(t.y, t.y) - scale), std::abs(dot(t.z, t.z) - scale),
                                   std::abs(dot(t.x, t.y)), std::abs(dot(t.y, t.z)), std::abs(dot(t.z, t.x))});
    return worst <= 1e-9 * scale;
}

}  // namespace

void append_triangles(const Scene& scene, const MeshInstance& instance, const Transform& placement,
                      std::vector<Triangle>& triangles) {
    const Mesh& mesh = scene.meshes[instance.mesh];
    const Transform transform = placement * instance.transform;
    const int second = transform.mirrors() ? 2 : 1;
    for (const auto& corners : mesh.triangles) {
        triangles.push_back({transform.point(mesh.vertices[corners[0]]),
                             transform.point(mesh.vertices[corners[second]]),
                             transform.point(mesh.vertices[corners[3 - second]])});
    }
}

Bounds vertex_bounds(const Mesh& mesh) {
    Bounds bounds;
    for (const Vec3& vertex : mesh.vertices) bounds.add(vertex);
    return bounds;
}

std::vector<Vec3> vertices_of(const Scene& scene, std::span<const std::uint32_t> meshes) {
    std::vector<Vec3> all;
    for (const std::uint32_t mesh : meshes)
        all.insert(all.end(), scene.meshes[mesh].vertices.begin(), scene.meshes[mesh].vertices.end());
    return all;
}

void append_mesh(const Mesh& piece, Mesh& whole) {
    const auto first = static_cast<std::uint32_t>(whole.vertices.size());
    whole.vertices.insert(whole.vertices.end(), piece.vertices.begin(), piece.vertices.end());
    for (const auto& [a, b, c] : piece.triangles) whole.triangles.push_back({first + a, first + b, first + c});
}

SceneMeasures measure(const Scene& scene) {
    std::vector<SceneMeasures> of_meshes;
    of_meshes.reserve(scene.meshes.size());
    for (const Mesh& mesh : scene.meshes) {
        of_meshes.push_back({mesh.triangles.size(), placed_area(mesh, {}), vertex_bounds(mesh)});
    }
    // An instance's triangles are visited only if it is distorted, and its vertices only if it may widen the bounds.
    SceneMeasures total;
    for (const MeshInstance& instance : scene.instances) {
        if (!is_drawn(instance.role)) continue;
        const Mesh& mesh = scene.meshes[instance.mesh];
        const SceneMeasures& own = of_meshes[instance.mesh];
        const Transform& transform = instance.transform;
        total.triangles += own.triangles;
        total.area += keeps_shape(transform) ? own.area * dot(transform.x, transform.x) : placed_area(mesh, transform);
        const Bounds around = box_around(own.bounds, transform);
        if (total.bounds.contains(around.min) && total.bounds.contains(around.max)) continue;
        for (const Vec3& vertex : mesh.vertices) total.bounds.add(transform.point(vertex));
    }
    return total;
}

}  // namespace nav::detail
