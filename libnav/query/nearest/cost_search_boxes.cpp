// This file has the labels of `CostSearch`: how a wave enters boxes, and which target it heads for.

#include "query/nearest/cost_search.h"

namespace nav::detail {

std::uint32_t& CostSearch::first_label(const BoxRef& box) {
    if (first_box_.claim(box.slot, first_label_.size())) {
        first_label_.resize(first_label_.size() + graph_.box_count(box.slot), none);
    }
    return first_label_[first_box_[box.slot] + box.box];
}

std::uint32_t CostSearch::find_label(const BoxRef& box, std::uint32_t wave) {
    std::uint32_t label = first_label(box);
    while (label != none && labels_[label].wave != wave) label = labels_[label].next;
    return label;
}

void CostSearch::add_label(Label label) {
    const auto number = static_cast<std::uint32_t>(labels_.size());
    label.next = std::exchange(first_label(label.box), number);
    labels_.push_back(label);
    waves_[label.wave].labels.push_back(number);
    ++task_->stats->visited;
}

/// Heads the label for a target, if that lowers its estimate.
bool CostSearch::try_aim(Label& label, std::uint32_t target) const {
    const Label& parent = labels_[label.parent];
    const Target& aim = targets_[target];
    const LocalPoint entry = portal_point(label.portal_lo, label.portal_hi, parent.entry, aim.at);
    const float cost = parent.cost + parent.multiplier * span_of(parent.entry, entry) + label.transition_cost;
    const float estimate = cost + heuristic_per_voxel_ * span_of(entry, aim.at) + static_cast<float>(aim.link_cost);
    if (estimate >= label.estimate) return false;
    label.aim = target;
    label.entry = entry;
    label.cost = cost;
    label.estimate = estimate;
    return true;
}

/// Heads the label for the best of its wave's targets. If there is none, the label waits for the next.
void CostSearch::aim_anew(std::uint32_t label) {
    Label& own = labels_[label];
    own.aim = none;
    own.estimate = unreached;
    for (const std::uint32_t target : waves_[own.wave].targets) try_aim(own, target);
    if (own.aim != none) schedule(Event::label, label, own.estimate);
}

/// Whether a label that the open list gave at this estimate is to be expanded now.
bool CostSearch::is_due(std::uint32_t label, float estimate) {
    const Label& own = labels_[label];
    if (own.closed || own.estimate != estimate) return false;
    if (is_worthwhile(targets_[own.aim], estimate)) return true;
    retire(own.aim);
    aim_anew(label);
    return false;
}

/// Whether another wave gets to the label's entry for less. Without this, each of a walker's many leaps would start a
/// search of the whole level.
bool CostSearch::is_outrun(const Label& label) {
    const double origin = waves_[label.wave].cost;
    const double least = origin + (label.cost - origin) / zigzag;
    for (std::uint32_t other = first_label(label.box); other != none; other = labels_[other].next) {
        const Label& rival = labels_[other];
        if (rival.wave != label.wave && rival.cost + rival.multiplier * span_of(rival.entry, label.entry) < least)
            return true;
    }
    return false;
}

void CostSearch::expand(std::uint32_t label) {
    ++task_->stats->expanded;
    labels_[label].closed = true;
    const Label here = labels_[label];
    if (is_outrun(here)) return;
    const auto least = std::min(heuristic_per_voxel_, static_cast<float>(least_multiplier_));
    floors_.clear();
    for (const std::uint32_t target : waves_[here.wave].targets) {
        floors_.push_back(here.cost + least * span_of(here.entry, targets_[target].at));
    }

    const VoxelBox box = graph_.shape(here.box);
    Label next{.wave = here.wave, .parent = label};
    graph_.for_each_neighbour(graph_.neighbours(here.box, graph_.area_of(here.box)), [&](const BoxEdge& edge) {
        next.box = edge.to;
        next.transition_cost = static_cast<float>(edge.transition_cost);
        next.multiplier = static_cast<float>(graph_.multiplier(edge.area));
        relax(next, box, graph_.shape(edge.to));
    });
}

void CostSearch::relax(Label next, const VoxelBox& from_box, const VoxelBox& box) {
    const VoxelBox portal = box.clipped(from_box);
    next.portal_lo = frame_.local(portal.lo);
    next.portal_hi = frame_.local(portal.hi);
    const std::vector<std::uint32_t>& targets = waves_[next.wave].targets;
    // Even in a closed box, this portal may be better for a target that lies in the box.
    for (const std::uint32_t target : targets) {
        if (targets_[target].place.box == next.box) touch(target, next);
    }

    const std::uint32_t known = find_label(next.box, next.wave);
    if (known != none) {
        if (labels_[known].closed) return;
        if (labels_[known].aim == none || targets_[labels_[known].aim].retired) aim_anew(known);
        next.estimate = labels_[known].estimate;
    }
    const std::uint32_t same_aim = labels_[next.parent].aim;
    try_aim(next, same_aim);
    for (std::size_t i = 0; i < targets.size(); ++i) {
        if (floors_[i] < next.estimate && targets[i] != same_aim) try_aim(next, targets[i]);
    }
    if (next.aim == none) return;
    schedule(Event::label, known == none ? labels_.size() : known, next.estimate);
    if (known == none) return add_label(next);
    next.next = labels_[known].next;
    labels_[known] = next;
}

/// Schedules the arrival at a target if `label`, which enters the target's box, is the best route so far.
void CostSearch::touch(std::uint32_t target, Label label) {
    Target& own = targets_[target];
    label.estimate = unreached;
    try_aim(label, target);
    const float cost = label.cost + label.multiplier * span_of(label.entry, own.at) + static_cast<float>(own.link_cost);
    if (cost >= own.cost) return;
    own.cost = cost;
    own.via = label.parent;
    schedule(Event::arrival, target, cost);
}

}  // namespace nav::detail
