// The obstacles of collidable markers. Each is relative to its node's place in the world.
#pragma once

#include "authoring/bake/plan/markers.h"
#include "authoring/bake/scan/level_store.h"

namespace nav::detail {

/// Returns, for each node, the parts that give it its shape: its collision shapes if the world uses colliders, or else
/// its meshes.
std::vector<std::vector<std::uint32_t>> marker_parts(const FileScan& scan, const WorldSpec& spec);

/// Returns a box that is turned as the node is, unless `upright` fits at least as closely.
Obstacle marker_box(const ScannedPlacement& placement, std::int32_t node, std::span<const std::uint32_t> parts,
                    const Bounds& upright);

/// It imports the file. Throws `Failure`.
Obstacle marker_mesh(const ScannedPlacement& placement, std::int32_t node, const std::vector<std::uint32_t>& parts,
                     LevelStore& store);

}  // namespace nav::detail
