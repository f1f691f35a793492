#pragma once

#include "voxel/profile.h"

namespace nav::detail {

/// Returns the axis of the capsule that other agents keep out of. A walker's reaches down to its feet: it steps over
/// low geometry, but not through another's head.
inline BodyAxis solid_axis_of(const AgentProfile& agent) {
    BodyAxis axis = body_axis_of(agent);
    if (!agent.walk) return axis;
    double& low = axis.low[up_axis_of(agent)];
    low = std::min(low, agent.radius);
    return axis;
}

}  // namespace nav::detail
