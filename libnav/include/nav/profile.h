#pragma once

#include <string>

namespace nav {

/// The size of the agents that a world is baked for. Lengths are in world units.
struct AgentProfile {
    std::string name = "default";
    /// Positive, except in a voxel map, where nothing is inflated.
    double radius = 0;
    /// Kept free around the radius.
    double clearance = 0;
    /// A finer size opens narrower gaps; halving it takes about four times the memory. 0 means twice the radius.
    double voxel_size = 0;

    /// The least distance from any point of a path to any triangle.
    [[nodiscard]] double keep_out() const { return radius + clearance; }

    friend bool operator==(const AgentProfile&, const AgentProfile&) = default;
};

}  // namespace nav
