#include "authoring/bake/plan/markers.h"

#include <algorithm>
#include <map>
#include <set>

#include "authoring/bake/plan/part_selection.h"
#include "base/failure.h"
#include "base/message.h"
#include "platform/paths.h"

namespace nav::detail {
namespace {

std::string_view without_copy_number(std::string_view name) {
    return name.substr(0, name.find_last_not_of("0123456789._- ()") + 1);
}

/// Returns whether a node is a marker itself and not just a group: it is stretched, or it is moved or scaled and
/// `child` is named as a copy of it.
bool is_marker_beside_child(const FileScan& scan, const ScannedNode& node, const ScannedNode& child) {
    const Transform& own = node.transform;
    const Transform above = node.parent < 0 ? Transform{} : scan.nodes[node.parent].transform;
    if (own.x == above.x && own.y == above.y && own.z == above.z && own.origin == above.origin) return false;
    const auto [least, most] = std::minmax({length(own.x), length(own.y), length(own.z)});
    return most > 1.001 * least || without_copy_number(node.name) == without_copy_number(child.name);
}

struct NamedPoint {
    Vec3 at;
    /// The name is empty unless a wildcard found the point.
    std::string name;
};

/// Referring to a node never changes what is baked, so a node with a solid mesh would block its own point.
void refuse_solid_node(const WorldSpec& spec, const PointSpec& end, const ScannedPlacement& placement,
                       std::int32_t node) {
    const FileScan& scan = *placement.scan;
    if (std::ranges::find(scan.parts, node, &ScannedPart::node) == scan.parts.end()) return;
    for (const std::uint32_t part : obstructing_parts(scan, spec, {})) {
        if (scan.parts[part].node != node) continue;
        fail_input("{}: node {} of {} has a mesh, which obstructs; list it under 'points' in [markers]", end.origin,
                   excerpt(scan.nodes[node].name), placement.placed->name);
    }
}

std::vector<NamedPoint> points_of(const WorldSpec& spec, const PointSpec& end,
                                  std::span<const ScannedPlacement> placements) {
    if (end.node.empty()) return {{end.at}};
    const bool many = has_wildcard(end.node);
    std::vector<NamedPoint> points;
    for (const FoundNode& found : find_nodes(spec, end, placements)) {
        refuse_solid_node(spec, end, *found.placement, found.node);
        const ScannedNode& scanned = found.placement->scan->nodes[found.node];
        points.push_back({found.placement->placed->placement.point(scanned.transform.origin),
                          many ? spec.sublevels[found.placement->sublevel].name + "/" + scanned.name : ""});
    }
    if (points.size() > 1 && !many) {
        fail_input("{}: {} nodes are called {}; choose with 'sublevel', or end the name with * to check them all",
                   end.origin, points.size(), excerpt(end.node));
    }
    return points;
}

std::string name_of_pair(const std::string& check, const NamedPoint& from, const NamedPoint& to) {
    return check + (from.name.empty() ? "" : " from " + from.name) + (to.name.empty() ? "" : " to " + to.name);
}

}  // namespace

std::vector<std::int32_t> marker_nodes(const FileScan& scan, const NamePatterns& patterns) {
    std::vector<std::int32_t> nodes;
    std::set<std::int32_t> groups;
    for (std::int32_t node = 0; node < std::ssize(scan.nodes); ++node) {
        if (!matches_node(patterns, scan.nodes[node])) continue;
        nodes.push_back(node);
        groups.insert(scan.nodes[node].parent);
    }
    for (const std::int32_t node : nodes) {
        const std::int32_t parent = scan.nodes[node].parent;
        if (parent >= 0 && is_marker_beside_child(scan, scan.nodes[parent], scan.nodes[node])) groups.erase(parent);
    }
    if (nodes.empty()) return nodes;
    for (const ScannedPart& part : scan.parts) {
        if (is_drawn(part.role)) groups.erase(part.node);
    }
    std::erase_if(nodes, [&](std::int32_t node) { return groups.contains(node); });
    return nodes;
}

std::vector<Bounds> marker_boxes(const FileScan& scan, const WorldSpec& spec) {
    std::vector<Bounds> boxes(scan.nodes.size());
    std::vector<Bounds> shapes(scan.nodes.size());
    for (const ScannedPart& part : scan.parts) {
        for (const std::int32_t node : holders_of(scan, part)) {
            if (is_drawn(part.role)) boxes[node].add(part.bounds);
            if (is_physics_shape(part.role) && spec.uses_colliders()) shapes[node].add(part.bounds);
        }
    }
    for (std::size_t node = 0; node < boxes.size(); ++node) {
        if (!shapes[node].empty()) boxes[node] = shapes[node];
        if (boxes[node].empty()) boxes[node] = box_around({{-1, -1, -1}, {1, 1, 1}}, scan.nodes[node].transform);
    }
    return boxes;
}

std::vector<FoundNode> find_nodes(const WorldSpec& spec, const PointSpec& wanted,
                                  std::span<const ScannedPlacement> placements) {
    std::vector<FoundNode> found;
    std::vector<std::string_view> names;
    for (const ScannedPlacement& placement : placements) {
        if (!wanted.sublevel.empty() && wanted.sublevel != spec.sublevels[placement.sublevel].name) continue;
        for (const ScannedNode& scanned : placement.scan->nodes) names.push_back(scanned.name);
        for (const std::int32_t node : marker_nodes(*placement.scan, {{wanted.node}}))
            found.push_back({&placement, node});
    }
    if (found.empty())
        fail_input("{}: {} matches no node{}", wanted.origin, excerpt(wanted.node), did_you_mean(wanted.node, names));
    return found;
}

Vec3 single_point(const WorldSpec& spec, const PointSpec& wanted, std::span<const ScannedPlacement> placements) {
    if (wanted.node.empty()) return wanted.at;
    if (const std::size_t count = find_nodes(spec, wanted, placements).size(); count > 1) {
        fail_input("{}: {} matches {} nodes, but must match one; choose with 'sublevel', or rename them", wanted.origin,
                   excerpt(wanted.node), count);
    }
    return points_of(spec, wanted, placements).front().at;
}

void add_marker_volumes_and_seeds(const WorldSpec& spec, const ScannedPlacement& placement,
                                  std::vector<Bounds>& volumes, std::vector<Vec3>& seeds) {
    const PlacedFile& placed = *placement.placed;
    const FileScan& scan = *placement.scan;
    for (const std::int32_t node : marker_nodes(scan, spec.markers.seeds)) {
        seeds.push_back(placed.placement.point(scan.nodes[node].transform.origin));
    }
    if (spec.markers.volumes.empty()) return;
    const std::vector<Bounds> boxes = marker_boxes(scan, spec);
    for (const std::int32_t node : marker_nodes(scan, spec.markers.volumes)) {
        volumes.push_back(box_around(boxes[node], placed.placement));
        for (const AgentProfile& agent : spec.agents) {
            if (const auto problem = volume_problem(volumes.back(), agent)) {
                fail_input("{}: the volume of node {} {}", utf8_of(placed.file), excerpt(scan.nodes[node].name),
                           *problem);
            }
        }
    }
}

std::vector<LevelCheck> resolve_checks(const WorldSpec& spec, std::span<const ScannedPlacement> placements,
                                       const Index& index) {
    std::vector<LevelCheck> checks;
    std::map<std::string, int> uses_of_names;
    for (const CheckSpec& check : spec.checks) {
        std::vector<std::uint32_t> agents;
        for (std::uint32_t agent = 0; agent < index.agents.size(); ++agent) {
            if (check.agents.empty() || std::ranges::count(check.agents, index.agents[agent].name) > 0) {
                agents.push_back(agent);
            }
        }
        const std::vector<NamedPoint> starts = points_of(spec, check.from, placements);
        const std::vector<NamedPoint> goals = points_of(spec, check.to, placements);
        for (const NamedPoint& from : starts) {
            for (const NamedPoint& to : goals) {
                std::string name = name_of_pair(check.name, from, to);
                if (const int use = ++uses_of_names[name]; use > 1) name += fmt::format(" ({})", use);
                checks.push_back(
                    {name, from.at, to.at, check.connect, check.max_length, agents, check.load_set, check.filter});
            }
        }
    }
    return checks;
}

}  // namespace nav::detail
