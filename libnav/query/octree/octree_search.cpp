#include "query/octree/octree_search.h"

#include "base/failure.h"

namespace nav::detail {

void OctreeSearch::begin(const SearchTask& task) {
    task_ = &task;
    policy_ = {task.travel};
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
    labels_.assign(graph_.size(), {});
    labels_[start_] = {0, start_};
    open_.clear();
    open_.push(0, start_);
    ++task.stats->visited;
    notify(SearchEvent::Kind::started, start_, labels_[start_]);
}

Finder::Next OctreeSearch::take_best() {
    while (!open_.empty()) {
        ++task_->stats->iterations;
        current_ = open_.pop();
        if (labels_[current_].closed) continue;
        neighbours_ = graph_.neighbours(current_);
        labels_.resize(graph_.size());
        if (task_->options.algorithm == Algorithm::lazy_theta) confirm_sight();
        if (current_ != goal_) return Next::node;
        arrived_ = true;
        notify(SearchEvent::Kind::arrived, goal_, labels_[goal_]);
        return Next::arrived;
    }
    return Next::exhausted;
}

std::size_t OctreeSearch::expand() {
    labels_[current_].closed = true;
    notify(SearchEvent::Kind::expanded, current_, labels_[current_]);
    return neighbours_.size();
}

void OctreeSearch::examine(std::size_t first, std::size_t last) {
    for (const std::uint32_t node : neighbours_.subspan(first, last - first)) {
        if (weighs_ && !may_enter(node)) continue;
        Label& known = labels_[node];
        const Label label = known.closed ? Label{} : label_to(node);
        if (label.cost >= known.cost) {
            if (task_->observer != nullptr) notify(SearchEvent::Kind::rejected, node, step(current_, node));
            continue;
        }
        const bool opened = known.cost == Bounds::infinity;
        task_->stats->visited += opened ? 1 : 0;
        known = label;
        open_.push(static_cast<float>(estimate(node, label.cost)), node);
        notify(opened ? SearchEvent::Kind::opened : SearchEvent::Kind::improved, node, label);
    }
}

void OctreeSearch::route(Route& route) {
    route.clear();
    route.first_medium = medium_;
    std::vector<Vec3>& points = route.points;
    RouteEnd end = arrived_ ? RouteEnd{goal_, task_->goal.at} : RouteEnd{start_, task_->start.at};
    // Only closed nodes count, because Lazy Theta* has not yet tested the line to an open one.
    for (std::uint32_t node = 0; !arrived_ && node < labels_.size(); ++node) {
        if (labels_[node].closed) end.consider(node, graph_.box(node), task_->goal.at);
    }
    points.assign(1, end.at);
    const auto add = [&](const Vec3& point) {
        if (point != points.back()) points.push_back(point);
    };
    for (std::uint32_t last = end.node; last != start_; last = labels_[last].parent) {
        add(point_of(last));
        if (labels_[last].by_sight) continue;
        if (const auto bend = bend_between(labels_[last].parent, last)) add(*bend);
    }
    if (points.size() == 1 || points.back() != task_->start.at) points.push_back(task_->start.at);
    std::reverse(points.begin(), points.end());
}

bool OctreeSearch::may_enter(std::uint32_t node) const {
    return policy_.admits(graph_.area(node)) && task_->travel->medium_of(graph_.area(node)) == medium_;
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
/// which is nearest to where the line meets its plane. Between different multipliers, it always has a point there.
inline std::optional<Vec3> OctreeSearch::bend_between(std::uint32_t from, std::uint32_t to) const {
    const VoxelBox face = graph_.box(from).clipped(graph_.box(to));
    const int axis = flat_axis(face);
    // Points count from the face, so that rounding is the same wherever the level lies.
    const Vec3 origin = corner_of(face.lo);
    const Vec3 a = point_of(from) - origin;
    const Vec3 b = point_of(to) - origin;
    Vec3 met = lerp(a, b, a[axis] / (a[axis] - b[axis]));
    Bounds room = bounds_of(face.relative_to(face.lo)).grown(-inset);
    met[axis] = room.min[axis] = room.max[axis] = 0;
    return room.contains(met) && multiplier_in(from) == multiplier_in(to)
               ? std::nullopt
               : std::optional(origin + nearest_in(room, met));
}

inline double OctreeSearch::flight_cost(double length, std::uint32_t to) const {
    const double cost = task_->options.cost == TraversalCost::fixed ? multiplier_in(to) : length;
    if (!task_->options.size_compensation) return cost;
    // A voxel costs in full, a node of 16 a half, and one of 256 a third.
    const VoxelBox& box = graph_.box(to);
    const auto side = static_cast<std::uint32_t>(std::ranges::min(box.relative_to(box.lo).hi));
    return cost * 4 / static_cast<double>(3 + std::bit_width(side));
}

inline OctreeSearch::Label OctreeSearch::step(std::uint32_t from, std::uint32_t to) const {
    const Vec3 a = point_of(from);
    const Vec3 b = point_of(to);
    const auto bend = bend_between(from, to);
    const double flown = bend ? multiplier_in(from) * distance(a, *bend) + multiplier_in(to) * distance(*bend, b)
                              : multiplier_in(to) * distance(a, b);
    return {labels_[from].cost + flight_cost(flown, to), from};
}

inline double OctreeSearch::estimate(std::uint32_t node, double cost) const {
    const Vec3 left = task_->goal.at - point_of(node);
    const bool manhattan = task_->options.heuristic == Heuristic::manhattan;
    const double multiplier =
        weighs_ ? task_->travel->least_cost(point_of(node), task_->goal.at) / (length(left) + 1e-300) : 1;
    return cost +
           scale_ * multiplier * (manhattan ? std::abs(left.x) + std::abs(left.y) + std::abs(left.z) : length(left));
}

/// Returns the label that the current node offers a neighbour. It may return an unreached one in place of a label that
/// is no better than the neighbour's own.
inline OctreeSearch::Label OctreeSearch::label_to(std::uint32_t node) const {
    const Algorithm algorithm = task_->options.algorithm;
    const std::uint32_t from = algorithm == Algorithm::astar ? current_ : labels_[current_].parent;
    if (weighs_) {
        // A detour can be cheaper than the straight line.
        const Label stepped = step(current_, node);
        if (from == current_) return stepped;
        const double flown = task_->travel->flight_cost(point_of(from), point_of(node), medium_);
        if (flown == Travel::forbidden) return stepped;
        // A fixed step must not hide what the line passes through.
        const bool fixed = task_->options.cost == TraversalCost::fixed;
        if (fixed && flown > multiplier_in(node) * distance(point_of(from), point_of(node)) * (1 + 1e-9))
            return stepped;
        const Label line{labels_[from].cost + flight_cost(flown, node), from, true};
        if (line.cost > stepped.cost || line.cost >= labels_[node].cost) return stepped;
        return algorithm == Algorithm::lazy_theta || sees(from, node) ? line : stepped;
    }
    const Label straight{labels_[from].cost + flight_cost(distance(point_of(from), point_of(node)), node), from, true};
    // No detour is cheaper than the straight line, which spares most bends and sight tests.
    if (straight.cost >= labels_[node].cost) return {};
    if (from == current_) return step(current_, node);
    if (algorithm == Algorithm::lazy_theta || sees(from, node)) return straight;
    return step(current_, node);
}

/// Lazy Theta* assumed the current node's line of sight. If that is blocked, the node steps from its best closed
/// neighbour.
void OctreeSearch::confirm_sight() {
    Label& label = labels_[current_];
    if (!label.by_sight || sees(label.parent, current_)) return;
    label = {};
    for (const std::uint32_t neighbour : neighbours_) {
        if (!labels_[neighbour].closed) continue;
        const Label other = step(neighbour, current_);
        if (other.cost < label.cost) label = other;
    }
}

inline void OctreeSearch::notify(SearchEvent::Kind kind, std::uint32_t node, const Label& label) const {
    if (task_->observer == nullptr) return;
    task_->notify({kind, SearchEvent::Graph::octree, node, label.parent, bounds_of(graph_.box(node)), point_of(node),
                   label.cost, estimate(node, label.cost)});
}

}  // namespace nav::detail
