#include "query/graph/travel.h"

#include "geometry/distance.h"

namespace nav::detail {
namespace {

bool is_listed(const std::vector<std::string>& names, const std::string& name) {
    return std::ranges::find(names, name) != names.end();
}

bool is_able(const Traveller& traveller, const std::string& ability) {
    return ability.empty() || is_listed(traveller.abilities, ability);
}

/// Returns the share of the segment that is in the box. A segment that runs along a face belongs to the box above that
/// face, as a point does.
double share_in(const VoxelBox& box, const Vec3& a, const Vec3& b) {
    for (int axis = 0; axis < 3; ++axis) {
        if (a[axis] == b[axis] && a[axis] == box.hi[axis]) return 0;
    }
    const auto inside = clip_segment(a, b, bounds_of(box));
    return inside ? inside->to - inside->from : 0;
}

}  // namespace

void Travel::begin(const WorldState& world, const Traveller& traveller) {
    world_ = &world;
    const AreaMap& map = *world.areas;
    open_.clear();
    start_.clear();
    least_multiplier_ = forbidden;
    validate(traveller.medium_costs);
    medium_costs_.clear();
    for (const std::string& medium : map.mediums()) {
        const auto named = std::ranges::find(traveller.medium_costs, medium, &MediumCost::medium);
        medium_costs_.push_back(named == traveller.medium_costs.end() ? 1 : named->cost);
    }
    for (const Area& area : map.areas()) {
        const std::string& medium = map.mediums()[area.medium];
        const auto excluded = [&](std::uint32_t name) { return is_listed(traveller.exclude_areas, map.names()[name]); };
        const bool usable =
            traveller.mediums.empty() || medium == traveller.medium || is_listed(traveller.mediums, medium);
        const bool open = usable && std::ranges::none_of(area.names, excluded);
        open_.push_back(open ? 1 : 0);
        start_.push_back(open && (traveller.medium.empty() || medium == traveller.medium) ? 1 : 0);
        if (open) least_multiplier_ = std::min(least_multiplier_, area.cost * medium_costs_[area.medium]);
    }
    cheap_ = {};
    for (const AreaMap::Piece& piece : least_multiplier_ < 1 ? map.pieces() : std::span<const AreaMap::Piece>()) {
        if (multiplier(piece.area) < 1) cheap_.add(bounds_of(piece.box));
    }
    choose_rules(traveller);
    links_.clear();
    const std::span<const LinkEdge> all = world.link_edges.all();
    for (std::uint32_t i = 0; i < all.size(); ++i) {
        if (open_[all[i].from_area] != 0 && open_[all[i].to_area] != 0 &&
            (!all[i].needs_ability || is_able(traveller, world.annotations->links[all[i].link].ability))) {
            links_.push_back(i);
        }
    }
}

void Travel::choose_rules(const Traveller& traveller) {
    const std::vector<std::string>& mediums = world_->areas->mediums();
    rules_.assign(mediums.size() * mediums.size(), nullptr);
    for (const MediumRule& rule : world_->annotations->rules) {
        const auto from = static_cast<std::size_t>(std::ranges::find(mediums, rule.from) - mediums.begin());
        const auto to = static_cast<std::size_t>(std::ranges::find(mediums, rule.to) - mediums.begin());
        if (from == mediums.size() || to == mediums.size() || !is_able(traveller, rule.ability)) continue;
        const auto offer = [&](const MediumRule*& best) {
            if (best == nullptr || rule.cost < best->cost) best = &rule;
        };
        offer(rules_[from * mediums.size() + to]);
        if (!rule.one_way) offer(rules_[to * mediums.size() + from]);
    }
}

double Travel::transition_cost(AreaId from, AreaId to) const {
    if (open_[to] == 0) return forbidden;
    if (medium_of(from) == medium_of(to)) return 0;
    const MediumRule* rule = rule_between(from, to);
    return rule == nullptr ? forbidden : rule->cost / world_->agent.voxel_size;
}

double Travel::flight_cost(const Vec3& a, const Vec3& b, std::uint32_t medium) const {
    const double length = distance(a, b);
    if (world_->areas->plain()) return open_[0] != 0 ? length * multiplier(0) : forbidden;
    double cost = 0;
    const auto pay = [&](AreaId area, double stretch) {
        const double each = medium_of(area) == medium ? multiplier(area) : forbidden;
        // A segment that ends on a border may reach over it by rounding.
        if (each != forbidden || stretch > touching) cost += each * stretch;
    };
    double plain_length = length;
    world_->areas->find([&](const VoxelBox& box) { return clip_segment(a, b, bounds_of(box)).has_value(); },
                        [&](const AreaMap::Piece& piece) {
                            const double stretch = share_in(piece.box, a, b) * length;
                            plain_length -= stretch;
                            pay(piece.area, stretch);
                        });
    if (plain_length > 0) pay(0, plain_length);
    return cost;
}

double Travel::least_cost_by_cheap_areas(const Vec3& a, const Vec3& b) const {
    // A route through the low-cost areas pays in full to get to them and away from them.
    const double whole = distance(a, b);
    const double outside = std::min(whole, distance(a, nearest_in(cheap_, a)) + distance(b, nearest_in(cheap_, b)));
    return outside + least_multiplier_ * (whole - outside);
}

Transition Travel::describe(const LinkEdge& edge) const {
    const Link& authored = world_->annotations->links[edge.link];
    const std::vector<std::string>& mediums = world_->areas->mediums();
    return {authored.name,
            authored.action,
            edge.back ? authored.to : authored.from,
            edge.back ? authored.from : authored.to,
            mediums[medium_at(edge.from.box)],
            mediums[medium_at(edge.to.box)],
            authored.cost.value_or(distance(authored.from, authored.to))};
}

Transition Travel::describe(AreaId from, AreaId to, const Vec3& a, const Vec3& b) const {
    const MediumRule& rule = *rule_between(from, to);
    const std::vector<std::string>& mediums = world_->areas->mediums();
    const double scale = world_->agent.voxel_size;
    return {"", rule.action, a * scale, b * scale, mediums[medium_of(from)], mediums[medium_of(to)], rule.cost};
}

}  // namespace nav::detail
