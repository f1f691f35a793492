#include "agents/steering/pilot.h"

#include <numbers>

#include "base/failure.h"
#include "geometry/distance.h"

namespace nav::detail {
namespace {

/// A game moves a body straight from one tick's position to the next, so flights keep this many voxels to spare.
constexpr double flight_margin = 0.2;
/// The units of a tick's budget that one tried step uses.
constexpr std::uint64_t step_work = 4;
constexpr std::uint64_t most_steps_tried = 30'000;
/// Winged agents look this many seconds ahead for each other.
constexpr double evasion_horizon = 2.5;

Wings wings_of(const Agent& agent) {
    return {in_lattice_units(agent.body->wings->limits, agent.space->voxel_size()), up_of(agent.space->state())};
}

Airspace airspace_of(const Agent& agent) {
    return Airspace(agent.space->travel_of(agent), flight_margin);
}

/// Adds laps of the last circle until the flight lasts until `time`.
void circle_until(std::vector<Manoeuvre>& flight, double time) {
    Manoeuvre lap = flight.back();
    if (const double laps = std::ceil((time - end_time_of(flight)) / lap.duration); laps > 1) {
        append(flight, {0, lap.duration * (laps - 1), lap.start, {}, lap.spin});
    }
    while (end_time_of(flight) < time) append(flight, lap);
}

/// Returns the flight up to `time`, and on to where the body has the speed of its turns.
std::pair<std::vector<Manoeuvre>, Pose> branch_at(std::vector<Manoeuvre> flight, double time, const Wings& wings) {
    circle_until(flight, time);
    const Motion there = motion_at(flight, time);
    flight.resize(&manoeuvre_at(flight, time) - flight.data() + 1);
    flight.back().duration = time - flight.back().time;
    const Pose pose = wings.append_change_of_speed(there, flight);
    return {std::move(flight), pose};
}

/// Ends a flight with a circle, and returns when that begins, or nothing if there is no room.
std::optional<double> end_in_circle(std::vector<Manoeuvre>& flight, Pose pose, const Wings& wings, std::uint32_t medium,
                                    Airspace& space) {
    const std::optional<WingStep> circle = find_circle(wings, pose, medium, space);
    if (!circle) return std::nullopt;
    const double begins = end_time_of(flight);
    wings.append_step(pose, *circle, flight);
    return begins;
}

bool is_clear_from(const Agent& agent, std::span<const Manoeuvre> flight, double time) {
    Airspace space(agent.space->travel_of(agent));
    return std::ranges::all_of(flight, [&](const Manoeuvre& whole) {
        const double past = &whole == &flight.back() ? 0 : std::max(0.0, time - whole.time);
        return past >= whole.duration ||
               space.admits({0, whole.duration - past, whole.after(past), whole.acceleration, whole.spin},
                            {agent.medium, agent.medium});
    });
}

/// Calls `take(flight, circles_from)` for the clear ways to leave the flight now and circle, the soonest first, until
/// it returns true.
template <class Take>
bool find_escape(const Agent& agent, const Take& take) {
    const Wings wings = wings_of(agent);
    Airspace space = airspace_of(agent);
    const auto [before, pose] = branch_at(agent.body->wings->manoeuvres, agent.body->wings->clock, wings);
    for (const double straight : {0.0, 2 * wings.radius()}) {
        for (const double pitch : {0.0, wings.steepest(), -wings.steepest()}) {
            for (const double eighths : {0, -1, 1, -2, 2}) {
                const WingStep step{pitch, eighths * std::numbers::pi / 4, straight};
                if (!admits_step(wings, pose, step, {agent.medium, agent.medium}, space)) continue;
                std::vector<Manoeuvre> flight = before;
                Pose after = pose;
                wings.append_step(after, step, flight);
                const std::optional<double> begins = end_in_circle(flight, after, wings, agent.medium, space);
                if (begins && take(flight, *begins)) return true;
            }
        }
    }
    return false;
}

bool take_escape(WingedFlight& own, std::vector<Manoeuvre>& flight, double circles_from) {
    own.manoeuvres = std::move(flight);
    own.circles_from = circles_from;
    own.journey = 0;
    return true;
}

/// Returns the least gap, within the horizon, between an agent on `flight` and the others on theirs.
double least_gap(const Agent& agent, std::vector<Manoeuvre> flight, std::span<Agent* const> others) {
    constexpr int looks = 25;
    const double now = agent.body->wings->clock;
    circle_until(flight, now + evasion_horizon);
    double least = Bounds::infinity;
    for (const Agent* other : others) {
        const double reach =
            (agent.top_speed + other->top_speed) * evasion_horizon + 2 * (agent.radius() + other->radius());
        if (other == &agent || distance(agent.view.position, other->view.position) > reach) continue;
        const WingedFlight& theirs = *other->body->wings;
        Vec3 before = other->view.position - agent.view.position;
        for (int look = 1; look <= looks; ++look) {
            const double later = evasion_horizon * look / looks;
            const Vec3 apart =
                motion_at(theirs.manoeuvres, theirs.clock + later).position * other->space->voxel_size() -
                motion_at(flight, now + later).position * agent.space->voxel_size();
            least = std::min(
                least,
                distance_to_segment({}, std::exchange(before, apart), apart) / (agent.radius() + other->radius()) - 1);
        }
    }
    return least;
}

}  // namespace

std::unique_ptr<WingedFlight> Pilot::first_flight(const FreeSpace& space, const Vec3& position,
                                                  const std::optional<Vec3>& heading, const BodyLimits& limits) {
    const Wings wings(in_lattice_units(limits, space.voxel_size()), up_of(space.state()));
    Travel travel;
    travel.begin(space.state(), {});
    Airspace airspace(travel, flight_margin);
    auto flight = std::make_unique<WingedFlight>(WingedFlight{.limits = limits, .checked_in = space.state().revision});
    Pose pose = wings.pose_towards(position / space.voxel_size(), heading.value_or(Vec3{1, 0, 0}));
    for (int turns = heading ? 1 : 4; turns > 0; --turns, pose.heading = cross(wings.up(), pose.heading)) {
        if (end_in_circle(flight->manoeuvres, pose, wings, space.medium_at(position), airspace)) return flight;
    }
    fail_argument("a winged agent needs room for a level circle of radius {:.4g} where it starts",
                  wings.radius() * space.voxel_size());
}

void Pilot::start_over(Agent& agent) {
    agent.body->wings->journey = 0;
    if (search_ && search_->agent == agent.id) search_.reset();
    if (agent.waypoints.active()) planner_->replan(agent);
}

void Pilot::begin_search(Agent& agent) {
    const WingedFlight& own = *agent.body->wings;
    const Wings wings = wings_of(agent);
    const double size = agent.space->voxel_size();
    Course course{agent.waypoints.points(agent.view.position)};
    for (Vec3& point : course.points) point = point / size;
    course.points.resize(std::max<std::size_t>(course.points.size(), 2), course.points.back());
    course.mediums.assign(course.points.size(), agent.medium);

    auto [flight, pose] = branch_at(own.manoeuvres, own.clock + own.lead, wings);
    search_ = std::make_unique<Search>(Search{agent.space->snapshot(), agent.id, agent.journey->first_serial,
                                              course.points.back() * size, std::move(flight), own.clock + own.lead});
    search_->travel.begin(Access::state(search_->world), agent.journey->options.traveller);
    search_->steps.emplace(wings, Airspace(search_->travel, flight_margin), course, true).add_start(pose);
}

void Pilot::conclude_search(Agent& agent) {
    const std::unique_ptr<Search> search = std::move(search_);
    WingedFlight& own = *agent.body->wings;
    if (!search->steps || !search->steps->found()) return agents_->give_up(agent, PathStatus::unflyable);
    std::vector<double> borders;
    const Pose last = search->steps->append_flight(search->flight, borders);
    Airspace space(search->travel, flight_margin);
    const std::optional<double> arrival = end_in_circle(search->flight, last, wings_of(agent), agent.medium, space);
    const bool is_late = own.clock > search->leaves_at;
    own.lead = is_late ? 2 * (own.lead + own.clock - search->leaves_at) : WingedFlight().lead;
    if (is_late || !arrival || !is_clear_from(agent, search->flight, own.clock)) return start_over(agent);
    own.manoeuvres = std::move(search->flight);
    own.circles_from = own.arrives_at = *arrival;
    own.journey = search->journey;
    own.goal = search->goal;
}

void Pilot::work(std::uint64_t budget) {
    // A budget that is too small for a step is saved up.
    if (budget < step_work && is_busy()) {
        saved_up_ += std::max<std::uint64_t>(budget, 1);
        budget = saved_up_ < step_work ? 0 : std::exchange(saved_up_, 0);
    }

    while (budget >= step_work && is_busy()) {
        Agent* agent = agents_->find(search_ ? search_->agent : queue_.front());
        if (!search_) queue_.erase(queue_.begin());
        if (agent == nullptr || !agent->under_way() ||
            (search_ ? search_->journey != agent->journey->first_serial : !agent->waypoints.active())) {
            search_.reset();
            continue;
        }
        if (!search_) begin_search(*agent);
        WingedSearch& steps = search_->steps.value();
        const std::uint64_t tried = steps.advance(budget / step_work);
        budget -= tried * step_work;
        search_->work += tried;
        if (search_->work >= most_steps_tried || steps.done()) conclude_search(*agent);
    }
}

void Pilot::look_after(Agent& agent) {
    WingedFlight& own = *agent.body->wings;
    const auto escape = [&] {
        return find_escape(agent,
                           [&](std::vector<Manoeuvre>& flight, double from) { return take_escape(own, flight, from); });
    };
    if (own.checked_in != agent.space->state().revision) {
        // An agent that finds no way out looks again in the next tick.
        const bool was_clear = is_clear_from(agent, own.manoeuvres, own.clock);
        if (was_clear || escape()) own.checked_in = agent.space->state().revision;
        if (!was_clear) start_over(agent);
    }
    const bool is_searched = search_ && search_->agent == agent.id;
    const bool is_on_journey = agent.under_way() && own.journey == agent.journey->first_serial;
    if (is_on_journey) {
        const Vec3& goal = agent.view.destination;
        const bool has_drifted =
            distance(own.goal, goal) > std::max(agent.arrival_distance, 0.1 * distance(agent.view.position, goal));
        if (has_drifted || own.clock > own.arrives_at) start_over(agent);
    } else if (!agent.under_way() && own.clock < own.circles_from && own.clock >= own.evades_until) {
        if (escape()) own.evades_until = own.circles_from;
    } else if (agent.waypoints.active() && !is_searched && own.clock >= own.evades_until &&
               std::ranges::count(queue_, agent.id) == 0) {
        if (agent.waypoints.has_transitions()) return agents_->give_up(agent, PathStatus::unflyable);
        queue_.push_back(agent.id);
    }
}

void Pilot::evade(Agent& agent, std::span<Agent* const> others) {
    // A gap is in sums of the two radii.
    constexpr double safe_gap = 0.3;
    WingedFlight& own = *agent.body->wings;
    double best = least_gap(agent, own.manoeuvres, others);
    if (best >= safe_gap) return;
    std::optional<std::pair<std::vector<Manoeuvre>, double>> chosen;
    find_escape(agent, [&](const std::vector<Manoeuvre>& flight, double from) {
        if (const double gap = least_gap(agent, flight, others); gap > best + 0.05) {
            best = gap;
            chosen.emplace(flight, from);
        }
        return best >= 2 * safe_gap;
    });
    if (!chosen) return;
    take_escape(own, chosen->first, chosen->second);
    circle_until(own.manoeuvres, own.clock + evasion_horizon);
    own.evades_until = own.clock + evasion_horizon / 2;
    start_over(agent);
}

void Pilot::fly(std::span<Agent* const> winged, double seconds) {
    for (Agent* agent : winged) {
        look_after(*agent);
        circle_until(agent->body->wings->manoeuvres, agent->body->wings->clock + seconds + evasion_horizon);
    }
    for (Agent* agent : winged) {
        if (agent->avoids && winged.size() > 1) evade(*agent, winged);
    }
    for (Agent* agent : winged) {
        WingedFlight& own = *agent->body->wings;
        const double size = agent->space->voxel_size();
        circle_until(own.manoeuvres, own.clock + seconds);
        const Vec3 from = agent->view.position;
        const Motion next = motion_at(own.manoeuvres, own.clock + seconds);
        // An agent that the world has shut in halts, rather than fly into it.
        const bool is_shut_in =
            own.checked_in != agent->space->state().revision && !agent->space->clear(from, next.position * size);
        agent->body->velocity = is_shut_in ? Vec3{} : next.velocity * size;
        if (is_shut_in) continue;
        own.clock += seconds;
        agent->move_to(next.position * size, seconds);
        own.manoeuvres.erase(
            own.manoeuvres.begin(),
            own.manoeuvres.begin() + (&manoeuvre_at(own.manoeuvres, own.clock) - own.manoeuvres.data()));

        if (!agent->under_way() || own.journey != agent->journey->first_serial) continue;
        const Vec3& goal = agent->view.destination;
        const bool has_passed = own.clock >= own.arrives_at && distance(own.goal, goal) <= agent->arrival_distance;
        if (has_passed || (distance(agent->view.position, goal) <= agent->arrival_distance &&
                           agent->space->clear(agent->view.position, goal)))
            agents_->end_journey(*agent, JourneyState::arrived);
    }
}

}  // namespace nav::detail
