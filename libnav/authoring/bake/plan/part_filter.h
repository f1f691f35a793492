#pragma once

#include <span>
#include <vector>

#include "authoring/bake/file_scan.h"
#include "authoring/bake/listener.h"
#include "authoring/manifest/world_spec.h"

namespace nav::detail {

/// Whether one of the patterns matches the node's own name.
bool matches_node(const NamePatterns& patterns, const ScannedNode& node);

/// Whether any of the lists, which are `spec.markers.all()`, matches the node's own name.
bool is_marker(const ScannedNode& node, std::span<const NamePatterns* const> markers);

/// The positions of the parts that are no marker's and pass both the world's filter and `agent_filter`, ascending.
std::vector<std::uint32_t> obstructing_parts(const FileScan& scan, const WorldSpec& spec,
                                             const CollisionFilter& agent_filter);

/// Warns of each pattern of the collision filters and markers that matches no name in any file.
void warn_of_idle_patterns(const WorldSpec& spec, std::span<const FileScan> scans, const BakeListener& listener);

}  // namespace nav::detail
