#include "query/path/portal/portal_search.h"

#include "query/path/polyline/refraction.h"

namespace nav::detail {

void PortalSearch::begin(const SearchTask& task, const RegionSearch* regions) {
    graph_ = task.graph();
    regions_ = regions;
    frame_ = LocalFrame(task.start.at);
    plain_ = task.travel->plain();
    area_ = graph_.area_of(task.start.box);
    start_afresh(task, {frame_.local(task.start.at), frame_.local(task.goal.at)},
                 static_cast<float>(distance(task.start.at, task.goal.at)), regions == nullptr);
    batch_.clear();
    roots_.clear();
    for (const Side side : {from_start, from_goal}) {
        side_ = side;
        enter_core(side == from_start ? task.start : task.goal);
    }
}

/// An end in a sliver follows its parents, and may enter any core box that one of them touches.
void PortalSearch::enter_core(const Place& end) {
    LocalPoint at = frame_.local(end.at);
    float cost = 0;
    std::optional<BoxRef> last;
    const auto entry_into = [&](const BoxRef& box) {
        const VoxelBox face = graph_.portal(*last, box);
        return frame_.local(
            best_point(bounds_of(face), flat_axis(face), frame_.lattice(at), frame_.lattice(fronts_[side_].target)));
    };
    graph_.for_each_towards_core(end.box, [&](const BoxRef& sliver) {
        if (last) {
            const LocalPoint entry = entry_into(sliver);
            cost += span_of(std::exchange(at, entry), entry);
        }
        last = sliver;
        graph_.for_each_core_beside(sliver, [&](const BoxRef& box) {
            const LocalPoint entry = entry_into(box);
            roots_.push_back({side_, box, entry, cost + span_of(at, entry)});
        });
    });
    if (!last) roots_.push_back({side_, end.box, at, 0});
}

/// The neighbours of the start are the roots, and then the goal.
void PortalSearch::examine_root(std::size_t number) {
    if (number == roots_.size()) return open_goal();
    const auto& [side, box, entry, cost] = roots_[number];
    side_ = side;
    open_root(node_of(box), {entry, cost, start_node, box.slot}, *heading_in(box, entry));
}

std::size_t PortalSearch::expand() {
    const Label& label = close_current();
    if (current_ == start_node) return roots_.size() + 1;
    const BoxRef here = box_of(current_, label.slot);
    const VoxelBox box = graph_.shape(here);
    box_lo_ = frame_.local(box.lo);
    box_hi_ = frame_.local(box.hi);
    heading_ = *heading_in(here, label.entry);
    neighbours_ = graph_.core_neighbours(here, area_);
    if (!plain_ && graph_.link_count() > 0) pass_over_links(here);
    return neighbours_.size();
}

void PortalSearch::examine(std::size_t first, std::size_t last) {
    if (current_ == start_node) {
        for (std::size_t number = first; number < last; ++number) examine_root(number);
        return;
    }
    BoxEdgeList part = neighbours_;
    if (last - first < part.size()) part.narrow(first, last);
    const Slot slot = labels_[current_].slot;
    const std::uint32_t first_node = first_node_[slot] + side_;
    const auto note = [this, slot, first_node](std::size_t i, std::uint32_t box) {
        batch_nodes_[i] = first_node + 2 * box;
        batch_slots_[i] = slot;
    };
    SpaceGraph::batch_inner(part, frame_, batch_, note, [this] { relax_batch(heading_); });
    if (!part.second_run.empty()) {
        if (plain_) {
            examine_outer(GraphView<PlainPolicy>(*task_->world, {}), part);
        } else if (side_ == from_start) {
            examine_outer(graph_, part);
        } else {
            examine_outer(BackwardGraph(*task_->travel), part);
        }
    }
    if (batch_.size() > 0) relax_batch(heading_);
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
    bool meets = false;
    for (std::size_t i = 0; i < batch_.size(); ++i) {
        const float from_other_side = estimates_[batch_nodes_[i] ^ 1];
        meets |= from_other_side != unreached;
        better[count] = static_cast<std::uint8_t>(i);
        // What lies beyond a box that the other side has expanded is for that side to search.
        count += static_cast<std::size_t>(batch_.estimate(i) < estimates_[batch_nodes_[i]]) &
                 static_cast<std::size_t>(from_other_side >= 0);
    }
    for (std::size_t i = 0; meets && i < batch_.size(); ++i) {
        const std::uint32_t other = batch_nodes_[i] ^ 1;
        if (estimates_[other] == unreached) continue;
        meet(current_, other, label_of(i));
    }
    for (std::size_t i = 0, next = 0; task_->observer != nullptr && i < batch_.size(); ++i) {
        using Kind = SearchEvent::Kind;
        const bool is_better = next < count && better[next] == i;
        next += is_better ? 1 : 0;
        const Kind kind =
            !is_better ? Kind::rejected : (estimates_[batch_nodes_[i]] == unreached ? Kind::opened : Kind::improved);
        const bool is_taken = !is_better && estimates_[batch_nodes_[i]] == unreached;
        notify(kind, batch_nodes_[i] ^ (is_taken ? 1 : 0), label_of(i), batch_.estimate(i));
    }
    std::uint64_t opened = 0;
    OpenList& open = fronts_[side_].open;
    for (const std::size_t i : std::span(better).first(count)) {
        const std::uint32_t node = batch_nodes_[i];
        opened += estimates_[node] == unreached ? 1 : 0;
        estimates_[node] = batch_.estimate(i);
        labels_[node] = label_of(i);
        open.push(batch_.estimate(i), node);
    }
    task_->stats->visited += opened;
    batch_.clear();
}

void PortalSearch::route(Route& route) {
    rough_route(route);
    if (task_->walks_slivers) return shortener_.slide(route.points, task_->world->cells, *task_->sees);
    shortener_.shorten(route.points, task_->world->cells, *task_->sees);
}

void PortalSearch::rough_route(Route& route) {
    route.assign(task_->start.at, task_->goal.at, task_->travel->medium_of(area_));
    task_->sees->keep_to(*task_->travel, route.first_medium);
    pull_tight(route.points);
    cut_short(route.points, *task_->sees);
}

/// Appends the boxes from an end to a node of its side.
void PortalSearch::append_corridor(std::uint32_t node, const Place& end) {
    const auto first = static_cast<std::ptrdiff_t>(corridor_.size());
    for (; node != start_node; node = labels_[node].parent)
        corridor_.push_back(graph_.shape(box_of(node, labels_[node].slot)));
    const VoxelBox root = corridor_.back();
    const auto slivers = static_cast<std::ptrdiff_t>(corridor_.size());
    bool at_root = false;
    graph_.for_each_towards_core(end.box, [&](const BoxRef& sliver) {
        if (!at_root) at_root = corridor_.emplace_back(graph_.shape(sliver)).shares_face(root);
    });
    std::reverse(corridor_.begin() + slivers, corridor_.end());
    std::reverse(corridor_.begin() + first, corridor_.end());
}

void PortalSearch::pull_tight(std::vector<Vec3>& points) {
    corridor_.clear();
    RouteEnd end{meeting_[from_start], arrived_ ? task_->goal.at : task_->start.at};
    for (std::uint32_t node = first_graph_node; !arrived_ && node < node_count_; node += 2) {
        if (estimates_[node] != unreached)
            end.consider(node, graph_.shape(box_of(node, labels_[node].slot)), task_->goal.at);
    }
    if (end.at == task_->start.at && !arrived_) {
        corridor_.push_back(graph_.shape(task_->start.box));
    } else {
        append_corridor(end.node, task_->start);
    }
    if (arrived_) {
        const auto middle = static_cast<std::ptrdiff_t>(corridor_.size());
        append_corridor(meeting_[from_goal], task_->goal);
        std::reverse(corridor_.begin() + middle, corridor_.end());
        // The two halves may end in the same boxes.
        auto [from, to] = std::pair(corridor_.begin() + middle, corridor_.begin() + middle);
        if (*(from - 1) == *to) ++to;
        while (from - corridor_.begin() >= 2 && to != corridor_.end() && *(from - 2) == *to) {
            --from;
            ++to;
        }
        corridor_.erase(from, to);
    }
    tightener_.pull(corridor_, {}, task_->start.at, end.at, points);
}

std::uint32_t PortalSearch::node_of(const BoxRef& box) {
    if (first_node_.claim(box.slot, node_count_)) add_nodes(graph_.core_count(box.slot));
    return first_node_[box.slot] + 2 * graph_.core_number(box) + side_;
}

inline std::optional<RegionSearch::Heading> PortalSearch::heading_in(const BoxRef& box, const LocalPoint& from) const {
    if (regions_ == nullptr || side_ == from_goal) return RegionSearch::Heading{fronts_[side_].target, 0};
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
        batch_nodes_[batch_.size()] = node_of(edge.to);
        batch_slots_[batch_.size()] = edge.to.slot;
        batch_.add(frame_.local(box.lo), frame_.local(box.hi));
        if (regions_ != nullptr || batch_.size() == PortalBatch::capacity) relax_batch(*heading);
    });
}

/// Notes the estimate of a step into another area, which this search does not take.
void PortalSearch::pass_over(const BoxEdge& edge) {
    const Label& label = labels_[current_];
    const LocalPoint& target = fronts_[side_].target;
    const VoxelBox face = graph_.portal(box_of(current_, label.slot), edge.to);
    const LocalPoint at =
        frame_.local(best_point(bounds_of(face), flat_axis(face), frame_.lattice(label.entry), frame_.lattice(target)));
    const float cost = label.cost + span_of(label.entry, at) + static_cast<float>(edge.transition_cost);
    passed_over_ = std::min(passed_over_, cost + scale_ * span_of(at, target));
}

void PortalSearch::pass_over_links(const BoxRef& box) {
    const Label& label = labels_[current_];
    const auto pass = [&](const Place& near_end, double cost, double left) {
        const float there = label.cost + span_of(label.entry, frame_.local(near_end.at));
        passed_over_ = std::min(passed_over_, there + static_cast<float>(cost + scale_ * left));
    };
    if (side_ == from_start) {
        graph_.for_each_link_near(box, [&](std::uint32_t, const LinkEdge& link) {
            pass(link.from, link.cost, graph_.heuristic(link.to.at, graph_.area_of(link.to.box)).remaining);
        });
    } else {
        BackwardGraph backwards(*task_->travel);
        backwards.count_slivers_as_core(task_->walks_slivers);
        backwards.for_each_link_near(box, [&](std::uint32_t, const LinkEdge& link) {
            pass(link.to, link.cost, task_->travel->least_cost(task_->start.at, link.from.at));
        });
    }
}

TwoWaySearch::Sighting PortalSearch::sighting_of(std::uint32_t node, const Label& label) const {
    const Place& end = node == start_node ? task_->start : task_->goal;
    return {bounds_of(graph_.shape(node < first_graph_node ? end.box : box_of(node, label.slot))),
            frame_.lattice(label.entry)};
}

}  // namespace nav::detail
