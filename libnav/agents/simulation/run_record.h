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

using History = std::vector<Occurrence>;
using Encounter = SimulationReport::Encounter;

/// The extremes of a figure that is measured in many steps.
struct Extremes {
    double least = Bounds::infinity;
    double greatest = 0;
    /// The figure could not be measured in at least one step.
    bool missed = false;
};

/// The extremes of one agent's motion.
struct MotionRecord {
    double most_acceleration = 0;
    double longest_wait = 0;
    /// This is measured only for a winged agent.
    double least_turn_radius = Bounds::infinity;
};

struct RunRecord {
    /// One history for each agent of the scenario.
    std::vector<History> agents;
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
    std::vector<MotionRecord> motions;
    /// The pairs of agents that have intersected.
    std::set<std::pair<std::size_t, std::size_t>> overlaps;
};

/// Adds the record's figures and the verdicts to a report, whose `agents` must have an entry for each agent.
void complete_report(const ScenarioSpec& scenario, const RunRecord& record, SimulationReport& report);

}  // namespace nav::detail::simulation
