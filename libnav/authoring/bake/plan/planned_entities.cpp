#include "authoring/bake/plan/plan_steps.h"

#include <algorithm>
#include <functional>

#include "authoring/bake/plan/marker_obstacles.h"
#include "authoring/bake/plan/part_selection.h"
#include "authoring/import/properties.h"
#include "base/failure.h"
#include "base/message.h"
#include "format/annotations.h"
#include "platform/paths.h"

namespace nav::detail {
namespace {

/// `obstacle_in(box)` returns the obstacle of an entity, if it has one, given the upright box around it.
void add_node_entities(const ScannedNode& node, const Bounds& box,
                       const std::function<std::optional<Obstacle>(const Bounds&)>& obstacle_in,
                       const Transform& placement, std::vector<Entity>& entities) {
    if (node.instanced && node.copies.empty())
        fail_input("it is instanced, and needs 'extras' for its copies to be entities");
    Entity entity{.properties = node.extras.empty() ? Properties() : properties_of_json(node.extras)};
    entity.properties.try_emplace("name", node.name);
    const std::vector<ScannedCopy> itself{{node.transform.origin, box}};
    for (const ScannedCopy& copy : node.instanced ? node.copies : itself) {
        entity.at = placement.point(copy.origin);
        const Bounds placed = box_around(copy.bounds, placement);
        entity.obstacle = obstacle_in({placed.min - entity.at, placed.max - entity.at});
        validate(entity);
        entities.push_back(entity);
    }
}

void add_marker_entities(const ScannedPlacement& placement, const NamePatterns& patterns, const WorldSpec& spec,
                         LevelStore& store, std::vector<Entity>& entities) {
    const FileScan& scan = *placement.scan;
    const std::vector<std::int32_t> marker_numbers = marker_nodes(scan, patterns);
    if (marker_numbers.empty()) return;
    const std::vector<Bounds> boxes = marker_boxes(scan, spec);
    const std::vector<std::vector<std::uint32_t>> parts = marker_parts(scan, spec);
    for (std::int32_t number = 0; number < std::ssize(scan.nodes); ++number) {
        const ScannedNode& node = scan.nodes[number];
        // A node with properties is more than a group.
        const bool has_properties = !node.extras.empty() && node.extras != "{}" && matches_node(patterns, node);
        if (!has_properties && !std::ranges::binary_search(marker_numbers, number)) continue;
        const auto obstacle_in = [&](const Bounds& upright) -> std::optional<Obstacle> {
            if (matches_node(spec.markers.collidable_meshes, node))
                return marker_mesh(placement, number, parts[number], store);
            if (!matches_node(spec.markers.collidables, node)) return std::nullopt;
            return node.instanced ? Obstacle::box(upright) : marker_box(placement, number, parts[number], upright);
        };
        try {
            add_node_entities(node, boxes[number], obstacle_in, placement.placed->placement, entities);
        } catch (const Failure& failure) {
            // The faulty value comes from a level file, and not from an argument of the call.
            const bool is_bad_value = failure.code() == ErrorCode::invalid_argument;
            fail(is_bad_value ? ErrorCode::invalid_input : failure.code(), "{}: node {}: {}",
                 utf8_of(placement.placed->file), excerpt(node.name), failure.what());
        }
    }
}

}  // namespace

std::vector<Entity> plan_entities(const WorldSpec& spec, std::span<const ScannedPlacement> placements,
                                  LevelStore& store) {
    NamePatterns patterns = spec.markers.entities;
    for (const NamePatterns* solid : {&spec.markers.collidables, &spec.markers.collidable_meshes})
        patterns.insert(patterns.end(), solid->begin(), solid->end());
    std::vector<Entity> entities;
    for (std::uint32_t number = 0; number < spec.sublevels.size(); ++number) {
        const SublevelSpec& sublevel = spec.sublevels[number];
        const std::size_t first = entities.size();
        entities.insert(entities.end(), sublevel.entities.begin(), sublevel.entities.end());
        for (const ScannedPlacement& placement :
             std::ranges::equal_range(placements, number, {}, &ScannedPlacement::sublevel)) {
            add_marker_entities(placement, patterns, spec, store, entities);
        }
        for (std::size_t i = first; i < entities.size(); ++i) {
            entities[i].sublevel = sublevel.name;
            entities[i].id = i + 1;
        }
    }
    return entities;
}

}  // namespace nav::detail
