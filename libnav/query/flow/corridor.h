#pragma once

#include <vector>

#include "nav/flow_field.h"
#include "world/graph/cell.h"

namespace nav::detail {

/// Returns the sorted slots of the cells along the paths from `options.only_from` to the goal. An empty list stands
/// for all cells. Throws `Failure` as a path query fails.
std::vector<Slot> find_corridor(const Snapshot& world, const Vec3& goal, const FlowOptions& options);

}  // namespace nav::detail
