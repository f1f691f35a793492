#include "agents/steering/planner.h"

#include "base/failure.h"

namespace nav::detail {
namespace {

/// In seconds: how often an agent on a guide looks for its goal, besides at each bend.
constexpr double look_interval = 0.25;
/// A target may move by this share of its distance before a guide to it is planned again.
constexpr double tolerated_drift = 0.1;
constexpr std::uint64_t search_start_work = 10;
/// How many legs of a new course an agent that has flown on tries to join.
constexpr int most_legs_to_board = 8;

}  // namespace

void Planner::ask_review(Agent& agent) {
    if (!std::exchange(agent.in_review_queue, true)) reviews_.push(agent.id);
}

void Planner::replan(Agent& agent) {
    roster_->drop_course(agent);
    roster_->report_changes(agent);
    roster_->report(agent, AgentEvent::Kind::replanned);
    ask_review(agent);
}

void Planner::settle(Agent& agent) {
    agent.unsettled = false;
    if (agent.under_way() && !agent.travel) space_->set_terms(agent);
    const Vec3 given = agent.view.position;
    const Vec3 last_seen = std::exchange(agent.displaced_from, std::nullopt).value_or(given);
    const AreaMask allowed = space_->areas_for(agent);
    std::optional<Vec3> free = space_->as_free(given, allowed);
    const PathStatus failure = free ? PathStatus::found : space_->why_not_free(given, PathStatus::start_blocked);
    agent.stranded = !free;
    if (failure == PathStatus::start_blocked) {
        spent_ += snap_work;
        free = space_->snap(given, space_->way_out(given), allowed);
    }
    if (!free) {
        if (agent.under_way()) roster_->give_up(agent, failure);
        return;
    }
    agent.stranded = false;
    agent.view.position = *free;
    if (!agent.under_way() || *free == last_seen) return;
    if (!agent.course.active()) {
        ask_review(agent);
    } else if (!rejoin(agent, last_seen)) {
        replan(agent);
    }
}

/// Returns whether it can go on with its course, having been moved from `last_seen`.
bool Planner::rejoin(Agent& agent, const Vec3& last_seen) {
    Course& course = agent.course;
    const Vec3& at = agent.view.position;
    // From elsewhere, a line may be dearer than a route.
    if (!agent.travel->plain() && distance(at, last_seen) > 4 * space_->voxel_size()) return false;
    if (course.on_detour() && space_->can_fly(agent, at, course.next().to)) course.advance();
    if (space_->can_fly(agent, at, course.leg().to)) return true;
    if (course.on_detour()) return false;
    for (const Vec3& by : {last_seen, course.origin()}) {
        if (!space_->can_fly(agent, at, by)) continue;
        course.take_detour(by, distance(by, course.leg().to));
        agent.view.sees_goal = false;
        return true;
    }
    return false;
}

void Planner::work(const Snapshot& world, std::uint64_t budget) {
    reviews_.reserve(roster_->records().size());
    if (budget == 0) budget = std::numeric_limits<std::uint64_t>::max() / 2;
    // Each kind of work gets a turn, however little is left.
    review_until(world, std::max(budget / 2, spent_ + 1));
    search_until(std::max(budget, spent_ + 1));
    review_until(world, budget);
    spent_ = 0;
}

void Planner::review_until(const Snapshot& world, std::uint64_t limit) {
    while (spent_ < limit && !reviews_.empty()) {
        Agent* agent = roster_->find(reviews_.pop());
        roster_->prefetch(Roster::record_of(reviews_.front()), sizeof(Agent));
        if (agent == nullptr) continue;
        agent->in_review_queue = false;
        if (agent->under_way() && !agent->stranded) review(*agent, world);
    }
}

void Planner::review(Agent& agent, const Snapshot& world) {
    ++spent_;
    agent.look_in = look_interval;
    if (std::exchange(agent.unchecked, false) && agent.course.active()) {
        const Vec3 from = agent.acting() ? agent.course.leg().to : agent.view.position;
        if (!agent.course.holds(*space_, from, spent_)) replan(agent);
    }
    if (agent.unsettled && !agent.acting()) settle(agent);
    if (agent.stranded) return;
    const PathStatus status = agent.aim_outdated ? sighting_.aim(agent, world, spent_) : PathStatus::found;
    if (status != PathStatus::found) {
        // Its last goal must not be used again.
        agent.aim_outdated = true;
        roster_->give_up(agent, status);
    } else if (!agent.acting()) {
        choose_course(agent);
    }
}

void Planner::choose_course(Agent& agent) {
    const Course& course = agent.course;
    if (agent.view.sees_goal && course.leg().to == agent.view.destination) return;
    // It is seldom in the cache, and can be on its way while the line is tested.
    const Vec3& goal = agent.errand->goal;
    __builtin_prefetch(&goal);
    if (sighting_.sees_goal(agent)) {
        roster_->fly_direct(agent);
        return;
    }
    agent.view.sees_goal = false;
    const bool serves = (agent.view.has_guidance || course.on_detour()) &&
                        distance(course.goal(), goal) <= tolerated_drift * distance(agent.view.position, goal);
    if (serves || agent.searching) return;
    if (!std::exchange(agent.wants_plan, true)) agent.errand->asked_in = space_->state().revision;
    if (!std::exchange(agent.in_plan_queue, true)) plans_.push(agent.id);
}

void Planner::search_until(std::uint64_t limit) {
    while (spent_ < limit) {
        Agent* agent = roster_->find(searcher_);
        const bool resumes = agent != nullptr && agent->searching;
        if (!resumes) agent = next_to_search();
        if (agent == nullptr) {
            router_.abandon();
            return;
        }
        try {
            if (!resumes) router_.begin(*space_, *agent);
            spent_ += router_.advance(limit - spent_) + (resumes ? 0 : search_start_work);
        } catch (const Failure&) {
            roster_->give_up(*agent, PathStatus::cancelled);
            throw;
        }
        if (router_.done()) adopt(*agent);
    }
}

/// Gives it a lease. Null when nobody can have one.
Agent* Planner::next_to_search() {
    while (true) {
        AgentQueue& queue = roster_->has_free_lease() && !lease_line_.empty() ? lease_line_ : plans_;
        if (queue.empty()) return nullptr;
        Agent* agent = roster_->find(queue.pop());
        if (agent == nullptr) continue;
        agent->in_plan_queue = agent->waits_for_lease =
            agent->wants_plan && !agent->leased && !roster_->has_free_lease();
        if (agent->waits_for_lease) {
            lease_line_.push(agent->id);
        } else if (std::exchange(agent->wants_plan, false)) {
            agent->searching = true;
            searcher_ = agent->id;
            roster_->take_lease(*agent);
            space_->set_terms(*agent);
            return agent;
        }
    }
}

void Planner::adopt(Agent& agent) {
    const bool world_changed = router_.revision() != space_->state().revision;
    if (world_changed || router_.goal() != agent.errand->goal) ask_review(agent);
    const std::optional<Vec3> finish = router_.finish();
    const auto short_by = [&](const Vec3& point) { return distance(point, router_.goal()); };
    if (!finish || (router_.status() == PathStatus::partial &&
                    short_by(*finish) > short_by(agent.view.position) - space_->voxel_size())) {
        roster_->give_up(agent, router_.status());
        return;
    }
    Course course = router_.take_course(*space_, agent);
    if (!board(agent, course) || (world_changed && !course.holds(*space_, agent.view.position, spent_))) {
        // It holds still for the next search, which then starts where it is.
        roster_->cancel_plan(agent);
        replan(agent);
        return;
    }
    if (agent.course.active()) roster_->report(agent, AgentEvent::Kind::replanned);
    agent.course = std::move(course);
    agent.searching = agent.unchecked = agent.view.sees_goal = false;
    agent.view.has_guidance = true;
    agent.view.state = JourneyState::moving;
    agent.view.status = router_.status();
}

/// An agent may have flown on since its search began. Returns whether it can get onto the course.
bool Planner::board(const Agent& agent, Course& course) {
    const Vec3& at = agent.view.position;
    if (at == course.leg().to) return true;
    Course ahead = course;
    double least = Travel::forbidden;
    for (int tried = 0; tried < most_legs_to_board; ++tried) {
        ++spent_;
        const double cost = space_->price(agent, at, ahead.leg().to) + ahead.leg().rest;
        if (cost < least && space_->clear(at, ahead.leg().to)) {
            least = cost;
            course = ahead;
        }
        if (ahead.leg().end != CourseLeg::End::bend) break;
        ahead.advance();
    }
    return least != Travel::forbidden;
}

}  // namespace nav::detail
