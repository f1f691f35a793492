// Levels for walkers, and a plain check of their promises that shares no code with the library.
#pragma once

#include <string>

#include "nav/query.h"
#include "support/scenes.h"

namespace nav::test {

inline AgentProfile guard_agent() {
    return {.name = "guard", .radius = 0.4, .walk = Walking{.height = 1.8, .step = 0.4, .slope = 45}};
}

/// Adds a strip along x that is `width` wide, through points of which x and y count.
void add_strip(Triangles& scene, std::span<const Vec3> profile, double width);

/// Where the ground must be, within a step of the feet.
enum class Footing : std::uint8_t {
    none,
    straight_below,
    /// The ground may also be the edge of a stair, or of a crack that is narrower than the radius.
    nearby,
};

/// Returns what is wrong with a line that is walked, or nothing. It tests the body's distance from the triangles, and
/// the footing, at points a tenth of the radius apart.
std::string walking_fault(std::span<const Vec3> points, const AgentProfile& agent, std::span<const Triangle> triangles,
                          Footing footing = Footing::straight_below);
/// The same for a whole path. Arcs, and legs in another medium, need no ground.
std::string walking_fault(const Path& path, const AgentProfile& agent, std::span<const Triangle> triangles,
                          Footing footing = Footing::straight_below);

}  // namespace nav::test
