#pragma once

#include "agents/steering/airspace.h"
#include "nav/entities.h"
#include "query/graph/short_cuts.h"

namespace nav::detail {

/// Works out where an agent is to go, and whether it can fly straight there.
class Sighting {
public:
    explicit Sighting(Airspace& space) : space_(&space) {}

    /// Where its target is now; nothing when that is an entity that has gone.
    [[nodiscard]] static std::optional<Vec3> target_of(const Agent& agent, const Snapshot& world);
    /// Sets its goal and its destination, or says why there is none. Adds what it did to `work`.
    PathStatus aim(Agent& agent, const Snapshot& world, std::uint64_t& work);
    /// Whether the line to its destination is clear, in one medium and no dearer than a route.
    bool sees_goal(const Agent& agent);

private:
    PathStatus place_goal(Agent& agent, const Snapshot& world, const Vec3& target, std::uint64_t& work);

    Airspace* space_;
    EntityQuery entities_;
    ShortCuts short_cuts_;
};

/// What one snap counts for in a tick's budget.
constexpr std::uint64_t snap_work = 20;

}  // namespace nav::detail
