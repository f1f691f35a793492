#pragma once

#include "nav/profile.h"

namespace nav::detail {

/// Returns the profile with its voxel size filled in. Throws `Failure` when a length is negative or not finite, or when
/// both the radius and the voxel size are 0.
AgentProfile resolved(AgentProfile agent);

/// How far from a chunk's volumes a triangle can still block a voxel. `agent` must have its voxel size filled in.
inline double reach_of(const AgentProfile& agent) {
    return agent.keep_out() + agent.voxel_size;
}

}  // namespace nav::detail
