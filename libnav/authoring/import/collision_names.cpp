#include "authoring/import/collision_names.h"

#include <algorithm>
#include <map>
#include <tuple>

#include "authoring/import/convex_hull.h"
#include "authoring/import/round_shapes.h"
#include "base/ascii.h"
#include "base/disjoint_sets.h"

namespace nav::detail {
namespace {

using NamedUse = NameMeaning::Use;
using NamedForm = NameMeaning::Form;

struct NameTag {
    std::string_view text;
    NamedUse use = NamedUse::collides;
    NamedForm form = NamedForm::triangles;
};

/// Returns where the digits at the end of `name` start, with the `separator` before them. Without both, it is the size.
std::size_t start_of_number(std::string_view name, char separator) {
    const std::size_t last = name.find_last_not_of("0123456789");
    return last != std::string_view::npos && last + 1 < name.size() && name[last] == separator ? last : name.size();
}

/// "UCX_Wall_01" is a hull of "Wall". A copy that Blender has numbered, "UCX_Wall_01.002", is one of "Wall.002".
NameMeaning unreal_meaning(std::string_view name) {
    constexpr std::array tags{NameTag{"ucx_", NamedUse::collides, NamedForm::hull_of_each_piece},
                              NameTag{"ubx_", NamedUse::collides, NamedForm::hull_of_each_piece},
                              NameTag{"usp_", NamedUse::collides, NamedForm::sphere},
                              NameTag{"ucp_", NamedUse::collides, NamedForm::capsule}};
    const std::string prefix = lower_case(name.substr(0, 4));
    const auto tag = std::ranges::find(tags, std::string_view(prefix), &NameTag::text);
    if (tag == tags.end()) return {};
    const std::string rest(name.substr(prefix.size()));
    const std::size_t copy = start_of_number(rest, '.');
    return {
        tag->use, tag->form, {rest, rest.substr(0, start_of_number(rest.substr(0, copy), '_')) + rest.substr(copy)}};
}

/// A tag follows a '-' or a '_' at the end of the name, before any number, or a '$' anywhere in it.
NameMeaning godot_meaning(std::string_view name) {
    // A longer tag comes before any that it starts with, since "$col" is also found in "$colonly".
    constexpr std::array tags{NameTag{"noimp", NamedUse::removed},
                              NameTag{"colonly"},
                              NameTag{"convcolonly", NamedUse::collides, NamedForm::hull},
                              NameTag{"rigid", NamedUse::passable},
                              NameTag{"col"},
                              NameTag{"convcol", NamedUse::collides, NamedForm::hull},
                              NameTag{"navmesh", NamedUse::passable},
                              NameTag{"occonly", NamedUse::passable}};
    if (name.find_first_of("-_$") == std::string_view::npos) return {};
    const std::string stem = lower_case(name.substr(0, name.find_last_not_of("0123456789_. \t") + 1));
    for (const NameTag& tag : tags) {
        const std::string text(tag.text);
        std::size_t at = stem.find('$' + text);
        if (stem.ends_with('-' + text) || stem.ends_with('_' + text)) at = stem.size() - text.size() - 1;
        if (at == std::string::npos) continue;
        NameMeaning meaning{tag.use, tag.form};
        if (!text.ends_with("colonly")) return meaning;
        const std::string before(name.substr(0, at));
        meaning.replaces.push_back(before + std::string(name.substr(at + text.size() + 1)));
        // Digits right after the tag number the collision meshes of one mesh, and those after a dot number copies.
        meaning.replaces.push_back(before + std::string(name.substr(start_of_number(name, '.'))));
        return meaning;
    }
    return {};
}

/// Returns the vertices of each connected piece. Triangles connect where their corners are at the same place.
std::vector<std::vector<Vec3>> connected_pieces(const Scene& scene, std::span<const std::uint32_t> meshes) {
    std::map<std::array<double, 3>, std::uint32_t> numbers;
    DisjointSets pieces(0);
    for (const std::uint32_t mesh : meshes) {
        const auto number_of = [&](std::uint32_t corner) {
            const Vec3& at = scene.meshes[mesh].vertices[corner];
            const auto [entry, added] = numbers.try_emplace({at.x, at.y, at.z});
            if (added) entry->second = pieces.add();
            return entry->second;
        };
        for (const auto& [a, b, c] : scene.meshes[mesh].triangles) {
            const std::uint32_t first = number_of(a);
            pieces.join(first, number_of(b));
            pieces.join(first, number_of(c));
        }
    }
    const DisjointSets::Labels labels = std::move(pieces).labels();
    std::vector<std::vector<Vec3>> points(labels.count);
    for (const auto& [at, number] : numbers) points[labels.of[number]].push_back({at[0], at[1], at[2]});
    return points;
}

/// Returns a sphere about the points' middle, or a capsule along their longest span, that holds them all.
Mesh round_shape_around(std::span<const Vec3> points, NamedForm form) {
    const auto farthest_from = [&](const Vec3& from) {
        return std::ranges::max(points, {}, [&](const Vec3& point) { return distance(point, from); });
    };
    Bounds bounds;
    for (const Vec3& point : points) bounds.add(point);
    Transform pose{.origin = (bounds.min + bounds.max) / 2};
    const Vec3 tip = farthest_from(pose.origin);
    const Vec3 span = tip - farthest_from(tip);
    double half_height = 0;
    if (form == NamedForm::capsule && length(span) > 0) {
        pose.origin = tip - span / 2;
        pose.y = span / length(span);
        pose.z = cross(std::abs(pose.y.x) < 0.5 ? Vec3{1, 0, 0} : Vec3{0, 1, 0}, pose.y);
        pose.z = pose.z / length(pose.z);
        pose.x = cross(pose.y, pose.z);
        double girth = 0;
        for (const Vec3& point : points) girth = std::max(girth, length(cross(point - pose.origin, pose.y)));
        half_height = std::max(0.0, length(span) / 2 - girth);
    }
    double radius = 0;
    for (const Vec3& point : points) {
        const double along = std::clamp(dot(point - pose.origin, pose.y), -half_height, half_height);
        radius = std::max(radius, distance(point, pose.origin + pose.y * along));
    }
    Mesh shape = capsule_surface(2 * half_height, radius, radius);
    for (Vec3& vertex : shape.vertices) vertex = pose.point(vertex);
    return shape;
}

Mesh fitted_shape(const Scene& scene, std::span<const std::uint32_t> meshes, NamedForm form) {
    Mesh shape;
    if (form == NamedForm::hull_of_each_piece) {
        for (const std::vector<Vec3>& piece : connected_pieces(scene, meshes)) append_mesh(convex_hull(piece), shape);
    } else {
        const std::vector<Vec3> points = vertices_of(scene, meshes);
        shape = form == NamedForm::hull ? convex_hull(points) : round_shape_around(points, form);
    }
    const Mesh& first = scene.meshes[meshes.front()];
    std::tie(shape.object, shape.groups, shape.material) = std::tie(first.object, first.groups, first.material);
    return shape;
}

}  // namespace

NameMeaning meaning_of_name(CollisionNaming naming, std::string_view name) {
    if (naming == CollisionNaming::unreal) return unreal_meaning(name);
    return naming == CollisionNaming::godot ? godot_meaning(name) : NameMeaning{};
}

NameMeaning meaning_of_names(CollisionNaming naming, std::string_view node, std::string_view object,
                             const std::vector<std::string>& groups) {
    NameMeaning meaning = meaning_of_name(naming, node);
    if (meaning.use == NamedUse::drawn) meaning = meaning_of_name(naming, object);
    for (const std::string& group : groups) {
        if (meaning.use == NamedUse::drawn) meaning = meaning_of_name(naming, group);
    }
    return meaning;
}

void add_fitted_shapes(Scene& scene) {
    // An object has a mesh for each of its materials, and an instanced node has all of them once for each copy.
    struct Object {
        std::vector<std::uint32_t> meshes;
        std::vector<MeshInstance> copies;
    };
    std::map<std::tuple<std::int32_t, std::string, std::vector<std::string>, NamedForm, MeshRole>, Object> objects;
    for (const MeshInstance& instance : scene.instances) {
        if (!is_drawn(instance.role)) continue;
        const Mesh& mesh = scene.meshes[instance.mesh];
        const std::string_view node = instance.node < 0 ? std::string_view() : scene.nodes[instance.node].name;
        for (const auto& [naming, role] : {std::pair(CollisionNaming::unreal, MeshRole::fitted_by_unreal),
                                           std::pair(CollisionNaming::godot, MeshRole::fitted_by_godot)}) {
            const NamedForm form = meaning_of_names(naming, node, mesh.object, mesh.groups).form;
            if (form == NamedForm::triangles) continue;
            // Where the object's name gives the shape, its groups are parts of that one shape.
            const bool by_group = meaning_of_names(naming, node, mesh.object, {}).use == NamedUse::drawn;
            Object& object =
                objects[{instance.node, mesh.object, by_group ? mesh.groups : std::vector<std::string>(), form, role}];
            // The meshes of an object are numbered in the order of their instances.
            if (object.meshes.empty() || object.meshes.back() < instance.mesh) object.meshes.push_back(instance.mesh);
            if (instance.mesh == object.meshes.front()) object.copies.push_back(instance);
        }
    }

    std::map<std::pair<std::vector<std::uint32_t>, NamedForm>, std::uint32_t> shapes;
    for (const auto& [key, object] : objects) {
        const NamedForm form = std::get<NamedForm>(key);
        const auto [shape, added] = shapes.try_emplace({object.meshes, form}, scene.meshes.size());
        if (added) scene.meshes.push_back(fitted_shape(scene, object.meshes, form));
        for (const MeshInstance& copy : object.copies) {
            scene.instances.push_back({shape->second, copy.node, copy.transform, std::get<MeshRole>(key)});
        }
    }
}

}  // namespace nav::detail
