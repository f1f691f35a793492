#include "authoring/import/gltf/colliders.h"

#include <algorithm>
#include <map>
#include <tuple>

#include "authoring/import/convex_hull.h"
#include "authoring/import/file_limits.h"
#include "authoring/import/gltf/place.h"
#include "authoring/import/round_shapes.h"
#include "base/message.h"

namespace nav::detail {
namespace {

using BodyMotion = GltfBody::Motion;

/// Returns, for each node, the motion of the nearest node at or above it that states one.
std::vector<BodyMotion> inherited_motions(const GltfPhysics& physics, const GltfHierarchy& hierarchy) {
    std::vector<BodyMotion> motions;
    for (std::size_t place = 0; place < hierarchy.nodes.size(); ++place) {
        const std::int32_t parent = hierarchy.nodes[place].parent;
        BodyMotion motion = parent < 0 ? BodyMotion::unstated : motions[parent];
        if (const auto body = physics.find(hierarchy.sources[place]); body != physics.end()) {
            // A trigger on a moving body moves too. A collider below a trigger is solid all the same.
            const BodyMotion own = body->second.motion;
            if (own == BodyMotion::unstated && motion == BodyMotion::trigger && body->second.collider) motion = own;
            if (own != BodyMotion::unstated && (own != BodyMotion::trigger || motion != BodyMotion::moving))
                motion = own;
        }
        motions.push_back(motion);
    }
    return motions;
}

bool is_loose(BodyMotion motion) {
    return motion == BodyMotion::moving || motion == BodyMotion::trigger;
}

Transform scaling(const Vec3& by) {
    return {{by.x, 0, 0}, {0, by.y, 0}, {0, 0, by.z}};
}

/// A mesh of the scene, with its place in a shape's space.
struct ShapePart {
    std::uint32_t mesh = 0;
    Transform transform;
};
using ShapeParts = std::vector<ShapePart>;

/// Makes the surfaces of shapes. Those that differ only in size share a mesh.
class ShapeMaker {
public:
    ShapeMaker(const tinygltf::Model& model, const Scene& scene, const ColliderHost& host)
        : model_(model), scene_(scene), host_(host) {}

    /// `owner` is the node that has the shape.
    ShapeParts parts_of(const GltfShape& shape, int owner) {
        using enum GltfShape::Kind;
        if (shape.kind == box) return {{shared({box}, unit_cube), scaling(shape.size)}};
        if (shape.kind == capsule || shape.kind == cylinder) return round_parts(shape);

        ShapeParts parts;
        if (shape.kind == mesh) add_mesh(shape.source, {}, parts);
        if (shape.kind == node) add_subtree(shape.source, owner, parts);
        if (!shape.convex || parts.empty()) return parts;
        const auto hull = [&] {
            std::vector<Vec3> points;
            for (const ShapePart& part : parts) {
                for (const Vec3& vertex : scene_.meshes[part.mesh].vertices)
                    points.push_back(part.transform.point(vertex));
            }
            if (!std::ranges::all_of(points, within_coordinate_limit))
                fail_input("its hull reaches beyond the limit of {:g}", max_coordinate);
            return convex_hull(points);
        };
        return {{shared({shape.kind, shape.source, shape.kind == node && shape.source == owner ? 1 : 0}, hull)}};
    }

private:
    struct Key {
        GltfShape::Kind kind = GltfShape::Kind::box;
        int source = -1;
        int variant = 0;
        std::array<double, 3> proportions{};

        auto operator<=>(const Key&) const = default;
    };

    static Mesh unit_cube() {
        std::vector<Vec3> corners(8);
        for (int i = 0; i < 8; ++i) corners[i] = {(i & 1) - 0.5, (i >> 1 & 1) - 0.5, (i >> 2) - 0.5};
        return convex_hull(corners);
    }

    std::uint32_t shared(const Key& key, const std::function<Mesh()>& make) {
        if (const auto known = meshes_.find(key); known != meshes_.end()) return known->second;
        return meshes_[key] = host_.add_mesh(make());
    }

    ShapeParts round_parts(const GltfShape& shape) {
        const bool is_capsule = shape.kind == GltfShape::Kind::capsule;
        const double radius = std::max(shape.bottom_radius, shape.top_radius);
        const double unit = std::max(radius, is_capsule ? shape.height : 0);
        if (unit == 0) return {};
        const Key key{
            .kind = shape.kind,
            .proportions = {is_capsule ? shape.height / unit : 1, shape.bottom_radius / unit, shape.top_radius / unit}};
        const auto make = [&] { return std::apply(is_capsule ? capsule_surface : cylinder_surface, key.proportions); };
        return {{shared(key, make), scaling({unit, is_capsule ? unit : shape.height, unit})}};
    }

    void add_mesh(int mesh, const Transform& transform, ShapeParts& parts) const {
        for (const std::uint32_t part : host_.parts_of(mesh)) parts.push_back({part, transform});
    }

    /// A node that is its own shape is already in place. Any other is placed as if it were a child.
    void add_subtree(int root, int owner, ShapeParts& parts) const {
        std::vector<std::pair<int, Transform>> pending{
            {root, root == owner ? Transform{} : local_transform(model_.nodes[root])}};
        while (!pending.empty()) {
            const auto [number, transform] = pending.back();
            pending.pop_back();
            const tinygltf::Node& node = model_.nodes[number];
            if (node.mesh >= 0) add_mesh(node.mesh, transform, parts);
            for (const int child : node.children)
                pending.emplace_back(child, transform * local_transform(model_.nodes[child]));
        }
    }

    const tinygltf::Model& model_;
    const Scene& scene_;
    const ColliderHost& host_;
    std::map<Key, std::uint32_t> meshes_;
};

}  // namespace

std::vector<bool> mark_bodies(const GltfPhysics& physics, GltfHierarchy& hierarchy) {
    for (const auto& [node, body] : physics) {
        const std::int32_t place = hierarchy.places[node];
        // The shapes of a trigger are marked as triggers too, but they belong to the one above them.
        const bool is_one_shape = body.motion == BodyMotion::trigger && body.trigger;
        if (place >= 0) hierarchy.nodes[place].is_body = body.motion != BodyMotion::unstated && !is_one_shape;
    }
    std::vector<bool> loose;
    for (const BodyMotion motion : inherited_motions(physics, hierarchy)) loose.push_back(is_loose(motion));
    return loose;
}

void add_colliders(const GltfDocument& document, const GltfHierarchy& hierarchy, const Scene& scene,
                   const ColliderHost& host) {
    const GltfPhysics physics = unwrap(document.physics);
    const std::vector<BodyMotion> motions = inherited_motions(physics, hierarchy);
    ShapeMaker maker(document.model, scene, host);
    for (const auto& entry : physics) {
        const int node = entry.first;
        const std::int32_t place = hierarchy.places[node];
        if (place < 0) continue;
        const auto add = [&](const std::optional<GltfShape>& shape, MeshRole role) {
            if (!shape) return;
            if (shape->kind == GltfShape::Kind::endless_plane && role == MeshRole::collider) {
                host.warn(
                    fmt::format("nodes[{}]: the collider of {} is a plane without end, and is left out; give it a size",
                                node, excerpt(hierarchy.nodes[place].name)));
            }
            for (const ShapePart& part : maker.parts_of(*shape, node)) {
                host.place({part.mesh, place, hierarchy.nodes[place].transform * part.transform, role});
            }
        };
        inside_element("nodes", node, [&] {
            add(entry.second.collider, is_loose(motions[place]) ? MeshRole::loose_shape : MeshRole::collider);
            add(entry.second.trigger, MeshRole::loose_shape);
        });
    }
}

}  // namespace nav::detail
