#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "common/entities/entity_file.h"
#include "common/failure.h"
#include "format/path_settings.h"
#include "nav/needs.h"
#include "navquery/simulate/expectations.h"

// A scenario as its file says it; docs/simulate.md describes the keys. Each `origin` is "file:line", for the faults
// that show only once the world is open.

namespace nav::tools::simulate {

/// Seeded random points that can be reached.
struct Scatter {
    /// Unset means anywhere for a start, and the agent's position for a goal.
    std::optional<Vec3> from;
    double radius = Bounds::infinity;
};

struct EntityGoal {
    Properties where;
    Vec3 offset;
    /// Having arrived, it sets off again whenever the entity moves.
    bool follow = false;
};

struct Goal {
    std::variant<Vec3, Scatter, EntityGoal> place;
    std::string origin;
};

struct Group {
    std::string name;
    /// Positions in `Scenario::agents`, each with its place in the formation.
    std::vector<std::size_t> members;
    std::vector<Vec3> offsets;
};

struct NeedsFile {
    std::filesystem::path path;
    NeedSet needs;
};

/// One `[[agents]]` table.
struct Team {
    std::string name;
    std::string origin;
    /// Its agents are these of `Scenario::agents`.
    std::size_t first = 0;
    std::size_t count = 1;

    std::variant<Vec3, Scatter> start;
    double speed = 1;
    bool avoids = true;
    std::string filter;
    /// Put over the filter.
    detail::Filter traveller;
    Guide guide = Guide::path;
    std::optional<double> arrival_distance;
    std::optional<Goal> goal;
    /// A position in `Scenario::needs`.
    std::optional<std::size_t> needs;
    std::map<std::string, double> levels;
};

struct ScenarioAgent {
    std::string name;
    std::size_t team = 0;
    /// Its group is a position in `Scenario::groups` plus 1, or 0.
    Membership membership;
};

struct Streaming {
    std::vector<std::string> sublevels;
    bool load = true;
};

struct Blocking {
    std::string name;
    /// Unset unblocks.
    std::optional<Obstacle> obstacle;
};

struct EntityMove {
    Properties where;
    Vec3 to;
    double speed = Bounds::infinity;
};

struct EntityRemoval {
    Properties where;
};

struct LinkSwitch {
    std::string name;
    bool enabled = true;
};

struct NewGoal {
    std::vector<std::size_t> agents;
    Goal goal;
};

struct TimedEvent {
    double time = 0;
    std::string origin;
    std::variant<Streaming, Blocking, EntityMove, EntityRemoval, LinkSwitch, NewGoal> change;
};

struct ActionTime {
    double seconds = 0;
    std::string origin;
};

struct Scenario {
    std::filesystem::path file;
    OpenOptions world;
    /// The names under `agent`, `set`, `sublevels` and `filter`, to look up with their lines.
    std::vector<detail::TomlValue> world_names;
    double step = 0.05;
    double duration = 0;
    std::uint64_t seed = 0;
    double trace_interval = 0.25;
    CrowdOptions crowd;
    std::map<std::string, ActionTime> actions;
    std::vector<FileEntity> entities;
    std::vector<NeedsFile> needs;
    std::vector<Group> groups;
    std::vector<Team> teams;
    std::vector<ScenarioAgent> agents;
    /// By time, and then in the file's order.
    std::vector<TimedEvent> events;
    std::vector<Expectation> expectations;

    /// The whole steps that it takes for this time to pass.
    [[nodiscard]] std::uint64_t ticks_in(double seconds) const;
    [[nodiscard]] double time_at(std::uint64_t tick) const;
};

/// Also reads the needs files that it names. Throws `Failure`, with the file and the line.
Scenario read_scenario(const std::filesystem::path& file);

/// Calls `body`, and puts `origin` before the message of any `Failure`.
template <class Body>
auto blaming(const std::string& origin, const Body& body) {
    auto result = guarded(body);
    if (!result) fail("{}: {}", origin, result.error().message);
    return unwrap(std::move(result));
}

}  // namespace nav::tools::simulate
