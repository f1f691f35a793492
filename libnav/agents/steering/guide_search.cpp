#include "agents/steering/guide_search.h"

#include "base/failure.h"
#include "query/path/path_job.h"

namespace nav::detail {

namespace {

/// A target that moves is somewhere else for each agent that asks, so no two would share a field. This returns a recent
/// goal instead, where that is near enough to the agent's own.
Vec3 shared_goal(const Agent& agent, std::vector<Vec3>& recent) {
    constexpr std::size_t most_recent = 4;
    constexpr double tolerated_share = 0.07;
    const Vec3& goal = agent.journey->goal;
    for (const Vec3& known : recent) {
        if (distance(known, goal) <= tolerated_share * distance(agent.view.position, goal) &&
            agent.space->can_fly(agent, known, goal))
            return known;
    }
    recent.insert(recent.begin(), goal);
    recent.resize(std::min(recent.size(), most_recent));
    return goal;
}

}  // namespace

GuideSearch::GuideSearch() : job_(std::make_unique<PathJob>()) {}
GuideSearch::~GuideSearch() = default;

void GuideSearch::begin(const Agent& agent) {
    const FreeSpace& space = *agent.space;
    const JourneyData& journey = *agent.journey;
    world_ = space.snapshot();
    revision_ = space.state().revision;
    goal_ = journey.goal;
    done_ = false;
    field_.reset();
    legs_.clear();
    transitions_.clear();
    if (journey.needs_field || (journey.query.guide == Guide::flow_field && !journey.options.partial)) {
        choose_field(space.snapshot(), agent);
        legs_.push_back({agent.view.position, WaypointLeg::End::bend});
    } else {
        job_->begin(space.state(), agent.view.position, goal_, journey.options);
    }
}

/// A moving obstacle makes a field stale in every tick, so each queued agent would have to grow its own. Instead they
/// share one snapshot, provided that it is no older than their request. That gives the answer that they would have got
/// without waiting.
void GuideSearch::choose_field(const Snapshot& latest, const Agent& agent) {
    const FlowOptions options{.traveller = agent.journey->options.traveller};
    SharedFields& shared = fields_[agent.space];
    if (!shared.world || shared.world->revision() < agent.journey->asked_in) shared.world = latest;
    if (agent.journey->goal_moves) goal_ = shared_goal(agent, shared.goals);
    field_ = unwrap(shared.cache.acquire(*shared.world, goal_, options)).field;
    if (shared.world->revision() == revision_) return;
    const PathStatus status = field_->sample(agent.view.position).status;
    if (status == PathStatus::found || status == PathStatus::over_budget) {
        revision_ = shared.world->revision();
    } else {
        // Only the latest snapshot can show that there is no path.
        field_ = unwrap(FlowField::create(latest, goal_, options));
    }
}

void GuideSearch::forget_fields() {
    fields_.clear();
}

std::uint64_t GuideSearch::advance(std::uint64_t allowed) {
    return field_ ? advance_field(*field_, allowed) : advance_path(allowed);
}

std::uint64_t GuideSearch::advance_path(std::uint64_t allowed) {
    std::uint64_t work = 0;
    for (; work < allowed && !job_->done(); ++work) job_->advance(1, Step::node);
    if (!job_->done()) return work;
    Path path = job_->path();
    for (const Vec3& point : path.points) legs_.push_back({point, WaypointLeg::End::bend});
    if (!legs_.empty()) legs_.back().end = WaypointLeg::End::finish;
    for (const PathTransition& step : path.transitions) {
        legs_[step.point] = {step.from, WaypointLeg::End::transition};
        transitions_.push_back(static_cast<const Transition&>(step));
    }
    conclude(path.status);
    return work + 1 + path.stats.sight_tests / 4;
}

/// Reads all waypoints up to the goal at once, so that moving takes no samples, and only a change along them makes them
/// stale.
std::uint64_t GuideSearch::advance_field(FlowField& field, std::uint64_t allowed) {
    constexpr std::uint64_t sample_work = 3;
    std::uint64_t work = 0;
    while (work < allowed && !done_) {
        const Vec3 at = legs_.back().to;
        const FlowSample sample = field.sample(at);
        if (sample.status == PathStatus::over_budget) {
            work += field.grow(allowed - work, std::span(&at, 1));
        } else if (sample.status == PathStatus::found) {
            take_sample(sample);
        } else {
            legs_.clear();
            conclude(sample.status);
        }
        work += sample_work;
    }
    return work;
}

void GuideSearch::take_sample(const FlowSample& sample) {
    legs_.push_back({sample.waypoint, WaypointLeg::End::bend});
    if (sample.target == FlowTarget::goal) {
        legs_.back().end = WaypointLeg::End::finish;
        conclude(PathStatus::found);
    } else if (sample.target == FlowTarget::transition) {
        legs_.back().end = WaypointLeg::End::transition;
        legs_.push_back({sample.transition_to, WaypointLeg::End::bend});
        Transition& transition = transitions_.emplace_back(*sample.transition);
        transition.from = sample.transition_from;
        transition.to = sample.transition_to;
    }
}

void GuideSearch::conclude(PathStatus status) {
    status_ = status;
    done_ = true;
    world_.reset();
}

void GuideSearch::abandon() {
    world_.reset();
    for (auto& entry : fields_) entry.second.world.reset();
    field_.reset();
}

std::optional<Vec3> GuideSearch::finish() const {
    return legs_.empty() ? std::nullopt : std::optional(legs_.back().to);
}

Waypoints GuideSearch::take_waypoints(const Agent& agent) {
    const FreeSpace& space = *agent.space;
    // The first pass stores the cost from each leg's end to the next, and the second sums those from the back.
    std::uint32_t medium = agent.medium;
    auto transition = transitions_.begin();
    for (std::size_t i = 0; i + 1 < legs_.size(); ++i) {
        if (legs_[i].end == WaypointLeg::End::transition) {
            medium = space.medium_named(transition->to_medium);
            legs_[i].cost_after = (transition++)->cost;
        } else {
            const double line_cost = space.cost(*agent.travel, medium, legs_[i].to, legs_[i + 1].to);
            // Rounding can put a line that runs along a border on its wrong side.
            legs_[i].cost_after = line_cost == Travel::forbidden ? distance(legs_[i].to, legs_[i + 1].to) : line_cost;
        }
    }
    for (std::size_t i = legs_.size() - 1; i > 0; --i) legs_[i - 1].cost_after += legs_[i].cost_after;
    Waypoints waypoints;
    waypoints.follow(legs_, transitions_, goal_);
    return waypoints;
}

}  // namespace nav::detail
