#include "query/path/path_job.h"

#include "base/failure.h"
#include "query/graph/forced_filter.h"
#include "query/path/waypoints.h"

namespace nav::detail {
namespace {

constexpr std::uint64_t never = std::numeric_limits<std::uint64_t>::max();

}  // namespace

void PathJob::begin(const WorldState& world, const Vec3& from, const Vec3& to, const PathOptions& options,
                    const SearchObserver* observer, Goal goal) {
    finder_ = nullptr;
    outcome_ = {};
    world.stamp(outcome_);
    route_.clear();
    straight_cost_ = Travel::forbidden;
    if (!is_finite(from) || !is_finite(to)) fail_argument("the ends of a path must be finite");
    validate(options);
    task_.world = &world;
    task_.travel = &travel_;
    task_.short_cuts = &short_cuts_;
    task_.options = options;
    task_.stats = &outcome_.stats;
    task_.sees = &sees_;
    task_.observer = observer;
    goal_ = goal;
    force_filter(from);
    sees_.begin(world, task_.options.sight, outcome_.stats);
    travel_.begin(world, task_.options.traveller);
    if (!ends_.settle(travel_, from, to, task_.options, outcome_)) return;
    task_.start = ends_.start();
    task_.goal = ends_.goal();
    short_cuts_.begin(travel_, task_.start.at, task_.goal);
    if (!task_.options.straight_line || !try_straight_line()) start_search();
}

/// Returns whether that is the answer.
bool PathJob::try_straight_line() {
    const Vec3& start = task_.start.at;
    const Vec3& goal = task_.goal.at;
    const std::uint32_t medium = travel_.medium_of(task_.world->area_of(task_.start.box));
    if (medium != travel_.medium_of(task_.world->area_of(task_.goal.box))) return false;
    sees_.keep_to(travel_, medium);
    if (task_.start.box != task_.goal.box && !sees_(start, goal)) return false;
    straight_cost_ = sees_.price(start, goal);
    if (straight_cost_ > short_cuts_.best(start, task_.world->area_of(task_.start.box)).remaining * (1 + 1e-9))
        return false;
    take_straight_line();
    return true;
}

void PathJob::take_straight_line() {
    route_.assign(task_.start.at, task_.goal.at, travel_.medium_of(task_.world->area_of(task_.start.box)));
    conclude(PathStatus::found);
}

void PathJob::force_filter(const Vec3& from) {
    const Filter* filter = filter_forced_at(*task_.world, from);
    if (filter == nullptr) return;
    filter->apply_to(task_.options);
    outcome_.forced_filter = filter->name;
}

void PathJob::start_search() {
    patience_ = never;
    if (goal_ == Goal::path && task_.options.algorithm != Algorithm::portal && travel_.plain()) {
        switch_to(octree_);
    } else if (goal_ == Goal::abstract_path || task_.options.hierarchy == Hierarchy::always) {
        switch_to(regions_);
    } else {
        if (task_.options.hierarchy == Hierarchy::automatic) patience_ = expansions_before_hierarchy(task_);
        switch_to(may_be_plain() ? static_cast<Finder&>(boxes_) : weighted_boxes_);
    }
}

/// Most annotations are no concern of most queries. The plain search is faster, and gives up when one is.
bool PathJob::may_be_plain() const {
    const AreaId area = task_.world->area_of(task_.start.box);
    return area == task_.world->area_of(task_.goal.box) && travel_.rate(area) == 1 &&
           short_cuts_.by_short_cut(task_.start.at) >= distance(task_.start.at, task_.goal.at);
}

void PathJob::switch_to(Finder& finder) {
    finder_ = &finder;
    next_neighbour_ = neighbours_ = 0;
    finder.begin(task_);
}

void PathJob::advance(std::uint64_t count, Step step) {
    for (; count > 0 && !done(); --count) {
        if (next_neighbour_ == neighbours_ && !expand_next()) return;
        const std::size_t last = step == Step::node ? neighbours_ : std::min(neighbours_, next_neighbour_ + 1);
        finder_->examine(std::exchange(next_neighbour_, last), last);
    }
}

/// Returns false when the job is done.
bool PathJob::expand_next() {
    if (outcome_.stats.expanded == patience_) {
        patience_ = never;
        start_again_with(regions_);
    }
    const Finder::Next next = take_best();
    if (next == Finder::Next::exhausted) {
        // Only a chunk whose boxes contradict its octree gets here.
        route_.clear();
        conclude(PathStatus::unreachable);
    } else if (next == Finder::Next::arrived) {
        arrive();
        return !done() && expand_next();
    } else if (task_.options.budget != 0 && outcome_.stats.expanded >= task_.options.budget) {
        run_out();
    } else {
        ++outcome_.stats.expanded;
        next_neighbour_ = 0;
        neighbours_ = finder_->expand();
    }
    return !done();
}

void PathJob::start_again_with(Finder& finder) {
    // Should the budget end before the new search gets as far, this is the partial path.
    if (task_.options.partial) keep_best_partial();
    switch_to(finder);
}

/// When the regions arrive, the boxes take over. So does the weighted search, when the plain one will not do.
Finder::Next PathJob::take_best() {
    const Finder::Next next = finder_->take_best();
    if (next == Finder::Next::exhausted && finder_ == &boxes_ && !travel_.plain()) {
        start_again_with(weighted_boxes_);
    } else if (next != Finder::Next::arrived || finder_ != &regions_) {
        return next;
    } else if (travel_.plain()) {
        finder_ = &boxes_;
        boxes_.begin(task_, &regions_);
    } else {
        finder_ = &weighted_boxes_;
        weighted_boxes_.begin(task_, &regions_);
    }
    return finder_->take_best();
}

/// Concludes, or leaves the legs to an octree finder.
void PathJob::arrive() {
    if (goal_ == Goal::abstract_path && finder_ == &boxes_) {
        boxes_.rough_route(route_);
    } else {
        finder_->route(route_);
    }
    if (straight_cost_ != Travel::forbidden && straight_cost_ <= route_.cost(travel_) * (1 + 1e-9)) {
        take_straight_line();
    } else if (finder_ != &legs_ && !travel_.plain() && goal_ == Goal::path &&
               task_.options.algorithm != Algorithm::portal) {
        legs_.plan() = route_;
        route_.clear();
        patience_ = never;
        switch_to(legs_);
    } else {
        conclude(PathStatus::found);
    }
}

void PathJob::run_out() {
    if (straight_cost_ != Travel::forbidden) {
        take_straight_line();
        return;
    }
    if (task_.options.partial) keep_best_partial();
    conclude(task_.options.partial ? PathStatus::partial : PathStatus::over_budget);
}

void PathJob::keep_best_partial() {
    Route& earlier = other_route_;
    earlier = route_;
    finder_->route(route_);
    const auto short_by = [&](const Route& route) { return distance(route.points.back(), task_.goal.at); };
    if (!earlier.points.empty() && short_by(earlier) < short_by(route_)) route_ = earlier;
}

void PathJob::conclude(PathStatus status) {
    outcome_.status = status == PathStatus::found && ends_.goal_stands_in() ? PathStatus::partial : status;
    if (goal_ == Goal::path) builder_.finish(travel_, sees_, task_.options, route_);
    search_arrived_ = status == PathStatus::found && finder_ != nullptr;
    finder_ = nullptr;
}

Path PathJob::path() {
    Path path{outcome_};
    path.sight = task_.options.sight;
    if (!done()) {
        path.status = PathStatus::partial;
        finder_->route(other_route_);
        builder_.finish(travel_, sees_, task_.options, other_route_);
        // Looking must not show in the final answer.
        outcome_.stats = path.stats;
    }
    publish_route(done() ? route_ : other_route_, path);
    return path;
}

AbstractPath PathJob::abstract_path() {
    Path path{outcome_};
    publish_route(route_, path);
    const double length = path.length;
    const double cost = path.cost;
    if (!route_.points.empty() && search_arrived_) {
        pick_waypoints(travel_, route_, other_route_);
        publish_route(other_route_, path);
    }
    return {static_cast<const PathOutcome&>(path), std::move(path.points), length, cost};
}

void PathJob::publish_route(const Route& route, Path& path) const {
    publish(travel_, route, ends_.from(), path.status == PathStatus::found ? std::optional(ends_.to()) : std::nullopt,
            path);
}

}  // namespace nav::detail
