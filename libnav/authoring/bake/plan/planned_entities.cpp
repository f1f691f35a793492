#include "authoring/bake/plan/plan_steps.h"

#include <algorithm>

#include "authoring/bake/plan/part_selection.h"
#include "authoring/import/properties.h"
#include "base/failure.h"
#include "base/message.h"
#include "format/annotations.h"
#include "platform/paths.h"

namespace nav::detail {
namespace {

void add_node_entities(const ScannedNode& node, const Bounds& box, bool collidable, const Transform& placement,
                       std::vector<Entity>& entities) {
    if (node.instanced && node.copies.empty())
        fail_input("it is instanced, and needs 'extras' for its copies to be entities");
    Entity entity{.properties = node.extras.empty() ? Properties() : properties_of_json(node.extras)};
    entity.properties.try_emplace("name", node.name);
    const std::vector<ScannedCopy> itself{{node.transform.origin, box}};
    for (const ScannedCopy& copy : node.instanced ? node.copies : itself) {
        entity.at = placement.point(copy.origin);
        const Bounds placed = box_around(copy.bounds, placement);
        if (collidable) entity.obstacle = Obstacle::box({placed.min - entity.at, placed.max - entity.at});
        validate(entity);
        entities.push_back(entity);
    }
}

void add_marker_entities(const ScannedPlacement& placement, const NamePatterns& patterns, const WorldSpec& spec,
                         std::vector<Entity>& entities) {
    const FileScan& scan = *placement.scan;
    const std::vector<std::int32_t> marker_numbers = marker_nodes(scan, patterns);
    if (marker_numbers.empty()) return;
    const std::vector<Bounds> boxes = marker_boxes(scan, spec);
    for (std::int32_t number = 0; number < std::ssize(scan.nodes); ++number) {
        const ScannedNode& node = scan.nodes[number];
        // A node with properties is more than a group.
        const bool has_properties = !node.extras.empty() && node.extras != "{}" && matches_node(patterns, node);
        if (!has_properties && !std::ranges::binary_search(marker_numbers, number)) continue;
        try {
            add_node_entities(node, boxes[number], matches_node(spec.markers.collidables, node),
                              placement.placed->placement, entities);
        } catch (const Failure& failure) {
            // The faulty value comes from a level file, and not from an argument of the call.
            const bool is_bad_value = failure.code() == ErrorCode::invalid_argument;
            fail(is_bad_value ? ErrorCode::invalid_input : failure.code(), "{}: node {}: {}",
                 utf8_of(placement.placed->file), excerpt(node.name), failure.what());
        }
    }
}

}  // namespace

std::vector<Entity> plan_entities(const WorldSpec& spec, std::span<const ScannedPlacement> placements) {
    NamePatterns patterns = spec.markers.entities;
    patterns.insert(patterns.end(), spec.markers.collidables.begin(), spec.markers.collidables.end());
    std::vector<Entity> entities;
    for (std::uint32_t number = 0; number < spec.sublevels.size(); ++number) {
        const SublevelSpec& sublevel = spec.sublevels[number];
        const std::size_t first = entities.size();
        entities.insert(entities.end(), sublevel.entities.begin(), sublevel.entities.end());
        for (const ScannedPlacement& placement :
             std::ranges::equal_range(placements, number, {}, &ScannedPlacement::sublevel)) {
            add_marker_entities(placement, patterns, spec, entities);
        }
        for (std::size_t i = first; i < entities.size(); ++i) {
            entities[i].sublevel = sublevel.name;
            entities[i].id = i + 1;
        }
    }
    return entities;
}

}  // namespace nav::detail
