#pragma once

#include "agents/steering/free_space.h"
#include "agents/steering/work_budget.h"
#include "nav/entities.h"
#include "query/graph/short_cuts.h"

namespace nav::detail {

/// Works out where an agent is to go, and whether it has a line of sight to that point.
class GoalTracker {
public:
    /// Returns the position of the agent's target, or nothing when the target is an entity that has gone.
    [[nodiscard]] static std::optional<Vec3> target_of(const Agent& agent);
    /// Sets the agent's goal and destination, or returns why there is none. It spends at most `snap_work`.
    PathStatus aim(Agent& agent, WorkBudget& budget);
    /// Whether the line to the agent's destination is clear, stays in one medium and costs no more than the best path.
    bool sees_goal(const Agent& agent);

private:
    PathStatus place_goal(Agent& agent, const Vec3& target, WorkBudget& budget);

    EntityQuery entities_;
    ShortCuts short_cuts_;
};

/// The units of a tick's budget that one snap uses.
constexpr std::uint64_t snap_work = 20;

}  // namespace nav::detail
