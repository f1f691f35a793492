#pragma once

#include "agents/steering/planner.h"
#include "query/trajectory/winged_search.h"

namespace nav::detail {

/// Flies a crowd's winged agents. Each is always on a flight that is clear and ends in a circle, and leaves it only for
/// another such flight. The planner's waypoints guide the search for one that passes the goal.
class Pilot {
public:
    Pilot(AgentTable& agents, Planner& planner) : agents_(&agents), planner_(&planner) {}

    /// Returns the first flight of an agent, which is a circle. Throws `Failure` if there is no room for one.
    static std::unique_ptr<WingedFlight> first_flight(const FreeSpace& space, const Vec3& position,
                                                      const std::optional<Vec3>& heading, const BodyLimits& limits);

    /// Whether some agent is waiting for `work`.
    [[nodiscard]] bool is_busy() const { return search_ || !queue_.empty(); }
    /// Searches for flights for as long as the budget has room.
    void work(WorkBudget& budget);

    /// Moves the winged agents, and turns them away from each other.
    void fly(std::span<Agent* const> winged, double seconds);

    /// Completes the agent's pending instruction. If a link's exit has no room any more, it cancels it and returns
    /// false.
    bool complete(Agent& agent);

    void transfer(Archive& archive, SavedSnapshots& snapshots);

private:
    /// A search keeps the snapshot that it began in.
    struct Search {
        Snapshot world;
        AgentId agent = 0;
        std::uint64_t journey = 0;
        Vec3 goal;
        /// The agent's flight up to the start of the search, which the agent can switch to until `leaves_at`.
        std::vector<Manoeuvre> flight;
        double leaves_at = 0;
        std::uint64_t work = 0;
        Traveller traveller;
        /// The course ends at the first link, which is then the last of `transitions`.
        Course course;
        std::vector<Transition> transitions;
        Pose start;
        Travel travel;
        std::optional<WingedSearch> steps;
    };

    void begin_search(Agent& agent);
    void prepare_steps(const Agent& agent);
    void conclude_search(Agent& agent);
    void look_after(Agent& agent);
    void pass_transitions(Agent& agent);
    void evade(Agent& agent, std::span<Agent* const> others);
    /// Has the agent get new waypoints, and then a new flight.
    void start_over(Agent& agent);

    AgentTable* agents_;
    Planner* planner_;
    std::vector<AgentId> queue_;
    std::unique_ptr<Search> search_;
};

}  // namespace nav::detail
