#include "query/path/portal/region_search.h"

namespace nav::detail {

void RegionSearch::begin(const SearchTask& task) {
    task_ = &task;
    frame_ = LocalFrame(task.start.at);
    start_ = frame_.local(task.start.at);
    plain_ = task.travel->plain();
    plain_graph_ = {*task.world, {start_}};
    graph_ = {*task.world, {task.travel, &short_cuts_}};
    if (!plain_)
        short_cuts_.begin(*task.travel, task.goal.at, task.start, task.options.budget, SearchDirection::backwards);
    scale_ = static_cast<float>(task.options.heuristic_scale.value_or(portal_heuristic_scale));

    for (const std::uint32_t number : touched_) states_[number] = {};
    touched_.clear();
    if (states_.size() < graph_.region_limit()) states_.resize(graph_.region_limit());
    start_region_ = graph_.region_of(task.start.box);
    dead_ends_ = nullptr;

    const RegionId region = graph_.region_of(task.goal.box);
    nodes_.assign(1, {frame_.local(task.goal.at), 0, 0, goal_node, region, 0});
    first_gate_ = plain_ ? 1 : first_link + graph_.link_count();
    nodes_.resize(first_gate_);
    touched_.push_back(graph_.number_of(region));
    states_[touched_.back()].node_count = 1;
    open_.clear();
    open_.push(0, goal_node);
    ++task.stats->visited;
    notify(SearchEvent::Kind::started, goal_node, nodes_[goal_node]);
}

void RegionSearch::skip_dead_ends() {
    dead_ends_ = &task_->world->dead_ends();
    for (std::uint32_t number = graph_.number_of(start_region_); number != DeadEnds::no_region;
         number = dead_ends_->exit_of(number)) {
        touched_.push_back(number);
        states_[number].leads_to_start = true;
    }
}

Finder::Next RegionSearch::take_best() {
    // Finding the dead ends of this many regions takes about as long as one expansion. The search waits until it has
    // done as much work, whether or not they are known already, so that its answer does not depend on that.
    constexpr std::uint64_t regions_for_an_expansion = 16;
    const std::uint64_t affordable = regions_for_an_expansion * (task_->stats->expanded + 256);
    if (dead_ends_ == nullptr && task_->world->components.region_count() <= affordable) skip_dead_ends();
    while (!open_.empty()) {
        ++task_->stats->iterations;
        current_ = open_.pop();
        const Node& node = nodes_[current_];
        if (node.estimate < 0) continue;
        const bool at_start = plain_ ? node.region == start_region_ : current_ == start_node;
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
    const auto gate = current_ < first_gate_ ? std::nullopt : std::optional(node.gate);
    neighbours_ =
        plain_ ? plain_graph_.region_neighbours(node.region, gate) : graph_.region_neighbours(node.region, gate);
    if (!plain_ && node.region == start_region_) {
        const float cost = node.cost + multiplier_in(node) * span_of(node.exit, start_);
        offer(start_node, {start_, cost, cost, current_, node.region, 0});
    }
    return neighbours_.size();
}

void RegionSearch::examine(std::size_t first, std::size_t last) {
    RegionEdgeList part = neighbours_;
    part.narrow(first, last);
    if (plain_) return examine_part(plain_graph_, part);
    examine_part(graph_, part);
}

template <class Graph>
void RegionSearch::examine_part(const Graph& graph, const RegionEdgeList& part) {
    const Node here = nodes_[current_];
    const std::uint32_t own_number = graph.number_of(here.region);
    const auto multiplier = static_cast<float>(graph.multiplier(part.area));
    const auto estimate = [&](float cost, const LocalPoint& exit, AreaId area) {
        return cost + scale_ * graph.heuristic(frame_, exit, area);
    };
    const auto examine_region = [&](const RegionEdge& edge) {
        const std::uint32_t number = graph.number_of(edge.to);
        // A dead end is worth entering only if the start is in it.
        if (dead_ends_ != nullptr && dead_ends_->exit_of(number) == own_number && !states_[number].leads_to_start)
            return;
        const std::uint32_t gate = graph.gate_entered(part, edge);
        const std::uint32_t index = node_at(number, edge.to, gate);
        if (nodes_[index].estimate < 0 && task_->observer == nullptr) return;
        const VoxelBox opening = graph.opening(part, edge);
        const LocalPoint exit = portal_point(frame_.local(opening.lo), frame_.local(opening.hi), here.exit, start_);
        const float cost = here.cost + multiplier * span_of(here.exit, exit) + multiplier * graph.detour(part, edge) +
                           static_cast<float>(edge.transition_cost);
        offer(index, {exit, cost, estimate(cost, exit, edge.area), current_, edge.to, gate});
    };
    const auto examine_link = [&](std::uint32_t number, const LinkEdge& link) {
        const LocalPoint source = frame_.local(link.from.at);
        const float cost =
            here.cost + multiplier * span_of(here.exit, frame_.local(link.to.at)) + static_cast<float>(link.cost);
        const RegionId region = graph.region_of(link.from.box);
        offer(first_link + number, {source, cost, estimate(cost, source, graph.area_of(region)), current_, region, 0});
    };
    graph.for_each_neighbour(part, examine_region, examine_link);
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

std::uint32_t RegionSearch::node_at(std::uint32_t number, const RegionId& region, std::uint32_t gate) {
    RegionState& state = states_[number];
    if (state.node_count == 0) {
        touched_.push_back(number);
        state.first_node = static_cast<std::uint32_t>(nodes_.size());
        state.node_count = static_cast<std::uint8_t>(graph_.gate_count(region));
        nodes_.resize(nodes_.size() + state.node_count);
    }
    // The goal stands for every gate of its region.
    return state.first_node == goal_node ? goal_node : state.first_node + gate;
}

void RegionSearch::route(Route& route) {
    route.assign(task_->start.at, task_->start.at, task_->travel->medium_at(task_->start.box));
}

std::optional<RegionSearch::Heading> RegionSearch::heading(const RegionId& region, const LocalPoint& from) const {
    std::uint32_t chosen = goal_node;
    float least = unreached;
    const auto consider = [&](std::uint32_t index) {
        const Node& node = nodes_[index];
        if (node.estimate == unreached) return;
        const float cost = node.cost + multiplier_in(node) * span_of(from, node.exit);
        if (cost < least) chosen = index;
        least = std::min(least, cost);
    };
    const RegionState& state = states_[graph_.number_of(region)];
    for (std::uint32_t i = 0; i < state.node_count; ++i) consider(state.first_node + i);
    if (!plain_) {
        for (const std::uint32_t number : graph_.links_leaving(region)) consider(first_link + number);
    }
    if (least == unreached) return std::nullopt;
    const Node& best = nodes_[chosen];
    const Node& beyond = nodes_[best.parent];
    const float multiplier = multiplier_in(best);
    if (is_link(chosen) || multiplier != multiplier_in(beyond)) return Heading{best.exit, best.cost};
    // Aiming past the region's own exit lets the boxes choose where to leave it.
    return Heading{beyond.exit, std::max(0.0F, best.cost - multiplier * span_of(best.exit, beyond.exit))};
}

void RegionSearch::notify(SearchEvent::Kind kind, std::uint32_t index, const Node& node) const {
    if (task_->observer == nullptr) return;
    task_->notify({kind, SearchEvent::Graph::regions, index, node.parent, bounds_of(graph_.extent(node.region)),
                   frame_.lattice(node.exit), node.cost, node.estimate});
}

}  // namespace nav::detail
