#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "nav/contents.h"
#include "nav/extra_entities.h"
#include "nav/needs.h"

// Playing a scenario file without an engine, in `nav::agents`. Lengths are in world units and times in seconds. A
// `std::size_t agent` is an index into `ScenarioOutline::agents`. A later release may add members to any struct here.
//
//     Result<Simulation> simulation = Simulation::start(folder_source("baked"), scenario);
//     if (!simulation) return simulation.error();
//     while (!simulation->done() && simulation->step()) draw(simulation->snapshot(), simulation->crowd());
//     const Result<SimulationReport> report = simulation->finish();

namespace nav {

namespace detail::simulation {
struct ScenarioSpec;
}

/// The parts of a scenario that a program needs to label and to replay a run.
struct ScenarioOutline {
    struct Agent {
        std::string name{};
        double speed = 1;
        /// Indices into `groups` and `needs_files`.
        std::optional<std::size_t> group{};
        std::optional<std::size_t> needs_file{};
    };

    struct Group {
        std::string name{};
        /// Indices into `agents`. `offsets` holds each member's place in the formation.
        std::vector<std::size_t> members{};
        std::vector<Vec3> offsets{};
        /// As `Membership::turns`.
        bool turns = false;
    };

    struct NeedsFile {
        std::filesystem::path path{};
        std::vector<Need> needs{};
        /// The file as it was read: as UTF-8 text, and as a JSON object.
        std::string text{};
        std::string json{};
    };

    std::filesystem::path file{};
    double duration = 0;
    /// The fixed time step.
    double step = 0.05;
    /// The time between frames that the scenario asks of a recording. It has no effect on the run.
    double trace_interval = 0.25;
    std::uint64_t seed = 0;
    std::vector<Agent> agents{};
    std::vector<Group> groups{};
    std::vector<NeedsFile> needs_files{};

    /// The number of whole steps that it takes for this time to pass.
    [[nodiscard]] std::uint64_t steps_in(double seconds) const;
    /// The time after this many steps, rounded to a nanosecond.
    [[nodiscard]] double time_after(std::uint64_t steps) const;
};

/// The contents of a scenario file. It never changes, is cheap to copy, and serves any number of simulations on any
/// threads.
class Scenario {
public:
    /// Also reads the needs files that the scenario names, which may use `types`. An error gives the file and the line.
    static Result<Scenario> read(const std::filesystem::path& file, const NeedTypes& types = {});

    [[nodiscard]] const ScenarioOutline& outline() const;

private:
    friend class Simulation;
    explicit Scenario(std::shared_ptr<const detail::simulation::ScenarioSpec> spec) : spec_(std::move(spec)) {}

    std::shared_ptr<const detail::simulation::ScenarioSpec> spec_;
};

struct SimulationOptions {
    /// An agent profile, sublevels or a load set that are given here replace the scenario's. Without `collision`,
    /// clearance is not measured.
    OpenOptions world{};
    /// Replaces the scenario's seed.
    std::optional<std::uint64_t> seed{};
    /// These are added before the scenario's own entities.
    std::vector<ExtraEntity> entities{};
    /// Reads the files of a scenario's mesh obstacles. Give `read_obstacle_mesh`, which is in `nav::bake`.
    std::function<Result<ObstacleMesh>(const std::filesystem::path&, const Frame&)> read_mesh{};
};

/// A turning point in an agent's journey. Changes of movement, sight and guidance are only in `Crowd::events`.
struct SimulationEvent {
    std::size_t agent = 0;
    AgentEvent::Kind kind = AgentEvent::Kind::replanned;
    /// Set for `action_pending` and `action_completed`.
    std::optional<Transition> transition{};
};

struct SimulationReport {
    /// An agent at the end of the run.
    struct Agent {
        Vec3 position{};
        JourneyState state = JourneyState::idle;
        PathStatus status = PathStatus::found;
        /// Whether the scenario ever gave the agent a goal. Goals that its needs chose do not count.
        bool had_goal = false;
        /// The time at which the agent reached its latest goal.
        std::optional<double> arrival{};
        /// The straight distance to the scenario's latest goal. Unset if there is none, or that entity is gone.
        std::optional<double> goal_distance{};
        std::size_t replans = 0;
    };

    struct NeedCounts {
        std::size_t succeeded = 0;
        std::size_t failed = 0;
        std::size_t cancelled = 0;
    };

    /// A point of an agent's motion, and its distance from the nearest triangle or obstacle.
    struct Encounter {
        std::size_t agent = 0;
        double time = 0;
        Vec3 at{};
        double distance = Bounds::infinity;
    };

    struct Verdict {
        /// For people, such as "arrived of squad by 20 s".
        std::string name{};
        /// The "file:line" of the expectation. Empty for one that every run has.
        std::string place{};
        bool passed = false;
        /// For people: what was expected, and what happened.
        std::string message{};
        /// The end of the expectation's period, or when the first agent left free space. Unset means the run's end.
        std::optional<double> time{};
    };

    /// True when every verdict has passed.
    bool passed = false;
    /// The first says whether all agents stayed in free space. The scenario's expectations follow.
    std::vector<Verdict> verdicts{};
    /// For people: names of mediums, areas and abilities that the world does not have.
    std::vector<std::string> warnings{};
    std::uint64_t seed = 0;
    std::vector<Agent> agents{};

    /// How many agents reached their latest goal, and how many were ever stuck.
    std::size_t arrived = 0;
    std::size_t stuck = 0;
    std::optional<double> last_arrival{};
    std::size_t replans = 0;
    /// Completed transitions by action, and ended pursuits by need.
    std::map<std::string, std::size_t> transitions{};
    std::map<std::string, NeedCounts> needs{};
    /// How many entities stayed reserved by an agent that had no method running.
    std::size_t left_reserved = 0;
    /// Unset when collision triangles were missing, or the world has nothing solid.
    std::optional<Encounter> least_clearance{};
    /// The first time that each agent left free space, for those that did.
    std::vector<Encounter> left_free_space{};

    // The rest are measured from the agents' positions at the ends of the steps.
    /// The pairs of bodies that ever intersected, counted up to 100,000.
    std::size_t overlaps = 0;
    double most_acceleration = 0;
    /// The longest that an agent on a journey flew at under a tenth of its speed, apart from its actions.
    double longest_wait = 0;
    /// The tightest turn of any winged agent.
    std::optional<double> least_turn_radius{};
};

/// One run of a scenario, in a world of its own. It is for one thread at a time and reads no clock. The same input
/// gives the same run, so to rewind, start again.
class Simulation {
public:
    /// Opens the world, and gives the agents their starts and first goals. The time is then 0. The simulation keeps
    /// all that it needs of the arguments.
    static Result<Simulation> start(std::shared_ptr<const FileSource> source, const Scenario& scenario,
                                    const SimulationOptions& options = {});
    Simulation(Simulation&& other) noexcept;
    Simulation& operator=(Simulation&& other) noexcept;
    Simulation(const Simulation&) = delete;
    Simulation& operator=(const Simulation&) = delete;
    ~Simulation();

    /// Plays one step; it is an error to call this once `done`. Some faults of a scenario show only here, such as an
    /// event whose entity is gone. They end the run, and every later `step` and `finish` returns the same error.
    Result<> step();
    /// Plays any remaining steps and judges the run. It takes the agents' needs away, to see that their reservations
    /// end, so look at the last step first. A second call returns the same report.
    Result<SimulationReport> finish();

    /// Whether the scenario's duration has passed.
    [[nodiscard]] bool done() const;
    [[nodiscard]] std::uint64_t steps() const;
    [[nodiscard]] double time() const;

    [[nodiscard]] Snapshot snapshot() const;
    /// The obstacles that the scenario's events have placed and not yet removed, oldest first.
    [[nodiscard]] std::vector<Obstacle> obstacles() const;
    /// These references are valid while the simulation lives, also after it is moved.
    [[nodiscard]] const Crowd& crowd() const;
    [[nodiscard]] const NeedRunner& needs() const;
    /// The events of the last step, in order. Valid until the next step.
    [[nodiscard]] std::span<const SimulationEvent> events() const;

    /// Convert between an agent's index and its id in `crowd` and `needs`. An unknown agent gives 0 or nothing.
    [[nodiscard]] AgentId agent_id(std::size_t agent) const;
    [[nodiscard]] std::optional<std::size_t> agent_index(AgentId id) const;

private:
    struct Impl;
    explicit Simulation(std::unique_ptr<Impl> impl);

    std::unique_ptr<Impl> impl_;
};

}  // namespace nav
