#pragma once

#include <algorithm>
#include "nav/geometry.h"
#include "nav/profile.h"

namespace nav::detail {

/// Returns the profile with its voxel size filled in. Throws `Failure` when a length is negative or not finite, or when
/// both the radius and the voxel size are 0.
AgentProfile resolved(AgentProfile agent);

// The rest take an agent that has its voxel size filled in.

/// Returns 1 or 2. The agent must walk.
inline int up_axis_of(const AgentProfile& agent) {
    return agent.walk && agent.walk->z_up ? 2 : 1;
}

/// A walker that neither flies nor swims has no free voxels but its ground.
inline bool keeps_to_ground(const AgentProfile& agent) {
    return agent.walk && !agent.walk->flies && !agent.walk->swims;
}

/// A body is all that is within its radius of a line. These are that line's ends, relative to the agent's point.
struct BodyAxis {
    Vec3 low;
    Vec3 high;
};

inline BodyAxis body_axis_of(const AgentProfile& agent) {
    if (!agent.walk) return {};
    // A body that is wider than its height allows reaches beyond both its ends.
    const double bottom = agent.walk->step + agent.radius;
    const double top = agent.walk->height - agent.radius;
    const Vec3 up = agent.walk->z_up ? Vec3{0, 0, 1} : Vec3{0, 1, 0};
    return {up * std::min(bottom, top), up * std::max(bottom, top)};
}

/// The ground of a column of voxels depends on the columns up to this many away.
constexpr int ground_halo = 4;

/// How far from a ledge a walker may land, along each axis.
inline double leap_reach_of(const AgentProfile& agent) {
    if (!agent.walk || (agent.walk->drop == 0 && agent.walk->jump == 0)) return 0;
    return std::max(agent.walk->drop, agent.walk->jump) + agent.walk->step + 3 * agent.keep_out() +
           8 * agent.voxel_size;
}

/// How far from a chunk's volumes a triangle can still change the chunk.
inline double reach_of(const AgentProfile& agent) {
    const double around = agent.keep_out() + agent.voxel_size;
    if (!agent.walk) return around;
    return around + agent.walk->height + 2 * agent.walk->step + ground_halo * agent.voxel_size + leap_reach_of(agent);
}

/// How far a blocked end may move by default. A walker's end may be given anywhere in its body.
inline double default_snap_of(const AgentProfile& agent) {
    return std::max(2 * (agent.keep_out() + agent.voxel_size), agent.walk ? agent.walk->height : 0);
}

}  // namespace nav::detail
