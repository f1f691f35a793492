#pragma once

#include "agents/steering/agent_queue.h"
#include "agents/steering/roster.h"
#include "agents/steering/router.h"
#include "agents/steering/sighting.h"

namespace nav::detail {

/// Keeps agents supplied with courses, within a budget. An agent is first *reviewed*: its course is tested, its target
/// looked up and the straight line tried. If that is not enough it gets a search. Both are served in order of asking.
class Planner {
public:
    Planner(Airspace& space, Roster& roster) : space_(&space), roster_(&roster), sighting_(space) {}

    void ask_review(Agent& agent);
    /// Drops its course, and finds another from where it is.
    void replan(Agent& agent);
    /// Puts it in free space, and back on its course, if it or the world was moved. Throws `Failure`.
    void settle(Agent& agent);
    /// One tick's reviews and searches; 0 means no limit. `world` has the latest entities. Throws `Failure`.
    void work(const Snapshot& world, std::uint64_t budget);
    void forget_fields() { router_.forget_fields(); }

private:
    [[nodiscard]] bool rejoin(Agent& agent, const Vec3& last_seen);
    void review_until(const Snapshot& world, std::uint64_t limit);
    void review(Agent& agent, const Snapshot& world);
    void choose_course(Agent& agent);
    void search_until(std::uint64_t limit);
    Agent* next_to_search();
    void adopt(Agent& agent);
    [[nodiscard]] bool board(const Agent& agent, Course& course);

    Airspace* space_;
    Roster* roster_;
    Sighting sighting_;
    Router router_;
    AgentQueue reviews_;
    AgentQueue plans_;
    AgentQueue lease_line_;
    AgentId searcher_ = 0;
    /// In this tick.
    std::uint64_t spent_ = 0;
};

}  // namespace nav::detail
