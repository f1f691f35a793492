#pragma once

#include <array>
#include <memory>
#include <optional>
#include <utility>

#include "agents/motion/waypoints.h"
#include "nav/agents.h"
#include "nav/trajectory.h"

namespace nav::detail {

class Archive;
class FreeSpace;
class Travel;

constexpr std::uint32_t no_medium = std::numeric_limits<std::uint32_t>::max();

/// The parts of a journey that a tick seldom reads. They are kept apart so that `Agent` stays small.
struct JourneyData {
    JourneyQuery query;
    /// The query's options, as adjusted for the most recent search.
    PathOptions options;
    /// The medium in which the journey began. The agent may always return to it.
    std::string first_medium;
    /// `aimed_at` is the target's position when it was last looked up, and `goal` is that point moved into free space.
    std::optional<Vec3> aimed_at;
    Vec3 goal;
    Instruction instruction;
    /// The serial of the first handle. A repeated `Crowd::go` gives a new handle, and keeps all else.
    std::uint64_t first_serial = 0;
    /// The `FreeSpace::revision` when the agent asked for its pending search.
    std::uint64_t asked_in = 0;
    /// While the agent is `unchecked`, the last revision in which its waypoints were known to be good.
    std::uint64_t checked_in = 0;
    /// A volume forces a filter on path searches from here that the agent cannot follow, so a flow field must guide it.
    bool needs_field = false;
    /// The target is an entity that is tracked, or has been moved by `Crowd::go`.
    bool goal_moves = false;
    /// The cost that was left at each of the last two times that a change to the world cut the route, the later last.
    std::array<double, 2> left_when_cut{Bounds::infinity, Bounds::infinity};
    double last_cut_at = -Bounds::infinity;
    std::uint32_t futile_routes = 0;
};

/// The flight that a winged agent is on, in lattice units. It has been found clear, and ends in a circle.
struct WingedFlight {
    BodyLimits limits;
    std::vector<Manoeuvre> manoeuvres;
    /// The agent's time on the flight, and when the flight comes to its circle.
    double clock = 0;
    double circles_from = 0;
    /// The `first_serial` of the journey that the flight is for, or 0, and the point that it passes at `arrives_at`.
    std::uint64_t journey = 0;
    Vec3 goal;
    double arrives_at = 0;
    /// A search starts from where the agent will be this much later.
    double lead = 0.25;
    /// The agent keeps to an evasion until this time.
    double evades_until = 0;
    std::uint64_t checked_in = 0;

    /// A change of medium, which the agent flies through.
    struct Crossing {
        double time = 0;
        Transition transition;
    };
    /// The first `crossed` of them lie behind. The last of those is kept, because the flight may still graze its
    /// border.
    std::vector<Crossing> crossings;
    std::size_t crossed = 0;
    /// The flight passes the source of a link at `arrives_at`, in place of the goal. `link` is set until then.
    bool ends_at_link = false;
    std::optional<Transition> link;
    Vec3 link_velocity;
};

/// What an agent has if it is solid, or has an acceleration.
struct Body {
    /// The acceleration is infinite for a body that changes its velocity at once.
    double acceleration = Bounds::infinity;
    Vec3 velocity;
    /// The mean of the last few velocities.
    Vec3 drift;
    int priority = 0;
    bool external = false;
    /// Where an external body was in the last tick.
    Vec3 last_position;
    /// How long the body has been held up, and how much longer it gives way to all because of that.
    double held_for = 0;
    double defers_for = 0;
    /// How long the body has been unable to give way, and how often it has jostled because of that.
    double wedged_for = 0;
    std::uint32_t jostles = 0;
    /// For this much longer, the body drives those in its way along its route, because there was no room aside.
    double herds_for = 0;
    /// For this much longer, the body does not wait for its group, because it has been in the way.
    double hurries_for = 0;
    /// The body returns to within this distance of the goal at which it has arrived.
    double settled_at = 0;
    /// The exit of the transition that the body is at is kept free for it.
    bool holds_exit = false;
    std::unique_ptr<WingedFlight> wings;

    /// Whether it moves only to and fro, as one that is wedged may.
    [[nodiscard]] bool dithers() const { return dot(drift, drift) < 0.04 * dot(velocity, velocity); }
};

/// Measures an agent's progress, to detect that it is stuck.
struct JourneyProgress {
    /// The direction to the agent's waypoint at its last move.
    Vec3 direction;
    /// The distance gained in that direction, and the time spent, since the agent last made enough progress.
    double gain = 0;
    double seconds = 0;
    std::uint32_t tries = 0;
    /// How long agents that have settled at the goal have kept a solid body from getting nearer.
    double held_at_goal = 0;
    /// The least cost that a solid body has had left.
    double least_left = Bounds::infinity;
    /// What it had left when its goal moved or its route was cut. The change that follows is not its own doing.
    std::optional<double> left_before_rerouting;
    /// The seconds since the body, or any body that it touches directly or through others, set a new `least_left`.
    double no_nearer_for = 0;
    /// How many of those seconds it lost by giving way, by herding, or by being put back by the game.
    double jammed_for = 0;

    /// Begins to measure the gain again.
    void restart(std::uint32_t tries_so_far) {
        gain = seconds = 0;
        tries = tries_so_far;
    }
};

/// One agent of a crowd. While its waypoints are active and not `unchecked`, the straight line to the end of the
/// current leg can be flown. All code that moves an agent keeps that true, so moving along the line needs no test.
struct alignas(64) Agent {
    /// The id is 0 when the record is not in use.
    AgentId id = 0;
    std::uint32_t medium = no_medium;
    bool avoids = true;

    /// The position has yet to be tested against free space.
    bool unsettled = true;
    /// The agent is not in free space, and none is near.
    bool stranded = false;
    /// The world has changed since the waypoints were tested.
    bool unchecked = false;
    /// The destination has to be worked out again.
    bool aim_outdated = false;
    bool tracks_entity = false;
    /// Another member of the agent's group has the same target.
    bool shares_goal = false;

    bool leased = false;
    bool wants_plan = false;
    bool searching = false;
    bool in_review_queue = false;
    bool in_plan_queue = false;
    bool waits_for_lease = false;

    // The state as events have reported it so far.
    bool reported_moving = false;
    bool reported_sight = false;
    bool reported_guidance = false;

    // A large crowd's tick is bound by memory, so what every tick reads comes first.
    AgentView view;
    FreeSpace* space = nullptr;
    /// This is null for an agent that only follows its waypoints.
    std::unique_ptr<Body> body;
    double top_speed = 0;
    double arrival_distance = 0;
    /// The seconds until the next test of the line of sight to the goal.
    double sight_test_in = 0;
    /// How the agent swerved in the last tick; see `Steering::lateral`.
    Vec3 lateral;
    /// The membership's offset, as the group has turned it.
    Vec3 place;
    Membership membership;
    JourneyProgress progress;
    Waypoints waypoints;
    /// The free box that the agent was last found in, or empty. Moves within it need no ray.
    Bounds free_box;
    /// Where the agent was before the game moved it.
    std::optional<Vec3> displaced_from;
    /// The agent's cost model. It is null until the journey's first tick.
    std::shared_ptr<const Travel> travel;
    std::unique_ptr<JourneyData> journey;

    [[nodiscard]] bool acting() const { return view.state == JourneyState::acting; }
    [[nodiscard]] bool under_way() const {
        return view.state != JourneyState::idle && view.state != JourneyState::arrived &&
               view.state != JourneyState::stuck;
    }
    [[nodiscard]] bool winged() const { return body && body->wings; }
    [[nodiscard]] double radius() const { return view.profile->radius; }

    /// Moves the agent in a straight line, and sets its heading and its speed.
    void move_to(const Vec3& to, double seconds) {
        const Vec3 moved = to - std::exchange(view.position, to);
        if (moved == Vec3{}) return;
        view.facing = view.heading = moved / length(moved);
        view.speed = length(moved) / seconds;
    }
};

}  // namespace nav::detail
