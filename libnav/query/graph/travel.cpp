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

/// The share of the segment that is in the box. One that runs along a face is in the box above it, as a point is.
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
    least_rate_ = forbidden;
    for (const Area& area : map.areas()) {
        const std::string& medium = map.mediums()[area.medium];
        const auto excluded = [&](std::uint32_t name) { return is_listed(traveller.exclude_areas, map.names()[name]); };
        const bool usable =
            traveller.mediums.empty() || medium == traveller.medium || is_listed(traveller.mediums, medium);
        const bool open = usable && std::ranges::none_of(area.names, excluded);
        open_.push_back(open ? 1 : 0);
        start_.push_back(open && (traveller.medium.empty() || medium == traveller.medium) ? 1 : 0);
        if (open) least_rate_ = std::min(least_rate_, area.cost);
    }
    cheap_ = {};
    for (const AreaMap::Piece& piece : least_rate_ < 1 ? map.pieces() : std::span<const AreaMap::Piece>()) {
        if (rate(piece.area) >= 1) continue;
        cheap_.add(corner_of(piece.box.lo));
        cheap_.add(corner_of(piece.box.hi));
    }
    choose_rules(traveller);
    jumps_.clear();
    const std::span<const Jump> all = world.jumps.all();
    for (std::uint32_t i = 0; i < all.size(); ++i) {
        if (open_[world.area_of(all[i].from.box)] != 0 && open_[world.area_of(all[i].to.box)] != 0 &&
            is_able(traveller, world.index->annotations.links[all[i].link].ability)) {
            jumps_.push_back(i);
        }
    }
}

void Travel::choose_rules(const Traveller& traveller) {
    const std::vector<std::string>& mediums = world_->areas->mediums();
    rules_.assign(mediums.size() * mediums.size(), nullptr);
    for (const MediumRule& rule : world_->index->annotations.rules) {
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

double Travel::toll(AreaId from, AreaId to) const {
    if (open_[to] == 0) return forbidden;
    if (medium_of(from) == medium_of(to)) return 0;
    const MediumRule* rule = rule_between(from, to);
    return rule == nullptr ? forbidden : rule->cost / world_->agent.voxel_size;
}

double Travel::price(const Vec3& a, const Vec3& b, std::uint32_t medium) const {
    const double length = distance(a, b);
    if (world_->areas->plain()) return length;
    double cost = 0;
    const auto pay = [&](AreaId area, double stretch) {
        const double each = medium_of(area) == medium ? rate(area) : forbidden;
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

double Travel::least_price_by_cheap_areas(const Vec3& a, const Vec3& b) const {
    // A way through them must first get there, and then away.
    const double whole = distance(a, b);
    const double outside = std::min(whole, distance(a, nearest_in(cheap_, a)) + distance(b, nearest_in(cheap_, b)));
    return outside + least_rate_ * (whole - outside);
}

Transition Travel::describe(const Jump& jump) const {
    const Link& link = world_->index->annotations.links[jump.link];
    const std::vector<std::string>& mediums = world_->areas->mediums();
    return {link.name,
            link.action,
            jump.back ? link.to : link.from,
            jump.back ? link.from : link.to,
            mediums[medium_of(world_->area_of(jump.from.box))],
            mediums[medium_of(world_->area_of(jump.to.box))],
            link.cost.value_or(distance(link.from, link.to))};
}

Transition Travel::describe(AreaId from, AreaId to, const Vec3& a, const Vec3& b) const {
    const MediumRule& rule = *rule_between(from, to);
    const std::vector<std::string>& mediums = world_->areas->mediums();
    const double scale = world_->agent.voxel_size;
    return {"", rule.action, a * scale, b * scale, mediums[medium_of(from)], mediums[medium_of(to)], rule.cost};
}

void Reach::flood(const Travel& travel, const BoxRef& box, Direction direction) {
    const WorldState& world = travel.world();
    const bool onwards = direction == Direction::onwards;
    jumps_.clear();
    for (const std::uint32_t number : travel.jumps()) {
        const std::uint32_t from = world.component_of(world.jumps.all()[number].from.box);
        const std::uint32_t to = world.component_of(world.jumps.all()[number].to.box);
        if (from != to) jumps_.emplace_back(onwards ? from : to, onwards ? to : from);
    }
    std::sort(jumps_.begin(), jumps_.end());
    found_.clear();
    add(world.component_of(box));
    while (!waiting_.empty()) {
        const std::uint32_t here = waiting_.back();
        waiting_.pop_back();
        for (const Components::Border& border : world.components.borders_of(here)) {
            const double toll = onwards ? travel.toll(border.from_area, border.to_area)
                                        : travel.toll(border.to_area, border.from_area) + travel.rate(border.to_area);
            if (toll != Travel::forbidden) add(border.to);
        }
        auto jump = std::lower_bound(jumps_.begin(), jumps_.end(), std::pair(here, 0U));
        for (; jump != jumps_.end() && jump->first == here; ++jump) add(jump->second);
    }
}

void Reach::add(std::uint32_t component) {
    const auto place = std::ranges::lower_bound(found_, component);
    if (place != found_.end() && *place == component) return;
    found_.insert(place, component);
    waiting_.push_back(component);
}

}  // namespace nav::detail
