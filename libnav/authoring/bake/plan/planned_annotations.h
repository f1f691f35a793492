#pragma once

#include "authoring/bake/listener.h"
#include "authoring/bake/plan/markers.h"

namespace nav::detail {

/// Returns the spec's modifiers, links and medium rules in their order, with nodes looked up. `index` must have its
/// agents and sublevels. Warns of modifiers that can have no effect. Throws `Failure`.
Annotations plan_annotations(const WorldSpec& spec, std::span<const ScannedPlacement> placements, const Index& index,
                             const BakeListener& listener);

/// Returns the ends of links that may be in a voxel of the volumes.
std::vector<Vec3> link_ends_near(std::span<const Link> links, std::span<const Bounds> volumes, double voxel_size);

}  // namespace nav::detail
