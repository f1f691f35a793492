#include "query/octree/octree_search.h"

#include "base/failure.h"

namespace nav::detail {

void OctreeSearch::begin(const SearchTask& task) {
    task_ = &task;
    scale_ = task.options.heuristic_scale.value_or(1);
    graph_.reset(task.world->cells);
    const auto start = graph_.node_at(voxel_at(task.start.at));
    const auto goal = graph_.node_at(voxel_at(task.goal.at));
    if (!start || !goal) fail_damaged("a chunk is damaged: its boxes contradict its octree");
    start_ = current_ = *start;
    goal_ = *goal;
    arrived_ = false;
    weighs_ = !task.world->areas->plain();
    medium_ = task.travel->medium_of(graph_.area(start_));
    ways_.assign(graph_.size(), {});
    ways_[start_] = {0, start_};
    open_.clear();
    open_.push(0, start_);
    ++task.stats->visited;
    notify(SearchEvent::Kind::started, start_, ways_[start_]);
}

Finder::Next OctreeSearch::take_best() {
    while (!open_.empty()) {
        ++task_->stats->iterations;
        current_ = open_.pop();
        if (ways_[current_].closed) continue;
        neighbours_ = graph_.neighbours(current_);
        ways_.resize(graph_.size());
        if (task_->options.algorithm == Algorithm::lazy_theta) confirm_sight();
        if (current_ != goal_) return Next::node;
        arrived_ = true;
        notify(SearchEvent::Kind::arrived, goal_, ways_[goal_]);
        return Next::arrived;
    }
    return Next::exhausted;
}

std::size_t OctreeSearch::expand() {
    ways_[current_].closed = true;
    notify(SearchEvent::Kind::expanded, current_, ways_[current_]);
    return neighbours_.size();
}

void OctreeSearch::examine(std::size_t first, std::size_t last) {
    for (const std::uint32_t node : neighbours_.subspan(first, last - first)) {
        if (weighs_ && !may_enter(node)) continue;
        Way& known = ways_[node];
        const Way way = known.closed ? Way{} : way_to(node);
        if (way.cost >= known.cost) {
            if (task_->observer != nullptr) notify(SearchEvent::Kind::rejected, node, step(current_, node));
            continue;
        }
        const bool opened = known.cost == Bounds::infinity;
        task_->stats->visited += opened ? 1 : 0;
        known = way;
        open_.push(static_cast<float>(estimate(node, way.cost)), node);
        notify(opened ? SearchEvent::Kind::opened : SearchEvent::Kind::improved, node, way);
    }
}

void OctreeSearch::route(Route& route) {
    route.clear();
    route.first_medium = medium_;
    std::vector<Vec3>& points = route.points;
    const Vec3& goal = task_->goal.at;
    std::uint32_t last = arrived_ ? goal_ : start_;
    Vec3 end = arrived_ ? goal : task_->start.at;
    // Only closed nodes count: Lazy Theta* has not yet tested the way to an open one.
    for (std::uint32_t node = 0; !arrived_ && node < ways_.size(); ++node) {
        if (!ways_[node].closed) continue;
        const Vec3 nearest = nearest_in(bounds_of(graph_.box(node)).grown(-inset), goal);
        if (distance(nearest, goal) >= distance(end, goal)) continue;
        last = node;
        end = nearest;
    }
    points.assign(1, end);
    const auto add = [&](const Vec3& point) {
        if (point != points.back()) points.push_back(point);
    };
    for (; last != start_; last = ways_[last].parent) {
        add(point_of(last));
        if (ways_[last].by_sight) continue;
        if (const auto bend = bend_between(ways_[last].parent, last)) add(*bend);
    }
    if (points.size() == 1 || points.back() != task_->start.at) points.push_back(task_->start.at);
    std::reverse(points.begin(), points.end());
}

bool OctreeSearch::may_enter(std::uint32_t node) const {
    return rate_in(node) != Travel::forbidden && task_->travel->medium_of(graph_.area(node)) == medium_;
}

inline bool OctreeSearch::sees(std::uint32_t from, std::uint32_t to) const {
    if (weighs_) task_->sees->keep_to(*task_->travel, medium_);
    return (*task_->sees)(point_of(from), point_of(to));
}

inline Vec3 OctreeSearch::point_of(std::uint32_t node) const {
    if (node == start_) return task_->start.at;
    return node == goal_ ? task_->goal.at : centre_of(bounds_of(graph_.box(node)));
}

/// The line between two neighbours may miss the face that they share. The step then bends at the point of that face
/// which is nearest to where the line meets its plane. Between two rates it always has a point there.
inline std::optional<Vec3> OctreeSearch::bend_between(std::uint32_t from, std::uint32_t to) const {
    const VoxelBox face = graph_.box(from).clipped(graph_.box(to));
    const int axis = face.lo[0] == face.hi[0] ? 0 : (face.lo[1] == face.hi[1] ? 1 : 2);
    // Counted from the face, so that rounding is the same wherever the level lies.
    const Vec3 origin = corner_of(face.lo);
    const Vec3 a = point_of(from) - origin;
    const Vec3 b = point_of(to) - origin;
    Vec3 met = lerp(a, b, a[axis] / (a[axis] - b[axis]));
    Bounds room = bounds_of(face.relative_to(face.lo)).grown(-inset);
    met[axis] = room.min[axis] = room.max[axis] = 0;
    return room.contains(met) && rate_in(from) == rate_in(to) ? std::nullopt
                                                              : std::optional(origin + nearest_in(room, met));
}

inline double OctreeSearch::price(double length, std::uint32_t to) const {
    const double cost = task_->options.cost == TraversalCost::fixed ? rate_in(to) : length;
    if (!task_->options.size_compensation) return cost;
    // A voxel costs in full, a node of 16 a half, and one of 256 a third.
    const VoxelBox& box = graph_.box(to);
    const auto side = static_cast<std::uint32_t>(std::ranges::min(box.relative_to(box.lo).hi));
    return cost * 4 / static_cast<double>(3 + std::bit_width(side));
}

inline OctreeSearch::Way OctreeSearch::step(std::uint32_t from, std::uint32_t to) const {
    const Vec3 a = point_of(from);
    const Vec3 b = point_of(to);
    const auto bend = bend_between(from, to);
    const double flown =
        bend ? rate_in(from) * distance(a, *bend) + rate_in(to) * distance(*bend, b) : rate_in(to) * distance(a, b);
    return {ways_[from].cost + price(flown, to), from};
}

inline double OctreeSearch::estimate(std::uint32_t node, double cost) const {
    const Vec3 left = task_->goal.at - point_of(node);
    const bool manhattan = task_->options.heuristic == Heuristic::manhattan;
    const double rate =
        weighs_ ? task_->travel->least_price(point_of(node), task_->goal.at) / (length(left) + 1e-300) : 1;
    return cost + scale_ * rate * (manhattan ? std::abs(left.x) + std::abs(left.y) + std::abs(left.z) : length(left));
}

/// The way that the current node offers a neighbour, or none once it is plain that it is no better than the known one.
inline OctreeSearch::Way OctreeSearch::way_to(std::uint32_t node) const {
    const Algorithm algorithm = task_->options.algorithm;
    const std::uint32_t from = algorithm == Algorithm::astar ? current_ : ways_[current_].parent;
    if (weighs_) {
        // A detour can be cheaper than the straight line.
        const Way stepped = step(current_, node);
        if (from == current_) return stepped;
        const double flown = task_->travel->price(point_of(from), point_of(node), medium_);
        if (flown == Travel::forbidden) return stepped;
        // A fixed step must not hide what the line passes through.
        const bool fixed = task_->options.cost == TraversalCost::fixed;
        if (fixed && flown > rate_in(node) * distance(point_of(from), point_of(node)) * (1 + 1e-9)) return stepped;
        const Way line{ways_[from].cost + price(flown, node), from, true};
        if (line.cost > stepped.cost || line.cost >= ways_[node].cost) return stepped;
        return algorithm == Algorithm::lazy_theta || sees(from, node) ? line : stepped;
    }
    const Way straight{ways_[from].cost + price(distance(point_of(from), point_of(node)), node), from, true};
    // No detour is cheaper than the straight line, which spares most bends and sight tests.
    if (straight.cost >= ways_[node].cost) return {};
    if (from == current_) return step(current_, node);
    if (algorithm == Algorithm::lazy_theta || sees(from, node)) return straight;
    return step(current_, node);
}

/// Lazy Theta* took the current node's line of sight on trust. Failing that, it steps from the best closed neighbour.
void OctreeSearch::confirm_sight() {
    Way& way = ways_[current_];
    if (!way.by_sight || sees(way.parent, current_)) return;
    way = {};
    for (const std::uint32_t neighbour : neighbours_) {
        if (!ways_[neighbour].closed) continue;
        const Way other = step(neighbour, current_);
        if (other.cost < way.cost) way = other;
    }
}

inline void OctreeSearch::notify(SearchEvent::Kind kind, std::uint32_t node, const Way& way) const {
    if (task_->observer == nullptr) return;
    task_->notify({kind, SearchEvent::Graph::octree, node, way.parent, bounds_of(graph_.box(node)), point_of(node),
                   way.cost, estimate(node, way.cost)});
}

}  // namespace nav::detail
