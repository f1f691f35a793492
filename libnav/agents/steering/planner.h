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
    /// `options` must outlive it.
    Planner(AgentTable& agents, const CrowdOptions& options) : agents_(&agents), options_(&options) {}

    void ask_review(Agent& agent);
    /// Drops the agent's waypoints, and asks for new ones from its position.
    void replan(Agent& agent);
    /// Returns an agent to free space and to its waypoints, after the game moved it or the world changed. Throws
    /// `Failure`.
    void settle(Agent& agent);
    /// Runs one tick's reviews and searches. A budget of 0 means no limit. Throws
    /// `Failure`.
    void work(std::uint64_t budget, double seconds);
    /// Returns whether an agent that was moved away from `last_seen` can keep its waypoints.
    [[nodiscard]] static bool rejoin(Agent& agent, const Vec3& last_seen);
    void forget_fields() { search_.forget_fields(); }

private:
    void replan_after_cut(Agent& agent);
    void review_until(std::uint64_t limit);
    void review(Agent& agent);
    void choose_waypoints(Agent& agent);
    void search_until(std::uint64_t limit);
    Agent* next_to_search();
    void adopt(Agent& agent);
    [[nodiscard]] bool merge_onto(const Agent& agent, Waypoints& waypoints);

    AgentTable* agents_;
    const CrowdOptions* options_;
    /// The seconds that the crowd has run for.
    double clock_ = 0;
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
