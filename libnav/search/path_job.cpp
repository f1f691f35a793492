#include "search/path_job.h"

#include "core/failure.h"
#include "search/forced_filter.h"
#include "search/waypoints.h"

namespace nav::detail {
namespace {

constexpr std::uint64_t never = std::numeric_limits<std::uint64_t>::max();

/// The point within reach that is nearest to `wanted`.
Place nearest_in_reach(const WorldState& world, const Reach& reach, const Place& member, const Vec3& wanted) {
    Place best = member;
    double least = distance(best.at, wanted);
    world.cells.for_each([&](Slot slot) {
        const Cell& cell = world.cells[slot];
        if (distance(nearest_in(bounds_of(cell.node()), wanted), wanted) >= least) return;
        for (std::uint32_t box = 0; box < cell.box_count(); ++box) {
            const Vec3 at = nearest_in(bounds_of(cell.box(box)).grown(-inset), wanted);
            if (distance(at, wanted) >= least || !reach.contains(world.component_of({slot, box}))) continue;
            least = distance(at, wanted);
            best = {{slot, box}, at};
        }
    });
    return best;
}

}  // namespace

void PathJob::begin(const WorldState& world, const Vec3& from, const Vec3& to, const PathOptions& options,
                    const SearchObserver* observer, Goal goal) {
    finder_ = nullptr;
    outcome_ = {};
    outcome_.revision = world.revision;
    route_.clear();
    straight_cost_ = Travel::forbidden;
    if (!is_finite(from) || !is_finite(to)) fail("the ends of a path must be finite");
    validate(options);
    task_.world = &world;
    task_.travel = &travel_;
    task_.short_cuts = &short_cuts_;
    task_.options = options;
    task_.stats = &outcome_.stats;
    task_.sees = &sees_;
    task_.observer = observer;
    goal_ = goal;
    from_ = from;
    to_ = to;
    force_filter(from);
    sees_.begin(world, task_.options.sight, outcome_.stats);
    travel_.begin(world, task_.options.traveller);
    if (!settle_ends() || !settle_goal()) return;
    short_cuts_.begin(travel_, [&](const Vec3& point) { return travel_.least_price(point, task_.goal.at); });
    if (!task_.options.straight_line || !try_straight_line()) start_search();
}

/// Returns false, with the status set, when there is nowhere to go.
bool PathJob::settle_goal() {
    const WorldState& world = *task_.world;
    const std::uint32_t wanted = world.component_of(task_.goal.box);
    stand_in_goal_ = false;
    if (world.component_of(task_.start.box) == wanted) return true;
    reach_.flood(travel_, task_.start.box);
    if (reach_.contains(wanted)) return true;
    outcome_.status = PathStatus::unreachable;
    stand_in_goal_ = true;
    if (task_.options.partial) task_.goal = nearest_in_reach(world, reach_, task_.start, task_.goal.at);
    return task_.options.partial;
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
    if (straight_cost_ > short_cuts_.best(start, travel_.least_price(start, goal)).remaining * (1 + 1e-9)) return false;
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

/// Returns false, with the status set, when an end has no place.
bool PathJob::settle_ends() {
    const WorldState& world = *task_.world;
    std::optional<Place> start = locate(world, from_);
    std::optional<Place> goal = locate(world, to_);
    const Whereabouts where = std::max(start ? Whereabouts::loaded : whereabouts(world, from_),
                                       goal ? Whereabouts::loaded : whereabouts(world, to_));
    if (where != Whereabouts::loaded) {
        outcome_.status = where == Whereabouts::outside ? PathStatus::outside : PathStatus::not_loaded;
        return false;
    }
    if (start && travel_.start_areas()[world.area_of(start->box)] == 0) start.reset();
    const auto settle = [&](std::optional<Place>& place, Vec3& point, double& moved, AreaMask allowed) {
        const auto snap = place ? std::nullopt : snapper_.snap(world, point, task_.options.snap, allowed);
        if (!snap) return;
        place = snap->place;
        moved = distance(point, place->at * world.agent.voxel_size);
        point = place->at * world.agent.voxel_size;
        outcome_.snap_unchecked = outcome_.snap_unchecked || snap->unchecked;
    };
    settle(start, from_, outcome_.start_moved, travel_.start_areas());
    if (start) settle(goal, to_, outcome_.goal_moved, travel_.open_areas());
    if (!start || !goal) {
        outcome_.status = start ? PathStatus::goal_blocked : PathStatus::start_blocked;
        return false;
    }
    task_.start = *start;
    task_.goal = *goal;
    return true;
}

void PathJob::start_search() {
    patience_ = never;
    if (goal_ == Goal::path && task_.options.algorithm != Algorithm::portal && travel_.plain()) {
        switch_to(octree_);
    } else if (goal_ == Goal::abstract_path || task_.options.hierarchy == Hierarchy::always) {
        switch_to(regions_);
    } else {
        if (task_.options.hierarchy == Hierarchy::automatic) patience_ = expansions_before_hierarchy(task_);
        switch_to(box_finder());
    }
}

Finder& PathJob::box_finder() {
    if (travel_.plain()) return boxes_;
    return weighted_boxes_;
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
        // Should the budget end among the regions, this is the partial path.
        if (task_.options.partial) box_finder().route(route_);
        switch_to(regions_);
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

/// When the regions arrive, the boxes take over.
Finder::Next PathJob::take_best() {
    const Finder::Next next = finder_->take_best();
    if (next != Finder::Next::arrived || finder_ != &regions_) return next;
    finder_ = &box_finder();
    if (travel_.plain()) {
        boxes_.begin(task_, &regions_);
    } else {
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
    } else if (finder_ == &weighted_boxes_ && goal_ == Goal::path && task_.options.algorithm != Algorithm::portal) {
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
    outcome_.status = status == PathStatus::found && stand_in_goal_ ? PathStatus::partial : status;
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
    if (!route_.points.empty() && search_arrived_) {
        pick_waypoints(travel_, route_, other_route_);
        publish_route(other_route_, path);
    }
    return {static_cast<const PathOutcome&>(path), std::move(path.points), length};
}

void PathJob::publish_route(const Route& route, Path& path) const {
    publish(travel_, route, from_, path.status == PathStatus::found ? std::optional(to_) : std::nullopt, path);
}

}  // namespace nav::detail
