#include "query/path/portal/portal_search.h"

#include "query/path/polyline/refraction.h"
#include "query/path/polyline/sliding.h"

namespace nav::detail {

void PortalSearch::begin(const SearchTask& task, const RegionSearch* regions) {
    task_ = &task;
    graph_ = task.graph();
    regions_ = regions;
    first_node_.reset(task.world->cells);
    frame_ = LocalFrame(task.start.at);
    goal_ = frame_.local(task.goal.at);
    scale_ = static_cast<float>(task.options.heuristic_scale.value_or(portal_heuristic_scale));
    plain_ = task.travel->plain();
    area_ = graph_.area_of(task.start.box);
    passed_over_ = plain_ ? unreached : static_cast<float>(task.short_cuts->by_short_cut(task.start.at));

    estimates_.assign(1, unreached);
    start_node_ = first_node_of(task.start.box.slot) + task.start.box.box;
    goal_node_ = first_node_of(task.goal.box.slot) + task.goal.box.box;
    current_ = 0;
    batch_.clear();
    estimates_[start_node_] = 0;
    labels_[start_node_] = {frame_.local(task.start.at), 0, start_node_, task.start.box.slot};
    open_.clear();
    open_.push(0, start_node_);
    ++task.stats->visited;
    notify(SearchEvent::Kind::started, start_node_, labels_[start_node_], 0);
}

Finder::Next PortalSearch::take_best() {
    while (!open_.empty()) {
        ++task_->stats->iterations;
        current_ = open_.pop();
        if (estimates_[current_] < 0) continue;
        if (estimates_[current_] > passed_over_) {
            current_ = 0;
            break;
        }
        if (current_ != goal_node_) return Next::node;
        notify(SearchEvent::Kind::arrived, current_, labels_[current_], estimates_[current_]);
        return Next::arrived;
    }
    return Next::exhausted;
}

std::size_t PortalSearch::expand() {
    notify(SearchEvent::Kind::expanded, current_, labels_[current_], estimates_[current_]);
    estimates_[current_] = -1;
    const BoxRef here = box_of(current_, labels_[current_].slot);
    const VoxelBox box = graph_.shape(here);
    box_lo_ = frame_.local(box.lo);
    box_hi_ = frame_.local(box.hi);
    heading_ = *heading_in(here, labels_[current_].entry);
    neighbours_ = graph_.neighbours(here, area_);
    if (!plain_) pass_over_links(here);
    return neighbours_.size();
}

void PortalSearch::examine(std::size_t first, std::size_t last) {
    BoxEdgeList part = neighbours_;
    if (last - first < part.size()) part.narrow(first, last);
    const Slot slot = labels_[current_].slot;
    const std::uint32_t first_node = first_node_[slot];
    const auto note = [this, slot, first_node](std::size_t i, std::uint32_t box) {
        batch_nodes_[i] = first_node + box;
        batch_slots_[i] = slot;
    };
    SpaceGraph::batch_inner(part, frame_, batch_, note, [this] { relax_batch(heading_); });
    if (!part.second_run.empty()) {
        if (plain_) {
            examine_outer(GraphView<PlainPolicy>(*task_->world, {}), part);
        } else {
            examine_outer(graph_, part);
        }
    }
    if (batch_.size() > 0) relax_batch(heading_);
}

void PortalSearch::route(Route& route) {
    rough_route(route);
    slide_bends(route.points, task_->world->cells, *task_->sees);
    cut_short(route.points, *task_->sees);
}

void PortalSearch::rough_route(Route& route) {
    route.assign(task_->start.at, task_->goal.at, task_->travel->medium_of(area_));
    task_->sees->keep_to(*task_->travel, route.first_medium);
    pull_tight(route.points);
    cut_short(route.points, *task_->sees);
}

void PortalSearch::pull_tight(std::vector<Vec3>& points) {
    const auto shape_of = [&](std::uint32_t node) { return graph_.shape(box_of(node, labels_[node].slot)); };
    const bool arrived = current_ == goal_node_;
    RouteEnd end = arrived ? RouteEnd{goal_node_, task_->goal.at} : RouteEnd{start_node_, task_->start.at};
    for (std::uint32_t node = 0; !arrived && node < estimates_.size(); ++node) {
        if (estimates_[node] != unreached) end.consider(node, shape_of(node), task_->goal.at);
    }
    corridor_.assign(1, shape_of(end.node));
    for (std::uint32_t node = end.node; node != start_node_; node = labels_[node].parent)
        corridor_.push_back(shape_of(labels_[node].parent));
    std::reverse(corridor_.begin(), corridor_.end());
    tightener_.pull(corridor_, {}, task_->start.at, end.at, points);
}

std::uint32_t PortalSearch::first_node_of(Slot slot) {
    if (first_node_.claim(slot, estimates_.size())) {
        estimates_.resize(estimates_.size() + graph_.box_count(slot), unreached);
        if (labels_.size() < estimates_.size()) labels_.resize(estimates_.size());
    }
    return first_node_[slot];
}

inline std::optional<RegionSearch::Heading> PortalSearch::heading_in(const BoxRef& box, const LocalPoint& from) const {
    if (regions_ == nullptr) return RegionSearch::Heading{goal_, 0};
    return regions_->heading(graph_.region_of(box), from);
}

template <class Graph>
void PortalSearch::examine_outer(const Graph& graph, const BoxEdgeList& part) {
    // Along a route over regions, each region has its own heading, so each outer neighbour is a batch by itself.
    if (regions_ != nullptr) relax_batch(heading_);
    graph.for_each_outer(part, [&](const BoxEdge& edge) {
        if (!Graph::uniform && edge.area != area_) return pass_over(edge);
        const auto heading = heading_in(edge.to, labels_[current_].entry);
        if (!heading) return;
        const VoxelBox box = graph.shape(edge.to);
        batch_nodes_[batch_.size()] = first_node_of(edge.to.slot) + edge.to.box;
        batch_slots_[batch_.size()] = edge.to.slot;
        batch_.add(frame_.local(box.lo), frame_.local(box.hi));
        if (regions_ != nullptr || batch_.size() == PortalBatch::capacity) relax_batch(*heading);
    });
}

/// Notes the estimate of a step into another area, which this search does not take.
void PortalSearch::pass_over(const BoxEdge& edge) {
    const Label& label = labels_[current_];
    const VoxelBox face = graph_.portal(box_of(current_, label.slot), edge.to);
    // A second call of `portal_point` in this file would keep the compiler from inlining and vectorising the batch's.
    const LocalPoint at =
        frame_.local(best_point(bounds_of(face), flat_axis(face), frame_.lattice(label.entry), task_->goal.at));
    const float cost = label.cost + span_of(label.entry, at) + static_cast<float>(edge.transition_cost);
    passed_over_ = std::min(passed_over_, cost + scale_ * span_of(at, goal_));
}

void PortalSearch::pass_over_links(const BoxRef& box) {
    const Label& label = labels_[current_];
    graph_.for_each_link(box, [&](std::uint32_t, const LinkEdge& link) {
        const double left = graph_.heuristic(link.to.at, graph_.area_of(link.to.box)).remaining;
        const float there = label.cost + span_of(label.entry, frame_.local(link.from.at));
        passed_over_ = std::min(passed_over_, there + static_cast<float>(link.cost + scale_ * left));
    });
}

void PortalSearch::relax_batch(const RegionSearch::Heading& heading) {
    batch_.evaluate(
        {box_lo_, box_hi_, labels_[current_].entry, labels_[current_].cost, heading.aim, heading.remaining, scale_});
    const auto label_of = [&](std::size_t i) {
        return Label{batch_.entry(i), batch_.cost(i), current_, batch_slots_[i]};
    };
    // Picking out the improvements first, without a branch, spares a misprediction on every other neighbour.
    std::array<std::uint8_t, PortalBatch::capacity> better;
    std::size_t count = 0;
    for (std::size_t i = 0; i < batch_.size(); ++i) {
        better[count] = static_cast<std::uint8_t>(i);
        count += batch_.estimate(i) < estimates_[batch_nodes_[i]] ? 1 : 0;
    }
    for (std::size_t i = 0; task_->observer != nullptr && i < batch_.size(); ++i) {
        using Kind = SearchEvent::Kind;
        const float old = estimates_[batch_nodes_[i]];
        const Kind kind =
            old == unreached ? Kind::opened : (batch_.estimate(i) < old ? Kind::improved : Kind::rejected);
        notify(kind, batch_nodes_[i], label_of(i), batch_.estimate(i));
    }
    std::uint64_t opened = 0;
    for (const std::size_t i : std::span(better).first(count)) {
        const std::uint32_t node = batch_nodes_[i];
        opened += estimates_[node] == unreached ? 1 : 0;
        estimates_[node] = batch_.estimate(i);
        labels_[node] = label_of(i);
        open_.push(batch_.estimate(i), node);
    }
    task_->stats->visited += opened;
    batch_.clear();
}

inline void PortalSearch::notify(SearchEvent::Kind kind, std::uint32_t node, const Label& label, float estimate) const {
    if (task_->observer == nullptr) return;
    const Bounds bounds = bounds_of(graph_.shape(box_of(node, label.slot)));
    task_->notify({kind, SearchEvent::Graph::boxes, node, label.parent, bounds, frame_.lattice(label.entry), label.cost,
                   estimate});
}

}  // namespace nav::detail
