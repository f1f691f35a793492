#pragma once

#include "authoring/bake/plan/markers.h"

namespace nav::detail {

/// Returns the entities of the manifest and of marker nodes, with their ids. They are ordered by sublevel; within one,
/// the manifest's come first, and the others by placement and node. `placements` must be in the order of their
/// sublevels. Throws `Failure`.
std::vector<Entity> plan_entities(const WorldSpec& spec, std::span<const ScannedPlacement> placements);

}  // namespace nav::detail
