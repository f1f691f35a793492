#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "nav/agents.h"

// What a run leaves behind, to judge and to report.

namespace nav::tools::simulate {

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
    /// The transition's action, or the need.
    std::string subject;
};

/// Both ends count.
struct Period {
    double after = 0;
    double by = Bounds::infinity;
};

struct AgentRecord {
    std::vector<Occurrence> history;
    // At the end.
    Vec3 position;
    JourneyState state = JourneyState::idle;
    PathStatus status = PathStatus::found;
    /// In a straight line to the last goal that the scenario gave it, unless there is none or that entity is gone.
    std::optional<double> goal_distance;

    /// An empty `subject` means any.
    [[nodiscard]] std::size_t count(Occurrence::Kind kind, const std::string& subject = {}, Period period = {}) const;
    /// When it first arrived after its last new goal, of what happened up to `by`.
    [[nodiscard]] std::optional<double> arrival(double by = Bounds::infinity) const;
};

/// Where an agent was nearest to something solid.
struct Encounter {
    std::size_t agent = 0;
    double time = 0;
    Vec3 at;
    double distance = Bounds::infinity;
};

/// The extremes of a figure that is measured in many steps.
struct Spread {
    double least = Bounds::infinity;
    double greatest = 0;
    /// It could not be measured in one of them.
    bool missed = false;
};

struct RunRecord {
    /// In the order of `Scenario::agents`.
    std::vector<AgentRecord> agents;
    /// False when collision triangles were missing, so that only the voxels were checked.
    bool clearance_measured = true;
    /// Its distance is infinite when the world has nothing solid.
    Encounter least_clearance;
    /// The first time that each agent left free space.
    std::vector<Encounter> escapes;
    /// For the expectations of that figure, by their positions in `Scenario::expectations`.
    std::map<std::size_t, Spread> goal_distances;
    /// Entities that were reserved by an agent with no method running.
    std::size_t left_reserved = 0;
    std::vector<std::string> warnings;
};

}  // namespace nav::tools::simulate
