#include "search/portal/travel_search.h"

#include "search/portal/refraction.h"

namespace nav::detail {
namespace {

/// Between equal rates, the straight line held to the portal is nearly as good as the best point, and far quicker.
Vec3 crossing_point(const Bounds& portal, int across, const Vec3& a, double before, const Vec3& b, double after) {
    if (before != after) return refraction_point(portal, across, a, before, b, after);
    const double height = std::abs(a[across] - portal.min[across]);
    return nearest_in(portal, lerp(a, b, height / (height + std::abs(b[across] - portal.min[across]) + 1e-9)));
}

}  // namespace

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
    first_way_.assign(first_box_, no_way);
    arrived_ = false;
    ahead_ = {};
    ways_.assign(1, {.entry = {.box = task.start.box, .mark = {task.start.at}}});
    open_.clear();
    open_.push(0, 0);
    ++task.stats->visited;
    notify(SearchEvent::Kind::started, 0, ways_.front());
}

Finder::Next TravelSearch::take_best() {
    while (!open_.empty()) {
        ++task_->stats->iterations;
        current_ = open_.pop();
        const Way& way = ways_[current_];
        if (way.closed) continue;
        if (way.node != goal_node) return Next::node;
        arrived_ = true;
        notify(SearchEvent::Kind::arrived, current_, way);
        return Next::arrived;
    }
    return Next::exhausted;
}

std::size_t TravelSearch::expand() {
    notify(SearchEvent::Kind::expanded, current_, ways_[current_]);
    ways_[current_].closed = true;
    here_ = ways_[current_].entry;
    ahead_.guided = false;
    ahead_ = outlook(here_.box, here_.mark.at).value_or(ahead_);
    // A box's targets were tried when it was examined.
    if (ways_[current_].node < first_box_) try_targets(here_);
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
    if (is_settled(node) && !has_targets && !keeps_several_ways(box)) return;
    const double toll = travel_->toll(world_->area_of(here_.box), world_->area_of(box));
    if (toll == Travel::forbidden) return;
    // Going back through the portal that it came by gains nothing.
    if (here_.across >= 0 && ways_[ways_[current_].parent].entry.box == box && rate_in(here_.box) >= rate_in(box) &&
        toll == 0)
        return;

    const VoxelBox face = shape_of(here_.box).clipped(shape_of(box));
    Entry entry{.box = box,
                .rate_before = rate_in(here_.box),
                .toll = toll,
                .portal = bounds_of(face),
                .across = flat_axis(face)};
    // A dear area may soon end, so a way heads straight into it.
    const double rate_after = std::min(rate_in(box), std::max(entry.rate_before, 1.0));
    const auto cross_from = [&](const Vec3& point) {
        return crossing_point(entry.portal, entry.across, point, entry.rate_before, ahead_.aim, rate_after);
    };
    Vec3 at = cross_from(here_.mark.at);
    entry.before = entry_towards(here_, at);
    if (distance(entry.before.at, here_.mark.at) > 1) at = cross_from(entry.before.at);
    entry.mark = {at, entry.before.cost + entry.rate_before * distance(entry.before.at, at) + toll};
    if (has_targets) try_targets(entry);
    offer(node, entry, box);
}

/// Offers the goal and the jumps that are in the entry's box.
void TravelSearch::try_targets(const Entry& entry) {
    const auto land = [&](std::uint32_t node, const Place& place, double cost) {
        offer(node, {.box = place.box, .mark = {place.at, cost}}, entry.box);
    };
    if (entry.box == task_->goal.box) land(goal_node, task_->goal, cost_to(entry, task_->goal.at));
    for (const std::uint32_t number : world_->jumps.leaving(entry.box)) {
        if (is_settled(first_landing + number) || !travel_->may_take(number)) continue;
        const Jump& jump = world_->jumps.all()[number];
        land(first_landing + number, jump.to, cost_to(entry, jump.from.at) + jump.cost);
    }
}

/// Where, and at what cost, the way best enters its box to go on to a point in that.
TravelSearch::Mark TravelSearch::entry_towards(const Entry& entry, const Vec3& point) const {
    if (entry.across < 0) return entry.mark;
    const Vec3 at =
        crossing_point(entry.portal, entry.across, entry.before.at, entry.rate_before, point, rate_in(entry.box));
    return {at, entry.before.cost + entry.rate_before * distance(entry.before.at, at) + entry.toll};
}

double TravelSearch::cost_to(const Entry& entry, const Vec3& point) const {
    const Mark mark = entry_towards(entry, point);
    return mark.cost + rate_in(entry.box) * distance(mark.at, point);
}

void TravelSearch::offer(std::uint32_t node, const Entry& entry, const BoxRef& via) {
    const auto ahead = node == goal_node ? Outlook{} : outlook(entry.box, entry.mark.at);
    if (!ahead) return;
    Way way{
        entry, node, current_, first_way_[node], via, static_cast<float>(entry.mark.cost + scale_ * ahead->remaining)};
    std::uint32_t number = rival_of(way);
    const bool opened = number == no_way;
    if (opened) {
        ++task_->stats->visited;
        number = first_way_[node] = static_cast<std::uint32_t>(ways_.size());
        ways_.push_back(way);
    } else if (ways_[number].closed || way.estimate >= ways_[number].estimate) {
        notify(SearchEvent::Kind::rejected, number, way);
        return;
    } else {
        way.next = ways_[number].next;
        ways_[number] = way;
    }
    open_.push(way.estimate, number);
    notify(opened ? SearchEvent::Kind::opened : SearchEvent::Kind::improved, number, way);
}

bool TravelSearch::keeps_several_ways(const BoxRef& box) const {
    const Cell& cell = world_->cells[box.slot];
    if (cell.areas.empty()) return false;
    const double rate = rate_in(box);
    return std::ranges::any_of(cell.links_of(box.box), [&](const BoxRef& other) { return rate_in(other) != rate; });
}

/// The known way to the same node that leaves no room for this one beside it, if any.
std::uint32_t TravelSearch::rival_of(const Way& way) const {
    const std::uint32_t first = first_way_[way.node];
    if (first == no_way || way.node < first_box_ || !keeps_several_ways(way.entry.box)) return first;
    // A gain of less than this share of the whole way is not worth the work.
    const double margin = 0.02 * way.estimate;
    const auto covers = [&](const Entry& a, const Entry& b) {
        const Vec3 middle = centre_of(b.portal);
        return cost_to(a, b.mark.at) <= b.mark.cost + margin && cost_to(a, middle) <= cost_to(b, middle) + margin;
    };
    constexpr int most_ways = 6;
    int count = 0;
    for (std::uint32_t number = first; number != no_way; number = ways_[number].next) {
        const Way& known = ways_[number];
        const bool may_replace = !known.closed && way.estimate < known.estimate;
        if (may_replace ? covers(way.entry, known.entry) : covers(known.entry, way.entry)) return number;
        ++count;
    }
    return count < most_ways ? no_way : first;
}

/// Nothing for a box to keep out of: one that the guide did not reach, while the guide leads.
std::optional<TravelSearch::Outlook> TravelSearch::outlook(const BoxRef& box, const Vec3& from) const {
    const ShortCuts::Aim bound = task_->short_cuts->best(from, travel_->least_price(from, task_->goal.at));
    const Outlook unguided{bound.jump == no_jump ? task_->goal.at : bound.at, bound.remaining};
    if (regions_ == nullptr) return unguided;
    const auto guide = regions_->guide(box.slot, world_->cells[box.slot].region_of(box.box), frame_.local(from));
    if (!guide) return ahead_.guided ? std::nullopt : std::optional(unguided);
    // The regions' costs can be out by the price of crossing a tile.
    const double doubt = tile_size * std::max({1.0, rate_in(box), rate_in(task_->goal.box)});
    const Vec3 aim = frame_.lattice(guide->aim);
    const double remaining = rate_in(box) * distance(from, aim) + guide->remaining - doubt;
    return remaining > unguided.remaining ? Outlook{aim, remaining, true} : unguided;
}

void TravelSearch::route(Route& route) {
    const Vec3& goal = task_->goal.at;
    std::uint32_t last = arrived_ ? current_ : 0;
    Vec3 end = arrived_ ? goal : task_->start.at;
    for (std::uint32_t number = 0; !arrived_ && number < ways_.size(); ++number) {
        const Vec3 nearest = nearest_in(bounds_of(shape_of(ways_[number].entry.box)).grown(-inset), goal);
        if (distance(nearest, goal) >= distance(end, goal)) continue;
        last = number;
        end = nearest;
    }
    hops_.clear();
    for (; last != 0; last = ways_[last].parent) {
        const Way& way = ways_[last];
        if (way.node >= first_landing && way.node < first_box_)
            hops_.push_back({way.entry.box, way.node - first_landing});
        if (way.via != ways_[way.parent].entry.box) hops_.push_back({way.via});
    }
    hops_.push_back({task_->start.box});
    std::reverse(hops_.begin(), hops_.end());
    builder_.build(*travel_, *task_->sees, hops_, task_->start.at, end, route);
}

std::uint32_t TravelSearch::node_of(const BoxRef& box) {
    if (first_node_[box.slot] == 0) {
        touched_.push_back(box.slot);
        first_node_[box.slot] = static_cast<std::uint32_t>(first_way_.size());
        first_way_.resize(first_way_.size() + world_->cells[box.slot].box_count(), no_way);
    }
    return first_node_[box.slot] + box.box;
}

void TravelSearch::notify(SearchEvent::Kind kind, std::uint32_t number, const Way& way) const {
    if (task_->observer == nullptr) return;
    task_->notify({kind, SearchEvent::Graph::boxes, number, way.parent, bounds_of(shape_of(way.entry.box)),
                   way.entry.mark.at, way.entry.mark.cost, way.estimate});
}

}  // namespace nav::detail
