#pragma once

#include "agents/steering/agent.h"

namespace nav::detail {

/// The line that an agent is about to follow, up to its next transition. Beyond that it runs straight on. A place on it
/// is given by its length from the agent, in world units.
class RouteAhead {
public:
    /// The agent must have active waypoints, and must not change while this object is in use.
    explicit RouteAhead(const Agent& agent) : agent_(&agent) {}

    [[nodiscard]] Vec3 point_at(double along) const;
    /// Returns the place that is nearest to `point`, among those between `from` and `to`.
    [[nodiscard]] double nearest_to(const Vec3& point, double from, double to) const;
    /// Returns the farthest point that another agent can head for, among the bends between two places and the second
    /// place itself. Bends are rounded a little, because the line may touch the corner of a wall there.
    [[nodiscard]] std::optional<Vec3> farthest_open_to(const Agent& other, double from, double to) const;

private:
    /// A straight part of the line, from the place `begin` up to `end`.
    struct Run {
        Vec3 start;
        Vec3 direction;
        double begin = 0;
        double end = 0;

        [[nodiscard]] Vec3 point_at(double along) const { return start + direction * (along - begin); }
    };

    /// Visits the runs in order, up to the one that holds the place `until`.
    template <class Visit>
    void for_each_run(double until, const Visit& visit) const;

    const Agent* agent_;
};

}  // namespace nav::detail
