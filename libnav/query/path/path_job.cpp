#include "query/path/path_job.h"

#include "base/failure.h"
#include "query/path/portal/hierarchy_choice.h"
#include "query/path/waypoints.h"

namespace nav::detail {
namespace {

constexpr std::uint64_t never = std::numeric_limits<std::uint64_t>::max();
/// A route through the core strays a few voxels from the best, which shows on a short one. So a search walks all boxes
/// if its route may cost less than this many voxels of flight.
constexpr double short_route = 64;

}  // namespace

void PathJob::begin(const WorldState& world, const Vec3& from, const Vec3& to, const PathOptions& options,
                    const SearchObserver* observer, Goal goal) {
    phase_ = Phase::done;
    finder_ = nullptr;
    outcome_ = {};
    world.stamp(outcome_);
    route_.clear();
    straight_cost_ = Travel::forbidden;
    if (!is_finite(from) || !is_finite(to)) fail_argument("the ends of a path must be finite");
    from_ = from;
    to_ = to;
    goal_ = goal;
    task_.world = &world;
    task_.travel = &travel_;
    task_.short_cuts = &short_cuts_;
    task_.options = options;
    task_.stats = &outcome_.stats;
    task_.sees = &sees_;
    task_.observer = observer;
    if (const Filter* forced = begin_query(world, from, task_.options, travel_)) outcome_.forced_filter = forced->name;
    sees_.begin(world, task_.options.sight, outcome_.stats);

    Phase phase = Phase::settle_ends;
    while (phase != Phase::expand_node && phase != Phase::done) phase = run_phase(phase, Step::node);
    phase_ = phase;
}

void PathJob::advance(std::uint64_t count, Step step) {
    while (count > 0 && !done()) {
        if (phase_ == Phase::examine_neighbours) --count;
        phase_ = run_phase(phase_, step);
    }
}

std::uint64_t PathJob::search(std::uint64_t count) {
    std::uint64_t expanded = 0;
    while (expanded < count && !done() && !has_route_to_make()) {
        if (phase_ == Phase::examine_neighbours) ++expanded;
        phase_ = run_phase(phase_, Step::node);
    }
    return expanded;
}

void PathJob::make_route() {
    while (has_route_to_make()) phase_ = run_phase(phase_, Step::node);
}

inline PathJob::Phase PathJob::run_phase(Phase phase, Step step) {
    switch (phase) {
        case Phase::settle_ends:
            return settle_ends();
        case Phase::try_straight_line:
            return try_straight_line();
        case Phase::choose_finder:
            return choose_finder();
        case Phase::expand_node:
            return expand_node();
        case Phase::examine_neighbours:
            return examine_neighbours(step);
        case Phase::take_route:
            return take_route();
        case Phase::post_process:
            return post_process();
        case Phase::done:
            break;
    }
    return Phase::done;
}

PathJob::Phase PathJob::settle_ends() {
    if (!ends_.settle(travel_, from_, to_, task_.options, outcome_)) return Phase::done;
    task_.start = *ends_.start().place;
    task_.goal = *ends_.goal().place;
    short_cuts_.begin(travel_, task_.start.at, task_.goal, task_.options.budget);
    return task_.options.straight_line ? Phase::try_straight_line : Phase::choose_finder;
}

PathJob::Phase PathJob::try_straight_line() {
    const Place& start = task_.start;
    const Place& goal = task_.goal;
    if (travel_.medium_at(start.box) != travel_.medium_at(goal.box)) return Phase::choose_finder;
    sees_.keep_to(travel_, travel_.medium_at(start.box));
    if (start.box != goal.box && !sees_(start.at, goal.at)) return Phase::choose_finder;
    straight_cost_ = travel_.flight_cost(start.at, goal.at, travel_.medium_at(start.box));
    const double least_cost = short_cuts_.best(start.at, task_.world->area_of(start.box)).remaining;
    return straight_cost_ > least_cost * (1 + 1e-9) ? Phase::choose_finder : take_straight_line();
}

PathJob::Phase PathJob::choose_finder() {
    hierarchy_threshold_ = never;
    guide_ = nullptr;
    plain_suffices_ = may_be_plain();
    task_.walks_slivers =
        std::min(distance(task_.start.at, task_.goal.at), short_cuts_.by_short_cut(task_.start.at)) < short_route;
    if (wants_octree_finder() && travel_.plain()) {
        switch_to(octree_);
    } else if (goal_ == Goal::abstract_path || task_.options.hierarchy == Hierarchy::always) {
        switch_to(regions_);
    } else {
        if (task_.options.hierarchy == Hierarchy::automatic) hierarchy_threshold_ = first_hierarchy_check(task_);
        if (plain_suffices_ && keeps_to_ground(task_.world->agent)) {
            switch_to(floor_plan_);
        } else {
            search_boxes();
        }
    }
    return Phase::expand_node;
}

PathJob::Phase PathJob::expand_node() {
    if (outcome_.stats.expanded == hierarchy_threshold_) {
        // The weighted search has no second front, and no measure of its progress.
        const bool pays = finder_ == &weighted_boxes_ ||
                          hierarchy_pays(task_, finder_ == &boxes_ ? boxes_.progress() : floor_plan_.progress());
        hierarchy_threshold_ = pays ? never : 2 * hierarchy_threshold_;
        if (pays) start_again_with(regions_);
    }
    const Finder::Next next = take_best();
    if (next == Finder::Next::arrived) return Phase::take_route;
    if (next == Finder::Next::exhausted) {
        // The ends are connected, so only a chunk whose boxes contradict its octree gets here.
        route_.clear();
        return conclude(PathStatus::unreachable);
    }
    if (task_.options.budget != 0 && outcome_.stats.expanded >= task_.options.budget) return end_of_budget();
    ++outcome_.stats.expanded;
    next_neighbour_ = 0;
    neighbours_ = finder_->expand();
    return Phase::examine_neighbours;
}

inline PathJob::Phase PathJob::examine_neighbours(Step step) {
    const std::size_t last = step == Step::node ? neighbours_ : std::min(neighbours_, next_neighbour_ + 1);
    finder_->examine(std::exchange(next_neighbour_, last), last);
    return last == neighbours_ ? Phase::expand_node : Phase::examine_neighbours;
}

PathJob::Phase PathJob::take_route() {
    if (goal_ == Goal::abstract_path && finder_ == &boxes_) {
        boxes_.rough_route(route_);
    } else {
        finder_->route(route_);
    }
    if (straight_cost_ != Travel::forbidden && straight_cost_ <= route_.cost(travel_) * (1 + 1e-9))
        return take_straight_line();
    if (finder_ == &legs_ || travel_.plain() || !wants_octree_finder()) return conclude(PathStatus::found);
    // Among areas and links, the portal finder's route is only the plan that the octree finder follows.
    legs_.plan() = route_;
    route_.clear();
    hierarchy_threshold_ = never;
    switch_to(legs_);
    return Phase::expand_node;
}

PathJob::Phase PathJob::post_process() {
    post_processor_.apply(travel_, sees_, task_.options, route_);
    return Phase::done;
}

bool PathJob::wants_octree_finder() const {
    return goal_ == Goal::path && task_.options.algorithm != Algorithm::portal;
}

/// Most queries meet no area or link. The plain search is faster, and gives up when it meets one that matters.
bool PathJob::may_be_plain() const {
    const AreaId area = task_.world->area_of(task_.start.box);
    return area == task_.world->area_of(task_.goal.box) && travel_.multiplier(area) == 1 &&
           short_cuts_.by_short_cut(task_.start.at) >= distance(task_.start.at, task_.goal.at);
}

void PathJob::switch_to(Finder& finder) {
    finder_ = &finder;
    finder.begin(task_);
}

void PathJob::search_boxes() {
    if (plain_suffices_) {
        finder_ = &boxes_;
        boxes_.begin(task_, guide_);
    } else {
        finder_ = &weighted_boxes_;
        weighted_boxes_.begin(task_, guide_);
    }
}

void PathJob::start_again_with(Finder& finder) {
    // If the budget ends before the new search gets as far, the old search gives the partial path.
    if (task_.options.partial) keep_best_partial();
    switch_to(finder);
}

/// When the search of a floor plan gives up, that over boxes starts afresh, and after that one the weighted search.
/// Once the region search has a route, a search over boxes follows it.
Finder::Next PathJob::take_best() {
    for (;;) {
        const Finder::Next next = finder_->take_best();
        if (next == Finder::Next::exhausted && (finder_ == &floor_plan_ || (finder_ == &boxes_ && !travel_.plain()))) {
            if (task_.options.partial) keep_best_partial();
            plain_suffices_ = finder_ == &floor_plan_;
        } else if (next == Finder::Next::arrived && finder_ == &regions_) {
            guide_ = &regions_;
        } else {
            return next;
        }
        search_boxes();
    }
}

PathJob::Phase PathJob::end_of_budget() {
    if (straight_cost_ != Travel::forbidden) return take_straight_line();
    if (task_.options.partial) keep_best_partial();
    return conclude(task_.options.partial ? PathStatus::partial : PathStatus::over_budget);
}

PathJob::Phase PathJob::take_straight_line() {
    route_.assign(task_.start.at, task_.goal.at, travel_.medium_at(task_.start.box));
    return conclude(PathStatus::found);
}

PathJob::Phase PathJob::conclude(PathStatus status) {
    outcome_.status = status == PathStatus::found && ends_.goal_stands_in() ? PathStatus::partial : status;
    found_after_search_ = status == PathStatus::found && finder_ != nullptr;
    return goal_ == Goal::path ? Phase::post_process : Phase::done;
}

void PathJob::keep_best_partial() {
    Route& earlier = other_route_;
    earlier = route_;
    finder_->route(route_);
    const auto short_by = [&](const Route& route) { return distance(route.points.back(), task_.goal.at); };
    if (!earlier.points.empty() && short_by(earlier) < short_by(route_)) route_ = earlier;
}

Path PathJob::path() {
    Path path{outcome_};
    path.sight = task_.world->agent.walk ? Sight::octree : task_.options.sight;
    if (!done()) {
        path.status = PathStatus::partial;
        finder_->route(other_route_);
        post_processor_.apply(travel_, sees_, task_.options, other_route_);
        // The sight tests for this partial path must not count in the final answer.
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
    if (!route_.points.empty() && found_after_search_) {
        pick_waypoints(travel_, route_, other_route_);
        other_route_.is_outline = true;
        publish_route(other_route_, path);
    }
    return {static_cast<const PathOutcome&>(path), std::move(path.points), length, cost};
}

void PathJob::publish_route(const Route& route, Path& path) {
    const bool whole = path.status == PathStatus::found;
    publish(travel_, route, ends_.start().point, whole ? std::optional(ends_.goal().point) : std::nullopt, draper_,
            path);
}

}  // namespace nav::detail
