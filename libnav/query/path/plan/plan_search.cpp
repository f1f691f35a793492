#include "query/path/plan/plan_search.h"

namespace nav::detail {
namespace {

/// Returns a point of the same column, away from its sides.
Vec3 off_the_sides(Vec3 point, int up) {
    for (const int axis : {0, 3 - up}) {
        const double side = floor_to_lattice(point[axis]);
        point[axis] = std::clamp(point[axis], side + PlacedPolygon::margin, side + 1 - PlacedPolygon::margin);
    }
    return point;
}

bool is_on_side_of_stack(const Vec3& point) {
    return floor_to_lattice(point.x - 2 * inset) >> tile_shift != floor_to_lattice(point.x + 2 * inset) >> tile_shift;
}

}  // namespace

inline LocalPoint PlanSearch::local(const Vec3& point) const {
    return {static_cast<float>(point.x - origin_[0]), static_cast<float>(point[3 - up_] - origin_[1]), 0};
}

/// This is `portal_point` in plan. A door's axis is known, so it takes half the work.
inline PlanSearch::Crossing PlanSearch::cross_door(const GroundStack& stack, const Door& door, const LocalPoint& from,
                                                   const LocalPoint& to) const {
    const int through = door.is_between_rows() ? 1 : 0;
    const int along = 1 - through;
    const auto placed = [&](const auto& end, int axis) {
        return static_cast<float>(stack.corner[axis] - origin_[axis] + end[axis]);
    };
    const float line = placed(door.lo, through);
    const float before = std::abs(from[through] - line);
    const float after = std::abs(to[through] - line);
    const float on_line = from[along] + before / (before + after + 1e-6F) * (to[along] - from[along]);
    const float at = std::min(std::max(on_line, placed(door.lo, along)), placed(door.hi, along));
    const auto span = [](float a, float b) { return std::sqrt(a * a + b * b); };
    Crossing crossing{{}, span(before, at - from[along]), span(after, at - to[along])};
    crossing.entry[through] = line;
    crossing.entry[along] = at;
    return crossing;
}

inline std::uint32_t PlanSearch::node_of(Slot stack, std::uint32_t polygon) {
    if (first_node_.claim(stack, node_count_))
        add_nodes(world_->stacks.of(stack)->plan(world_->cells).polygons().size());
    return first_node_[stack] + 2 * polygon + side_;
}

PlacedPolygon PlanSearch::polygon_of(std::uint32_t node, Slot stack) const {
    return PlacedPolygon::of(world_->stacks, world_->cells, stack, (node - first_node_[stack]) / 2);
}

void PlanSearch::begin(const SearchTask& task) {
    world_ = task.world;
    up_ = up_axis_of(world_->agent);
    origin_ = {floor_to_lattice(task.start.at.x), floor_to_lattice(task.start.at[3 - up_])};
    is_plain_ = task.travel->plain();
    rise_ = static_cast<float>(std::abs(task.goal.at[up_] - task.start.at[up_]));
    roots_ = {root_of(task.start), root_of(task.goal)};
    const std::array ends{local(task.start.at), local(task.goal.at)};
    // Only the search from the start looks at links.
    start_afresh(task, ends, span_of(ends[0], ends[1]), is_plain_ || world_->link_edges.all().empty());
    // Each polygon is entered only once, and a scaled heuristic often enters a large one by a poor door.
    scale_ = static_cast<float>(task.options.heuristic_scale.value_or(1));
    // If an end has no usable polygon, a limit below every estimate makes the search give up at once.
    passed_over_ = roots_[0].slot == no_slot || roots_[1].slot == no_slot ? -1 : passed_over_ - rise_;
}

BoxRef PlanSearch::root_of(const Place& end) const {
    const std::optional<BoxRef> polygon = polygon_at(world_->stacks, world_->cells, end, up_);
    return polygon && !world_->stacks.of(polygon->slot)->has_areas ? *polygon : BoxRef();
}

std::size_t PlanSearch::expand() {
    const Label& label = close_current();
    if (current_ == start_node) return roots_.size() + 1;
    stack_ = world_->stacks.of(label.slot);
    stack_doors_ = &stack_->doors(world_->cells, world_->stacks);
    doors_ = stack_doors_->of(number_of(current_));
    if (!is_plain_) pass_over_links();
    return doors_.size();
}

/// A nook is a polygon with one door, which leads nowhere. A ragged wall has many. One that holds the other end of the
/// path does not count: the search from that end has reached it. The door must lead into the current stack.
inline bool PlanSearch::is_nook(std::uint32_t node, const Door& door) const {
    return is_plain_ && stack_doors_->of(door.polygon).size() == 1 && estimates_[node ^ 1] == unreached;
}

void PlanSearch::examine(std::size_t first, std::size_t last) {
    if (current_ == start_node) {
        for (std::size_t number = first; number < last; ++number) examine_root(number);
        return;
    }
    const Label here = labels_[current_];
    for (const Door& door : doors_.subspan(first, last - first)) {
        const bool is_passed_over = !is_plain_ && world_->stacks.of(door.stack)->has_areas;
        const std::uint32_t node = is_passed_over ? 0 : node_of(door.stack, door.polygon);
        if (!is_passed_over && (estimates_[node] < 0 || (door.stack == here.slot && is_nook(node, door)))) continue;
        const auto [entry, before, after] = cross_door(*stack_, door, here.entry, fronts_[side_].target);
        const float cost = here.cost + before;
        const float estimate = cost + scale_ * after;
        if (is_passed_over) {
            passed_over_ = std::min(passed_over_, estimate);
        } else {
            relax(node, {entry, cost, current_, door.stack}, estimate);
        }
    }
}

void PlanSearch::examine_root(std::size_t number) {
    if (number == roots_.size()) return open_goal();
    side_ = static_cast<Side>(number);
    const BoxRef& root = roots_[side_];
    open_root(node_of(root.slot, root.box), {fronts_[1 - side_].target, 0, start_node, root.slot},
              {fronts_[side_].target, 0});
}

void PlanSearch::pass_over_links() {
    const Label& label = labels_[current_];
    const ForwardGraph graph = task_->graph();
    for (const Slot slot : stack_->cells) {
        for (const std::uint32_t number : graph.links_leaving(slot)) {
            const LinkEdge& link = graph.link(number);
            const float estimate = label.cost + span_of(label.entry, local(link.from.at)) +
                                   static_cast<float>(link.cost) - rise_ +
                                   scale_ * span_of(local(link.to.at), fronts_[from_start].target);
            if (estimate < passed_over_ && graph.admits_link(number) && root_of(link.from).box == number_of(current_))
                passed_over_ = estimate;
        }
    }
}

void PlanSearch::route(Route& route) {
    const Vec3& start = task_->start.at;
    const Vec3& goal = task_->goal.at;
    RouteEnd end{meeting_[from_start], arrived_ ? goal : start};
    for (std::uint32_t node = first_graph_node; !arrived_ && node < node_count_; node += 2) {
        if (estimates_[node] == unreached) continue;
        const Vec3 nearest =
            polygon_of(node, labels_[node].slot).nearest_to(goal, VoxelBox::cube(root_origin, 1 << root_shift), up_);
        if (distance(nearest, goal) < distance(end.at, goal)) end = {node, nearest};
    }
    route.assign(start, end.at, task_->travel->medium_at(task_->start.box));
    if (end.at == start) return;

    nodes_.clear();
    for (std::uint32_t node = end.node; node != start_node; node = labels_[node].parent) nodes_.push_back(node);
    std::ranges::reverse(nodes_);
    if (arrived_) append_half_from_goal();
    choose_doors();
    funnel_.pull(corridor_, off_the_sides(start, up_), off_the_sides(end.at, up_), up_, route.points);
    task_->sees->keep_to(*task_->travel, route.first_medium);
    join_ends(route.points, end.at);
    // A corridor ends at the side of a stack even where the floor goes on, so a bend there may be round nothing.
    cut_short(route.points, *task_->sees, is_on_side_of_stack);
}

/// The two halves may share polygons. The loop between those is left out.
void PlanSearch::append_half_from_goal() {
    for (std::uint32_t node = meeting_[from_goal]; node != start_node; node = labels_[node].parent) {
        const auto same = std::ranges::find(nodes_, node ^ 1);
        if (same != nodes_.end()) {
            nodes_.erase(same + 1, nodes_.end());
        } else {
            nodes_.push_back(node);
        }
    }
}

/// Two polygons may have several doors between them. The search took the one that best lies between their entries.
void PlanSearch::choose_doors() {
    corridor_.clear();
    for (std::size_t i = 0; i < nodes_.size(); ++i) {
        const Label& label = labels_[nodes_[i]];
        PlanFunnel::Passage& passage = corridor_.emplace_back(PlanFunnel::Passage{polygon_of(nodes_[i], label.slot)});
        if (i + 1 == nodes_.size()) return;
        const Label& next = labels_[nodes_[i + 1]];
        const std::uint32_t beyond = number_of(nodes_[i + 1]);
        const auto length_by = [&](const Door& door) {
            const Crossing crossing = cross_door(*passage.stack, door, label.entry, next.entry);
            return crossing.before + crossing.after;
        };
        for (const Door& door : passage.stack->doors(world_->cells, world_->stacks).of(number_of(nodes_[i]))) {
            if (BoxRef{door.stack, door.polygon} != BoxRef{next.slot, beyond}) continue;
            if (passage.exit == nullptr || length_by(door) < length_by(*passage.exit)) passage.exit = &door;
        }
    }
}

/// The funnel's ends may be a little off the real ones. They stay, as bends, only where the real ones need them.
void PlanSearch::join_ends(std::vector<Vec3>& points, const Vec3& end) const {
    SightTest& sees = *task_->sees;
    const Vec3& start = task_->start.at;
    if (points.front() != start && !sees(start, points[1])) points.insert(points.begin(), start);
    points.front() = start;
    if (points.back() != end && !sees(points[points.size() - 2], end)) points.push_back(end);
    points.back() = end;
}

TwoWaySearch::Sighting PlanSearch::sighting_of(std::uint32_t node, const Label& label) const {
    if (node < first_graph_node) {
        const Place& end = node == start_node ? task_->start : task_->goal;
        return {bounds_of(world_->cells[end.box.slot].box(end.box.box)), end.at};
    }
    const PlacedPolygon placed = polygon_of(node, label.slot);
    const VoxelBox hull = placed.hull(up_);
    Vec3 entry = corner_of(hull.lo);
    entry.x = origin_[0] + static_cast<double>(label.entry[0]);
    entry[3 - up_] = origin_[1] + static_cast<double>(label.entry[1]);
    entry[up_] = placed.nearest_to(entry, hull, up_)[up_];
    return {bounds_of(hull), entry};
}

}  // namespace nav::detail
