#include "query/graph/travel.h"

#include "format/annotations.h"
#include "geometry/distance.h"
#include "world/graph/ground/ground.h"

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
        // A walker that flew wherever it could would never walk.
        const double usual = map.has_ground_layer() && medium == default_medium ? 2 : 1;
        medium_costs_.push_back(named == traveller.medium_costs.end() ? usual : named->cost);
    }
    for (const Area& area : map.areas()) {
        const std::string& medium = map.mediums()[area.medium];
        const auto excluded = [&](std::uint32_t name) { return is_listed(traveller.exclude_areas, map.names()[name]); };
        const bool usable =
            traveller.mediums.empty() || medium == traveller.medium || is_listed(traveller.mediums, medium);
        const bool lacks_wings = map.has_ground_layer() && area.medium == 0 && !world.agent.walk.value().flies;
        const bool open = usable && !lacks_wings && std::ranges::none_of(area.names, excluded);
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
    const auto offer = [&](const MediumRule& rule, std::string_view from_name, std::string_view to_name) {
        const auto from = static_cast<std::size_t>(std::ranges::find(mediums, from_name) - mediums.begin());
        const auto to = static_cast<std::size_t>(std::ranges::find(mediums, to_name) - mediums.begin());
        if (from == mediums.size() || to == mediums.size() || from == to) return;
        const MediumRule*& best = rules_[from * mediums.size() + to];
        if (best == nullptr || rule.cost < best->cost) best = &rule;
    };
    for (const MediumRule& rule : world_->annotations->rules) {
        if (!is_able(traveller, rule.ability)) continue;
        // A rule for getting into water from the air holds from the ground too.
        for (const std::string_view air : {default_medium, world_->agent.walk ? ground_medium : default_medium}) {
            const std::string_view from = rule.from == default_medium ? air : rule.from;
            const std::string_view to = rule.to == default_medium ? air : rule.to;
            offer(rule, from, to);
            if (!rule.one_way) offer(rule, to, from);
        }
    }
    if (world_->areas->has_ground_layer()) add_take_off_and_landing();
}

void Travel::add_take_off_and_landing() {
    const double cost = world_->agent.walk.value().height;
    const std::string air(default_medium);
    const std::string ground(ground_medium);
    if (!take_off_and_landing_ || take_off_and_landing_->front().cost != cost) {
        take_off_and_landing_ = std::make_shared<std::array<MediumRule, 2>>(
            std::array{MediumRule{ground, air, "take_off", cost}, MediumRule{air, ground, "land", cost}});
    }
    for (const MediumRule& usual : *take_off_and_landing_) {
        const auto replaces = [&](const MediumRule& rule) {
            return (rule.from == usual.from && rule.to == usual.to) ||
                   (!rule.one_way && rule.from == usual.to && rule.to == usual.from);
        };
        if (std::ranges::any_of(world_->annotations->rules, replaces)) continue;
        rules_[usual.from == air ? AreaMap::ground_layer_medium
                                 : AreaMap::ground_layer_medium * world_->areas->mediums().size()] = &usual;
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
    // A line through the air may skim the ground's layer, but one on the ground must stay in it.
    const bool in_layer = world_->areas->has_ground_layer() && medium == AreaMap::ground_layer_medium;
    if (in_layer) {
        const double spare = length > 2 * touching ? touching / length : 0.5;
        if (Ground(*world_).first_exit(lerp(a, b, spare), lerp(b, a, spare))) return forbidden;
    }
    double cost = 0;
    const auto pay = [&](AreaId area, double stretch) {
        if (in_layer) area = world_->areas->on_ground(area);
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

double Travel::leg_cost(const Vec3& a, const Vec3& b, std::uint32_t medium) const {
    if (world_->areas->plain() || !is_afoot(*world_, medium)) return flight_cost(a, b, medium);
    std::vector<Vec3> trail{a};
    if (Ground(*world_).walk(a, b, &trail) != b) return flight_cost(a, b, medium);
    // The trail's ups and downs within the band are no part of the walk, so only its mean cost counts.
    double cost = 0;
    for (std::size_t i = 1; i < trail.size(); ++i) cost += flight_cost(trail[i - 1], trail[i], medium);
    return trail.size() <= 2 ? cost : cost * (distance(a, b) / length_of(trail));
}

double Travel::least_cost_by_cheap_areas(const Vec3& a, const Vec3& b) const {
    // A route through the low-cost areas pays in full to get to them and away from them.
    const double whole = distance(a, b);
    const double outside = std::min(whole, distance(a, nearest_in(cheap_, a)) + distance(b, nearest_in(cheap_, b)));
    return outside + least_multiplier_ * (whole - outside);
}

Transition Travel::describe(const LinkEdge& edge) const {
    const Link& authored = world_->link_of(edge);
    const std::vector<std::string>& mediums = world_->areas->mediums();
    return {authored.name,
            authored.action,
            edge.back ? authored.to : authored.from,
            edge.back ? authored.from : authored.to,
            mediums[medium_at(edge.from.box)],
            mediums[medium_at(edge.to.box)],
            authored.cost.value_or(distance(authored.from, authored.to)),
            edge.leap != nullptr ? arc_of(authored, world_->agent) : std::vector<Vec3>()};
}

Transition Travel::describe(AreaId from, AreaId to, const Vec3& a, const Vec3& b) const {
    const MediumRule& rule = *rule_between(from, to);
    const std::vector<std::string>& mediums = world_->areas->mediums();
    const double scale = world_->agent.voxel_size;
    return {"", rule.action, a * scale, b * scale, mediums[medium_of(from)], mediums[medium_of(to)], rule.cost};
}

}  // namespace nav::detail
