#pragma once

#include <optional>
#include <string>

namespace nav {

/// How an agent walks. Its points are its feet, and its body is an upright capsule from `step` above them to `height`.
struct Walking {
    double height = 0;
    /// The highest step that it takes, up or down. Its feet are always within this distance of the ground.
    double step = 0;
    /// The steepest ground that it walks on, in degrees.
    double slope = 45;
    /// The deepest ledge that it drops from, and the widest gap that it jumps. 0 means none.
    double drop = 0;
    double jump = 0;
    /// It also uses the air.
    bool flies = false;
    /// It leaves the ground in the mediums that modifiers make, as one that flies does too.
    bool swims = false;
    /// Up is z, and not y. A manifest sets this from its `up`.
    bool z_up = false;

    friend bool operator==(const Walking&, const Walking&) = default;
};

/// The size of the agents that a world is baked for. Lengths are in world units.
struct AgentProfile {
    std::string name = "default";
    /// The radius is positive, except in a voxel map, whose voxels are used as they are.
    double radius = 0;
    /// The extra distance that is kept free around the radius.
    double clearance = 0;
    /// A finer voxel size opens narrower gaps; halving it takes about four times the memory. 0 means twice the radius
    /// or, for a walker, at most a third of radius + clearance and of its step.
    double voxel_size = 0;
    /// Without this, the agent is a sphere that flies.
    std::optional<Walking> walk{};

    /// The least distance from any point of a path to any triangle.
    [[nodiscard]] double keep_out() const { return radius + clearance; }

    friend bool operator==(const AgentProfile&, const AgentProfile&) = default;
};

}  // namespace nav
