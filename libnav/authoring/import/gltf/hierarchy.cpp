#include "authoring/import/gltf/hierarchy.h"

#include <algorithm>

#include "authoring/import/file_limits.h"
#include "authoring/import/gltf/place.h"

namespace nav::detail {
namespace {

/// Returns each node's parent, or -1 for a root.
std::vector<int> checked_parents(const std::vector<tinygltf::Node>& nodes) {
    const auto count = static_cast<int>(nodes.size());
    std::vector<int> parents(count, -1);
    for (int parent = 0; parent < count; ++parent) {
        for (const int child : nodes[parent].children) {
            if (parents[child] >= 0) {
                fail_input(
                    "nodes[{}]: it is a child of both nodes[{}] and nodes[{}], but nodes must form trees, without "
                    "cycles",
                    child, parents[child], parent);
            }
            parents[child] = parent;
        }
    }
    std::vector<int> reached_from(count, -1);
    for (int start = 0; start < count; ++start) {
        int node = start;
        for (; node >= 0 && reached_from[node] < 0; node = parents[node]) reached_from[node] = start;
        const bool came_round = node >= 0 && reached_from[node] == start;
        if (came_round)
            fail_input("nodes[{}]: it is its own ancestor, but nodes must form trees, without cycles", node);
    }
    return parents;
}

/// A file without scenes is taken to mean all its nodes.
std::vector<int> default_roots(const tinygltf::Model& model) {
    const std::vector<int> parents = checked_parents(model.nodes);
    if (!model.scenes.empty()) {
        const std::vector<int>& listed = model.scenes[std::max(model.defaultScene, 0)].nodes;
        for (const int node : listed) {
            if (parents[node] < 0) continue;
            fail_input("nodes[{}]: it is both a root of the scene and a child of nodes[{}], so its place is in doubt",
                       node, parents[node]);
        }
        return listed;
    }
    std::vector<int> roots;
    for (int node = 0; node < std::ssize(parents); ++node) {
        if (parents[node] < 0) roots.push_back(node);
    }
    return roots;
}

}  // namespace

Transform composed_transform(const Vec3& translation, const std::array<double, 4>& rotation, const Vec3& scale) {
    const auto [x, y, z, w] = rotation;
    const double norm = x * x + y * y + z * z + w * w;
    if (!std::isnormal(norm)) fail_input("({:g}, {:g}, {:g}, {:g}) is not a rotation", x, y, z, w);
    const double s = 2 / norm;
    return {Vec3{1 - s * (y * y + z * z), s * (x * y + z * w), s * (x * z - y * w)} * scale.x,
            Vec3{s * (x * y - z * w), 1 - s * (x * x + z * z), s * (y * z + x * w)} * scale.y,
            Vec3{s * (x * z + y * w), s * (y * z - x * w), 1 - s * (x * x + y * y)} * scale.z, translation};
}

Transform local_transform(const tinygltf::Node& node) {
    const auto vector_at = [](const std::vector<double>& v, std::size_t i) { return Vec3{v[i], v[i + 1], v[i + 2]}; };
    if (const std::vector<double>& m = node.matrix; !m.empty()) {
        if (std::abs(m[3]) + std::abs(m[7]) + std::abs(m[11]) + std::abs(m[15] - 1) > 1e-4) {
            fail_input("the last row of its matrix is not 0, 0, 0, 1; glTF stores a matrix column by column");
        }
        return {vector_at(m, 0), vector_at(m, 4), vector_at(m, 8), vector_at(m, 12)};
    }
    std::array<double, 4> rotation{0, 0, 0, 1};
    std::ranges::copy(node.rotation, rotation.begin());
    return composed_transform(node.translation.empty() ? Vec3{} : vector_at(node.translation, 0), rotation,
                              node.scale.empty() ? Vec3{1, 1, 1} : vector_at(node.scale, 0));
}

GltfHierarchy default_scene_of(const GltfDocument& document) {
    const std::vector<tinygltf::Node>& nodes = document.model.nodes;
    // The walk keeps its own stack, since recursion could overflow a thread's.
    struct Pending {
        int source;
        std::int32_t parent;
        int depth;
    };
    std::vector<Pending> pending;
    const auto push = [&](const std::vector<int>& children, std::int32_t parent, int depth) {
        for (std::size_t i = children.size(); i-- > 0;) pending.push_back({children[i], parent, depth});
    };
    push(default_roots(document.model), -1, 1);

    GltfHierarchy scene{.places = std::vector<std::int32_t>(nodes.size(), -1)};
    while (!pending.empty()) {
        const Pending next = pending.back();
        pending.pop_back();
        if (document.coarse_nodes[next.source]) continue;
        const tinygltf::Node& node = nodes[next.source];
        inside_element("nodes", next.source, [&] {
            if (scene.places[next.source] >= 0) fail_input("it is in the scene twice");
            if (next.depth > max_node_depth)
                fail(ErrorCode::limit_exceeded, "it is nested deeper than the limit of {} nodes", max_node_depth);
            scene.places[next.source] = static_cast<std::int32_t>(scene.nodes.size());
            Transform world = local_transform(node);
            if (next.parent >= 0) world = scene.nodes[next.parent].transform * world;
            if (!std::ranges::all_of(std::array{world.x, world.y, world.z, world.origin}, within_coordinate_limit)) {
                fail(ErrorCode::limit_exceeded, "it is moved or scaled beyond the limit of {:g}", max_coordinate);
            }
            scene.nodes.push_back({node.name, next.parent, world, document.node_extras[next.source]});
        });
        push(node.children, static_cast<std::int32_t>(scene.sources.size()), next.depth + 1);
        scene.sources.push_back(next.source);
    }
    return scene;
}

}  // namespace nav::detail
