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
    void begin_tick(double seconds);
    /// These two work for as long as the budget has room, and throw `Failure`.
    void review_within(WorkBudget& budget);
    void search_within(WorkBudget& budget);
    [[nodiscard]] bool has_reviews() const { return !reviews_.empty(); }
    [[nodiscard]] bool has_searches() const { return searcher_ != 0 || !plans_.empty() || !lease_queue_.empty(); }

    /// Returns whether an agent that was moved away from `last_seen` can keep its waypoints.
    [[nodiscard]] static bool rejoin(Agent& agent, const Vec3& last_seen);
    void forget_fields() { search_.forget_fields(); }
    void note_change(const FreeSpace& space) { search_.note_change(space); }

    void transfer(Archive& archive, SavedSnapshots& snapshots);

private:
    void replan_after_cut(Agent& agent);

    void review(Agent& agent, WorkBudget& budget);
    void choose_waypoints(Agent& agent);

    Agent* next_to_search();
    void adopt(Agent& agent);
    [[nodiscard]] static bool merge_onto(const Agent& agent, Waypoints& waypoints);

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
};

}  // namespace nav::detail
