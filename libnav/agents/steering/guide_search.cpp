#include "agents/steering/guide_search.h"

#include "agents/motion/archived_types.h"
#include "agents/steering/saved_snapshots.h"
#include "base/failure.h"
#include "query/graph/draping.h"
#include "query/path/path_job.h"

namespace nav::detail {
namespace {

/// An agent near a bend cuts across to the waypoint after it. These extra waypoints, ever farther from each bend, bring
/// it back to the route soon, however fast it flies.
std::vector<WaypointLeg> with_waypoints_after_bends(std::span<const WaypointLeg> legs, double voxel_size) {
    std::vector<WaypointLeg> divided;
    for (std::size_t i = 0; i < legs.size(); ++i) {
        divided.push_back(legs[i]);
        if (legs[i].end != WaypointLeg::End::bend || i + 1 == legs.size()) continue;
        const double span = distance(legs[i].to, legs[i + 1].to) / voxel_size;
        for (const double voxels : {6.0, 18.0, 54.0}) {
            if (1.5 * voxels < span)
                divided.push_back({lerp(legs[i].to, legs[i + 1].to, voxels / span), WaypointLeg::End::bend});
        }
    }
    return divided;
}

}  // namespace

GuideSearch::GuideSearch() : job_(std::make_unique<PathJob>()) {}
GuideSearch::~GuideSearch() = default;

void GuideSearch::begin(const Agent& agent) {
    const FreeSpace& space = *agent.space;
    const JourneyData& journey = *agent.journey;
    done_ = true;
    legs_.clear();
    transitions_.clear();
    // A flow field has neither partial paths nor preferences.
    const bool needs_path = journey.options.partial || has_preferences(journey.options);
    uses_field_ = journey.needs_field || (journey.query.guide == Guide::flow_field && !needs_path);
    if (uses_field_) {
        fields_.choose(agent);
        revision_ = fields_.current().revision;
        goal_ = fields_.current().goal;
        legs_.push_back({agent.view.position, WaypointLeg::End::bend});
    } else {
        world_ = space.snapshot();
        revision_ = space.revision();
        std::tie(start_, goal_, options_) = std::tie(agent.view.position, journey.goal, journey.options);
        expanded_ = routes_made_ = 0;
        job_->begin(space.state(), start_, goal_, options_);
    }
    done_ = false;
}

void GuideSearch::advance(WorkBudget& budget) {
    if (!done_) uses_field_ ? advance_field(budget) : advance_path(budget);
}

void GuideSearch::advance_path(WorkBudget& budget) {
    while (!job_->done()) {
        const std::uint64_t expanded = job_->search(budget.left());
        budget.spend(expanded);
        expanded_ += expanded;
        if (job_->done()) break;
        // Tightening a route takes a few sight tests for each node on it.
        if (!job_->has_route_to_make() || !budget.try_spend(5 + expanded_ / 8)) return;
        job_->make_route();
        ++routes_made_;
    }

    Path path = job_->path();
    for (const Vec3& point : path.points) legs_.push_back({point, WaypointLeg::End::bend});
    if (!legs_.empty()) legs_.back().end = WaypointLeg::End::finish;
    for (const PathTransition& step : path.transitions) {
        legs_[step.point] = {step.from, WaypointLeg::End::transition};
        transitions_.push_back(static_cast<const Transition&>(step));
    }
    if (has_preferences(options_)) legs_ = with_waypoints_after_bends(legs_, world_.value().agent().voxel_size);
    conclude(path.status);
}

/// Reads all waypoints up to the goal at once, so that moving takes no samples, and only a change along them makes them
/// stale.
void GuideSearch::advance_field(WorkBudget& budget) {
    constexpr std::uint64_t sample_work = 3;
    SharedFields::Entry& shared = fields_.current();
    while (!done_ && budget.left() > 0) {
        const Vec3 at = legs_.back().to;
        const FlowSample sample = shared.field.sample(at);
        if (sample.status == PathStatus::over_budget) {
            const std::uint64_t grown = shared.field.grow(budget.left(), std::span(&at, 1));
            shared.grown += grown;
            budget.spend(std::max<std::uint64_t>(grown, 1));
        } else if (sample.status != PathStatus::found) {
            legs_.clear();
            conclude(sample.status);
        } else if (budget.try_spend(sample_work)) {
            take_sample(sample);
        } else {
            return;
        }
    }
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
    done_ = true;
    legs_.clear();
    transitions_.clear();
    world_.reset();
    fields_.forget_outdated();
}

void GuideSearch::transfer(Archive& archive, SavedSnapshots& snapshots) {
    fields_.transfer(archive, snapshots);
    std::string profile = world_ ? world_->agent().name : "";
    archive(uses_field_, start_, options_, expanded_, routes_made_, done_, status_, revision_, goal_, legs_,
            transitions_, profile);
    archive.require(has_transition_for_each(legs_, transitions_.size()) &&
                        (done_ ? legs_.empty() || legs_.back().end == WaypointLeg::End::finish
                               : (uses_field_ ? !legs_.empty() && !fields_.empty() : legs_.empty())),
                    "a search");
    if (done_ || uses_field_) return;
    Snapshot world = world_ ? *world_ : snapshots.present(profile);
    snapshots.transfer(world);
    if (!archive.is_reading()) return;
    job_->begin(Access::state(world_.emplace(world)), start_, goal_, options_);
    std::uint64_t left = expanded_;
    for (std::uint32_t made = 0; made < routes_made_ && !job_->done(); ++made) {
        left -= job_->search(left + 1);
        job_->make_route();
    }
    job_->search(left);
}

std::optional<Vec3> GuideSearch::finish() const {
    return legs_.empty() ? std::nullopt : std::optional(legs_.back().to);
}

/// A flow field's waypoints lie anywhere in the ground's band. Draping may use the latest snapshot, since the legs are
/// tested again if that is not the field's.
void GuideSearch::drape_legs(const Agent& agent) {
    const double size = agent.space->voxel_size();
    std::vector<WaypointLeg> laid;
    Route route{.first_medium = agent.medium};
    auto transition = transitions_.begin();
    for (const WaypointLeg& leg : legs_) {
        if (route.points.empty()) laid.push_back({leg.to, WaypointLeg::End::bend});
        route.points.push_back(leg.to / size);
        if (leg.end == WaypointLeg::End::bend) continue;
        const std::vector<Vec3> points = Draper().drape(*agent.travel, route).points;
        for (std::size_t i = 1; i + 1 < points.size(); ++i) laid.push_back({points[i] * size, WaypointLeg::End::bend});
        laid.push_back(leg);
        if (leg.end == WaypointLeg::End::transition)
            route = {.first_medium = agent.space->medium_named((transition++)->to_medium)};
    }
    legs_ = std::move(laid);
}

Waypoints GuideSearch::take_waypoints(const Agent& agent) {
    const FreeSpace& space = *agent.space;
    if (uses_field_ && space.profile().walk) drape_legs(agent);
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
