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

    node_count_ = first_graph_node;
    prepared_ = 0;
    prepare_nodes();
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

/// A slot may have only a few nodes, so this also prepares some for the slots that are claimed next.
void TwoWaySearch::prepare_nodes() {
    constexpr std::size_t spare_nodes = 128;
    const std::size_t first = std::exchange(prepared_, node_count_ + spare_nodes);
    if (estimates_.size() < prepared_) estimates_.resize(prepared_);
    if (labels_.size() < prepared_) labels_.resize(prepared_);
    std::fill(estimates_.data() + first, estimates_.data() + prepared_, unreached);
}

void TwoWaySearch::open_root(std::uint32_t node, const Label& label, const RegionSearch::Heading& heading) {
    const float estimate = label.cost + scale_ * (span_of(label.entry, heading.aim) + heading.remaining);
    if (estimate >= estimates_[node]) return notify(SearchEvent::Kind::rejected, node, label, estimate);
    open(node, label, estimate);
    if (estimates_[node ^ 1] != unreached) meet(node, node ^ 1, label);
}

void TwoWaySearch::open_goal() {
    ++task_->stats->visited;
    labels_[goal_node] = {fronts_[from_start].target, 0, start_node, task_->goal.box.slot};
    notify(SearchEvent::Kind::opened, goal_node, labels_[goal_node], 0);
}

void TwoWaySearch::meet(std::uint32_t own, std::uint32_t other, const Label& step) {
    const float cost = step.cost + span_of(step.entry, labels_[other].entry) + labels_[other].cost;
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
    for (OpenList& list = fronts_[side_].open; !list.empty();) {
        ++task_->stats->iterations;
        current_ = list.pop();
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

void TwoWaySearch::tell_observer(SearchEvent::Kind kind, std::uint32_t node, const Label& label, float estimate) const {
    const Sighting sighting = sighting_of(node, label);
    task_->notify(
        {kind, SearchEvent::Graph::boxes, node, label.parent, sighting.bounds, sighting.entry, label.cost, estimate});
}

}  // namespace nav::detail
