#pragma once

#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "agents/simulation/run_record.h"
#include "format/path_settings.h"
#include "nav/simulation.h"

// The whole of a scenario, as plain data. Each `origin` is a "file:line", for the errors that show only once the world
// is open.

namespace nav::detail::simulation {

constexpr double most_steps = 1e7;

/// A place that is drawn from the reachable free points, by the run's seed.
struct RandomPlace {
    /// Unset means anywhere for a start, and the agent's position for a goal.
    std::optional<Vec3> from;
    double radius = Bounds::infinity;
};

struct EntityGoal {
    Properties where;
    Vec3 offset;
    /// An agent that has arrived sets off again whenever the entity moves.
    bool follow = false;
};

struct Goal {
    std::variant<Vec3, RandomPlace, EntityGoal> place;
    std::string origin;
};

/// The agents of one `[[agents]]` table, and the settings that they share.
struct Team {
    std::string name;
    std::string origin;
    /// The team's agents are this range of `ScenarioOutline::agents`.
    std::size_t first = 0;
    std::size_t count = 1;

    std::variant<Vec3, RandomPlace> start;
    double speed = 1;
    bool avoids = true;
    /// This has the profile and the body's limits, and no position.
    AgentSettings body;
    std::string filter;
    /// These settings override those of `filter`.
    Filter traveller;
    Guide guide = Guide::path;
    std::optional<double> arrival_distance;
    std::optional<Goal> goal;
    /// An index into `ScenarioSpec::need_sets`.
    std::optional<std::size_t> needs;
    std::map<std::string, double> levels;
};

struct Streaming {
    std::vector<std::string> sublevels;
    bool load = true;
};

struct Blocking {
    std::string name;
    /// Without a shape, the event removes the obstacles of that name.
    std::optional<Obstacle> obstacle;
    /// The shape replaces that of the obstacles of that name.
    bool moves = false;
    /// From then on, the obstacle goes this far and turns by this many degrees in each second.
    Vec3 velocity;
    Vec3 spin;
};

struct PieceSwitch {
    std::string name;
    bool present = true;
};

enum class ChangeKind : std::uint8_t { add, move, remove };

struct ModifierChange {
    ChangeKind kind = ChangeKind::add;
    std::string name;
    /// A move uses only the volume.
    Modifier modifier;
    Vec3 velocity;
};

struct LinkChange {
    ChangeKind kind = ChangeKind::add;
    /// A move uses only the name and the ends.
    Link link;
};

/// Saves the world and the agents under a name that lasts for the run, or restores it.
struct Checkpoint {
    std::string name;
    bool restore = false;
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
    std::variant<Streaming, Blocking, EntityMove, EntityRemoval, LinkSwitch, PieceSwitch, ModifierChange, LinkChange,
                 Checkpoint, NewGoal>
        change;
};

struct ActionTime {
    double seconds = 0;
    std::string origin;
};

/// One figure of a run, and the range that it must be in.
struct Expectation {
    enum class Figure : std::uint8_t {
        arrived,
        stuck,
        occurrences,
        goal_distance,
        clearance,
        reserved,
        overlaps,
        most_acceleration,
        longest_wait
    };

    Figure figure = Figure::arrived;
    /// The figure `occurrences` counts those of this kind and subject.
    Occurrence::Kind kind = Occurrence::Kind::replanned;
    std::string subject;

    std::vector<std::size_t> agents;
    Period period;
    double min = 0;
    double max = Bounds::infinity;
    /// The verdict's name, such as "arrived of squad by 20 s".
    std::string name;
    std::string origin;
};

/// A name that is written under the key `agent`, `set`, `sublevels` or `filter`, and that the world must know.
struct WorldName {
    std::string key;
    std::string text;
    std::string origin;
};

struct ScenarioSpec : ScenarioOutline {
    OpenOptions world;
    std::vector<WorldName> world_names;
    CrowdOptions crowd;
    std::map<std::string, ActionTime> actions;
    std::vector<ExtraEntity> entities;
    /// One for each of `needs_files`.
    std::vector<NeedSet> need_sets;
    std::vector<Team> teams;
    /// For each agent, the index of its team and its offset in its group's formation.
    std::vector<std::size_t> agent_teams;
    std::vector<Vec3> agent_offsets;
    /// Sorted by time, and then in the file's order.
    std::vector<TimedEvent> events;
    std::vector<Expectation> expectations;

    [[nodiscard]] const Team& team_of(std::size_t agent) const { return teams[agent_teams[agent]]; }
};

}  // namespace nav::detail::simulation
