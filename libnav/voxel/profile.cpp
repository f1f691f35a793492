#include "voxel/profile.h"

#include <numbers>
#include "base/failure.h"
#include "geometry/trigonometry.h"

namespace nav::detail {

namespace {

/// A third of the body's half width opens a door of 1.5 widths at any angle. On steep ground the body leaves the feet
/// less room between the slope and a step above it, and that room must still hold a staircase of whole voxels.
double default_walking_voxel(const AgentProfile& agent, const Walking& walk) {
    const double usual = std::min(agent.keep_out(), walk.step) / 3;
    const auto [sine, cosine] = sine_and_cosine(walk.slope * std::numbers::pi / 180);
    const double room = 2 * walk.step + agent.radius - agent.keep_out() / cosine;
    const double rise = 2.5 * sine / cosine;
    return std::clamp(std::min(room / (2 + rise), walk.step / std::max(rise, 1.0)), usual / 2, usual);
}

void check_walking(const AgentProfile& agent, const Walking& walk) {
    const auto require = [&](bool holds, std::string_view what, double value) {
        if (!holds) fail_argument("agent \"{}\": {}, not {}", agent.name, what, value);
    };
    require(agent.radius > 0, "the radius must be above 0", agent.radius);
    require(walk.height >= 2 * agent.radius && walk.height <= 1e12, "the height must be at least twice the radius",
            walk.height);
    require(walk.step > 0 && walk.step < walk.height, "the step must be above 0 and below the height", walk.step);
    require(walk.slope >= 0 && walk.slope <= 80, "the slope must be from 0 to 80 degrees", walk.slope);
    require(walk.drop >= 0, "the drop must be 0 or more", walk.drop);
    require(walk.jump >= 0, "the jump must be 0 or more", walk.jump);
}

void check_walking_voxel(const AgentProfile& agent, const Walking& walk) {
    if (agent.voxel_size > walk.step / 2 * (1 + 1e-9))
        fail_argument("agent \"{}\": a walker's voxel size must be at most half its step of {}, not {}", agent.name,
                      walk.step, agent.voxel_size);
    for (const auto& [what, length, most] : {std::tuple("step", walk.step, 64),
                                             {"height", walk.height, 512},
                                             {"drop", walk.drop, 1024},
                                             {"jump", walk.jump, 1024}}) {
        if (length > most * agent.voxel_size)
            fail_argument("agent \"{}\": the {} ({}) is more than {} voxels of size {}; check the units", agent.name,
                          what, length, most, agent.voxel_size);
    }
}

}  // namespace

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
    if (agent.walk) check_walking(agent, *agent.walk);
    if (agent.voxel_size == 0) {
        if (agent.radius == 0) fail_argument("agent \"{}\": the radius must be above 0", agent.name);
        agent.voxel_size = agent.walk ? default_walking_voxel(agent, *agent.walk) : 2 * agent.radius;
    }
    check("voxel size", agent.voxel_size, smallest_voxel);
    if (agent.walk) check_walking_voxel(agent, *agent.walk);
    return agent;
}

}  // namespace nav::detail
