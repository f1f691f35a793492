#include "agents/steering/router.h"

#include "base/failure.h"
#include "query/path/path_job.h"

namespace nav::detail {

Router::Router() : job_(std::make_unique<PathJob>()) {}
Router::~Router() = default;

void Router::begin(const Airspace& space, const Agent& agent) {
    const Errand& errand = *agent.errand;
    world_ = space.snapshot();
    revision_ = space.state().revision;
    goal_ = errand.goal;
    done_ = false;
    field_.reset();
    legs_.clear();
    transitions_.clear();
    if (errand.needs_field || (errand.query.guide == Guide::flow_field && !errand.options.partial)) {
        choose_field(space.snapshot(), agent);
        legs_.push_back({agent.view.position, CourseLeg::End::bend});
    } else {
        job_->begin(space.state(), agent.view.position, goal_, errand.options);
    }
}

/// An obstacle that keeps moving makes a field stale in every tick, and each agent in line would have to grow its own.
/// So all keep to one snapshot, if that is no older than their asking: it gives what they would have got at once.
void Router::choose_field(const Snapshot& latest, const Agent& agent) {
    const FlowOptions options{.traveller = agent.errand->options.traveller};
    if (!fields_world_ || fields_world_->revision() < agent.errand->asked_in) fields_world_ = latest;
    field_ = unwrap(fields_.acquire(*fields_world_, goal_, options)).field;
    if (fields_world_->revision() == revision_) return;
    const PathStatus status = field_->sample(agent.view.position).status;
    if (status == PathStatus::found || status == PathStatus::over_budget) {
        revision_ = fields_world_->revision();
    } else {
        // Only the latest can tell that there is no way.
        field_ = unwrap(FlowField::create(latest, goal_, options));
    }
}

void Router::forget_fields() {
    fields_ = FlowCache();
    fields_world_.reset();
}

std::uint64_t Router::advance(std::uint64_t allowed) {
    return field_ ? advance_field(*field_, allowed) : advance_path(allowed);
}

std::uint64_t Router::advance_path(std::uint64_t allowed) {
    std::uint64_t work = 0;
    for (; work < allowed && !job_->done(); ++work) job_->advance(1, Step::node);
    if (!job_->done()) return work;
    Path path = job_->path();
    for (const Vec3& point : path.points) legs_.push_back({point, CourseLeg::End::bend});
    if (!legs_.empty()) legs_.back().end = CourseLeg::End::finish;
    for (const PathTransition& step : path.transitions) {
        legs_[step.point] = {step.from, CourseLeg::End::transition};
        transitions_.push_back(static_cast<const Transition&>(step));
    }
    conclude(path.status);
    return work + 1 + path.stats.sight_tests / 4;
}

/// Reads the whole way ahead, so that flying it takes no samples, and only a change on that way makes it stale.
std::uint64_t Router::advance_field(FlowField& field, std::uint64_t allowed) {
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

void Router::take_sample(const FlowSample& sample) {
    legs_.push_back({sample.waypoint, CourseLeg::End::bend});
    if (sample.target == FlowTarget::goal) {
        legs_.back().end = CourseLeg::End::finish;
        conclude(PathStatus::found);
    } else if (sample.target == FlowTarget::transition) {
        legs_.back().end = CourseLeg::End::transition;
        legs_.push_back({sample.transition_to, CourseLeg::End::bend});
        Transition& transition = transitions_.emplace_back(*sample.transition);
        transition.from = sample.transition_from;
        transition.to = sample.transition_to;
    }
}

void Router::conclude(PathStatus status) {
    status_ = status;
    done_ = true;
    world_.reset();
}

void Router::abandon() {
    world_.reset();
    fields_world_.reset();
    field_.reset();
}

std::optional<Vec3> Router::finish() const {
    return legs_.empty() ? std::nullopt : std::optional(legs_.back().to);
}

Course Router::take_course(const Airspace& space, const Agent& agent) {
    // First the cost of getting from each leg's end to the next, then the sums.
    std::uint32_t medium = agent.medium;
    auto transition = transitions_.begin();
    for (std::size_t i = 0; i + 1 < legs_.size(); ++i) {
        if (legs_[i].end == CourseLeg::End::transition) {
            medium = space.medium_named(transition->to_medium);
            legs_[i].rest = (transition++)->cost;
        } else {
            const double price = space.price(*agent.travel, medium, legs_[i].to, legs_[i + 1].to);
            // Rounding can put a line that runs along a border on its wrong side.
            legs_[i].rest = price == Travel::forbidden ? distance(legs_[i].to, legs_[i + 1].to) : price;
        }
    }
    for (std::size_t i = legs_.size() - 1; i > 0; --i) legs_[i - 1].rest += legs_[i].rest;
    Course course;
    course.follow(legs_, transitions_, goal_);
    return course;
}

}  // namespace nav::detail
