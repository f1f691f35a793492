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

// Moving agents, in `nav::agents`. Lengths are in world units and times in seconds. Each class is for one thread at a
// time, reads no clock, and gives the same results for the same calls.

namespace nav {

/// An entity to go to, wherever it moves.
struct EntityTarget {
    EntityId entity = 0;
    /// The offset is added to the entity's position.
    Vec3 offset{};

    friend bool operator==(const EntityTarget&, const EntityTarget&) = default;
};

using Target = std::variant<Vec3, EntityTarget>;

/// An id is never 0, and one crowd never gives out the same id twice.
using AgentId = std::uint64_t;
/// The game chooses group ids, so that it can save them. 0 means no group.
using GroupId = std::uint64_t;

struct AgentSettings {
    Vec3 position{};
    double speed = 1;
    /// Empty means the medium at the agent's position when its first journey begins.
    std::string medium{};
    /// Whether this agent keeps apart from others. The others keep apart from it either way.
    bool avoids = true;
    /// One of the agent profiles that the world was opened for. Empty means that of the crowd's first snapshot.
    std::string profile{};
    /// The next four are as in `BodyLimits`. Without an acceleration, the agent changes its velocity at once.
    double acceleration = 0;
    /// A winged agent circles when it has nowhere to go. It needs room for a circle at its start, at its goals and at
    /// both ends of a link.
    double min_speed = 0;
    double turn_radius = 0;
    double climb = 90;
    /// The direction in which the agent faces at first.
    std::optional<Vec3> heading{};
    /// In a solid crowd, the agent with the lower priority gives way.
    int priority = 0;
    /// The game alone moves this body, with `Crowd::place`, and the others give way to it. It takes no journeys.
    bool external = false;
};

/// What guides an agent that cannot fly straight to its goal.
enum class Guide : std::uint8_t {
    path,
    /// A flow field is shared by all agents that have the same goal and traveller.
    flow_field,
};

/// Where an agent is to go, and how.
struct JourneyQuery {
    Target target{};
    /// The agent has arrived when it is this near to its goal and has a line of sight. Unset means the profile's
    /// radius.
    std::optional<double> arrival_distance{};
    Guide guide = Guide::path;
    /// Whether to track a target entity as it moves, instead of going to where it was at first.
    bool follows_target = true;
    /// A query that names a profile, or in `traveller` a start medium, is refused unless it is the agent's.
    std::optional<AgentProfile> profile{};
    /// Agents always test sight against the octree, whatever `sight` says here.
    PathOptions options{};
    /// After it has arrived at an entity, the agent sets off again on the same journey whenever that has moved away.
    bool keeps_following = false;
};

/// A handle to one journey of one agent. Calls ignore it once that journey has ended.
struct Journey {
    AgentId agent = 0;
    std::uint64_t serial = 0;

    friend bool operator==(const Journey&, const Journey&) = default;
};

/// A transition that the game must perform. The agent waits until `Crowd::complete` is called with this instruction.
/// A winged agent circles while it waits at a link, and flies on through a change of medium.
struct Instruction {
    AgentId agent = 0;
    std::uint64_t serial = 0;
    Transition transition{};

    friend bool operator==(const Instruction&, const Instruction&) = default;
};

enum class JourneyState : std::uint8_t {
    idle,     ///< The agent has had no journey, or its journey was stopped.
    waiting,  ///< The agent waits for a search, or for a lease to come free.
    moving,   ///< The heading may be zero while the agent lets its group catch up.
    acting,   ///< The agent is at the source of a transition, with a pending instruction.
    arrived,
    stuck,
    /// There is no path now, and `AgentView::status` says why. The agent tries again when the world or its target
    /// changes.
    no_path,
};

/// An agent as of the last call that changed it.
struct AgentView {
    Vec3 position{};
    /// The motion of the last tick, as a unit vector and a speed, or zero. `position` already includes it.
    Vec3 heading{};
    double speed = 0;
    std::string_view medium{};

    Journey journey{};
    JourneyState state = JourneyState::idle;
    /// The status of the agent's most recent path search.
    PathStatus status = PathStatus::found;
    /// The query of the journey, or null when the agent is idle.
    const JourneyQuery* query = nullptr;
    /// The target's position, moved into free space.
    Vec3 destination{};
    /// The pending instruction while the agent is `acting`, and otherwise null. Only a winged agent moves while it has
    /// one.
    const Instruction* action = nullptr;
    /// The straight line to the destination is clear, stays in one medium and costs no more than the best path.
    bool sees_goal = false;
    /// The agent holds a lease on a guide: a path or a flow field.
    bool has_guidance = false;
    /// The last heading that was not zero.
    Vec3 facing{1, 0, 0};
    const AgentProfile* profile = nullptr;

    [[nodiscard]] Vec3 velocity() const { return heading * speed; }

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

// These return the enumerators' own names.
std::string_view to_string(JourneyState state);
std::string_view to_string(AgentEvent::Kind kind);

/// An agent's place in a movement group: plain data, to save and to restore.
struct Membership {
    GroupId group = 0;
    /// The agent's offset from the formation's centre, along the world's axes.
    Vec3 offset{};
    /// The offset is that for a group that flies along x, and turns about up with the group's heading.
    bool turns = false;

    friend bool operator==(const Membership&, const Membership&) = default;
};

struct CrowdOptions {
    /// The most agents that hold a guide at once; 0 means no limit. The others wait.
    std::size_t leases = 0;
    /// What one tick may spend on searches, flow fields, looking for goals and testing guides; 0 means no limit. A unit
    /// is a node, a portal or a line, and takes a microsecond or two. The rest is done in later ticks, in order. A step
    /// that cannot be split waits for a tick with room for it, and has one to itself if it is larger than this.
    std::uint64_t work_per_tick = 2'000;
    /// An agent that makes no progress for `patience` seconds plans again. After `tries` such plans it is stuck.
    double patience = 2;
    std::uint32_t tries = 3;

    /// The preferred distance between agents' centres. Unset means three times the radius.
    std::optional<double> spacing{};
    // The weights of the steering behaviours range from 0, for none, to 10. Alignment and cohesion act within a group.
    double separation = 1;
    double avoidance = 1;
    double alignment = 1;
    double cohesion = 1;
    /// The most agents that react afresh to their neighbours in one tick; 0 means no limit. When more are flying they
    /// take turns, and each keeps to its last reaction in between.
    std::size_t reactions_per_tick = 1'000;
    /// Hovering agents never overlap, and make room for each other. Every agent then reacts in every tick, and
    /// `spacing` and `separation` have no effect.
    bool solid = false;
};

/// Steers the agents of one world. A tick moves each along its heading, and never out of free space. A game
/// with physics of its own takes the heading as the desired one, and tells the crowd with `place` where the agent got
/// to.
///
/// Calls with an unknown or outdated id, journey or instruction change nothing, and return false, null or an error.
class Crowd {
public:
    /// Makes an empty crowd for all the agent profiles of `world`.
    static Result<Crowd> create(const Snapshot& world, const CrowdOptions& options = {});
    Crowd(Crowd&& other) noexcept;
    Crowd& operator=(Crowd&& other) noexcept;
    Crowd(const Crowd&) = delete;
    Crowd& operator=(const Crowd&) = delete;
    ~Crowd();

    Result<AgentId> add(const AgentSettings& settings);
    bool remove(AgentId agent);
    /// Tells the crowd that the game has moved an agent. If the position is blocked or outside the agent's medium, the
    /// next tick moves the agent to the nearest free point on its side of any surface. If none is near, it stays and
    /// has `no_path`.
    Result<> place(AgentId agent, const Vec3& position);
    Result<> set_speed(AgentId agent, double speed);

    /// Begins a journey, which the next tick plans. It cancels any journey under way, unless the new one is refused.
    /// If the two differ by at most a slight move of the target, the new one takes over the search, the guide and any
    /// pending action, so a game may call this in every frame. To start afresh, `stop` the old one first.
    Result<Journey> go(AgentId agent, const JourneyQuery& query);
    /// Each ends a journey, with its lease and any pending action. `arrive` also reports arrival.
    bool stop(const Journey& journey);
    bool arrive(const Journey& journey);
    /// Puts the agent at the transition's destination, in its medium.
    bool complete(const Instruction& instruction);

    /// Puts an agent in a group, at any time, even before the first tick. Group 0 takes it out of its group.
    Result<> join(AgentId agent, const Membership& membership);
    [[nodiscard]] std::optional<Membership> membership(AgentId agent) const;

    /// Plans and moves all agents. `world` is the latest snapshot. An error means an invalid time, another world or
    /// damaged collision triangles.
    Result<> tick(const Snapshot& world, double seconds);

    /// Returns the whole state of the crowd, with its options, as bytes with a version and a checksum. `world` is the
    /// snapshot that `World::save` saves. Saving changes nothing.
    [[nodiscard]] Result<std::vector<std::byte>> save(const Snapshot& world) const;
    /// Replaces the crowd with a saved one, whose ids, journeys and instructions hold again. In the world that was
    /// saved with it, it goes on exactly as it would have. In any other, the next tick tests its routes as after a
    /// change. The world must have the same profiles. A failure changes nothing.
    Result<> restore(const Snapshot& world, std::span<const std::byte> saved);

    /// The view, and all that it points to, is valid until the crowd is next changed.
    [[nodiscard]] const AgentView* agent(AgentId agent) const;

    /// Returns the agent's position and its remaining waypoints, for drawing. Empty when it has no waypoints.
    [[nodiscard]] std::vector<Vec3> route(AgentId agent) const;
    /// Returns the events of the last tick, preceded by those that calls caused since the tick before. They are valid
    /// until the next tick.
    [[nodiscard]] std::span<const AgentEvent> events() const;

private:
    struct Impl;
    explicit Crowd(std::unique_ptr<Impl> impl);

    std::unique_ptr<Impl> impl_;
};

}  // namespace nav
