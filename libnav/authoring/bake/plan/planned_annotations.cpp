#include "authoring/bake/plan/plan_steps.h"

#include <algorithm>
#include <utility>

#include "authoring/bake/plan/part_selection.h"
#include "base/failure.h"
#include "base/message.h"
#include "format/annotations.h"
#include "geometry/lattice.h"
#include "world/graph/area_map.h"

namespace nav::detail {
namespace {

bool holds_navigable_voxel(const Bounds& box, const Index& index) {
    for (const AgentProfile& agent : index.agents) {
        const VoxelBox voxels = voxels_in(box, agent.voxel_size);
        for (const IndexedSublevel& sublevel : index.sublevels) {
            for (const Bounds& volume : sublevel.volumes) {
                if (!voxels_in(volume, agent.voxel_size).clipped(voxels).empty()) return true;
            }
        }
    }
    return false;
}

/// Returns, for each node, whether its mesh obstructs every agent.
std::vector<bool> nodes_solid_to_all(const WorldSpec& spec, const FileScan& scan) {
    std::vector<bool> all(scan.nodes.size(), true);
    for (const AgentProfile& agent : spec.agents) {
        std::vector<bool> still(all.size());
        for (const std::uint32_t part : obstructing_parts(scan, spec, spec.collision_of(agent))) {
            if (const std::int32_t node = scan.parts[part].node; node >= 0) still[node] = all[node];
        }
        all = std::move(still);
    }
    return all;
}

struct ModifierBox {
    Bounds box;
    /// Messages about the modifier start with this label.
    std::string label;
};

std::vector<ModifierBox> boxes_of_modifier(const WorldSpec& spec, const ModifierSpec& given,
                                           std::span<const ScannedPlacement> placements, const BakeListener& listener) {
    if (given.nodes.node.empty()) return {{given.modifier.volume, given.origin + ": the modifier"}};
    std::vector<ModifierBox> result;
    const FileScan* scan = nullptr;
    std::vector<Bounds> boxes;
    std::vector<bool> solid;
    for (const auto& [placement, node] : find_nodes(spec, given.nodes, placements)) {
        if (std::exchange(scan, placement->scan) != placement->scan) {
            boxes = marker_boxes(*scan, spec);
            solid = nodes_solid_to_all(spec, *scan);
        }
        result.push_back({box_around(boxes[node], placement->placed->placement),
                          fmt::format("{}: the modifier of node {} of {}", given.origin,
                                      excerpt(scan->nodes[node].name), placement->placed->name)});
        if (solid[node] && given.padding.low == Vec3{}) {
            listener.warning(result.back().label +
                             " has a mesh that obstructs every agent; list the node under 'points' in [markers]");
        }
    }
    return result;
}

}  // namespace

Annotations plan_annotations(const WorldSpec& spec, std::span<const ScannedPlacement> placements, const Index& index,
                             const BakeListener& listener) {
    Annotations annotations{.rules = spec.rules};
    const auto validate_at = [](const std::string& origin, const auto& part) {
        if (const auto result = guarded([&] { validate(part); }); !result)
            fail_input("{}: {}", origin, result.error().message);
    };
    for (const ModifierSpec& given : spec.modifiers) {
        for (const auto& [box, label] : boxes_of_modifier(spec, given, placements, listener)) {
            Modifier& modifier = annotations.modifiers.emplace_back(given.modifier);
            modifier.volume = given.padding.around(box);
            validate_at(given.origin, modifier);
            if (holds_navigable_voxel(modifier.volume, index)) continue;
            listener.warning(label + " holds no voxel of any volume; check its place, and that it is not flat");
        }
    }
    // Building each area map fails on modifiers that the loader would refuse, so that they are never published.
    for (const AgentProfile& agent : index.agents)
        static_cast<void>(AreaMap(annotations.modifiers, agent, index.frame.z_up));
    for (const LinkSpec& given : spec.links) {
        Link& link = annotations.links.emplace_back(given.link);
        link.from = single_point(spec, given.from, placements);
        link.to = single_point(spec, given.to, placements);
        validate_at(given.origin, link);
    }
    return annotations;
}

std::vector<Vec3> link_ends_near(std::span<const Link> links, std::span<const Bounds> volumes, double voxel_size) {
    std::vector<Vec3> ends;
    for (const Link& link : links) {
        for (const Vec3& end : {link.from, link.to}) {
            const auto holds = [&](const Bounds& volume) { return volume.grown(voxel_size / 2).contains(end); };
            if (std::ranges::any_of(volumes, holds)) ends.push_back(end);
        }
    }
    return ends;
}

}  // namespace nav::detail
