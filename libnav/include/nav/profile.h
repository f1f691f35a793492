#pragma once

#include <string>

namespace nav {

/// The size of the agents that a world is baked for. Lengths are in world units.
struct AgentProfile {
    std::string name = "default";
    /// The radius is positive, except in a voxel map, whose voxels are used as they are.
    double radius = 0;
    /// The extra distance that is kept free around the radius.
    double clearance = 0;
    /// A finer voxel size opens narrower gaps; halving it takes about four times the memory. 0 means twice the radius.
    double voxel_size = 0;

    /// The least distance from any point of a path to any triangle.
    [[nodiscard]] double keep_out() const { return radius + clearance; }

    friend bool operator==(const AgentProfile&, const AgentProfile&) = default;
};

}  // namespace nav
