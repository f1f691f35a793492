#include "agents/steering/planner.h"

#include "agents/steering/groups.h"
#include "agents/steering/prefetch.h"
#include "base/failure.h"
#include "format/archive.h"

namespace nav::detail {
namespace {

/// An agent on a guide tests its line of sight to the goal at each bend, and also after this many seconds.
constexpr double sight_test_interval = 0.25;
/// A target may move by this share of its distance before a guide to it is planned again.
constexpr double tolerated_drift = 0.1;
constexpr std::uint64_t search_start_work = 10;
/// An agent that moved during its search tries to merge onto this many legs of the result.
constexpr int most_legs_to_merge_onto = 8;

}  // namespace

void Planner::ask_review(Agent& agent) {
    if (!std::exchange(agent.in_review_queue, true)) reviews_.push(agent.id);
}

void Planner::replan(Agent& agent) {
    agents_->drop_waypoints(agent);
    agents_->report_changes(agent);
    agents_->report(agent, AgentEvent::Kind::replanned);
    ask_review(agent);
}

/// An agent is stuck when its routes keep being cut before it gets any nearer, as between two doors that open in turn.
void Planner::replan_after_cut(Agent& agent) {
    JourneyData& journey = *agent.journey;
    if (clock_ - journey.last_cut_at >= options_->patience / 2 && !agent.tracks_entity && !agent.winged()) {
        const double left = cost_left(agent);
        journey.futile_routes =
            left < journey.left_when_cut[0] - agent.space->voxel_size() ? 0 : journey.futile_routes + 1;
        journey.left_when_cut = {journey.left_when_cut[1], left};
        journey.last_cut_at = clock_;
    }
    if (journey.futile_routes / 2 > options_->tries) return agents_->end_journey(agent, JourneyState::stuck);
    note_rerouting(agent);
    replan(agent);
}

void Planner::settle(Agent& agent) {
    agent.unsettled = false;
    const bool stays = agent.winged() || (agent.body && agent.body->external);
    if (agent.under_way() && !agent.travel) agent.space->set_cost_model(agent);
    if (stays) return;
    const Vec3 given = agent.view.position;
    const Vec3 last_seen = std::exchange(agent.displaced_from, std::nullopt).value_or(given);
    const AreaMask allowed = agent.space->areas_for(agent);
    std::optional<Vec3> free = agent.space->as_free(given, allowed);
    if (!free) free = agent.space->as_free(agent.space->on_ground(given, allowed), allowed);
    const PathStatus failure = free ? PathStatus::found : agent.space->why_not_free(given, PathStatus::start_blocked);
    agent.stranded = !free;
    if (failure == PathStatus::start_blocked) {
        free = agent.space->snap(given, agent.space->escape_distance(given), allowed);
    }
    if (!free) {
        if (agent.under_way()) agents_->give_up(agent, failure);
        return;
    }
    agent.stranded = false;
    agent.view.position = *free;
    if (agent.body && agent.medium == no_medium) agent.space->set_medium(agent, agent.space->medium_at(*free));
    if (!agent.under_way() || *free == last_seen) return;
    if (!agent.waypoints.active()) {
        ask_review(agent);
    } else if (!rejoin(agent, last_seen)) {
        replan(agent);
    }
}

bool Planner::rejoin(Agent& agent, const Vec3& last_seen) {
    Waypoints& waypoints = agent.waypoints;
    const Vec3& at = agent.view.position;
    // Where costs vary, a straight line from far off the leg may cost more than a new path.
    if (!agent.travel->plain() && distance(at, last_seen) > 4 * agent.space->voxel_size()) return false;
    if (waypoints.on_detour() && agent.space->can_fly(agent, at, waypoints.next().to)) waypoints.advance();
    if (agent.space->can_fly(agent, at, waypoints.leg().to)) return true;
    if (waypoints.on_detour()) return false;
    // A walker's leg may graze its band. Going back to where it has only just set off would repeat that for ever.
    if (agent.space->upright(agent) != Vec3{} && distance(last_seen, waypoints.origin()) < agent.space->voxel_size())
        return false;
    for (const Vec3& by : {last_seen, waypoints.origin()}) {
        if (!agent.space->can_fly(agent, at, by)) continue;
        const double cost = agent.space->cost(agent, by, waypoints.leg().to);
        waypoints.take_detour(by, cost == Travel::forbidden ? distance(by, waypoints.leg().to) : cost);
        agent.view.sees_goal = false;
        return true;
    }
    return false;
}

void Planner::begin_tick(double seconds) {
    clock_ += seconds;
    reviews_.reserve(agents_->records().size());
}

void Planner::review_within(WorkBudget& budget) {
    while (!reviews_.empty()) {
        Agent* agent = agents_->find(reviews_.front());
        const bool is_due = agent != nullptr && agent->under_way() && !agent->stranded;
        if (is_due && !budget.has_room(1 + (agent->unchecked ? agent->waypoints.legs_left() : 0) +
                                       (agent->aim_outdated ? snap_work : 0)))
            return;
        reviews_.pop();
        agents_->prefetch(AgentTable::record_of(reviews_.front()), sizeof(Agent));
        if (agent != nullptr) agent->in_review_queue = false;
        if (is_due) review(*agent, budget);
    }
}

void Planner::review(Agent& agent, WorkBudget& budget) {
    budget.spend(1);
    agent.sight_test_in = sight_test_interval;
    // The pilot tests the flight of a winged agent, which does not keep to its waypoints.
    if (std::exchange(agent.unchecked, false) && agent.waypoints.active() && !agent.winged()) {
        const Vec3 from = agent.acting() ? agent.waypoints.leg().to : agent.view.position;
        const auto is_as_planned = [&](const Vec3& a, const Vec3& b) {
            return !agent.space->worsened_since(agent.journey->checked_in, a, b);
        };
        const auto has_same_terms = [&](const Transition& step) { return is_as_planned(step.from, step.from); };
        budget.spend(agent.waypoints.legs_left());
        if (!agent.waypoints.still_open(agent.space->state(), from, is_as_planned, has_same_terms))
            replan_after_cut(agent);
        if (!agent.under_way()) return;
    }
    if (agent.unsettled && !agent.acting()) settle(agent);
    if (agent.stranded) return;
    const PathStatus status = agent.aim_outdated ? goal_tracker_.aim(agent, budget) : PathStatus::found;
    if (status != PathStatus::found) {
        // The agent's previous goal must not be used again.
        agent.aim_outdated = true;
        agents_->give_up(agent, status);
    } else if (!agent.acting()) {
        choose_waypoints(agent);
    }
}

void Planner::choose_waypoints(Agent& agent) {
    const Waypoints& waypoints = agent.waypoints;
    if (agent.view.sees_goal && waypoints.leg().to == agent.view.destination) return;
    // The goal is seldom in the cache, and can be fetched while the line is tested.
    const Vec3& goal = agent.journey->goal;
    prefetch_memory(&goal);
    if (goal_tracker_.sees_goal(agent)) {
        agents_->fly_direct(agent);
        return;
    }
    agent.view.sees_goal = false;
    const bool serves = (agent.view.has_guidance || waypoints.on_detour()) &&
                        distance(waypoints.goal(), goal) <= tolerated_drift * distance(agent.view.position, goal);
    if (serves || agent.searching) return;
    if (!std::exchange(agent.wants_plan, true)) agent.journey->asked_in = agent.space->revision();
    if (!std::exchange(agent.in_plan_queue, true)) plans_.push(agent.id);
}

void Planner::search_within(WorkBudget& budget) {
    while (true) {
        Agent* agent = agents_->find(searcher_);
        const bool resumes = agent != nullptr && agent->searching;
        if (!resumes) {
            searcher_ = 0;
            if (has_searches() && !budget.has_room(search_start_work)) return;
            agent = next_to_search();
            if (agent == nullptr) return search_.abandon();
            budget.spend(search_start_work);
        }
        try {
            if (!resumes) search_.begin(*agent);
            search_.advance(budget);
        } catch (const Failure&) {
            agents_->give_up(*agent, PathStatus::cancelled);
            throw;
        }
        const bool must_test = search_.revision() != agent->space->revision();
        if (!search_.done() || !budget.try_spend((must_test ? search_.leg_count() : 0) +
                                                 std::min<std::size_t>(search_.leg_count(), most_legs_to_merge_onto)))
            return;
        adopt(*agent);
    }
}

void Planner::transfer(Archive& archive, SavedSnapshots& snapshots) {
    archive(clock_, reviews_, plans_, lease_queue_, searcher_);
    search_.transfer(archive, snapshots);
}

/// Returns the next agent to search for, and gives it a lease. Returns null when no waiting agent can have one.
Agent* Planner::next_to_search() {
    while (true) {
        AgentQueue& queue = agents_->has_free_lease() && !lease_queue_.empty() ? lease_queue_ : plans_;
        if (queue.empty()) return nullptr;
        Agent* agent = agents_->find(queue.pop());
        if (agent == nullptr) continue;
        agent->in_plan_queue = agent->waits_for_lease =
            agent->wants_plan && !agent->leased && !agents_->has_free_lease();
        if (agent->waits_for_lease) {
            lease_queue_.push(agent->id);
        } else if (std::exchange(agent->wants_plan, false)) {
            agent->searching = true;
            searcher_ = agent->id;
            agents_->take_lease(*agent);
            agent->space->set_cost_model(*agent);
            return agent;
        }
    }
}

void Planner::adopt(Agent& agent) {
    const bool world_changed = search_.revision() != agent.space->revision();
    if (world_changed || search_.goal() != agent.journey->goal) ask_review(agent);
    const std::optional<Vec3> finish = search_.finish();
    const auto short_by = [&](const Vec3& point) { return distance(point, search_.goal()); };
    if (!finish || (search_.status() == PathStatus::partial &&
                    short_by(*finish) > short_by(agent.view.position) - agent.space->voxel_size())) {
        agents_->give_up(agent, search_.status());
        return;
    }
    Waypoints waypoints = search_.take_waypoints(agent);
    // A leg that has only become dearer is kept, or a long search would never keep up with a drifting modifier.
    const auto is_allowed = [&](const Vec3& a, const Vec3& b) {
        if (!agent.space->worsened_since(search_.revision(), a, b)) return true;
        return agent.space->cost(*agent.travel, agent.space->medium_at(lerp(a, b, 0.5)), a, b) != Travel::forbidden;
    };
    const auto has_same_terms = [&](const Transition& step) {
        return !agent.space->worsened_since(search_.revision(), step.from, step.from);
    };
    if (!merge_onto(agent, waypoints) ||
        (world_changed &&
         !waypoints.still_open(agent.space->state(), agent.view.position, is_allowed, has_same_terms))) {
        // The agent stops, so that the next search starts where the agent really is.
        agents_->cancel_plan(agent);
        replan(agent);
        return;
    }
    if (agent.waypoints.active()) agents_->report(agent, AgentEvent::Kind::replanned);
    agent.waypoints = std::move(waypoints);
    agent.searching = agent.unchecked = agent.view.sees_goal = false;
    agent.view.has_guidance = true;
    agent.view.state = JourneyState::moving;
    agent.view.status = search_.status();
}

/// An agent may have moved since its search began. This skips to the cheapest leg that it can see, and returns whether
/// there is one.
bool Planner::merge_onto(const Agent& agent, Waypoints& waypoints) {
    const Vec3& at = agent.view.position;
    if (at == waypoints.leg().to) return true;
    Waypoints ahead = waypoints;
    double least = Travel::forbidden;
    const bool keeps_shape = has_preferences(agent.journey->options);
    for (int tried = 0; tried < most_legs_to_merge_onto; ++tried) {
        const double cost = agent.space->cost(agent, at, ahead.leg().to) + ahead.leg().cost_after;
        if (cost < least && agent.space->clear(at, ahead.leg().to)) {
            least = cost;
            waypoints = ahead;
        }
        if (ahead.leg().end != WaypointLeg::End::bend) break;
        // A route with preferences is not the shortest, so only the bends that lie behind the agent are skipped.
        const bool lies_ahead = tried > 0 && dot(ahead.leg().to - at, ahead.leg().to - ahead.origin()) > 0;
        if (keeps_shape && lies_ahead && least != Travel::forbidden) break;
        ahead.advance();
    }
    return least != Travel::forbidden;
}

}  // namespace nav::detail
