#pragma once

#include "agents/steering/free_space.h"

namespace nav::detail {

/// The obstacles that moved between two snapshots, which bodies steer clear of.
class MovingObstacles {
public:
    /// Call this in every tick.
    void note(const Obstacles& before, const Obstacles& now, double seconds);

    /// Returns `wish`, turned out of the way of the obstacles that would soon reach the agent.
    [[nodiscard]] Vec3 avoided(const Agent& agent, Vec3 wish) const;

private:
    struct Move {
        Solid before;
        Solid now;
    };

    std::vector<Move> moves_;
    double seconds_ = 0;
};

}  // namespace nav::detail
