#include "voxel/profile.h"

#include "base/failure.h"

namespace nav::detail {

AgentProfile resolved(AgentProfile agent) {
    // The limits are far beyond any game, yet keep squares and cubes of lengths well within a double.
    constexpr double largest = 1e12;
    constexpr double smallest_voxel = 1e-9;
    const auto check = [&](const char* what, double value, double least) {
        if (!(value >= least && value <= largest)) {
            fail_argument("agent \"{}\": the {} must be from {} to {:g}, not {}", agent.name, what, least, largest,
                          value);
        }
    };
    check("radius", agent.radius, 0);
    check("clearance", agent.clearance, 0);
    if (agent.voxel_size == 0) {
        if (agent.radius == 0) fail_argument("agent \"{}\": the radius must be above 0", agent.name);
        agent.voxel_size = 2 * agent.radius;
    }
    check("voxel size", agent.voxel_size, smallest_voxel);
    return agent;
}

}  // namespace nav::detail
