#include "search/portal/region_search.h"

namespace nav::detail {

void RegionSearch::begin(const SearchTask& task) {
    task_ = &task;
    const WorldState& world = *task.world;
    for (const std::uint32_t number : reached_) node_of_[number] = 0;
    reached_.clear();
    if (node_of_.size() < world.components.region_count()) node_of_.resize(world.components.region_count());
    frame_ = LocalFrame(task.start.at);
    start_ = frame_.local(task.start.at);
    start_region_ = world.cells[task.start.box.slot].region_of(task.start.box.box);
    scale_ = static_cast<float>(task.options.heuristic_scale.value_or(portal_heuristic_scale));

    const Slot slot = task.goal.box.slot;
    const std::uint32_t region = world.cells[slot].region_of(task.goal.box.box);
    nodes_.assign({{.estimate = std::numeric_limits<float>::infinity()},
                   {frame_.local(task.goal.at), 0, 0, 1, slot, region, no_face}});
    reached_.push_back(world.components.region_number(slot, region));
    node_of(slot, region) = 1;
    open_.clear();
    open_.push(0, 1);
    ++task.stats->visited;
    notify(SearchEvent::Kind::started, 1, nodes_[1]);
}

Finder::Next RegionSearch::take_best() {
    while (!open_.empty()) {
        ++task_->stats->iterations;
        current_ = open_.pop();
        const Node& node = nodes_[current_];
        if (node.estimate < 0) continue;
        if (node.slot != task_->start.box.slot || node.region != start_region_) return Next::node;
        notify(SearchEvent::Kind::arrived, current_, node);
        return Next::arrived;
    }
    return Next::exhausted;
}

std::size_t RegionSearch::expand() {
    Node& node = nodes_[current_];
    notify(SearchEvent::Kind::expanded, current_, node);
    node.estimate = -1;
    const Cell& cell = task_->world->cells[node.slot];
    links_ = cell.links_of_region(node.region);
    routes_ = cell.tile && node.face != no_face ? cell.tile->routes_of(node.region) : nullptr;
    return links_.size();
}

void RegionSearch::examine(std::size_t first, std::size_t last) {
    const CellMap& cells = task_->world->cells;
    const Node here = nodes_[current_];
    const Cell& cell = cells[here.slot];
    for (const RegionLink& link : links_.subspan(first, last - first)) {
        std::uint32_t& index = node_of(link.other_slot, link.other_region);
        if (nodes_[index].estimate < 0 && task_->observer == nullptr) continue;
        const VoxelBox gate = cell.tile ? link.gate.at(cell.origin) : cell.open_gate(link, cells[link.other_slot]);
        Node next{portal_point(frame_.local(gate.lo), frame_.local(gate.hi), here.gate, start_),
                  here.cost,
                  0,
                  current_,
                  link.other_slot,
                  link.other_region,
                  link.face ^ 1};
        next.cost += span_of(here.gate, next.gate);
        if (routes_ != nullptr && link.face != here.face) {
            next.cost += static_cast<float>(routes_->detours[RegionRoutes::pair_of(here.face, link.face)]);
        }
        next.estimate = next.cost + scale_ * span_of(next.gate, start_);
        if (next.estimate >= nodes_[index].estimate) {
            notify(SearchEvent::Kind::rejected, index, next);
            continue;
        }
        const bool first_time = index == 0;
        if (first_time) {
            reached_.push_back(task_->world->components.region_number(next.slot, next.region));
            nodes_.emplace_back();
            index = static_cast<std::uint32_t>(nodes_.size() - 1);
            ++task_->stats->visited;
        }
        nodes_[index] = next;
        open_.push(next.estimate, index);
        notify(first_time ? SearchEvent::Kind::opened : SearchEvent::Kind::improved, index, next);
    }
}

void RegionSearch::route(std::vector<Vec3>& points) {
    points.assign(2, task_->start.at);
}

std::optional<RegionSearch::Guide> RegionSearch::guide(Slot slot, std::uint32_t region) const {
    std::uint32_t index = node_of_[task_->world->components.region_number(slot, region)];
    if (index == 0) return std::nullopt;
    // Aiming past the region's own gate lets the boxes choose where to cross it.
    index = nodes_[index].parent;
    return Guide{nodes_[index].gate, nodes_[index].cost};
}

void RegionSearch::waypoints(std::vector<Vec3>& points) const {
    points.assign(1, task_->start.at);
    for (std::uint32_t index = current_; index != 1; index = nodes_[index].parent) {
        points.push_back(crossing_point(nodes_[index], nodes_[nodes_[index].parent]));
    }
    points.push_back(task_->goal.at);
}

double RegionSearch::estimated_length() const {
    return nodes_[current_].cost + span_of(nodes_[current_].gate, start_);
}

std::uint32_t& RegionSearch::node_of(Slot slot, std::uint32_t region) {
    return node_of_[task_->world->components.region_number(slot, region)];
}

/// A gate only bounds the portals between two regions, so its point may be in a wall.
Vec3 RegionSearch::crossing_point(const Node& from, const Node& to) const {
    const Cell& cell = task_->world->cells[from.slot];
    const Cell& other = task_->world->cells[to.slot];
    const Vec3 wanted = frame_.lattice(from.gate);
    Vec3 best;
    double least = Bounds::infinity;
    const auto [first, last] = cell.boxes_of(from.region);
    for (std::uint32_t box = first; box < last; ++box) {
        for (const BoxRef& link : cell.links_of(box)) {
            if (link.slot != to.slot || other.region_of(link.box) != to.region) continue;
            const Vec3 on_portal = nearest_in(bounds_of(cell.box(box).clipped(other.box(link.box))), wanted);
            if (distance(on_portal, wanted) >= least) continue;
            least = distance(on_portal, wanted);
            best = nearest_in(bounds_of(other.box(link.box)).grown(-inset), on_portal);
        }
    }
    return best;
}

void RegionSearch::notify(SearchEvent::Kind kind, std::uint32_t index, const Node& node) const {
    if (task_->observer == nullptr) return;
    const Cell& cell = task_->world->cells[node.slot];
    const VoxelBox bounds = cell.tile ? cell.tile->extent.at(cell.origin) : cell.open_boxes[node.region];
    task_->notify({kind, SearchEvent::Graph::regions, index, node.parent, bounds_of(bounds), frame_.lattice(node.gate),
                   node.cost, node.estimate});
}

}  // namespace nav::detail
