#include "query/path/portal/two_way_search.h"

namespace nav::detail {
namespace {

/// Most searches end within this many expansions, and a second front would only add to their work.
constexpr std::uint64_t head_start = 150;
/// A search that gets on, as through a forest, is left alone for this many more expansions for each voxel that it
/// gains.
constexpr float head_start_for_a_voxel = 0.25F;

}  // namespace

void TwoWaySearch::start_afresh(const SearchTask& task, const std::array<LocalPoint, 2>& ends, float apart,
                                bool is_two_way) {
    task_ = &task;
    first_node_.reset(task.world->cells);
    scale_ = static_cast<float>(task.options.heuristic_scale.value_or(portal_heuristic_scale));
    apart_ = apart;
    is_two_way_ = is_two_way;
    passed_over_ = task.travel->plain() ? unreached : static_cast<float>(task.short_cuts->by_short_cut(task.start.at));

    estimates_.assign(first_graph_node, unreached);
    if (labels_.empty()) labels_.resize(first_graph_node);
    batch_.clear();
    best_cost_ = unreached;
    last_expansion_ = std::numeric_limits<std::uint64_t>::max();
    arrived_ = false;
    for (const Side side : {from_start, from_goal}) {
        Front& front = fronts_[side];
        front.open.clear();
        front.target = ends[1 - side];
        front.expanded = 0;
        front.nearest = apart_;
    }
    estimates_[start_node] = 0;
    labels_[start_node] = {ends[from_start], 0, start_node, task.start.box.slot};
    fronts_[from_start].open.push(0, start_node);
    ++task.stats->visited;
    notify(SearchEvent::Kind::started, start_node, labels_[start_node], 0);
}

void TwoWaySearch::add_nodes(std::size_t count) {
    estimates_.resize(estimates_.size() + 2 * count, unreached);
    if (labels_.size() < estimates_.size()) labels_.resize(estimates_.size());
}

void TwoWaySearch::open_root(std::uint32_t node, const Label& label, const RegionSearch::Heading& heading) {
    using Kind = SearchEvent::Kind;
    const float estimate = label.cost + scale_ * (span_of(label.entry, heading.aim) + heading.remaining);
    if (estimate >= estimates_[node]) return notify(Kind::rejected, node, label, estimate);
    const bool is_new = std::exchange(estimates_[node], estimate) == unreached;
    task_->stats->visited += is_new ? 1 : 0;
    labels_[node] = label;
    fronts_[side_].open.push(estimate, node);
    notify(is_new ? Kind::opened : Kind::improved, node, label, estimate);
    if (estimates_[node ^ 1] != unreached)
        meet(node, node ^ 1, label.cost + span_of(label.entry, labels_[node ^ 1].entry) + labels_[node ^ 1].cost);
}

void TwoWaySearch::open_goal() {
    ++task_->stats->visited;
    labels_[goal_node] = {fronts_[from_start].target, 0, start_node, task_->goal.box.slot};
    notify(SearchEvent::Kind::opened, goal_node, labels_[goal_node], 0);
}

void TwoWaySearch::meet(std::uint32_t own, std::uint32_t other, float cost) {
    if (cost >= best_cost_) return;
    if (best_cost_ == unreached) {
        // To prove the first meeting the best would take a flood. Most better ones come soon after it.
        const std::uint64_t so_far = fronts_[from_start].expanded + fronts_[from_goal].expanded;
        last_expansion_ = so_far + head_start / 2 + (scale_ > 1 ? so_far / 2 : 2 * so_far);
    }
    best_cost_ = cost;
    meeting_[side_] = own;
    meeting_[1 - side_] = other;
}

Finder::Next TwoWaySearch::take_best() {
    const std::uint64_t forwards = fronts_[from_start].expanded;
    const std::uint64_t backwards = fronts_[from_goal].expanded;
    if (forwards + backwards >= last_expansion_) return conclude();
    const auto earned = static_cast<std::uint64_t>(head_start_for_a_voxel * (apart_ - fronts_[from_start].nearest));
    side_ = is_two_way_ && forwards > head_start + earned + backwards ? from_goal : from_start;
    for (OpenList& open = fronts_[side_].open; !open.empty();) {
        ++task_->stats->iterations;
        current_ = open.pop();
        if (estimates_[current_] < 0) continue;
        if (estimates_[current_] >= best_cost_ || estimates_[current_] > passed_over_) break;
        return Next::node;
    }
    return conclude();
}

Finder::Next TwoWaySearch::conclude() {
    arrived_ = best_cost_ != unreached && best_cost_ <= passed_over_;
    if (!arrived_) return Next::exhausted;
    // An observer follows the parents back from this event, so it is told of the route from the goal as one step.
    const std::uint32_t met = meeting_[from_start];
    labels_[goal_node].parent = estimates_[met] < 0 ? met : labels_[met].parent;
    labels_[goal_node].cost = best_cost_;
    notify(SearchEvent::Kind::arrived, goal_node, labels_[goal_node], best_cost_);
    return Next::arrived;
}

double TwoWaySearch::progress() const {
    return (2 * apart_ - fronts_[from_start].nearest - fronts_[from_goal].nearest) / std::max(apart_, 1.0F);
}

void TwoWaySearch::relax_batch(const RegionSearch::Heading& heading) {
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
        meet(current_, other, batch_.cost(i) + span_of(batch_.entry(i), labels_[other].entry) + labels_[other].cost);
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

void TwoWaySearch::tell_observer(SearchEvent::Kind kind, std::uint32_t node, const Label& label, float estimate) const {
    const Sighting sighting = sighting_of(node, label);
    task_->notify(
        {kind, SearchEvent::Graph::boxes, node, label.parent, sighting.bounds, sighting.entry, label.cost, estimate});
}

}  // namespace nav::detail
