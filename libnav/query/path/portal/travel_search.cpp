#include "query/path/portal/travel_search.h"

namespace nav::detail {
namespace {

/// The entry point of a box matters when crossing the box costs more than this share of the whole route.
constexpr double large_box = 0.2;

}  // namespace

void TravelSearch::begin(const SearchTask& task, const RegionSearch* regions) {
    task_ = &task;
    graph_ = task.graph();
    regions_ = regions;
    first_node_.reset(task.world->cells);
    frame_ = LocalFrame(task.start.at);
    scale_ = task.options.heuristic_scale.value_or(portal_heuristic_scale);

    first_box_ = first_landing + graph_.link_count();
    nodes_.assign(first_box_, {Kind::simple});
    if (first_label_.size() < first_box_) first_label_.resize(first_box_);
    std::fill_n(first_label_.begin(), first_box_, no_label);
    batch_.clear();
    goal_anchor_ = graph_.anchor_of(task.goal.box);
    arrived_ = false;
    heuristic_ = {};
    labels_.assign(1, {.entry = {.box = graph_.anchor_of(task.start.box),
                                 .area = graph_.area_of(task.start.box),
                                 .inside = {task.start.at}}});
    labels_.front().heuristic = heuristic_at(labels_.front().entry).value_or(HeuristicValue{});
    open_.clear();
    open_.push(0, 0);
    ++task.stats->visited;
    notify(SearchEvent::Kind::started, 0, labels_.front());
}

Finder::Next TravelSearch::take_best() {
    while (!open_.empty()) {
        ++task_->stats->iterations;
        current_ = open_.pop();
        const Label& label = labels_[current_];
        if (label.closed) continue;
        if (label.node != goal_node) return Next::node;
        arrived_ = true;
        notify(SearchEvent::Kind::arrived, current_, label);
        return Next::arrived;
    }
    return Next::exhausted;
}

std::size_t TravelSearch::expand() {
    notify(SearchEvent::Kind::expanded, current_, labels_[current_]);
    labels_[current_].closed = true;
    here_ = labels_[current_].entry;
    heuristic_ = labels_[current_].heuristic;
    if (Kind& kind = nodes_[labels_[current_].node].kind; kind == Kind::simple) kind = Kind::done;
    // The start and the landings try their targets here. A box node tried its own when it was examined.
    if (labels_[current_].node < first_box_) try_targets(here_.box, [&](const Vec3&) { return here_; });
    neighbours_ = graph_.core_neighbours(here_.box, here_.area);
    return neighbours_.size();
}

void TravelSearch::examine(std::size_t first, std::size_t last) {
    BoxEdgeList part = neighbours_;
    part.narrow(first, last);
    const std::uint32_t first_node = node_of({here_.box.slot, 0});
    graph_.for_each_inner(part, [&](const BoxEdge& edge) { queue(first_node + edge.to.box, edge.to); });
    graph_.for_each_outer(part, [&](const BoxEdge& edge) {
        if (edge.area == here_.area) return queue(node_of(edge.to), edge.to);
        // Labels are numbered in the order of the neighbours, however many are examined at once.
        examine_batch();
        examine_box(node_of(edge.to), edge);
    });
    examine_batch();
}

void TravelSearch::classify(std::uint32_t node, const BoxRef& box, AreaId area) {
    if (nodes_[node].kind != Kind::unseen) return;
    const double multiplier = graph_.multiplier(area);
    const auto differs = [&](AreaId other) {
        const double beyond = graph_.multiplier(other);
        if (beyond == multiplier || beyond == Travel::forbidden) return false;
        const Bounds bounds = bounds_of(graph_.shape(box));
        return std::max(multiplier, beyond) * distance(bounds.min, bounds.max) > large_box * labels_[current_].estimate;
    };
    const bool border = !task_->world->areas->plain() && graph_.borders_on(box, differs);
    nodes_[node].kind = border ? Kind::border : Kind::simple;
    first_label_[node] = no_label;
}

inline void TravelSearch::queue(std::uint32_t node, const BoxRef& box) {
    if (nodes_[node].kind == Kind::done && !nodes_[node].has_targets) return;
    const VoxelBox shape = graph_.shape(box);
    batch_boxes_[batch_.size()] = box;
    batch_.add(frame_.local(shape.lo), frame_.local(shape.hi));
    if (batch_.size() == PortalBatch::capacity) examine_batch();
}

/// Works out a rough entry into each box. A known label beats most of them, and most others need no refining.
void TravelSearch::examine_batch() {
    if (batch_.size() == 0) return;
    const VoxelBox shape = graph_.shape(here_.box);
    batch_.evaluate({frame_.local(shape.lo), frame_.local(shape.hi), frame_.local(here_.inside.at), 0,
                     frame_.local(heuristic_.aim), 0, 1});
    const double multiplier = multiplier_in(here_);
    const bool at_border = (here_.across >= 0 && here_.multiplier_before != multiplier) ||
                           nodes_[labels_[current_].node].kind == Kind::border;
    for (std::size_t i = 0; i < batch_.size(); ++i) {
        const BoxRef& box = batch_boxes_[i];
        const std::uint32_t node = first_node_[box.slot] + graph_.core_number(box);
        classify(node, box, here_.area);
        const CostedPoint inside{frame_.lattice(batch_.entry(i)), here_.inside.cost + multiplier * batch_.cost(i)};
        if (!nodes_[node].has_targets && is_beaten(node, inside)) continue;
        if (at_border || nodes_[node].has_targets || nodes_[node].kind == Kind::border) {
            examine_box(node, {box, here_.area});
            continue;
        }
        Entry entry = entry_into({box, here_.area});
        entry.inside = inside;
        offer(node, entry, box);
    }
    batch_.clear();
}

/// Whether a node in the current area has a label that is as good as entering at `inside`.
inline bool TravelSearch::is_beaten(std::uint32_t node, const CostedPoint& inside) const {
    const double multiplier = multiplier_in(here_);
    for (std::uint32_t number = first_label_[node]; number != no_label; number = labels_[number].next) {
        const Label& known = labels_[number];
        const CostedPoint& rival = known.entry.inside;
        const double behind =
            nodes_[node].kind == Kind::border
                ? multiplier * distance(rival.at, inside.at)
                : scale_ * multiplier * (distance(rival.at, heuristic_.aim) - distance(inside.at, heuristic_.aim));
        if (rival.cost + behind > inside.cost) continue;
        notify(SearchEvent::Kind::rejected, number, known);
        return true;
    }
    return false;
}

/// Returns the entry from the current point into a neighbour, without its `inside` point.
inline TravelSearch::Entry TravelSearch::entry_into(const BoxEdge& edge) const {
    const VoxelBox face = graph_.portal(here_.box, edge.to);
    return {.box = edge.to,
            .area = edge.area,
            .before = here_.inside,
            .multiplier_before = multiplier_in(here_),
            .transition_cost = edge.transition_cost,
            .portal = bounds_of(face),
            .across = flat_axis(face)};
}

void TravelSearch::examine_box(std::uint32_t node, const BoxEdge& edge) {
    const BoxRef& box = edge.to;
    classify(node, box, edge.area);
    if (nodes_[node].kind == Kind::done && !nodes_[node].has_targets) return;
    Entry entry = entry_into(edge);
    // Going back through the portal that the route came by gains nothing.
    if (here_.across >= 0 && labels_[labels_[current_].parent].entry.box == box &&
        entry.multiplier_before >= multiplier_in(entry) && entry.transition_cost == 0)
        return;
    // A high-cost area may soon end, so the route heads straight into it without refracting.
    const double multiplier_after = std::min(multiplier_in(entry), std::max(entry.multiplier_before, 1.0));
    if (nodes_[node].has_targets)
        try_targets(box, [&](const Vec3& target) { return entry.steered(here_, target, multiplier_in(entry)); });
    if (nodes_[node].kind != Kind::done) offer(node, entry.steered(here_, heuristic_.aim, multiplier_after), box);
}

/// Offers the goal and the links that are in a box. `entry_for(point)` is the best entry into the box for that target.
template <class EntryFor>
void TravelSearch::try_targets(const BoxRef& box, const EntryFor& entry_for) {
    const auto land = [&](std::uint32_t node, const Vec3& target, const Place& place, double cost) {
        cost += cost_to(entry_for(target), target);
        offer(node, {.box = graph_.anchor_of(place.box), .area = graph_.area_of(place.box), .inside = {place.at, cost}},
              box);
    };
    if (box == goal_anchor_) land(goal_node, task_->goal.at, task_->goal, 0);
    graph_.for_each_link_near(box, [&](std::uint32_t number, const LinkEdge& link) {
        if (nodes_[first_landing + number].kind != Kind::done)
            land(first_landing + number, link.from.at, link.to, link.cost);
    });
}

void TravelSearch::offer(std::uint32_t node, const Entry& entry, const BoxRef& via) {
    const auto heuristic = node == goal_node ? HeuristicValue{} : heuristic_at(entry);
    if (!heuristic) return;
    Label label{entry,
                *heuristic,
                node,
                current_,
                first_label_[node],
                via,
                static_cast<float>(entry.inside.cost + scale_ * heuristic->remaining)};
    std::uint32_t number = rival_of(label);
    const bool opened = number == no_label;
    if (opened) {
        ++task_->stats->visited;
        number = first_label_[node] = static_cast<std::uint32_t>(labels_.size());
        labels_.push_back(label);
    } else if (labels_[number].closed || label.estimate >= labels_[number].estimate) {
        notify(SearchEvent::Kind::rejected, number, label);
        return;
    } else {
        label.next = labels_[number].next;
        labels_[number] = label;
    }
    open_.push(label.estimate, number);
    notify(opened ? SearchEvent::Kind::opened : SearchEvent::Kind::improved, number, label);
}

/// Returns the known label of the same node that this one must replace or yield to, or `no_label` if both can stay.
std::uint32_t TravelSearch::rival_of(const Label& label) const {
    const std::uint32_t first = first_label_[label.node];
    if (first == no_label || nodes_[label.node].kind != Kind::border) return first;
    // A gain of less than this share of the whole route is not worth the work.
    const double margin = 0.02 * label.estimate;
    const auto covers = [&](const Entry& a, const Entry& b) {
        const Vec3 middle = centre_of(b.portal);
        return cost_to(a, b.inside.at) <= b.inside.cost + margin && cost_to(a, middle) <= cost_to(b, middle) + margin;
    };
    constexpr int most_labels = 6;
    int count = 0;
    for (std::uint32_t number = first; number != no_label; number = labels_[number].next) {
        const Label& known = labels_[number];
        const bool may_replace = !known.closed && label.estimate < known.estimate;
        if (may_replace ? covers(label.entry, known.entry) : covers(known.entry, label.entry)) return number;
        ++count;
    }
    return count < most_labels ? no_label : first;
}

/// Returns nothing for a box to keep out of: one that the region search did not reach, while its headings lead.
std::optional<TravelSearch::HeuristicValue> TravelSearch::heuristic_at(const Entry& entry) const {
    const Vec3& from = entry.inside.at;
    const ShortCuts::Aim bound = graph_.heuristic(from, entry.area);
    const HeuristicValue by_bound{bound.at, bound.remaining};
    if (regions_ == nullptr) return by_bound;
    const auto heading = regions_->heading(graph_.region_of(entry.box), frame_.local(from));
    if (!heading) return heuristic_.by_regions ? std::nullopt : std::optional(by_bound);
    // The region search's costs can be wrong by as much as the cost of crossing a tile.
    const double tolerance =
        tile_size * std::max({1.0, multiplier_in(entry), graph_.multiplier(graph_.area_of(task_->goal.box))});
    const Vec3 aim = frame_.lattice(heading->aim);
    const double remaining = multiplier_in(entry) * distance(from, aim) + heading->remaining - tolerance;
    return remaining > by_bound.remaining ? HeuristicValue{aim, remaining, true} : by_bound;
}

void TravelSearch::route(Route& route) {
    RouteEnd end = arrived_ ? RouteEnd{current_, task_->goal.at} : RouteEnd{0, task_->start.at};
    for (std::uint32_t number = 0; !arrived_ && number < labels_.size(); ++number)
        end.consider(number, graph_.shape(labels_[number].entry.box), task_->goal.at);
    // The hops are listed from the end back to the start.
    hops_.clear();
    const auto enter_from_core = [&](const BoxRef& box) {
        graph_.for_each_towards_core(box, [&](const BoxRef& sliver) { hops_.push_back({sliver}); });
    };
    const auto leave_for_core = [&](const BoxRef& box, std::uint32_t link) {
        const auto anchor = static_cast<std::ptrdiff_t>(hops_.size());
        enter_from_core(box);
        hops_.push_back({graph_.anchor_of(box)});
        hops_[anchor].link = link;
        std::reverse(hops_.begin() + anchor, hops_.end());
    };
    if (arrived_) enter_from_core(task_->goal.box);
    for (std::uint32_t last = end.node; last != 0; last = labels_[last].parent) {
        const Label& label = labels_[last];
        if (label.node >= first_landing && label.node < first_box_) {
            const LinkEdge& link = graph_.link(label.node - first_landing);
            leave_for_core(link.to.box, label.node - first_landing);
            enter_from_core(link.from.box);
        }
        if (label.via != labels_[label.parent].entry.box) hops_.push_back({label.via});
    }
    if (arrived_ || end.at != task_->start.at) {
        leave_for_core(task_->start.box, no_link);
    } else {
        hops_.push_back({task_->start.box});
    }
    std::reverse(hops_.begin(), hops_.end());
    builder_.build(*task_->travel, *task_->sees, hops_, task_->start.at, end.at, route);
}

std::uint32_t TravelSearch::node_of(const BoxRef& box) {
    if (first_node_.claim(box.slot, nodes_.size())) {
        nodes_.resize(nodes_.size() + graph_.core_count(box.slot));
        if (first_label_.size() < nodes_.size()) first_label_.resize(nodes_.size());
        const auto mark = [&](const BoxRef& target) { nodes_[first_node_[box.slot] + target.box].has_targets = true; };
        if (goal_anchor_.slot == box.slot) mark(goal_anchor_);
        for (const std::uint32_t number : graph_.links_leaving(box.slot)) {
            if (task_->travel->may_take(number)) mark(graph_.anchor_of(graph_.link(number).from.box));
        }
    }
    return first_node_[box.slot] + graph_.core_number(box);
}

void TravelSearch::notify(SearchEvent::Kind kind, std::uint32_t number, const Label& label) const {
    if (task_->observer == nullptr) return;
    task_->notify({kind, SearchEvent::Graph::boxes, number, label.parent, bounds_of(graph_.shape(label.entry.box)),
                   label.entry.inside.at, label.entry.inside.cost, label.estimate});
}

}  // namespace nav::detail
