#include "agents/steering/pilot.h"

#include <numbers>

#include "agents/motion/archived_types.h"
#include "agents/steering/escapes.h"
#include "agents/steering/saved_snapshots.h"
#include "base/failure.h"
#include "geometry/distance.h"
#include "query/path/staleness.h"

namespace nav::detail {
namespace {

/// The units of a tick's budget that one tried step uses.
constexpr std::uint64_t step_work = 4;
constexpr std::uint64_t most_steps_tried = 30'000;
/// Winged agents look this many seconds ahead for each other.
constexpr double evasion_horizon = 2.5;

/// Beginning a search and testing its flight each take about this many units.
constexpr std::uint64_t flight_search_end_work = 10;

/// A search cannot start from a border, or from beyond one that the agent has yet to cross.
bool is_near_crossing(const WingedFlight& own) {
    return std::ranges::any_of(own.crossings, [&](const WingedFlight::Crossing& crossing) {
        return crossing.time > own.clock - 0.25 &&
               crossing.time < own.clock + own.lead + own.limits.speed / own.limits.acceleration;
    });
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
    auto flight = std::make_unique<WingedFlight>(WingedFlight{.limits = limits, .checked_in = space.revision()});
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
    const Path path = agent.waypoints.as_path(agent.view.position);
    Course course = courses_of(path, Airspace(*agent.travel)).front();
    course.keeps_shape = has_preferences(agent.journey->options);
    if (path.transitions.empty()) course.mediums.assign(course.points.size(), agent.medium);
    const auto link = std::ranges::find_if(path.transitions, [](const Transition& step) { return !step.link.empty(); });

    Branch branch = branch_at(agent, own.clock + own.lead);
    search_ = std::make_unique<Search>(
        Search{.world = agent.space->snapshot(),
               .agent = agent.id,
               .journey = agent.journey->first_serial,
               .goal = path.points.back(),
               .flight = std::move(branch.flight),
               .leaves_at = own.clock + own.lead,
               .traveller = agent.journey->options.traveller,
               .course = std::move(course),
               .transitions = {path.transitions.begin(), link == path.transitions.end() ? link : link + 1},
               .start = branch.pose});
    prepare_steps(agent);
}

void Pilot::prepare_steps(const Agent& agent) {
    search_->travel.begin(Access::state(search_->world), search_->traveller);
    search_->steps.emplace(wings_of(agent), Airspace(search_->travel, flight_margin), search_->course, true)
        .add_start(search_->start);
}

void Pilot::conclude_search(Agent& agent) {
    const std::unique_ptr<Search> search = std::move(search_);
    WingedFlight& own = *agent.body->wings;
    const auto give_up = [&] {
        agents_->give_up(agent, PathStatus::unflyable);
        // What has changed during the search may have opened a way.
        if (search->world.revision() != agent.space->state().revision ||
            distance(search->goal, agent.view.destination) > agent.arrival_distance + length(agent.place))
            planner_->ask_review(agent);
    };
    if (!search->steps || !search->steps->found()) return give_up();

    std::vector<double> borders;
    const Pose last = search->steps->append_flight(search->flight, borders);
    Airspace space(search->travel, flight_margin);
    const Wings wings = wings_of(agent);
    const std::optional<double> arrival =
        end_in_circle(search->flight, last, wings, search->course.mediums.back(), space);
    const std::size_t behind = std::min<std::size_t>(own.crossed, 1);
    const auto passed = std::span(own.crossings).subspan(own.crossed - behind, behind);
    std::vector<WingedFlight::Crossing> crossings(passed.begin(), passed.end());
    for (std::size_t i = 0; i < std::min(borders.size(), search->transitions.size()); ++i)
        crossings.push_back({borders[i], search->transitions[i]});

    const bool is_late = own.clock > search->leaves_at;
    own.lead = is_late ? 2 * (own.lead + own.clock - search->leaves_at) : WingedFlight().lead;
    if (is_late || !arrival || !is_clear_ahead(agent, search->flight, crossings)) return start_over(agent);
    const bool ends_at_link = !search->transitions.empty() && !search->transitions.back().link.empty();
    const Vec3 velocity = wings.direction_of(last) * wings.speed();
    if (ends_at_link && !escape_from_link(agent, search->transitions.back(), velocity)) return give_up();

    take_escape(own, {std::move(search->flight), *arrival});
    own.arrives_at = *arrival;
    own.journey = search->journey;
    own.goal = search->goal;
    own.crossings = std::move(crossings);
    own.crossed = behind;
    own.link_velocity = velocity;
    own.ends_at_link = ends_at_link;
    if (ends_at_link) own.link = search->transitions.back();
}

void Pilot::work(WorkBudget& budget) {
    while (is_busy()) {
        Agent* agent = agents_->find(search_ ? search_->agent : queue_.front());
        const bool is_wanted = agent != nullptr && agent->winged() && agent->under_way() &&
                               (search_ ? search_->journey == agent->journey->first_serial
                                        : agent->waypoints.active() && !is_near_crossing(*agent->body->wings));
        if (!search_) {
            if (is_wanted && !budget.try_spend(flight_search_end_work)) return;
            queue_.erase(queue_.begin());
            if (is_wanted) begin_search(*agent);
        }
        if (!is_wanted) {
            search_.reset();
            continue;
        }
        WingedSearch& steps = search_->steps.value();
        while (search_->work < most_steps_tried && !steps.done()) {
            if (!budget.try_spend(step_work)) return;
            steps.advance(1);
            ++search_->work;
        }
        if (!budget.try_spend(flight_search_end_work)) return;
        conclude_search(*agent);
    }
}

void Pilot::transfer(Archive& archive, SavedSnapshots& snapshots) {
    const Agent* agent = search_ ? agents_->find(search_->agent) : nullptr;
    AgentId id = agent != nullptr ? agent->id : 0;
    archive(queue_, id);
    if (id == 0) return;
    agent = agents_->find(id);
    archive.require(agent != nullptr && agent->winged(), "a search for a flight");
    if (!search_) search_ = std::make_unique<Search>(Search{agent->space->snapshot(), id});
    Search& search = *search_;
    snapshots.transfer(search.world);
    Course& course = search.course;
    std::vector<std::string> mediums;
    mediums.reserve(course.mediums.size());
    for (const std::uint32_t medium : course.mediums) mediums.push_back(agent->space->state().areas->mediums()[medium]);
    archive(search.journey, search.goal, search.flight, search.leaves_at, search.work, search.traveller, course.points,
            mediums, course.borders, search.transitions, search.start.at, search.start.heading, search.start.pitch,
            course.keeps_shape);
    if (!archive.is_reading()) return;
    archive.require(course.points.size() > 1 && mediums.size() == course.points.size() && !search.flight.empty() &&
                        search.work <= most_steps_tried && std::abs(search.start.pitch) < 2 &&
                        std::abs(length(search.start.heading) - 1) < 1e-3,
                    "a search for a flight");
    for (const std::string& medium : mediums) course.mediums.push_back(agent->space->medium_named(medium));
    prepare_steps(*agent);
    search.steps.value().advance(search.work);
}

void Pilot::look_after(Agent& agent) {
    WingedFlight& own = *agent.body->wings;
    const auto escape = [&] {
        std::optional<Escape> found = find_escape(agent, branch_at(agent, own.clock));
        if (!found) return false;
        take_escape(own, *std::move(found));
        return true;
    };
    if (own.checked_in != agent.space->revision()) {
        // An agent that finds no way out looks again in the next tick.
        const bool was_clear = is_clear_ahead(agent, own.manoeuvres, own.crossings);
        if (was_clear || escape()) own.checked_in = agent.space->revision();
        if (own.link && !still_works(agent.space->state(), *own.link)) own.link.reset();
        if (!was_clear) start_over(agent);
    }

    const bool is_searched = search_ && search_->agent == agent.id;
    const bool is_on_journey = agent.under_way() && own.journey == agent.journey->first_serial;
    if (is_on_journey) {
        const Vec3& goal = agent.view.destination;
        const bool has_drifted =
            distance(own.goal, goal) > std::max(agent.arrival_distance, 0.1 * distance(agent.view.position, goal));
        if (!agent.acting() && (has_drifted || (own.clock > own.arrives_at && !own.link))) start_over(agent);
    } else if (!agent.under_way() && own.clock < own.circles_from && own.clock >= own.evades_until) {
        if (escape()) own.evades_until = own.circles_from;
    } else if (agent.waypoints.active() && !agent.acting() && !is_searched && own.clock >= own.evades_until &&
               !is_near_crossing(own) && std::ranges::count(queue_, agent.id) == 0) {
        queue_.push_back(agent.id);
    }
}

/// Issues the instructions for the transitions that the agent has come to.
void Pilot::pass_transitions(Agent& agent) {
    WingedFlight& own = *agent.body->wings;
    const bool is_on_journey = agent.under_way() && own.journey == agent.journey->first_serial;
    const auto instruct = [&](const Transition& transition) {
        if (agent.acting()) agents_->report(agent, AgentEvent::Kind::action_cancelled);
        agents_->begin_action(agent, transition);
    };
    for (; own.crossed < own.crossings.size() && own.crossings[own.crossed].time <= own.clock; ++own.crossed) {
        const Transition& transition = own.crossings[own.crossed].transition;
        if (const std::uint32_t medium = agent.space->medium_named(transition.to_medium); medium != no_medium)
            agent.space->set_medium(agent, medium);
        if (is_on_journey && agent.waypoints.active()) {
            instruct(transition);
        } else if (agent.under_way()) {
            // The plans so far start in the medium that the agent has left.
            agents_->cancel_plan(agent);
            start_over(agent);
            planner_->ask_review(agent);
        }
    }
    if (!own.link || own.clock < own.arrives_at) return;
    const Transition link = *std::exchange(own.link, std::nullopt);
    if (is_on_journey && agent.waypoints.active()) instruct(link);
}

bool Pilot::complete(Agent& agent) {
    WingedFlight& own = *agent.body->wings;
    const Transition& transition = agent.view.action->transition;
    const bool is_link = !transition.link.empty();
    if (is_link) {
        std::optional<Escape> onward =
            escape_from_link(agent, transition, motion_at(own.manoeuvres, own.clock).velocity);
        if (!onward) onward = escape_from_link(agent, transition, own.link_velocity);
        if (!onward) {
            start_over(agent);
            return false;
        }
        own = {.limits = own.limits, .checked_in = agent.space->revision()};
        take_escape(own, *std::move(onward));
        agent.view.position = transition.to;
        agent.space->set_medium(agent, agent.space->medium_named(transition.to_medium));
    }
    agent.view.action = nullptr;
    agent.view.state = JourneyState::moving;
    agents_->report(agent, AgentEvent::Kind::action_completed);
    if (is_link) agents_->drop_waypoints(agent);
    planner_->ask_review(agent);
    return true;
}

void Pilot::evade(Agent& agent, std::span<Agent* const> others) {
    // A gap is in sums of the two radii.
    constexpr double safe_gap = 0.3;
    WingedFlight& own = *agent.body->wings;
    double best = least_gap(agent, own.manoeuvres, others);
    if (best >= safe_gap) return;
    std::optional<Escape> chosen;
    find_escape(agent, branch_at(agent, own.clock), [&](const Escape& escape) {
        if (const double gap = least_gap(agent, escape.flight, others); gap > best + 0.05) {
            best = gap;
            chosen = escape;
        }
        return best >= 2 * safe_gap;
    });
    if (!chosen) return;
    take_escape(own, *std::move(chosen));
    circle_until(own.manoeuvres, own.clock + evasion_horizon);
    own.evades_until = own.clock + evasion_horizon / 2;
    // An agent that waits at a link can be taken through it from wherever it circles.
    if (!agent.acting() || agent.view.action->transition.link.empty()) start_over(agent);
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
            own.checked_in != agent->space->revision() && !agent->space->clear(from, next.position * size);
        agent->body->velocity = is_shut_in ? Vec3{} : next.velocity * size;
        if (is_shut_in) continue;
        own.clock += seconds;
        agent->move_to(next.position * size, seconds);
        own.manoeuvres.erase(
            own.manoeuvres.begin(),
            own.manoeuvres.begin() + (&manoeuvre_at(own.manoeuvres, own.clock) - own.manoeuvres.data()));

        pass_transitions(*agent);
        if (!agent->under_way() || own.journey != agent->journey->first_serial) continue;
        const Vec3& goal = agent->view.destination;
        const bool has_passed =
            own.clock >= own.arrives_at && !own.ends_at_link && distance(own.goal, goal) <= agent->arrival_distance;
        if (has_passed || (distance(agent->view.position, goal) <= agent->arrival_distance &&
                           agent->space->clear(agent->view.position, goal)))
            agents_->end_journey(*agent, JourneyState::arrived);
    }
}

}  // namespace nav::detail
