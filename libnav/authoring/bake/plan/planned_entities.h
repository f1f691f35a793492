#pragma once

#include "authoring/bake/plan/markers.h"

namespace nav::detail {

/// The entities of the manifest and of marked nodes, with their ids: by sublevel, and within one those of the manifest
/// first, then by placement and by node. `placements` are in the order of their sublevels. Throws `Failure`.
std::vector<Entity> plan_entities(const WorldSpec& spec, std::span<const ScannedPlacement> placements);

}  // namespace nav::detail
