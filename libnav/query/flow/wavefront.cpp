#include "query/flow/wavefront.h"

#include "base/bytes.h"

namespace nav::detail {
namespace {

/// A further label of a box must save this share of the cost, plus this many voxels of flight.
constexpr double worthwhile_share = 0.01;
constexpr double worthwhile_voxels = 0.25;
/// When a portal is more voxels across than this, labels are also compared at its corners.
constexpr double wide_portal = 6;
/// A bend that adds fewer voxels than this counts as straight.
constexpr double slight_detour = 0.01;

std::uint32_t link_key(const LinkEdge& edge) {
    return 2 * edge.link + (edge.back ? 1 : 0);
}

double detour_by(const Vec3& from, const Vec3& by, const Vec3& to) {
    return distance(from, by) + distance(by, to) - distance(from, to);
}

/// Returns the axis of the longest two parallel edges that `a` and `b` lie on, as on the two sides of a wall, or else
/// -1.
int shared_edge_axis(const FlowPortal& first, const Vec3& a, const FlowPortal& second, const Vec3& b) {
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

/// Returns `beyond`, turned about the edge through `bend` into the plane of that edge and `corner`.
Vec3 unfolded(const Vec3& corner, const Vec3& bend, const Vec3& beyond, int axis) {
    Vec3 first = bend - corner;
    Vec3 second = beyond - bend;
    first[axis] = second[axis] = 0;
    if (length(first) < slight_detour) return beyond;
    Vec3 point = bend + first * (length(second) / length(first));
    point[axis] = beyond[axis];
    return point;
}

/// Returns the keys of the usable links into boxes that have a label.
std::vector<std::pair<std::uint32_t, Link>> links_into(const FlowLabels& labels, const Travel& travel) {
    std::vector<std::pair<std::uint32_t, Link>> keys;
    for (const std::uint32_t number : travel.links()) {
        const LinkEdge& edge = travel.link(number);
        if (labels.first_of(edge.to.box) != no_label) keys.emplace_back(link_key(edge), travel.world().link_of(edge));
    }
    return keys;
}

}  // namespace

void Wavefront::begin(const Place& goal, std::vector<Slot> corridor) {
    corridor_ = std::move(corridor);
    const Vec3 at = well_within(graph().shape(goal.box), goal.at);
    const double multiplier = graph().multiplier(graph().area_of(goal.box));
    accept({.portal = FlowPortal::at(at),
            .exit = at,
            .multiplier = multiplier,
            .beyond = at,
            .box = goal.box,
            .kind = FlowLabel::Kind::goal});
}

double Wavefront::frontier() const {
    if (expanding_ != no_label) return labels_[expanding_].cost;
    return open_.empty() ? Bounds::infinity : open_.front().cost;
}

void Wavefront::step() {
    if (expanding_ == no_label) {
        std::pop_heap(open_.begin(), open_.end());
        const Offer offer = open_.back();
        open_.pop_back();
        weigh(offer);
        if (complete()) open_.shrink_to_fit();
        return;
    }
    const BoxRef box = labels_[expanding_].box;
    BoxEdgeList neighbours = graph().neighbours(box, graph().area_of(box));
    const std::size_t next = examined_++;
    if (next < neighbours.size()) {
        neighbours.narrow(next, next + 1);
        graph().for_each_neighbour(neighbours, [&](const BoxEdge& edge) { offer_portal(edge); });
    } else {
        // All links take one step, so that a link which this traveller cannot use changes no count.
        graph().for_each_link(box, [&](std::uint32_t, const LinkEdge& link) { offer_link(link); });
        expanding_ = no_label;
    }
}

void Wavefront::push(Offer offer) {
    if (!corridor_.empty() && !std::ranges::binary_search(corridor_, offer.box.slot)) return;
    offer.order = offered_++;
    open_.push_back(offer);
    std::push_heap(open_.begin(), open_.end());
}

void Wavefront::offer_portal(const BoxEdge& edge) {
    const BoxRef& box = edge.to;
    const FlowLabel& parent = labels_[expanding_];
    if (parent.kind == FlowLabel::Kind::portal && box == labels_[parent.parent].box) return;
    const FlowPortal portal = FlowPortal::between(graph().shape(box), graph().shape(parent.box));
    Vec3 exit = nearest_in(portal.opening, parent.exit);
    double cost = labels_.estimate(parent, portal.behind(exit));
    const Vec3 facing = nearest_in(portal.opening, parent.bend == no_label ? parent.beyond : labels_[parent.bend].exit);
    if (facing != exit) {
        const double other = labels_.estimate(parent, portal.behind(facing));
        if (other < cost) exit = facing;
        cost = std::min(cost, other);
    }
    if (labels_.first_of(parent.box) != expanding_ && !improves(parent, portal, exit, true)) return;
    push({.cost = cost + edge.transition_cost, .exit = exit, .box = box, .parent = expanding_});
}

void Wavefront::offer_link(const LinkEdge& edge) {
    const double rest = labels_.estimate(labels_[expanding_], well_within(graph().shape(edge.to.box), edge.to.at));
    push({.cost = rest + edge.cost, .box = edge.from.box, .parent = expanding_, .link = link_key(edge)});
}

/// Whether `label` is clearly the best of its box somewhere on one side of a portal. The box is convex, so a label that
/// is best nowhere on its own portal is best nowhere at all.
bool Wavefront::improves(const FlowLabel& label, const FlowPortal& portal, const Vec3& exit, bool behind) const {
    if (labels_.first_of(label.box) == no_label) return true;
    const auto wins_at = [&](const Vec3& point) {
        const Vec3 at = behind ? portal.behind(point) : portal.before(point);
        const double own = labels_.estimate(label, at);
        // Behind the portal, the label is already one of the box's, and only has to be the best of them.
        if (behind) return !labels_.is_below(label.box, at, own);
        return !labels_.is_below(label.box, at, own * (1 + worthwhile_share) + worthwhile_voxels * label.multiplier);
    };
    if (wins_at(exit)) return true;
    if (distance(portal.opening.min, portal.opening.max) <= wide_portal) return false;
    for (int which = 0; which < 8; ++which) {
        if ((which >> portal.across & 1) == 0 && wins_at(corner_of(portal.opening, which))) return true;
    }
    return wins_at(centre_of(portal.opening));
}

void Wavefront::weigh(Offer offer) {
    FlowLabel label = offer.link == no_link ? label_by_portal(offer) : label_by_link(offer);
    if (!improves(label, label.portal, label.exit, false) || labels_.turns_back(label)) return;
    if (offer.link == no_link && offer.hidden_by == no_label) {
        offer.hidden_by = portal_that_hides(offer, label.portal);
        if (offer.hidden_by != no_label) {
            offer.cost =
                std::max(offer.cost, labels_.course(label_by_portal(offer), label.portal.before(label.exit)).cost);
            push(offer);
            return;
        }
    }
    if (label.kind == FlowLabel::Kind::rule) {
        const AreaId from = graph().area_of(label.box);
        const AreaId to = graph().area_of(labels_[label.parent].box);
        const std::pair mediums(travel_.medium_of(from), travel_.medium_of(to));
        if (!rules_.contains(mediums)) rules_[mediums] = travel_.describe(from, to, {}, {});
        label.transition = &rules_[mediums];
    }
    accept(label);
}

void Wavefront::accept(FlowLabel label) {
    expanding_ = labels_.size();
    examined_ = 0;
    if (label.parent != no_label) {
        label.next_transition = label.transition != nullptr ? expanding_ : labels_[label.parent].next_transition;
    }
    labels_.add(label, graph().box_count(label.box.slot));
}

FlowLabel Wavefront::label_by_link(const Offer& offer) {
    const LinkEdge& edge = link_of(offer.link);
    if (!links_.contains(offer.link)) links_[offer.link] = travel_.describe(edge);
    const Vec3 at = well_within(graph().shape(offer.box), edge.from.at);
    return {.portal = FlowPortal::at(at),
            .exit = at,
            .cost = offer.cost,
            .multiplier = graph().multiplier(graph().area_of(offer.box)),
            .beyond = at,
            .beyond_cost = offer.cost,
            .box = offer.box,
            .parent = offer.parent,
            .kind = FlowLabel::Kind::link,
            .transition = &links_[offer.link]};
}

FlowLabel Wavefront::label_by_portal(const Offer& offer) const {
    const FlowLabel& parent = labels_[offer.parent];
    const AreaId area = graph().area_of(offer.box);
    const AreaId next_area = graph().area_of(parent.box);
    const bool same_medium = travel_.medium_of(area) == travel_.medium_of(next_area);
    FlowLabel label{.portal = FlowPortal::between(graph().shape(offer.box), graph().shape(parent.box)),
                    .exit = offer.exit,
                    .cost = offer.cost,
                    .multiplier = graph().multiplier(area),
                    .bend = labels_.bend_of(offer.parent),
                    .beyond = parent.beyond,
                    .beyond_multiplier = parent.beyond_multiplier,
                    .beyond_cost = parent.beyond_cost,
                    .beyond_label = parent.beyond_label,
                    .box = offer.box,
                    .parent = offer.parent,
                    .kind = same_medium ? FlowLabel::Kind::portal : FlowLabel::Kind::rule};
    const Vec3 from = label.portal.behind(label.exit);
    if (offer.hidden_by != no_label) {
        const LabelCourse course = labels_.course(parent, from);
        bend_anew(label, course, {offer.hidden_by, labels_[offer.hidden_by].portal.crossing(from, course.bend)});
    }
    if (same_medium && label.multiplier == parent.multiplier) return label;

    // A border between areas is a bend of its own.
    const Vec3 next =
        labels_[label.bend].portal.crossing(from, parent.multiplier, label.beyond, label.beyond_multiplier);
    label.transition_cost = graph().transition_cost(area, next_area);
    label.beyond_cost += label.beyond_multiplier * distance(next, label.beyond) + label.transition_cost;
    label.beyond = next;
    label.beyond_multiplier = parent.multiplier;
    label.bend = label.beyond_label = no_label;
    return label;
}

/// Returns `no_label` when the exit sees its parent's bend.
LabelId Wavefront::portal_that_hides(const Offer& offer, const FlowPortal& portal) const {
    const FlowLabel& parent = labels_[offer.parent];
    if (parent.bend == no_label) return no_label;
    const Place from{parent.box, portal.behind(offer.exit)};
    const Vec3 bend = labels_.course(parent, from.at).bend;
    if (labels_.follow_line(travel_, from, labels_[parent.bend].portal.before(bend), Bounds::infinity)) return no_label;
    const LabelPoint corner = labels_.widest_detour(offer.parent, from.at, {parent.bend, bend});
    return detour_by(from.at, corner.at, bend) < slight_detour ? no_label : corner.label;
}

/// Puts a bend at `corner`, ahead of the bend that `label` took over from its parent. `course` is the parent's.
void Wavefront::bend_anew(FlowLabel& label, const LabelCourse& course, const LabelPoint& corner) const {
    const double multiplier = labels_[label.parent].multiplier;
    const FlowLabel& old = labels_[label.bend];
    const bool plain = multiplier == label.beyond_multiplier && old.kind == FlowLabel::Kind::portal;
    if (!plain || detour_by(corner.at, course.bend, label.beyond) >= slight_detour) {
        // Round two parallel edges the route slides along both, which one fixed point would prevent.
        const int axis =
            plain ? shared_edge_axis(labels_[corner.label].portal, corner.at, old.portal, course.bend) : -1;
        label.beyond = axis < 0 ? course.bend : unfolded(corner.at, course.bend, label.beyond, axis);
        label.beyond_label = axis < 0 ? label.bend : no_label;
    }
    label.beyond_cost =
        course.cost_at_bend + multiplier * (distance(corner.at, course.bend) - distance(corner.at, label.beyond));
    label.beyond_multiplier = multiplier;
    label.bend = corner.label;
}

const LinkEdge& Wavefront::link_of(std::uint32_t key) const {
    return *std::ranges::lower_bound(travel_.world().link_edges.all(), key, {}, link_key);
}

bool Wavefront::holds_for(const Travel& other) const {
    const auto is_shared = [&](Slot slot) {
        return other.world().cells.find_slot(slot) == travel_.world().cells.find_slot(slot);
    };
    return std::ranges::all_of(labels_.slots(), is_shared) && std::ranges::all_of(corridor_, is_shared) &&
           links_into(labels_, other) == links_into(labels_, travel_);
}

void Wavefront::rebind_links() {
    if (travel_.links().empty()) return;
    for (Offer& offer : open_) {
        if (offer.link != no_link) offer.box = link_of(offer.link).from.box;
    }
}

std::size_t Wavefront::heap_bytes() const {
    return labels_.heap_bytes() + detail::heap_bytes(corridor_) + detail::heap_bytes(open_) +
           (links_.size() + rules_.size()) * sizeof(Transition);
}

}  // namespace nav::detail
