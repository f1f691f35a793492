#include "search/portal/travel_search.h"

#include "search/portal/refraction.h"

namespace nav::detail {

void TravelSearch::begin(const SearchTask& task, const RegionSearch* guide) {
    task_ = &task;
    world_ = task.world;
    travel_ = task.travel;
    regions_ = guide;
    for (const Slot slot : touched_) first_node_[slot] = 0;
    touched_.clear();
    if (first_node_.size() < world_->cells.slot_limit()) first_node_.resize(world_->cells.slot_limit());
    frame_ = LocalFrame(task.start.at);
    scale_ = task.options.heuristic_scale.value_or(portal_heuristic_scale);

    first_box_ = first_landing + static_cast<std::uint32_t>(world_->jumps.all().size());
    estimates_.assign(first_box_, unreached);
    if (way_of_.size() < first_box_) way_of_.resize(first_box_);
    arrived_ = false;
    estimates_[start_node] = 0;
    way_of_[start_node] = 0;
    ways_.assign(1, {.entry = {.box = task.start.box, .mark = {task.start.at}}});
    open_.clear();
    open_.push(0, start_node);
    ++task.stats->visited;
    notify(SearchEvent::Kind::started, start_node, ways_.front(), 0);
}

Finder::Next TravelSearch::take_best() {
    while (!open_.empty()) {
        ++task_->stats->iterations;
        current_ = open_.pop();
        if (estimates_[current_] < 0) continue;
        if (current_ != goal_node) return Next::node;
        arrived_ = true;
        notify(SearchEvent::Kind::arrived, current_, ways_[way_of_[current_]], estimates_[current_]);
        return Next::arrived;
    }
    return Next::exhausted;
}

std::size_t TravelSearch::expand() {
    notify(SearchEvent::Kind::expanded, current_, ways_[way_of_[current_]], estimates_[current_]);
    estimates_[current_] = -1;
    here_ = ways_[way_of_[current_]].entry;
    aim_ = outlook(here_.box, here_.mark.at).value_or(Outlook{task_->goal.at}).aim;
    // A box's targets were tried when it was examined.
    if (current_ < first_box_) try_targets(here_);
    const Cell& cell = world_->cells[here_.box.slot];
    inner_ = cell.tile ? cell.tile->neighbours(here_.box.box) : std::span<const std::uint32_t>();
    links_ = cell.links_of(here_.box.box);
    return inner_.size() + links_.size();
}

void TravelSearch::examine(std::size_t first, std::size_t last) {
    for (std::size_t i = first; i < last; ++i) {
        examine_box(i < inner_.size() ? BoxRef{here_.box.slot, inner_[i]} : links_[i - inner_.size()]);
    }
}

void TravelSearch::examine_box(const BoxRef& box) {
    const std::uint32_t node = node_of(box);
    const bool has_targets = box == task_->goal.box || !world_->jumps.leaving(box).empty();
    if (estimates_[node] < 0 && !has_targets) return;
    const double toll = travel_->toll(world_->area_of(here_.box), world_->area_of(box));
    if (toll == Travel::forbidden) return;

    const VoxelBox face = shape_of(here_.box).clipped(shape_of(box));
    Entry entry{.box = box,
                .rate_before = rate_in(here_.box),
                .toll = toll,
                .portal = bounds_of(face),
                .across = flat_axis(face)};
    // A dear area may soon end, so a way heads straight into it.
    const double rate_after = std::min(rate_in(box), std::max(entry.rate_before, 1.0));
    const auto cross_from = [&](const Vec3& point) {
        return refraction_point(entry.portal, entry.across, point, entry.rate_before, aim_, rate_after);
    };
    Vec3 at = cross_from(here_.mark.at);
    entry.before = entry_towards(here_, at);
    if (distance(entry.before.at, here_.mark.at) > 1) at = cross_from(entry.before.at);
    entry.mark = {at, entry.before.cost + entry.rate_before * distance(entry.before.at, at) + toll};
    if (has_targets) try_targets(entry);
    offer(node, {entry, current_, box});
}

/// Offers the goal and the jumps that are in the entry's box.
void TravelSearch::try_targets(const Entry& entry) {
    const auto land = [&](std::uint32_t node, const Place& place, double cost) {
        offer(node, {{.box = place.box, .mark = {place.at, cost}}, current_, entry.box});
    };
    if (entry.box == task_->goal.box) land(goal_node, task_->goal, cost_to(entry, task_->goal.at));
    for (const std::uint32_t number : world_->jumps.leaving(entry.box)) {
        if (estimates_[first_landing + number] < 0 || !travel_->may_take(number)) continue;
        const Jump& jump = world_->jumps.all()[number];
        land(first_landing + number, jump.to, cost_to(entry, jump.from.at) + jump.cost);
    }
}

/// Where, and at what cost, the way best enters its box to go on to a point in that.
TravelSearch::Mark TravelSearch::entry_towards(const Entry& entry, const Vec3& point) const {
    if (entry.across < 0) return entry.mark;
    const Vec3 at =
        refraction_point(entry.portal, entry.across, entry.before.at, entry.rate_before, point, rate_in(entry.box));
    return {at, entry.before.cost + entry.rate_before * distance(entry.before.at, at) + entry.toll};
}

double TravelSearch::cost_to(const Entry& entry, const Vec3& point) const {
    const Mark mark = entry_towards(entry, point);
    return mark.cost + rate_in(entry.box) * distance(mark.at, point);
}

void TravelSearch::offer(std::uint32_t node, const Way& way) {
    const float known = estimates_[node];
    const Mark& mark = way.entry.mark;
    if (known < 0) return;
    const auto ahead = node == goal_node ? Outlook{} : outlook(way.entry.box, mark.at);
    if (!ahead) return;
    const auto estimate = static_cast<float>(mark.cost + scale_ * ahead->remaining);
    if (estimate >= known) {
        notify(SearchEvent::Kind::rejected, node, way, estimate);
        return;
    }
    if (known == unreached) {
        ++task_->stats->visited;
        way_of_[node] = static_cast<std::uint32_t>(ways_.size());
        ways_.emplace_back();
    }
    ways_[way_of_[node]] = way;
    estimates_[node] = estimate;
    open_.push(estimate, node);
    notify(known == unreached ? SearchEvent::Kind::opened : SearchEvent::Kind::improved, node, way, estimate);
}

/// Nothing for a box that the guide did not reach.
std::optional<TravelSearch::Outlook> TravelSearch::outlook(const BoxRef& box, const Vec3& from) const {
    if (regions_ != nullptr) {
        const auto guide = regions_->guide(box.slot, world_->cells[box.slot].region_of(box.box), frame_.local(from));
        if (!guide) return std::nullopt;
        const Vec3 aim = frame_.lattice(guide->aim);
        return Outlook{aim, rate_in(box) * distance(from, aim) + guide->remaining};
    }
    const ShortCuts::Aim aim = task_->short_cuts->best(from, travel_->least_price(from, task_->goal.at));
    return Outlook{aim.jump == no_jump ? task_->goal.at : aim.at, aim.remaining};
}

void TravelSearch::route(Route& route) {
    const Vec3& goal = task_->goal.at;
    std::uint32_t node = arrived_ ? goal_node : start_node;
    Vec3 end = arrived_ ? goal : task_->start.at;
    for (std::uint32_t other = start_node; !arrived_ && other < estimates_.size(); ++other) {
        if (estimates_[other] == unreached) continue;
        const Vec3 nearest = nearest_in(bounds_of(shape_of(ways_[way_of_[other]].entry.box)).grown(-inset), goal);
        if (distance(nearest, goal) >= distance(end, goal)) continue;
        node = other;
        end = nearest;
    }
    hops_.clear();
    while (node != start_node) {
        const Way& way = ways_[way_of_[node]];
        if (node >= first_landing && node < first_box_) hops_.push_back({way.entry.box, node - first_landing});
        if (way.via != ways_[way_of_[way.parent]].entry.box) hops_.push_back({way.via});
        node = way.parent;
    }
    hops_.push_back({task_->start.box});
    std::reverse(hops_.begin(), hops_.end());
    builder_.build(*travel_, *task_->sees, hops_, task_->start.at, end, route);
}

std::uint32_t TravelSearch::node_of(const BoxRef& box) {
    if (first_node_[box.slot] == 0) {
        touched_.push_back(box.slot);
        first_node_[box.slot] = static_cast<std::uint32_t>(estimates_.size());
        estimates_.resize(estimates_.size() + world_->cells[box.slot].box_count(), unreached);
        if (way_of_.size() < estimates_.size()) way_of_.resize(estimates_.size());
    }
    return first_node_[box.slot] + box.box;
}

void TravelSearch::notify(SearchEvent::Kind kind, std::uint32_t node, const Way& way, float estimate) const {
    if (task_->observer == nullptr) return;
    task_->notify({kind, SearchEvent::Graph::boxes, node, way.parent, bounds_of(shape_of(way.entry.box)),
                   way.entry.mark.at, way.entry.mark.cost, estimate});
}

}  // namespace nav::detail
