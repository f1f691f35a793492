#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "nav/simulation.h"

// The measurements that a run collects, from which its verdicts and its report are made.

namespace nav::detail::simulation {

struct Occurrence {
    enum class Kind : std::uint8_t {
        new_goal,
        arrived,
        stuck,
        replanned,
        transition,
        need_succeeded,
        need_failed,
        need_cancelled
    };

    double time = 0;
    Kind kind = Kind::new_goal;
    /// The name of the transition's action, or of the need.
    std::string subject;
};

/// A span of time that includes both its ends.
struct Period {
    double after = 0;
    double by = Bounds::infinity;
};

struct AgentRecord {
    std::vector<Occurrence> history;

    /// Counts the occurrences of one kind in a period. An empty `subject` matches all.
    [[nodiscard]] std::size_t count(Occurrence::Kind kind, const std::string& subject = {}, Period period = {}) const;
    /// Returns when the agent first arrived after its latest goal was given, ignoring all that came after `by`.
    [[nodiscard]] std::optional<double> arrival(double by = Bounds::infinity) const;
};

using Encounter = SimulationReport::Encounter;

/// The extremes of a figure that is measured in many steps.
struct Extremes {
    double least = Bounds::infinity;
    double greatest = 0;
    /// The figure could not be measured in at least one step.
    bool missed = false;
};

struct RunRecord {
    /// One record for each agent of the scenario.
    std::vector<AgentRecord> agents;
    /// False when collision triangles were missing, so that only the voxels were checked.
    bool clearance_measured = true;
    /// The distance is infinite when the world has nothing solid.
    Encounter least_clearance;
    /// The first time that each agent left free space.
    std::vector<Encounter> left_free_space;
    /// The measurements for each `goal_distance` expectation, by its index in `ScenarioSpec::expectations`.
    std::map<std::size_t, Extremes> goal_distances;
    /// Entities that were reserved by an agent with no method running.
    std::set<EntityId> left_reserved;
};

/// Fills in the figures of a report that come from the record. `report.agents` must have an entry for each agent.
void summarise(const RunRecord& record, SimulationReport& report);

}  // namespace nav::detail::simulation
