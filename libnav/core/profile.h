#pragma once

#include "nav/profile.h"

namespace nav::detail {

/// The profile with its voxel size filled in. Throws `Failure` when a length is negative or not finite, or when
/// both the radius and the voxel size are 0.
AgentProfile resolved(AgentProfile agent);

}  // namespace nav::detail
