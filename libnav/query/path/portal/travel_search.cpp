#include "query/path/portal/travel_search.h"

namespace nav::detail {
namespace {

/// Where a way enters a box matters when crossing that costs more than this share of the whole way.
constexpr double large_box = 0.2;

}  // namespace

void TravelSearch::begin(const SearchTask& task, const RegionSearch* guide) {
    task_ = &task;
    world_ = task.world;
    travel_ = task.travel;
    regions_ = guide;
    first_node_.reset(world_->cells);
    frame_ = LocalFrame(task.start.at);
    scale_ = task.options.heuristic_scale.value_or(portal_heuristic_scale);

    first_box_ = first_landing + static_cast<std::uint32_t>(world_->jumps.all().size());
    nodes_.assign(first_box_, {Kind::simple});
    if (first_way_.size() < first_box_) first_way_.resize(first_box_);
    std::fill_n(first_way_.begin(), first_box_, no_way);
    batch_.clear();
    targets_.assign(1, task.goal.box);
    for (const std::uint32_t number : travel_->jumps()) targets_.push_back(world_->jumps.all()[number].from.box);
    arrived_ = false;
    ahead_ = {};
    ways_.assign(1,
                 {.entry = {.box = task.start.box, .area = world_->area_of(task.start.box), .mark = {task.start.at}}});
    ways_.front().ahead = outlook(ways_.front().entry).value_or(Outlook{});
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
    ahead_ = ways_[current_].ahead;
    if (Kind& kind = nodes_[ways_[current_].node].kind; kind == Kind::simple) kind = Kind::done;
    // A box's targets were tried when it was examined.
    if (ways_[current_].node < first_box_) try_targets(here_.box, [&](const Vec3&) { return here_; });
    const Cell& cell = world_->cells[here_.box.slot];
    inner_ = cell.tile ? cell.tile->neighbours(here_.box.box) : std::span<const std::uint32_t>();
    links_ = cell.links_of(here_.box.box);
    return inner_.size() + links_.size();
}

void TravelSearch::examine(std::size_t first, std::size_t last) {
    const std::uint32_t first_node = node_of({here_.box.slot, 0});
    for (std::size_t i = first; i < std::min(last, inner_.size()); ++i)
        queue(first_node + inner_[i], {here_.box.slot, inner_[i]});
    for (std::size_t i = std::max(first, inner_.size()); i < last; ++i) {
        const BoxRef& box = links_[i - inner_.size()];
        const AreaId area = world_->area_of(box);
        if (area == here_.area) {
            queue(node_of(box), box);
        } else if (travel_->toll(here_.area, area) != Travel::forbidden) {
            // Ways are numbered in the order of the neighbours, however many are examined at once.
            examine_batch();
            examine_box(node_of(box), box, area);
        }
    }
    examine_batch();
}

void TravelSearch::classify(std::uint32_t node, const BoxRef& box, AreaId area) {
    if (nodes_[node].kind != Kind::unseen) return;
    const double rate = travel_->rate(area);
    const auto differs = [&](const BoxRef& other) {
        const double beyond = travel_->rate(world_->area_of(other));
        if (beyond == rate || beyond == Travel::forbidden) return false;
        const Bounds bounds = bounds_of(shape_of(box));
        return std::max(rate, beyond) * distance(bounds.min, bounds.max) > large_box * ways_[current_].estimate;
    };
    const bool border =
        !world_->areas->plain() && std::ranges::any_of(world_->cells[box.slot].links_of(box.box), differs);
    nodes_[node].kind = border ? Kind::border : Kind::simple;
    first_way_[node] = no_way;
}

inline void TravelSearch::queue(std::uint32_t node, const BoxRef& box) {
    if (nodes_[node].kind == Kind::done && !nodes_[node].has_targets) return;
    const VoxelBox shape = shape_of(box);
    batch_boxes_[batch_.size()] = box;
    batch_.add(frame_.local(shape.lo), frame_.local(shape.hi));
    if (batch_.size() == PortalBatch::capacity) examine_batch();
}

/// Works out a rough way into each box. Most are beaten by a known one, and most others are good enough as they are.
void TravelSearch::examine_batch() {
    if (batch_.size() == 0) return;
    const VoxelBox shape = shape_of(here_.box);
    batch_.evaluate({frame_.local(shape.lo), frame_.local(shape.hi), frame_.local(here_.mark.at), 0,
                     frame_.local(ahead_.aim), 0, 1});
    const double rate = rate_in(here_);
    const bool at_border =
        (here_.across >= 0 && here_.rate_before != rate) || nodes_[ways_[current_].node].kind == Kind::border;
    for (std::size_t i = 0; i < batch_.size(); ++i) {
        const BoxRef& box = batch_boxes_[i];
        const std::uint32_t node = first_node_[box.slot] + box.box;
        classify(node, box, here_.area);
        const Mark mark{frame_.lattice(batch_.entry(i)), here_.mark.cost + rate * batch_.cost(i)};
        if (!nodes_[node].has_targets && is_beaten(node, mark)) continue;
        if (at_border || nodes_[node].has_targets || nodes_[node].kind == Kind::border) {
            examine_box(node, box, here_.area);
            continue;
        }
        Entry entry = entry_into(box, here_.area);
        entry.mark = mark;
        offer(node, entry, box);
    }
    batch_.clear();
}

/// Whether a known way to a node in the current area is as good as one that enters at `mark`.
inline bool TravelSearch::is_beaten(std::uint32_t node, const Mark& mark) const {
    const double rate = rate_in(here_);
    for (std::uint32_t number = first_way_[node]; number != no_way; number = ways_[number].next) {
        const Way& known = ways_[number];
        const Mark& rival = known.entry.mark;
        const double behind = nodes_[node].kind == Kind::border
                                  ? rate * distance(rival.at, mark.at)
                                  : scale_ * rate * (distance(rival.at, ahead_.aim) - distance(mark.at, ahead_.aim));
        if (rival.cost + behind > mark.cost) continue;
        notify(SearchEvent::Kind::rejected, number, known);
        return true;
    }
    return false;
}

/// The way from the current mark into a neighbour, but for its own mark.
inline TravelSearch::Entry TravelSearch::entry_into(const BoxRef& box, AreaId area) const {
    const VoxelBox face = shape_of(here_.box).clipped(shape_of(box));
    return {.box = box,
            .area = area,
            .before = here_.mark,
            .rate_before = rate_in(here_),
            .toll = area == here_.area ? 0 : travel_->toll(here_.area, area),
            .portal = bounds_of(face),
            .across = flat_axis(face)};
}

void TravelSearch::examine_box(std::uint32_t node, const BoxRef& box, AreaId area) {
    classify(node, box, area);
    if (nodes_[node].kind == Kind::done && !nodes_[node].has_targets) return;
    Entry entry = entry_into(box, area);
    // Going back through the portal that it came by gains nothing.
    if (here_.across >= 0 && ways_[ways_[current_].parent].entry.box == box && entry.rate_before >= rate_in(entry) &&
        entry.toll == 0)
        return;
    // A dear area may soon end, so a way heads straight into it.
    const double rate_after = std::min(rate_in(entry), std::max(entry.rate_before, 1.0));
    if (nodes_[node].has_targets)
        try_targets(box, [&](const Vec3& target) { return entry.steered(here_, target, rate_in(entry)); });
    if (nodes_[node].kind != Kind::done) offer(node, entry.steered(here_, ahead_.aim, rate_after), box);
}

/// Offers the goal and the jumps that are in a box. `entry_for(point)` is the way into it for a target.
template <class EntryFor>
void TravelSearch::try_targets(const BoxRef& box, const EntryFor& entry_for) {
    const auto land = [&](std::uint32_t node, const Vec3& target, const Place& place, double cost) {
        cost += cost_to(entry_for(target), target);
        offer(node, {.box = place.box, .area = world_->area_of(place.box), .mark = {place.at, cost}}, box);
    };
    if (box == task_->goal.box) land(goal_node, task_->goal.at, task_->goal, 0);
    for (const std::uint32_t number : world_->jumps.leaving(box)) {
        if (nodes_[first_landing + number].kind == Kind::done || !travel_->may_take(number)) continue;
        const Jump& jump = world_->jumps.all()[number];
        land(first_landing + number, jump.from.at, jump.to, jump.cost);
    }
}

void TravelSearch::offer(std::uint32_t node, const Entry& entry, const BoxRef& via) {
    const auto ahead = node == goal_node ? Outlook{} : outlook(entry);
    if (!ahead) return;
    Way way{entry,
            *ahead,
            node,
            current_,
            first_way_[node],
            via,
            static_cast<float>(entry.mark.cost + scale_ * ahead->remaining)};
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

/// The known way to the same node that leaves no room for this one beside it, if any.
std::uint32_t TravelSearch::rival_of(const Way& way) const {
    const std::uint32_t first = first_way_[way.node];
    if (first == no_way || nodes_[way.node].kind != Kind::border) return first;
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
std::optional<TravelSearch::Outlook> TravelSearch::outlook(const Entry& entry) const {
    const BoxRef& box = entry.box;
    const Vec3& from = entry.mark.at;
    const ShortCuts::Aim bound = task_->short_cuts->best(from, entry.area);
    const Outlook unguided{bound.at, bound.remaining};
    if (regions_ == nullptr) return unguided;
    const auto guide = regions_->guide(box.slot, world_->cells[box.slot].region_of(box.box), frame_.local(from));
    if (!guide) return ahead_.guided ? std::nullopt : std::optional(unguided);
    // The regions' costs can be out by the price of crossing a tile.
    const double doubt = tile_size * std::max({1.0, rate_in(entry), travel_->rate(world_->area_of(task_->goal.box))});
    const Vec3 aim = frame_.lattice(guide->aim);
    const double remaining = rate_in(entry) * distance(from, aim) + guide->remaining - doubt;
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
    if (first_node_.claim(box.slot, nodes_.size())) {
        nodes_.resize(nodes_.size() + world_->cells[box.slot].box_count());
        if (first_way_.size() < nodes_.size()) first_way_.resize(nodes_.size());
        for (const BoxRef& target : targets_) {
            if (target.slot == box.slot) nodes_[first_node_[box.slot] + target.box].has_targets = true;
        }
    }
    return first_node_[box.slot] + box.box;
}

void TravelSearch::notify(SearchEvent::Kind kind, std::uint32_t number, const Way& way) const {
    if (task_->observer == nullptr) return;
    task_->notify({kind, SearchEvent::Graph::boxes, number, way.parent, bounds_of(shape_of(way.entry.box)),
                   way.entry.mark.at, way.entry.mark.cost, way.estimate});
}

}  // namespace nav::detail
