#pragma once

#include "agents/steering/agent_queue.h"
#include "agents/steering/agent_table.h"
#include "agents/steering/goal_tracker.h"
#include "agents/steering/guide_search.h"

namespace nav::detail {

/// Supplies agents with waypoints, within a budget. An agent first gets a *review*, which tests its waypoints, looks up
/// its target and tries the straight line. If that is not enough it gets a search. Both are served in order of asking.
class Planner {
public:
    Planner(FreeSpace& space, AgentTable& agents) : space_(&space), agents_(&agents), goal_tracker_(space) {}

    void ask_review(Agent& agent);
    /// Drops the agent's waypoints, and asks for new ones from its position.
    void replan(Agent& agent);
    /// Returns an agent to free space and to its waypoints, after the game moved it or the world changed. Throws
    /// `Failure`.
    void settle(Agent& agent);
    /// Runs one tick's reviews and searches. A budget of 0 means no limit. `world` has the latest entities. Throws
    /// `Failure`.
    void work(const Snapshot& world, std::uint64_t budget);
    void forget_fields() { search_.forget_fields(); }

private:
    [[nodiscard]] bool rejoin(Agent& agent, const Vec3& last_seen);
    void review_until(const Snapshot& world, std::uint64_t limit);
    void review(Agent& agent, const Snapshot& world);
    void choose_waypoints(Agent& agent);
    void search_until(std::uint64_t limit);
    Agent* next_to_search();
    void adopt(Agent& agent);
    [[nodiscard]] bool merge_onto(const Agent& agent, Waypoints& waypoints);

    FreeSpace* space_;
    AgentTable* agents_;
    GoalTracker goal_tracker_;
    GuideSearch search_;
    AgentQueue reviews_;
    AgentQueue plans_;
    AgentQueue lease_queue_;
    AgentId searcher_ = 0;
    /// The units of work spent in this tick.
    std::uint64_t spent_ = 0;
};

}  // namespace nav::detail
