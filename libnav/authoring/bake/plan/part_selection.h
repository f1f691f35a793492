#pragma once

#include <span>
#include <vector>

#include "authoring/bake/listener.h"
#include "authoring/bake/scan/file_scan.h"
#include "authoring/manifest/world_spec.h"

namespace nav::detail {

/// Returns whether one of the patterns matches the node's own name.
bool matches_node(const NamePatterns& patterns, const ScannedNode& node);

/// Returns whether any list of `markers`, which comes from `Markers::all`, matches the node's own name.
bool is_marker(const ScannedNode& node, std::span<const NamePatterns* const> markers);

/// Returns the ascending positions of the parts that collide, belong to no marker, and pass the world's and the
/// agent's rule.
std::vector<std::uint32_t> obstructing_parts(const FileScan& scan, const WorldSpec& spec,
                                             const CollisionRule& agent_rule);

/// Warns of the objects of an OBJ file that obstruct, or do not, only because of a material that they inherit.
void warn_of_inherited_materials(const FileScan& scan, std::string_view file, const WorldSpec& spec,
                                 const BakeListener& listener);

/// Warns of each pattern of the collision rules and markers that matches no name in any file.
void warn_of_unmatched_patterns(const WorldSpec& spec, std::span<const FileScan> scans, const BakeListener& listener);

}  // namespace nav::detail
