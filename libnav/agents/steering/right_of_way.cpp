// The members of `Bodies` that settle who gives way to whom. They change wishes, and move nobody.
#include <ranges>

#include "agents/steering/bodies.h"
#include "agents/steering/route_ahead.h"
#include "agents/steering/sides.h"
#include "base/split_mix.h"
#include "geometry/distance.h"

namespace nav::detail {
namespace {

/// Bodies in a file keep this share of the sum of their radii between them.
constexpr double gap_in_a_file = 0.2;
/// A body that has been unable to give way for this many seconds jostles, for the second number of them.
constexpr double wedging_time = 1;
constexpr double jostling_time = 0.4;

bool has_settled_at_goal_of(const Agent& settled, const Agent& coming) {
    return settled.view.arrived() && coming.view.sees_goal && coming.under_way() &&
           distance(settled.view.destination, coming.view.destination) <= coming.arrival_distance + coming.radius();
}

}  // namespace

void Bodies::decide(std::uint32_t number) {
    if (movers_[number].is_exit) grant_exit(number);
    if (std::exchange(movers_[number].is_decided, true) || (movers_[number].is_exit && movers_[number - 1].gives_way))
        return;
    // A body that only returns to its place drives nobody from theirs.
    if (!movers_[number].is_fixed && movers_[number].agent->view.arrived()) return;
    waiting_.assign(1, number);
    clear_ways(true);
    // The last of a file comes first, since each that backs off needs the one behind it to do so too.
    backing_.clear();
    for (const std::uint32_t member : std::views::reverse(waiting_)) {
        if (movers_[member].herder != nullptr && keep_back(member)) backing_.push_back(member);
        movers_[number].file_length += movers_[member].is_in_file ? 1 : 0;
    }
    waiting_.swap(backing_);
    clear_ways(false);
}

/// Each of `waiting_` makes those in its way yield, and they join it to do the same.
void Bodies::clear_ways(bool may_drive) {
    for (std::size_t next = 0; next < waiting_.size(); ++next) {
        for (const Nearness& near : neighbours_.of(waiting_[next])) {
            const Mover& mover = movers_[waiting_[next]];
            if (!(may_drive && mover.herder != nullptr && drive_ahead(mover, near))) {
                if (!send_aside(waiting_[next], near)) continue;
                movers_[near.other].herder = nullptr;
            }
            movers_[near.other].is_decided = movers_[near.other].gives_way = true;
            waiting_.push_back(near.other);
        }
    }
}

/// Changes a neighbour's wish if it is in the mover's way and has to give way. Returns whether it did.
bool Bodies::send_aside(std::size_t number, const Nearness& near) {
    Mover& mover = movers_[number];
    Mover& other = movers_[near.other];
    const Agent& yielding = *other.agent;
    const double speed = length(mover.wish);
    const double reach = 0.5 * std::min(mover.agent->radius(), yielding.radius()) +
                         (mover.is_exit ? 0 : 2 * length(mover.agent->body->velocity) * seconds_);
    // A body that cannot stop, and an exit, need all of their claims free.
    const bool insists = mover.is_exit || (mover.is_fixed && speed > 0);
    const double pressing = insists ? yielding.top_speed : dot(mover.wish, near.towards);
    if (near.gap > reach || other.is_fixed || pressing <= 0.05 * speed) return false;
    if (!mover.is_fixed && has_settled_at_goal_of(yielding, *mover.agent)) {
        // Those that have settled close up, and are not driven from their goal.
        const Vec3 inwards = yielding.view.destination - other.from;
        mover.meets_settled = true;
        if (!other.is_decided)
            other.wish = inwards * std::min(2.0, 0.5 * yielding.top_speed / (length(inwards) + yielding.radius()));
        return false;
    }
    if (other.is_decided || (!mover.gives_way && !insists && dot(other.wish, near.towards) >= pressing)) return false;

    Vec3 away = near.towards;
    if (speed > 0) {
        const Vec3 up = yielding.space->upright(yielding);
        const Vec3 side = across(across(near.towards, mover.wish / speed), up);
        away = direction_of(near.towards +
                            (length(side) > 0.05 ? direction_of(side) : side_of(mover.wish, up) * -1) * 0.7);
    }
    const Vec3 kept = other.wish - near.towards * std::min(0.0, dot(other.wish, near.towards));
    const double wanted = std::clamp(1.3 * pressing, 0.3 * yielding.top_speed, yielding.top_speed);
    other.wish = kept * 0.5 + away * std::max(0.0, wanted - dot(kept, away) * 0.5);
    return true;
}

/// Bodies that only step aside wedge each other in a narrow place. So one that is on the herder's route is sent along
/// it, and off it where there is room. Returns whether the neighbour was driven.
bool Bodies::drive_ahead(const Mover& mover, const Nearness& near) {
    Mover& other = movers_[near.other];
    const Agent& herder = *mover.herder;
    const Agent& driven = *other.agent;
    const double width = mover.agent->radius() + driven.radius();
    if (other.is_fixed || other.is_decided || near.gap > width / 2 || has_settled_at_goal_of(driven, herder))
        return false;
    const RouteAhead route(herder);
    const double lead = route.nearest_to(other.from, mover.lead, mover.lead + 3 * width);
    const Vec3 nearest = route.point_at(lead);
    const Vec3 up = driven.space->upright(driven);
    const Vec3 beside = across(other.from - nearest, up);
    if (lead <= mover.lead || length(beside) > 1.1 * width) return false;
    const Vec3 forward = direction_of(across(route.point_at(lead + width / 2) - nearest, up));
    if (forward == Vec3{}) return false;

    const Vec3 side = length(beside) > 0.05 * width ? direction_of(beside) : side_of(forward, up);
    Vec3 way = direction_of(forward + side * 0.4);
    other.is_in_file = !driven.space->can_head_for(driven, other.from + way * width);
    if (dot(other.wish, forward) > 0.5 * driven.top_speed) {
        way = direction_of(other.wish);
    } else {
        if (other.is_in_file) {
            const Vec3 aim = route.farthest_open_to(driven, lead, lead + 2 * width).value_or(nearest);
            way = direction_of(across(aim - other.from, up));
        }
        herder.body->herds_for = 2 * herding_time;
    }
    other.wish = way * driven.top_speed;
    other.herder = mover.herder;
    other.lead = lead;
    return true;
}

/// A body that followed close behind another in a file would wedge it at a bend, so it leaves a gap. Returns whether it
/// has to back off for that.
bool Bodies::keep_back(std::size_t number) {
    Mover& mover = movers_[number];
    const Agent& agent = *mover.agent;
    double pace = Bounds::infinity;
    for (const Nearness& near : neighbours_.of(number)) {
        const Mover& other = movers_[near.other];
        if (!other.is_in_file || other.herder != mover.herder || other.lead <= mover.lead) continue;
        const double wished = dot(other.wish, near.towards);
        const double parting = wished < 0 ? wished : std::max(0.0, dot(other.agent->body->velocity, near.towards));
        const double gap = gap_in_a_file * (agent.radius() + other.agent->radius());
        pace = std::min(pace, parting + (near.gap / gap - 1) * agent.top_speed);
    }
    if (pace >= 0) {
        if (pace < length(mover.wish)) mover.wish = direction_of(mover.wish) * pace;
        return false;
    }
    // Straight back from its own waypoint may be into a wall, so it backs along the route.
    const RouteAhead route(*mover.herder);
    const Vec3 onward =
        route.point_at(mover.lead + agent.radius()) - route.point_at(std::max(0.0, mover.lead - 2 * agent.radius()));
    mover.wish = direction_of(across(onward, agent.space->upright(agent))) * std::max(pace, -agent.top_speed);
    return true;
}

/// Three bodies can form an arch that no order of precedence undoes. Those that cannot give way shake it apart.
void Bodies::jostle(Mover& mover) const {
    const Agent& agent = *mover.agent;
    Body& body = *agent.body;
    if (mover.is_fixed) return;
    if (body.wedged_for <= wedging_time) {
        const bool is_still = dot(body.drift, body.drift) < 0.0025 * agent.top_speed * agent.top_speed;
        body.wedged_for = is_still ? body.wedged_for + (mover.gives_way ? seconds_ : 0) : 0;
        return;
    }
    SplitMix random(agent.id << 20 ^ body.jostles);
    const Vec3 direction{random.next() - 0.5, random.next() - 0.5, random.next() - 0.5};
    mover.wish = direction_of(across(direction, agent.space->upright(agent))) * (0.5 * agent.top_speed);
    body.wedged_for += seconds_;
    if (body.wedged_for <= wedging_time + jostling_time) return;
    body.wedged_for = 0;
    ++body.jostles;
}

}  // namespace nav::detail
