#include "search/path_job.h"

#include "core/failure.h"
#include "search/forced_filter.h"

namespace nav::detail {
namespace {

constexpr std::uint64_t never = std::numeric_limits<std::uint64_t>::max();

/// The point of a component that is nearest to `wanted`.
Place nearest_in_component(const WorldState& world, const Place& member, const Vec3& wanted) {
    const std::uint32_t component = world.component_of(member.box);
    Place best = member;
    double least = distance(best.at, wanted);
    world.cells.for_each([&](Slot slot) {
        const Cell& cell = world.cells[slot];
        if (distance(nearest_in(bounds_of(cell.node()), wanted), wanted) >= least) return;
        for (std::uint32_t box = 0; box < cell.box_count(); ++box) {
            const Vec3 at = nearest_in(bounds_of(cell.box(box)).grown(-inset), wanted);
            if (distance(at, wanted) >= least || world.component_of({slot, box}) != component) continue;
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
    points_.clear();
    if (!is_finite(from) || !is_finite(to)) fail("the ends of a path must be finite");
    validate(options);
    task_ = {.world = &world, .options = options, .stats = &outcome_.stats, .sees = &sees_, .observer = observer};
    goal_ = goal;
    from_ = from;
    to_ = to;
    force_filter(from);
    sees_.begin(world, task_.options.sight, outcome_.stats);
    if (!settle_ends()) return;

    stand_in_goal_ = world.component_of(task_.start.box) != world.component_of(task_.goal.box);
    if (stand_in_goal_) {
        outcome_.status = PathStatus::unreachable;
        if (!task_.options.partial) return;
        task_.goal = nearest_in_component(world, task_.start, task_.goal.at);
    }
    if (task_.options.straight_line && (task_.start.box == task_.goal.box || sees_(task_.start.at, task_.goal.at))) {
        points_.assign({task_.start.at, task_.goal.at});
        estimated_length_ = distance(task_.start.at, task_.goal.at);
        conclude(PathStatus::found);
        return;
    }
    start_search();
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
    const auto settle = [&](std::optional<Place>& place, Vec3& point, double& moved) {
        const auto snap = place ? std::nullopt : snapper_.snap(world, point, task_.options.snap);
        if (!snap) return;
        place = snap->place;
        moved = distance(point, place->at * world.agent.voxel_size);
        point = place->at * world.agent.voxel_size;
        outcome_.snap_unchecked = outcome_.snap_unchecked || snap->unchecked;
    };
    settle(start, from_, outcome_.start_moved);
    if (start) settle(goal, to_, outcome_.goal_moved);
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
    if (goal_ == Goal::path && task_.options.algorithm != Algorithm::portal) {
        switch_to(octree_);
    } else if (goal_ == Goal::abstract_path || task_.options.hierarchy == Hierarchy::always) {
        switch_to(regions_);
    } else {
        if (task_.options.hierarchy == Hierarchy::automatic) patience_ = expansions_before_hierarchy(task_);
        switch_to(boxes_);
    }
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
        if (task_.options.partial) boxes_.route(points_);
        switch_to(regions_);
    }
    Finder::Next next = finder_->take_best();
    if (next == Finder::Next::arrived && finder_ == &regions_) {
        finder_ = &boxes_;
        boxes_.begin(task_, &regions_);
        next = boxes_.take_best();
    }
    if (next == Finder::Next::exhausted) {
        // Only a chunk whose boxes contradict its octree gets here.
        points_.clear();
        conclude(PathStatus::unreachable);
    } else if (next == Finder::Next::arrived) {
        if (goal_ == Goal::abstract_path) {
            estimated_length_ = boxes_.waypoints(points_);
        } else {
            finder_->route(points_);
        }
        conclude(PathStatus::found);
    } else if (task_.options.budget != 0 && outcome_.stats.expanded >= task_.options.budget) {
        if (task_.options.partial) keep_best_partial();
        conclude(task_.options.partial ? PathStatus::partial : PathStatus::over_budget);
    } else {
        ++outcome_.stats.expanded;
        next_neighbour_ = 0;
        neighbours_ = finder_->expand();
    }
    return !done();
}

void PathJob::keep_best_partial() {
    std::vector<Vec3>& earlier = earlier_points_;
    earlier = points_;
    finder_->route(points_);
    if (!earlier.empty() && distance(earlier.back(), task_.goal.at) < distance(points_.back(), task_.goal.at)) {
        points_ = earlier;
    }
    estimated_length_ = length_of(points_);
}

void PathJob::conclude(PathStatus status) {
    outcome_.status = status == PathStatus::found && stand_in_goal_ ? PathStatus::partial : status;
    if (goal_ == Goal::path && !points_.empty()) finish(points_);
    finder_ = nullptr;
}

void PathJob::finish(std::vector<Vec3>& points) {
    if (task_.options.shortcut) cut_short(points, sees_);
    smoother_.smooth(points, task_.options.smooth, task_.world->cells, sees_);
}

Path PathJob::path() {
    Path path{outcome_};
    path.sight = task_.options.sight;
    if (done()) {
        path.points = points_;
    } else {
        path.status = PathStatus::partial;
        finder_->route(path.points);
        finish(path.points);
        // Looking must not show in the final answer.
        outcome_.stats = path.stats;
    }
    to_world_units(path.points, path.status);
    path.length = length_of(path.points);
    return path;
}

AbstractPath PathJob::abstract_path() {
    AbstractPath path{outcome_, points_};
    to_world_units(path.waypoints, path.status);
    if (!points_.empty()) path.estimated_length = estimated_length_ * task_.world->agent.voxel_size;
    return path;
}

void PathJob::to_world_units(std::vector<Vec3>& points, PathStatus status) const {
    if (points.empty()) return;
    // The ends are the caller's own, to the last bit.
    for (Vec3& point : points) point = point == task_.start.at ? from_ : point * task_.world->agent.voxel_size;
    if (status == PathStatus::found) points.back() = to_;
}

}  // namespace nav::detail
