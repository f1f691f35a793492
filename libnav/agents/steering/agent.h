#pragma once

#include <memory>
#include <optional>

#include "agents/steering/course.h"
#include "nav/agents.h"

namespace nav::detail {

class Travel;

constexpr std::uint32_t no_medium = std::numeric_limits<std::uint32_t>::max();

/// The part of a journey that a tick seldom reads.
struct Errand {
    JourneyQuery query;
    /// The query's, as the last plan took them.
    PathOptions options;
    /// The one that it set off in, and may always return to.
    std::string first_medium;
    /// Where the target was when it was last looked at, and that point in free space.
    std::optional<Vec3> aimed_at;
    Vec3 goal;
    Instruction instruction;
    /// The world's revision when it asked for the plan that it wants.
    std::uint64_t asked_in = 0;
    /// A filter is forced on path searches from here that it cannot fly by. A flow field takes no filter.
    bool needs_field = false;
};

/// Tells whether an agent gets on.
struct Headway {
    /// The direction of its waypoint at its last move.
    Vec3 wish;
    /// How far it has got in that direction, and for how long it has tried, since it last made headway.
    double gain = 0;
    double seconds = 0;
    std::uint32_t tries = 0;
};

/// While its course is active and checked, the straight line to the end of the current leg can be flown. Whatever
/// moves an agent keeps that true, so flying along the line takes no test.
struct alignas(64) Agent {
    /// 0 when the record is not in use.
    AgentId id = 0;
    std::uint32_t medium = no_medium;
    bool avoids = true;

    /// Its position has yet to be tested against free space.
    bool unsettled = true;
    /// It is not in free space, and none is near.
    bool stranded = false;
    /// The world has changed since its course was tested.
    bool unchecked = false;
    /// Its destination has to be worked out again.
    bool aim_outdated = false;
    bool tracks_entity = false;
    /// Another member of its group has the same target.
    bool shares_goal = false;

    bool leased = false;
    bool wants_plan = false;
    bool searching = false;
    bool in_review_queue = false;
    bool in_plan_queue = false;
    bool waits_for_lease = false;

    // What the events have told so far.
    bool told_moving = false;
    bool told_sight = false;
    bool told_guidance = false;

    // A large crowd's tick is bound by memory, so what every tick reads comes first.
    AgentView view;
    double top_speed = 0;
    double arrival_distance = 0;
    /// Until it next looks for its goal.
    double look_in = 0;
    Membership membership;
    Headway headway;
    Course course;
    /// The free box that it was last found in, or empty.
    Bounds room;
    /// Where it was before the game moved it.
    std::optional<Vec3> displaced_from;
    /// Null until its journey is first looked at.
    std::shared_ptr<const Travel> travel;
    std::unique_ptr<Errand> errand;

    [[nodiscard]] bool acting() const { return view.state == JourneyState::acting; }
    [[nodiscard]] bool under_way() const {
        return view.state != JourneyState::idle && view.state != JourneyState::arrived &&
               view.state != JourneyState::stuck;
    }
    [[nodiscard]] Vec3 velocity() const { return view.heading * view.speed; }
};

}  // namespace nav::detail
