#include "query/path/portal/portal_search.h"

#include "query/path/portal/refraction.h"
#include "query/path/portal/sliding.h"

namespace nav::detail {

void PortalSearch::begin(const SearchTask& task, const RegionSearch* guide) {
    task_ = &task;
    cells_ = &task.world->cells;
    regions_ = guide;
    first_node_.reset(*cells_);
    frame_ = LocalFrame(task.start.at);
    goal_ = frame_.local(task.goal.at);
    scale_ = static_cast<float>(task.options.heuristic_scale.value_or(portal_heuristic_scale));
    travel_ = task.travel->plain() ? nullptr : task.travel;
    area_ = task.world->area_of(task.start.box);
    passed_over_ = travel_ == nullptr ? unreached : static_cast<float>(task.short_cuts->by_short_cut(task.start.at));

    estimates_.assign(1, unreached);
    start_node_ = first_node_of(task.start.box.slot) + task.start.box.box;
    goal_node_ = first_node_of(task.goal.box.slot) + task.goal.box.box;
    current_ = 0;
    batch_.clear();
    estimates_[start_node_] = 0;
    ways_[start_node_] = {frame_.local(task.start.at), 0, start_node_, task.start.box.slot};
    open_.clear();
    open_.push(0, start_node_);
    ++task.stats->visited;
    notify(SearchEvent::Kind::started, start_node_, ways_[start_node_], 0);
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
        notify(SearchEvent::Kind::arrived, current_, ways_[current_], estimates_[current_]);
        return Next::arrived;
    }
    return Next::exhausted;
}

std::size_t PortalSearch::expand() {
    notify(SearchEvent::Kind::expanded, current_, ways_[current_], estimates_[current_]);
    estimates_[current_] = -1;
    const BoxRef here = box_of(current_, ways_[current_].slot);
    cell_ = &(*cells_)[here.slot];
    const VoxelBox box = cell_->box(here.box);
    box_lo_ = frame_.local(box.lo);
    box_hi_ = frame_.local(box.hi);
    guide_ = *guide_in(here, ways_[current_].entry);
    inner_ = cell_->tile ? cell_->tile->neighbours(here.box) : std::span<const std::uint32_t>();
    links_ = cell_->links_of(here.box);
    if (travel_ != nullptr) pass_over_jumps(here);
    return inner_.size() + links_.size();
}

void PortalSearch::examine(std::size_t first, std::size_t last) {
    const std::size_t inner = inner_.size();
    if (first < inner) examine_inner(inner_.subspan(first, std::min(last, inner) - first));
    if (last > inner) examine_links(links_.first(last - inner).subspan(std::max(first, inner) - inner));
    relax_batch(guide_);
}

void PortalSearch::route(Route& route) {
    rough_route(route);
    slide_bends(route.points, *cells_, *task_->sees);
    cut_short(route.points, *task_->sees);
}

void PortalSearch::rough_route(Route& route) {
    route.assign(task_->start.at, task_->goal.at, task_->travel->medium_of(area_));
    task_->sees->keep_to(*task_->travel, route.first_medium);
    pull_tight(route.points);
    cut_short(route.points, *task_->sees);
}

void PortalSearch::pull_tight(std::vector<Vec3>& points) {
    const auto box_at = [&](std::uint32_t node) {
        const BoxRef ref = box_of(node, ways_[node].slot);
        return (*cells_)[ref.slot].box(ref.box);
    };
    std::uint32_t last = goal_node_;
    Vec3 end = task_->goal.at;
    if (current_ != goal_node_) {
        last = start_node_;
        end = task_->start.at;
        for (std::uint32_t node = 0; node < estimates_.size(); ++node) {
            if (estimates_[node] == unreached) continue;
            const Vec3 nearest = nearest_in(bounds_of(box_at(node)).grown(-inset), task_->goal.at);
            if (distance(nearest, task_->goal.at) >= distance(end, task_->goal.at)) continue;
            last = node;
            end = nearest;
        }
    }
    corridor_.assign(1, box_at(last));
    for (; last != start_node_; last = ways_[last].parent) corridor_.push_back(box_at(ways_[last].parent));
    std::reverse(corridor_.begin(), corridor_.end());
    tightener_.pull(corridor_, task_->start.at, end, points);
}

std::uint32_t PortalSearch::first_node_of(Slot slot) {
    if (first_node_.claim(slot, estimates_.size())) {
        estimates_.resize(estimates_.size() + (*cells_)[slot].box_count(), unreached);
        if (ways_.size() < estimates_.size()) ways_.resize(estimates_.size());
    }
    return first_node_[slot];
}

std::optional<RegionSearch::Guide> PortalSearch::guide_in(const BoxRef& box, const LocalPoint& from) const {
    if (regions_ == nullptr) return RegionSearch::Guide{goal_, 0};
    return regions_->guide(box.slot, (*cells_)[box.slot].region_of(box.box), from);
}

void PortalSearch::examine_inner(std::span<const std::uint32_t> boxes) {
    const Slot slot = ways_[current_].slot;
    const std::uint32_t first = first_node_[slot];
    const LocalPoint corner = frame_.local(cell_->origin);
    const TileBox* const shapes = cell_->tile->boxes.data();
    for (const std::uint32_t box : boxes) {
        batch_nodes_[batch_.size()] = first + box;
        batch_slots_[batch_.size()] = slot;
        batch_.add(shapes[box], corner);
        if (batch_.size() == PortalBatch::capacity) relax_batch(guide_);
    }
}

void PortalSearch::examine_links(std::span<const BoxRef> links) {
    // Under a guide each region has its own aim, so a link is a batch by itself.
    if (regions_ != nullptr) relax_batch(guide_);
    for (const BoxRef& link : links) {
        if (travel_ != nullptr && strays(link)) continue;
        const auto guide = guide_in(link, ways_[current_].entry);
        if (!guide) continue;
        const VoxelBox box = (*cells_)[link.slot].box(link.box);
        batch_nodes_[batch_.size()] = first_node_of(link.slot) + link.box;
        batch_slots_[batch_.size()] = link.slot;
        batch_.add(frame_.local(box.lo), frame_.local(box.hi));
        if (regions_ != nullptr || batch_.size() == PortalBatch::capacity) relax_batch(*guide);
    }
}

/// Whether a neighbour is in another area. The way into it is then passed over.
bool PortalSearch::strays(const BoxRef& box) {
    const AreaId area = task_->world->area_of(box);
    if (area == area_) return false;
    const Way& way = ways_[current_];
    const VoxelBox face = cell_->box(box_of(current_, way.slot).box).clipped((*cells_)[box.slot].box(box.box));
    // A second call of `portal_point` in this file would keep the compiler from inlining and vectorising the batch's.
    const LocalPoint at =
        frame_.local(best_point(bounds_of(face), flat_axis(face), frame_.lattice(way.entry), task_->goal.at));
    const auto toll = static_cast<float>(travel_->toll(area_, area));
    passed_over_ = std::min(passed_over_, way.cost + span_of(way.entry, at) + toll + scale_ * span_of(at, goal_));
    return true;
}

void PortalSearch::pass_over_jumps(const BoxRef& box) {
    const WorldState& world = *task_->world;
    const Way& way = ways_[current_];
    for (const std::uint32_t number : world.jumps.leaving(box)) {
        if (!travel_->may_take(number)) continue;
        const Jump& jump = world.jumps.all()[number];
        const double left = task_->short_cuts->best(jump.to.at, world.area_of(jump.to.box)).remaining;
        const float there = way.cost + span_of(way.entry, frame_.local(jump.from.at));
        passed_over_ = std::min(passed_over_, there + static_cast<float>(jump.cost + scale_ * left));
    }
}

void PortalSearch::relax_batch(const RegionSearch::Guide& guide) {
    batch_.evaluate(
        {box_lo_, box_hi_, ways_[current_].entry, ways_[current_].cost, guide.aim, guide.remaining, scale_});
    const auto way_of = [&](std::size_t i) { return Way{batch_.entry(i), batch_.cost(i), current_, batch_slots_[i]}; };
    // Sorting out the better ways first, without a branch, spares a misprediction on every other neighbour.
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
        notify(kind, batch_nodes_[i], way_of(i), batch_.estimate(i));
    }
    std::uint64_t opened = 0;
    for (const std::size_t i : std::span(better).first(count)) {
        const std::uint32_t node = batch_nodes_[i];
        opened += estimates_[node] == unreached ? 1 : 0;
        estimates_[node] = batch_.estimate(i);
        ways_[node] = way_of(i);
        open_.push(batch_.estimate(i), node);
    }
    task_->stats->visited += opened;
    batch_.clear();
}

inline void PortalSearch::notify(SearchEvent::Kind kind, std::uint32_t node, const Way& way, float estimate) const {
    if (task_->observer == nullptr) return;
    const Bounds bounds = bounds_of((*cells_)[way.slot].box(box_of(node, way.slot).box));
    task_->notify(
        {kind, SearchEvent::Graph::boxes, node, way.parent, bounds, frame_.lattice(way.entry), way.cost, estimate});
}

}  // namespace nav::detail
