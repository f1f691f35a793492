#include "authoring/bake/plan/colliding_parts.h"

#include <algorithm>
#include <map>

#include "authoring/import/collision_names.h"
#include "base/failure.h"

namespace nav::detail {
namespace {

using PartUse = NameMeaning::Use;

std::vector<NameMeaning> meanings_of_parts(const FileScan& scan, CollisionNaming naming) {
    std::vector<bool> removed;
    removed.reserve(scan.nodes.size());
    for (const ScannedNode& node : scan.nodes) {
        removed.push_back((node.parent >= 0 && removed[node.parent]) ||
                          meaning_of_name(naming, node.name).use == PartUse::removed);
    }
    std::vector<NameMeaning> meanings;
    meanings.reserve(scan.parts.size());
    for (const ScannedPart& part : scan.parts) {
        const std::string_view node = part.node < 0 ? std::string_view() : scan.nodes[part.node].name;
        meanings.push_back(part.node >= 0 && removed[part.node]
                               ? NameMeaning{PartUse::removed}
                               : meaning_of_names(naming, node, part.object, part.groups));
    }
    return meanings;
}

/// The drawn parts of a glTF node, or of an OBJ object or group.
struct DrawnObject {
    Bounds bounds;
    std::vector<std::uint32_t> parts;
};

/// Returns the objects that a collision mesh could replace, by name and then by node.
std::map<std::string_view, std::map<std::int32_t, DrawnObject>> replaceable_objects(
    const FileScan& scan, std::span<const NameMeaning> meanings) {
    std::map<std::string_view, std::map<std::int32_t, DrawnObject>> objects;
    for (std::uint32_t number = 0; number < scan.parts.size(); ++number) {
        const ScannedPart& part = scan.parts[number];
        if (!is_drawn(part.role) || meanings[number].use != PartUse::drawn) continue;
        const auto add = [&](std::string_view name) {
            DrawnObject& object = objects[name][part.node];
            object.bounds.add(part.bounds);
            object.parts.push_back(number);
        };
        add(part.node >= 0 ? scan.nodes[part.node].name : part.object);
        for (const std::string& group : part.groups) add(group);
    }
    return objects;
}

/// A collision mesh replaces one object: that of its name which it overlaps, and the nearest if there are several. An
/// object wrongly kept only blocks more, but one wrongly replaced would leave a hole.
void drop_replaced(const FileScan& scan, std::span<const NameMeaning> meanings, std::vector<bool>& collides) {
    const auto objects = replaceable_objects(scan, meanings);
    for (std::size_t number = 0; number < scan.parts.size(); ++number) {
        if (!collides[number]) continue;
        const Bounds& own = scan.parts[number].bounds;
        const auto offset_of = [&](const DrawnObject& object) {
            return distance(object.bounds.min + object.bounds.max, own.min + own.max);
        };
        const DrawnObject* nearest = nullptr;
        for (const std::string& name : meanings[number].replaces) {
            const auto named = objects.find(name);
            if (nearest != nullptr || name.empty() || named == objects.end()) continue;
            for (const auto& [node, object] : named->second) {
                if (object.bounds.overlaps(own) && (nearest == nullptr || offset_of(object) < offset_of(*nearest)))
                    nearest = &object;
            }
        }
        if (nearest == nullptr) continue;
        for (const std::uint32_t part : nearest->parts) collides[part] = false;
    }
}

bool part_collides(MeshRole role, const NameMeaning& meaning, const WorldSpec& spec) {
    if (meaning.use == PartUse::removed) return false;
    const bool is_named = meaning.use == PartUse::collides;
    switch (role) {
        case MeshRole::collider:
            return spec.uses_colliders();
        case MeshRole::loose_shape:
            return false;
        case MeshRole::fitted_by_unreal:
            return is_named && spec.collision_naming == CollisionNaming::unreal;
        case MeshRole::fitted_by_godot:
            return is_named && spec.collision_naming == CollisionNaming::godot;
        case MeshRole::drawn_loose:
            if (spec.uses_colliders()) return false;
            break;
        case MeshRole::drawn:
            break;
    }
    if (is_named) return meaning.form == NameMeaning::Form::triangles;
    return meaning.use == PartUse::drawn && spec.collision_source != CollisionSource::colliders;
}

}  // namespace

std::vector<bool> colliding_parts(const FileScan& scan, const WorldSpec& spec) {
    std::vector<bool> collides(scan.parts.size());
    if (spec.collision_naming == CollisionNaming::none) {
        for (std::size_t i = 0; i < collides.size(); ++i) collides[i] = part_collides(scan.parts[i].role, {}, spec);
        return collides;
    }
    const std::vector<NameMeaning> meanings = meanings_of_parts(scan, spec.collision_naming);
    for (std::size_t i = 0; i < collides.size(); ++i)
        collides[i] = part_collides(scan.parts[i].role, meanings[i], spec);
    drop_replaced(scan, meanings, collides);
    return collides;
}

void check_collision_source(const FileScan& scan, std::string_view file, const WorldSpec& spec,
                            const BakeListener& listener) {
    const auto setting = [&](std::string_view value) {
        return spec.project.empty() ? fmt::format("--collision-source {}", value)
                                    : fmt::format("source = \"{}\" under [collision]", value);
    };
    if (spec.uses_colliders() && !scan.collider_fault.empty()) fail_input("{}: {}", file, scan.collider_fault);
    const bool has_colliders =
        !scan.collider_fault.empty() || std::ranges::count(scan.parts, MeshRole::collider, &ScannedPart::role) > 0;
    if (has_colliders && !spec.collision_source) {
        listener.warning(fmt::format(
            "{}: has colliders, which are not baked; to bake them, give {}, or \"both\"; \"meshes\" ends this warning",
            file, setting("colliders")));
    }
    if (spec.collision_source != CollisionSource::colliders || scan.measures.triangles == 0) return;
    const auto is_shape = [](const ScannedPart& part) { return is_physics_shape(part.role); };
    const std::vector<bool> collides = colliding_parts(scan, spec);
    if (std::ranges::count(collides, true) == 0 && std::ranges::none_of(scan.parts, is_shape)) {
        listener.warning(
            fmt::format("{}: has no colliders, so nothing in it obstructs; to bake its meshes too, give {}", file,
                        setting("both")));
    }
}

}  // namespace nav::detail
