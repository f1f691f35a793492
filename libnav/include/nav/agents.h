#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>

#include "nav/edit.h"
#include "nav/query.h"

// Movement, in `nav::agents`. Lengths are in world units and times in seconds. Each class is for one thread at a time,
// reads no clock, and gives the same results for the same calls.

namespace nav {

/// An entity to go to, wherever it moves.
struct EntityTarget {
    EntityId entity = 0;
    /// Added to its position.
    Vec3 offset{};

    friend bool operator==(const EntityTarget&, const EntityTarget&) = default;
};

using Target = std::variant<Vec3, EntityTarget>;

/// Never 0, and never given out twice by one crowd.
using AgentId = std::uint64_t;
/// Any number but 0 that the game chooses, so that it can be saved.
using GroupId = std::uint64_t;

struct AgentSettings {
    Vec3 position{};
    double speed = 1;
    /// Empty means whichever holds its position when it first sets off.
    std::string medium{};
    /// Whether it keeps apart from other agents. They keep apart from it either way.
    bool avoids = true;
};

/// What guides an agent that cannot fly straight to its goal.
enum class Guide : std::uint8_t {
    path,
    /// Shared with all agents that have the same goal and traveller.
    flow_field,
};

/// Where an agent is to go, and how.
struct JourneyQuery {
    Target target{};
    /// It has arrived when it is this near to its goal and sees it. Unset means the agents' radius.
    std::optional<double> arrival_distance{};
    Guide guide = Guide::path;
    /// For an entity: aim again as it moves, instead of going to where it was.
    bool follows_target = true;
    /// A query that names a profile, or in `traveller` a start medium, is refused unless it is the agent's.
    std::optional<AgentProfile> profile{};
    /// Its `sight` is always the octree's.
    PathOptions options{};
};

/// One journey of one agent. It means nothing once that has ended.
struct Journey {
    AgentId agent = 0;
    std::uint64_t serial = 0;

    friend bool operator==(const Journey&, const Journey&) = default;
};

/// A transition that waits for the game to perform it. Only `Crowd::complete` with this very one lets the agent go on.
struct Instruction {
    AgentId agent = 0;
    std::uint64_t serial = 0;
    Transition transition{};

    friend bool operator==(const Instruction&, const Instruction&) = default;
};

enum class JourneyState : std::uint8_t {
    idle,     ///< It has had no journey, or that was stopped.
    waiting,  ///< For a search, or for a lease to come free.
    moving,   ///< Its heading may be zero while it lets its group catch up.
    acting,   ///< At the source of a transition, with a pending instruction.
    arrived,
    stuck,
    /// There is no way now, and `AgentView::status` says why. It tries again when the world or its target changes.
    no_path,
};

/// An agent as of the last call that changed it.
struct AgentView {
    Vec3 position{};
    /// Of the last tick: a unit vector and a speed, or zero. `position` is already that far on.
    Vec3 heading{};
    double speed = 0;
    std::string_view medium{};

    Journey journey{};
    JourneyState state = JourneyState::idle;
    /// Of its last plan.
    PathStatus status = PathStatus::found;
    /// Null when idle.
    const JourneyQuery* query = nullptr;
    /// Where its target is, moved into free space.
    Vec3 destination{};
    /// Null unless it is `acting`, and then the heading is zero.
    const Instruction* action = nullptr;
    /// The straight line is clear, in one medium and no dearer than a route.
    bool sees_goal = false;
    /// It holds a lease on a path or a flow field.
    bool has_guidance = false;

    [[nodiscard]] bool should_move() const { return state == JourneyState::moving; }
    [[nodiscard]] bool arrived() const { return state == JourneyState::arrived; }
    [[nodiscard]] bool stuck() const { return state == JourneyState::stuck; }
};

struct AgentEvent {
    enum class Kind : std::uint8_t {
        started_moving,
        stopped_moving,
        goal_seen,
        goal_lost,
        guidance_gained,
        guidance_lost,
        replanned,
        action_pending,
        action_completed,
        action_cancelled,
        arrived,
        stuck,
        no_path,
        cancelled,
    };

    Kind kind = Kind::started_moving;
    Journey journey{};
};

// The enumerators' own names.
std::string_view to_string(JourneyState state);
std::string_view to_string(AgentEvent::Kind kind);

/// An agent's place in a movement group: plain data, to save and to restore.
struct Membership {
    GroupId group = 0;
    /// Its place in the formation, from the group's centre, along the world's axes.
    Vec3 offset{};

    friend bool operator==(const Membership&, const Membership&) = default;
};

struct CrowdOptions {
    /// The most agents that hold a guide at once; 0 means no limit. The others wait.
    std::size_t leases = 0;
    /// What one tick may spend on searches, flow fields, looking for goals and testing guides; 0 means no limit. A unit
    /// is a node, a portal or a line, and takes a microsecond or two. The rest is done in later ticks, in order.
    std::uint64_t work_per_tick = 2'000;
    /// An agent that gets no nearer for this long plans again, and after so many tries is stuck.
    double patience = 2;
    std::uint32_t tries = 3;

    /// How far apart agents like their centres to be. Unset means three times the radius.
    std::optional<double> spacing{};
    // Weights from 0, for none, to 10. Alignment and cohesion act within a group.
    double separation = 1;
    double avoidance = 1;
    double alignment = 1;
    double cohesion = 1;
    /// The most agents that react afresh to their neighbours in one tick; 0 means no limit. When more are flying they
    /// take turns, and each keeps to its last reaction in between.
    std::size_t reactions_per_tick = 1'000;
};

/// Steers the agents of one world and profile. A tick moves each along its heading, and never out of free space. A game
/// with physics of its own takes the heading as a wish, and tells the crowd with `place` where the agent got to.
///
/// Calls with an unknown or outdated id, journey or instruction change nothing, and return false, null or an error.
class Crowd {
public:
    /// For the profile of `world`.
    static Result<Crowd> create(const Snapshot& world, const CrowdOptions& options = {});
    Crowd(Crowd&& other) noexcept;
    Crowd& operator=(Crowd&& other) noexcept;
    Crowd(const Crowd&) = delete;
    Crowd& operator=(const Crowd&) = delete;
    ~Crowd();

    Result<AgentId> add(const AgentSettings& settings);
    bool remove(AgentId agent);
    /// An agent that is put in blocked space is moved to the nearest free point on its side by the next tick, and so
    /// is one outside its medium. Where none is near it stays, and has `no_path`.
    Result<> place(AgentId agent, const Vec3& position);
    Result<> set_speed(AgentId agent, double speed);

    /// Cancels any journey under way, unless this one is refused. The next tick plans it.
    Result<Journey> go(AgentId agent, const JourneyQuery& query);
    /// Each ends a journey, with its lease and any pending action. `arrive` also reports arrival.
    bool stop(const Journey& journey);
    bool arrive(const Journey& journey);
    /// Puts the agent at the transition's destination, in its medium.
    bool complete(const Instruction& instruction);

    /// At any time, also before the first tick. Group 0 leaves the group.
    Result<> join(AgentId agent, const Membership& membership);
    [[nodiscard]] std::optional<Membership> membership(AgentId agent) const;

    /// `world` is the latest snapshot. An error means an invalid time, another world or damaged collision triangles.
    Result<> tick(const Snapshot& world, double seconds);

    /// Valid, with all that it points to, until the crowd is next changed.
    [[nodiscard]] const AgentView* agent(AgentId agent) const;
    /// What is left of the way that it means to fly, from its position on: for drawing. Empty when it has none.
    [[nodiscard]] std::vector<Vec3> route(AgentId agent) const;
    /// What happened in the last tick, after what the calls since the tick before caused. Valid until the next tick.
    [[nodiscard]] std::span<const AgentEvent> events() const;

private:
    struct Impl;
    explicit Crowd(std::unique_ptr<Impl> impl);

    std::unique_ptr<Impl> impl_;
};

}  // namespace nav
