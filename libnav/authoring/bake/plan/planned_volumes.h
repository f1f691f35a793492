#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "authoring/bake/plan/markers.h"

namespace nav::detail {

/// What planning knows of a sublevel beyond its entry in the index.
struct PlannedSublevel {
    std::vector<Vec3> seeds;
    /// Why its fitted volume holds no voxel, if so.
    std::optional<std::string> unfitted;
};

/// Fills in the sublevels of `index`, with their volumes, and its filter volumes. `index` has the filters, and
/// `placements` are in the order of their sublevels. Throws `Failure`.
std::vector<PlannedSublevel> plan_volumes(const WorldSpec& spec, std::span<const ScannedPlacement> placements,
                                          Index& index);

/// To start a message with.
std::string label_of(const SublevelSpec& sublevel);

}  // namespace nav::detail
