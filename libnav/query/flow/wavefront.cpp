#include "query/flow/wavefront.h"

#include "base/bytes.h"

namespace nav::detail {
namespace {

/// A further way into a box must save this share of the cost, and this many voxels of flight.
constexpr double worthwhile_share = 0.01;
constexpr double worthwhile_voxels = 0.25;
/// Ways are compared at the corners too of a gate that is more voxels across than this.
constexpr double wide_gate = 6;
/// In voxels: a bend that adds less is none.
constexpr double slight_detour = 0.01;

std::uint32_t link_key(const Jump& jump) {
    return 2 * jump.link + (jump.back ? 1 : 0);
}

double detour_by(const Vec3& from, const Vec3& by, const Vec3& to) {
    return distance(from, by) + distance(by, to) - distance(from, to);
}

/// The axis of the longest two parallel edges that `a` and `b` lie on, as on the two sides of a wall; or -1.
int shared_edge_axis(const FlowGate& first, const Vec3& a, const FlowGate& second, const Vec3& b) {
    int found = -1;
    double longest = 0;
    for (int axis = 0; axis < 3; ++axis) {
        const double common = std::min(first.opening.max[axis], second.opening.max[axis]) -
                              std::max(first.opening.min[axis], second.opening.min[axis]);
        const bool alongside = 2 * common >= first.opening.max[axis] - first.opening.min[axis];
        if (!alongside || common <= longest || !first.on_edge_along(axis, a) || !second.on_edge_along(axis, b))
            continue;
        longest = common;
        found = axis;
    }
    return found;
}

/// `beyond`, turned about the edge through `bend` into the plane of that edge and `corner`.
Vec3 unfolded(const Vec3& corner, const Vec3& bend, const Vec3& beyond, int axis) {
    Vec3 first = bend - corner;
    Vec3 second = beyond - bend;
    first[axis] = second[axis] = 0;
    if (length(first) < slight_detour) return beyond;
    Vec3 point = bend + first * (length(second) / length(first));
    point[axis] = beyond[axis];
    return point;
}

/// The usable jumps into boxes that have a way.
std::vector<std::uint32_t> links_into(const Ways& ways, const Travel& travel) {
    std::vector<std::uint32_t> keys;
    for (const std::uint32_t number : travel.jumps()) {
        const Jump& jump = travel.world().jumps.all()[number];
        if (ways.first_of(jump.to.box) != no_way) keys.push_back(link_key(jump));
    }
    return keys;
}

}  // namespace

void Wavefront::begin(const Place& goal) {
    const Vec3 at = well_within(box_of(goal.box), goal.at);
    const double rate = travel_.rate(travel_.world().area_of(goal.box));
    accept(
        {.gate = FlowGate::at(at), .exit = at, .rate = rate, .beyond = at, .box = goal.box, .kind = Way::Kind::goal});
}

double Wavefront::frontier() const {
    if (expanding_ != no_way) return ways_[expanding_].cost;
    return open_.empty() ? Bounds::infinity : open_.front().cost;
}

void Wavefront::step() {
    if (expanding_ == no_way) {
        std::pop_heap(open_.begin(), open_.end());
        const Offer offer = open_.back();
        open_.pop_back();
        weigh(offer);
        if (complete()) open_.shrink_to_fit();
        return;
    }
    const BoxRef box = ways_[expanding_].box;
    const Cell& cell = travel_.world().cells[box.slot];
    const auto inner = cell.tile ? cell.tile->neighbours(box.box) : std::span<const std::uint32_t>();
    const auto outer = cell.links_of(box.box);
    const std::size_t next = examined_++;
    if (next < inner.size()) {
        offer_portal({box.slot, inner[next]});
    } else if (next < inner.size() + outer.size()) {
        offer_portal(outer[next - inner.size()]);
    } else {
        // All in one step, so that a link which this traveller cannot use changes no count.
        for (const std::uint32_t number : travel_.world().jumps.entering(box)) offer_jump(number);
        expanding_ = no_way;
    }
}

void Wavefront::push(Offer offer) {
    offer.order = offered_++;
    open_.push_back(offer);
    std::push_heap(open_.begin(), open_.end());
}

void Wavefront::offer_portal(const BoxRef& box) {
    const Way& parent = ways_[expanding_];
    if (parent.kind == Way::Kind::portal && box == ways_[parent.parent].box) return;
    const AreaId area = travel_.world().area_of(box);
    const double toll = travel_.toll(area, travel_.world().area_of(parent.box));
    if (toll + travel_.rate(area) == Travel::forbidden) return;

    const FlowGate gate = FlowGate::between(box_of(box), box_of(parent.box));
    Vec3 exit = nearest_in(gate.opening, parent.exit);
    double cost = ways_.estimate(parent, gate.behind(exit));
    const Vec3 facing = nearest_in(gate.opening, parent.bend == no_way ? parent.beyond : ways_[parent.bend].exit);
    if (facing != exit) {
        const double other = ways_.estimate(parent, gate.behind(facing));
        if (other < cost) exit = facing;
        cost = std::min(cost, other);
    }
    if (ways_.first_of(parent.box) != expanding_ && !improves(parent, gate, exit, true)) return;
    push({.cost = cost + toll, .exit = exit, .box = box, .parent = expanding_});
}

void Wavefront::offer_jump(std::uint32_t number) {
    if (!travel_.may_take(number)) return;
    const Jump& jump = travel_.world().jumps.all()[number];
    const double rest = ways_.estimate(ways_[expanding_], well_within(box_of(jump.to.box), jump.to.at));
    push({.cost = rest + jump.cost, .box = jump.from.box, .parent = expanding_, .link = link_key(jump)});
}

/// Whether `way` is clearly the best of its box somewhere on one side of a gate. The box is convex, so a way that is
/// best nowhere on its own gate is best nowhere.
bool Wavefront::improves(const Way& way, const FlowGate& gate, const Vec3& exit, bool behind) const {
    if (ways_.first_of(way.box) == no_way) return true;
    const auto wins_at = [&](const Vec3& point) {
        const Vec3 at = behind ? gate.behind(point) : gate.before(point);
        const double own = ways_.estimate(way, at);
        // Behind the gate it is among the box's ways already, and only has to be their best.
        if (behind) return !ways_.is_below(way.box, at, own);
        return !ways_.is_below(way.box, at, own * (1 + worthwhile_share) + worthwhile_voxels * way.rate);
    };
    if (wins_at(exit)) return true;
    if (distance(gate.opening.min, gate.opening.max) <= wide_gate) return false;
    for (int which = 0; which < 8; ++which) {
        if ((which >> gate.across & 1) == 0 && wins_at(corner_of(gate.opening, which))) return true;
    }
    return wins_at(centre_of(gate.opening));
}

void Wavefront::weigh(Offer offer) {
    Way way = offer.link == no_link ? way_by_portal(offer) : way_by_link(offer);
    if (!improves(way, way.gate, way.exit, false) || ways_.turns_back(way)) return;
    if (offer.link == no_link && offer.hidden_by == no_way) {
        offer.hidden_by = gate_that_hides(offer, way.gate);
        if (offer.hidden_by != no_way) {
            offer.cost = std::max(offer.cost, ways_.course(way_by_portal(offer), way.gate.before(way.exit)).cost);
            push(offer);
            return;
        }
    }
    if (way.kind == Way::Kind::rule) {
        const AreaId from = travel_.world().area_of(way.box);
        const AreaId to = travel_.world().area_of(ways_[way.parent].box);
        const std::pair mediums(travel_.medium_of(from), travel_.medium_of(to));
        if (!rules_.contains(mediums)) rules_[mediums] = travel_.describe(from, to, {}, {});
        way.transition = &rules_[mediums];
    }
    accept(way);
}

void Wavefront::accept(Way way) {
    expanding_ = ways_.size();
    examined_ = 0;
    if (way.parent != no_way) {
        way.next_transition = way.transition != nullptr ? expanding_ : ways_[way.parent].next_transition;
    }
    ways_.add(way, travel_.world().cells[way.box.slot]);
}

Way Wavefront::way_by_link(const Offer& offer) {
    const Jump& jump = jump_of(offer.link);
    if (!links_.contains(offer.link)) links_[offer.link] = travel_.describe(jump);
    const Vec3 at = well_within(box_of(offer.box), jump.from.at);
    return {.gate = FlowGate::at(at),
            .exit = at,
            .cost = offer.cost,
            .rate = travel_.rate(travel_.world().area_of(offer.box)),
            .beyond = at,
            .beyond_cost = offer.cost,
            .box = offer.box,
            .parent = offer.parent,
            .kind = Way::Kind::link,
            .transition = &links_[offer.link]};
}

Way Wavefront::way_by_portal(const Offer& offer) const {
    const Way& parent = ways_[offer.parent];
    const AreaId area = travel_.world().area_of(offer.box);
    const AreaId next_area = travel_.world().area_of(parent.box);
    const bool same_medium = travel_.medium_of(area) == travel_.medium_of(next_area);
    Way way{.gate = FlowGate::between(box_of(offer.box), box_of(parent.box)),
            .exit = offer.exit,
            .cost = offer.cost,
            .rate = travel_.rate(area),
            .bend = ways_.bend_of(offer.parent),
            .beyond = parent.beyond,
            .beyond_rate = parent.beyond_rate,
            .beyond_cost = parent.beyond_cost,
            .beyond_way = parent.beyond_way,
            .box = offer.box,
            .parent = offer.parent,
            .kind = same_medium ? Way::Kind::portal : Way::Kind::rule};
    const Vec3 from = way.gate.behind(way.exit);
    if (offer.hidden_by != no_way) {
        const WayCourse course = ways_.course(parent, from);
        bend_anew(way, course, {offer.hidden_by, ways_[offer.hidden_by].gate.crossing(from, course.bend)});
    }
    if (same_medium && way.rate == parent.rate) return way;

    // A border between areas is a bend of its own.
    const Vec3 next = ways_[way.bend].gate.crossing(from, parent.rate, way.beyond, way.beyond_rate);
    way.toll = travel_.toll(area, next_area);
    way.beyond_cost += way.beyond_rate * distance(next, way.beyond) + way.toll;
    way.beyond = next;
    way.beyond_rate = parent.rate;
    way.bend = way.beyond_way = no_way;
    return way;
}

/// `no_way` when the exit sees its parent's bend.
WayId Wavefront::gate_that_hides(const Offer& offer, const FlowGate& gate) const {
    const Way& parent = ways_[offer.parent];
    if (parent.bend == no_way) return no_way;
    const Place from{parent.box, gate.behind(offer.exit)};
    const Vec3 bend = ways_.course(parent, from.at).bend;
    if (ways_.follow_line(travel_, from, ways_[parent.bend].gate.before(bend), Bounds::infinity)) return no_way;
    const WayPoint corner = ways_.widest_detour(offer.parent, from.at, {parent.bend, bend});
    return detour_by(from.at, corner.at, bend) < slight_detour ? no_way : corner.way;
}

/// Puts a bend at `corner` ahead of the one that `way` has from its parent, whose course is given.
void Wavefront::bend_anew(Way& way, const WayCourse& course, const WayPoint& corner) const {
    const double rate = ways_[way.parent].rate;
    const Way& old = ways_[way.bend];
    const bool plain = rate == way.beyond_rate && old.kind == Way::Kind::portal;
    if (!plain || detour_by(corner.at, course.bend, way.beyond) >= slight_detour) {
        // Round two parallel edges the route slides along both, which one fixed point would prevent.
        const int axis = plain ? shared_edge_axis(ways_[corner.way].gate, corner.at, old.gate, course.bend) : -1;
        way.beyond = axis < 0 ? course.bend : unfolded(corner.at, course.bend, way.beyond, axis);
        way.beyond_way = axis < 0 ? way.bend : no_way;
    }
    way.beyond_cost = course.cost_at_bend + rate * (distance(corner.at, course.bend) - distance(corner.at, way.beyond));
    way.beyond_rate = rate;
    way.bend = corner.way;
}

const Jump& Wavefront::jump_of(std::uint32_t link) const {
    return *std::ranges::lower_bound(travel_.world().jumps.all(), link, {}, link_key);
}

bool Wavefront::holds_for(const Travel& other) const {
    const auto is_shared = [&](Slot slot) {
        return other.world().cells.find_slot(slot) == travel_.world().cells.find_slot(slot);
    };
    return std::ranges::all_of(ways_.slots(), is_shared) && links_into(ways_, other) == links_into(ways_, travel_);
}

void Wavefront::rebind_links() {
    if (travel_.jumps().empty()) return;
    for (Offer& offer : open_) {
        if (offer.link != no_link) offer.box = jump_of(offer.link).from.box;
    }
}

std::size_t Wavefront::heap_bytes() const {
    return ways_.heap_bytes() + detail::heap_bytes(open_) + (links_.size() + rules_.size()) * sizeof(Transition);
}

}  // namespace nav::detail
