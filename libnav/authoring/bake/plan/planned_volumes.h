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
    /// If the sublevel's fitted volume holds no voxel, this says why.
    std::optional<std::string> unfitted;
};

/// Fills in the sublevels and the filter volumes of `index`, which must have its filters. `placements` must be in the
/// order of their sublevels. Throws `Failure`.
std::vector<PlannedSublevel> plan_volumes(const WorldSpec& spec, std::span<const ScannedPlacement> placements,
                                          Index& index);

/// Returns the words with which a message about the sublevel starts.
std::string label_of(const SublevelSpec& sublevel);

}  // namespace nav::detail
