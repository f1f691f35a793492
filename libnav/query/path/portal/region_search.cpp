#include "query/path/portal/region_search.h"

namespace nav::detail {

std::uint64_t expansions_before_hierarchy(const SearchTask& task) {
    // The hierarchy pays once the boxes flood. That is certain to come with an end deep in a dead end. Across open
    // space it never does, and between near ends the regions are too coarse to do better until the flood is large.
    constexpr int deep_regions = 12;
    constexpr double far_voxels = 6 * tile_size;
    const double apart = distance(task.start.at, task.goal.at);
    const Components& components = task.world->components;
    for (const BoxRef& end : {task.start.box, task.goal.box}) {
        std::uint32_t number = components.region_number(end.slot, task.world->cells[end.slot].region_of(end.box));
        for (int depth = 0; depth < deep_regions && number != Components::no_region; ++depth)
            number = components.way_out(number);
        if (number != Components::no_region && apart > 2 * tile_size) return 0;
    }
    return apart > far_voxels ? 1000 : 4000;
}

void RegionSearch::begin(const SearchTask& task) {
    task_ = &task;
    const WorldState& world = *task.world;
    const Components& components = world.components;
    for (const std::uint32_t number : touched_) states_[number] = {};
    touched_.clear();
    if (states_.size() < components.region_limit()) states_.resize(components.region_limit());
    frame_ = LocalFrame(task.start.at);
    start_ = frame_.local(task.start.at);
    start_region_ = world.cells[task.start.box.slot].region_of(task.start.box.box);
    scale_ = static_cast<float>(task.options.heuristic_scale.value_or(portal_heuristic_scale));
    for (std::uint32_t number = components.region_number(task.start.box.slot, start_region_);
         number != Components::no_region; number = components.way_out(number)) {
        touched_.push_back(number);
        states_[number].leads_to_start = true;
    }

    const Slot slot = task.goal.box.slot;
    const std::uint32_t region = world.cells[slot].region_of(task.goal.box.box);
    nodes_.assign(1, {frame_.local(task.goal.at), 0, 0, goal_node, slot, region, 0});
    travel_ = task.travel->plain() ? nullptr : task.travel;
    first_gate_ = travel_ == nullptr ? 1 : first_jump + static_cast<std::uint32_t>(world.jumps.all().size());
    nodes_.resize(first_gate_);
    if (travel_ != nullptr) short_cuts_.begin(*travel_, task.goal.at, task.start, Reach::Direction::backwards);
    touched_.push_back(components.region_number(slot, region));
    states_[touched_.back()].node_count = 1;
    open_.clear();
    open_.push(0, goal_node);
    ++task.stats->visited;
    notify(SearchEvent::Kind::started, goal_node, nodes_[goal_node]);
}

Finder::Next RegionSearch::take_best() {
    while (!open_.empty()) {
        ++task_->stats->iterations;
        current_ = open_.pop();
        const Node& node = nodes_[current_];
        if (node.estimate < 0) continue;
        const bool at_start = travel_ != nullptr ? current_ == start_node
                                                 : node.slot == task_->start.box.slot && node.region == start_region_;
        if (!at_start) return Next::node;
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
    routes_ = current_ < first_gate_ ? nullptr : cell.routes_of(node.region);
    if (travel_ == nullptr) return links_.size();
    jumps_ = task_->world->jumps.entering(cell, node.slot, node.region);
    if (node.slot == task_->start.box.slot && node.region == start_region_) {
        const float cost = node.cost + rate_in(node) * span_of(node.exit, start_);
        offer(start_node, {start_, cost, cost, current_, node.slot, node.region, 0});
    }
    return links_.size() + jumps_.size();
}

void RegionSearch::examine(std::size_t first, std::size_t last) {
    const std::size_t links = links_.size();
    if (first < links) examine_links(links_.subspan(first, std::min(last, links) - first));
    for (std::size_t i = std::max(first, links); i < last; ++i) examine_jump(jumps_[i - links]);
}

void RegionSearch::examine_jump(std::uint32_t number) {
    if (!travel_->may_take(number)) return;
    const Jump& jump = task_->world->jumps.all()[number];
    const Node& here = nodes_[current_];
    const LocalPoint source = frame_.local(jump.from.at);
    const float cost =
        here.cost + rate_in(here) * span_of(here.exit, frame_.local(jump.to.at)) + static_cast<float>(jump.cost);
    const BoxRef& box = jump.from.box;
    const std::uint32_t region = task_->world->cells[box.slot].region_of(box.box);
    offer(first_jump + number,
          {source, cost, cost + scale_ * left_from(source, box.slot, region), current_, box.slot, region, 0});
}

inline float RegionSearch::left_from(const LocalPoint& point, Slot slot, std::uint32_t region) const {
    if (travel_ == nullptr) return span_of(point, start_);
    return static_cast<float>(short_cuts_.best(frame_.lattice(point), area_of(slot, region)).remaining);
}

void RegionSearch::examine_links(std::span<const RegionLink> links) {
    const CellMap& cells = task_->world->cells;
    const Components& components = task_->world->components;
    const Node here = nodes_[current_];
    const Cell& cell = cells[here.slot];
    const std::uint32_t own_number = components.region_number(here.slot, here.region);
    const float rate = rate_in(here);
    for (const RegionLink& link : links) {
        const std::uint32_t number = components.region_number(link.other_slot, link.other_region);
        if (components.way_out(number) == own_number && !states_[number].leads_to_start) continue;
        double toll = 0;
        if (travel_ != nullptr) {
            const AreaId from = area_of(link.other_slot, link.other_region);
            toll = travel_->toll(from, cell.area_of_region(here.region));
            if (toll + travel_->rate(from) == Travel::forbidden) continue;
        }
        const std::uint32_t index = node_at(number, link);
        const float detour = routes_ == nullptr ? 0.0F : cell.tile->routes.detour(*routes_, here.gate, link.gate);
        if (nodes_[index].estimate < 0 && task_->observer == nullptr) continue;

        const VoxelBox opening =
            cell.tile ? link.opening.at(cell.origin) : cell.opening_of(link, cells[link.other_slot]);
        const LocalPoint exit = portal_point(frame_.local(opening.lo), frame_.local(opening.hi), here.exit, start_);
        const float cost = here.cost + rate * span_of(here.exit, exit) + rate * detour + static_cast<float>(toll);
        offer(index, {exit, cost, cost + scale_ * left_from(exit, link.other_slot, link.other_region), current_,
                      link.other_slot, link.other_region, link.other_gate});
    }
}

inline void RegionSearch::offer(std::uint32_t index, const Node& next) {
    const float known = nodes_[index].estimate;
    if (next.estimate >= known) {
        notify(SearchEvent::Kind::rejected, index, next);
        return;
    }
    task_->stats->visited += known == unreached ? 1 : 0;
    nodes_[index] = next;
    open_.push(next.estimate, index);
    notify(known == unreached ? SearchEvent::Kind::opened : SearchEvent::Kind::improved, index, next);
}

std::uint32_t RegionSearch::node_at(std::uint32_t number, const RegionLink& link) {
    RegionState& state = states_[number];
    if (state.node_count == 0) {
        touched_.push_back(number);
        const TileRoutes::Region* routes = task_->world->cells[link.other_slot].routes_of(link.other_region);
        state.first_node = static_cast<std::uint32_t>(nodes_.size());
        state.node_count = static_cast<std::uint8_t>(routes == nullptr ? 1 : routes->gate_count);
        nodes_.resize(nodes_.size() + state.node_count);
    }
    // The goal stands for every gate of its region.
    return state.first_node == goal_node ? goal_node : state.first_node + link.other_gate;
}

void RegionSearch::route(Route& route) {
    route.assign(task_->start.at, task_->start.at, task_->travel->medium_of(task_->world->area_of(task_->start.box)));
}

std::optional<RegionSearch::Guide> RegionSearch::guide(Slot slot, std::uint32_t region, const LocalPoint& from) const {
    std::uint32_t chosen = goal_node;
    float least = unreached;
    const auto consider = [&](std::uint32_t index) {
        const Node& node = nodes_[index];
        if (node.estimate == unreached) return;
        const float way = node.cost + rate_in(node) * span_of(from, node.exit);
        if (way < least) chosen = index;
        least = std::min(least, way);
    };
    const WorldState& world = *task_->world;
    const RegionState& state = states_[world.components.region_number(slot, region)];
    for (std::uint32_t i = 0; i < state.node_count; ++i) consider(state.first_node + i);
    if (travel_ != nullptr) {
        for (const std::uint32_t jump : world.jumps.leaving(world.cells[slot], slot, region))
            consider(first_jump + jump);
    }
    if (least == unreached) return std::nullopt;
    const Node& best = nodes_[chosen];
    const Node& beyond = nodes_[best.parent];
    const float rate = rate_in(best);
    if (is_jump(chosen) || rate != rate_in(beyond)) return Guide{best.exit, best.cost};
    // Aiming past the region's own exit lets the boxes choose where to leave it.
    return Guide{beyond.exit, std::max(0.0F, best.cost - rate * span_of(best.exit, beyond.exit))};
}

void RegionSearch::notify(SearchEvent::Kind kind, std::uint32_t index, const Node& node) const {
    if (task_->observer == nullptr) return;
    const Cell& cell = task_->world->cells[node.slot];
    const VoxelBox bounds = cell.tile ? cell.tile->extent.at(cell.origin) : cell.open_boxes[node.region];
    task_->notify({kind, SearchEvent::Graph::regions, index, node.parent, bounds_of(bounds), frame_.lattice(node.exit),
                   node.cost, node.estimate});
}

}  // namespace nav::detail
