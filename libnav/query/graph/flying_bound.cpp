#include "query/graph/flying_bound.h"

#include "geometry/distance.h"

namespace nav::detail {
namespace {

/// Each zone makes every evaluation of the bound slower.
constexpr std::size_t zone_limit = 6;

double gap_between(const Bounds& a, const Bounds& b) {
    const Vec3 near = nearest_in(a, b.min);
    return distance(near, nearest_in(b, near));
}

/// Returns the distance from a point in the box to its nearest side, or 0 for a point outside.
double depth_in(const Bounds& box, const Vec3& point) {
    const Vec3 below = point - box.min;
    const Vec3 above = box.max - point;
    return std::max(0.0, std::min({below.x, below.y, below.z, above.x, above.y, above.z}));
}

Bounds loaded_bounds(const WorldState& world) {
    Bounds loaded;
    for (const auto& each : world.chunks) {
        for (const VoxelBox& volume : each->chunk.coverage) loaded.add(bounds_of(volume));
    }
    return loaded;
}

/// Moves each side that has no loaded space beyond it to infinity.
Bounds without_outer_sides(const Bounds& loaded, Bounds box) {
    for (int axis = 0; axis < 3; ++axis) {
        if (box.min[axis] <= loaded.min[axis]) box.min[axis] = -Bounds::infinity;
        if (box.max[axis] >= loaded.max[axis]) box.max[axis] = Bounds::infinity;
    }
    return box;
}

}  // namespace

void FlyingBound::begin(const Travel& travel, const Place& target, const Vec3& other, SearchDirection direction) {
    travel_ = &travel;
    target_ = target.at;
    find_transition_cost(travel.world().area_of(target.box), direction);
    find_cheap_zones();
    find_costly_zones(target_, costly_zones_[0]);
    find_costly_zones(other, costly_zones_[1]);
}

double FlyingBound::operator()(const Vec3& point, AreaId area) const {
    const double whole = distance(point, target_);
    double outside = whole;
    for (const CheapZone& zone : cheap_zones_) {
        if (zone.outside < outside)
            outside = std::min(outside, zone.outside + distance(point, nearest_in(zone.hull, point)));
    }
    // A route either stays in a costly zone, or flies at least the depth of each of its ends within it.
    double extra = 0;
    for (const std::vector<CostlyZone>& around_end : costly_zones_) {
        double sum = 0;
        for (const CostlyZone& zone : around_end)
            sum += zone.extra * std::min(whole, depth_in(zone.box, point) + zone.target_depth);
        extra = std::max(extra, sum);
    }
    const double multiplier = travel_->least_multiplier();
    return multiplier * whole + std::max(0.0, 1 - multiplier) * outside + extra +
           (travel_->medium_of(area) == medium_ ? 0 : transition_cost_);
}

Vec3 FlyingBound::aim(const Vec3& point) const {
    if (cheap_zones_.empty()) return target_;
    const double whole = distance(point, target_);
    // The bound ignores walls, so a zone that promises a small saving is seldom worth a detour.
    double outside = 0.7 * whole;
    Vec3 towards;
    for (const CheapZone& zone : cheap_zones_) {
        const Vec3 to_zone = nearest_in(zone.hull, point) - point;
        if (zone.outside + length(to_zone) >= outside) continue;
        outside = zone.outside + length(to_zone);
        towards = to_zone;
    }
    if (length(towards) < touching) return target_;
    // Head in the direction in which the bound falls fastest.
    return lerp(point + towards * (whole / length(towards)), target_, travel_->least_multiplier());
}

double FlyingBound::by_cheap_areas(const Vec3& point) const {
    double outside = Bounds::infinity;
    for (const CheapZone& zone : cheap_zones_)
        outside = std::min(outside, zone.outside + distance(point, nearest_in(zone.hull, point)));
    return outside +
           (cheap_zones_.empty() ? 0 : travel_->least_multiplier() * std::max(0.0, distance(point, target_) - outside));
}

void FlyingBound::find_transition_cost(AreaId area, SearchDirection direction) {
    medium_ = travel_->medium_of(area);
    transition_cost_ = Travel::forbidden;
    const bool forwards = direction == SearchDirection::forwards;
    for (AreaId other = 0; other < travel_->open_areas().size(); ++other) {
        if (travel_->medium_of(other) == medium_ || travel_->multiplier(other) == Travel::forbidden) continue;
        transition_cost_ = std::min(
            transition_cost_, forwards ? travel_->transition_cost(other, area) : travel_->transition_cost(area, other));
    }
    // Only links lead into the target's medium, and estimates must stay finite.
    if (transition_cost_ == Travel::forbidden) transition_cost_ = 0;
}

void FlyingBound::find_cheap_zones() {
    cheap_zones_.clear();
    if (travel_->least_multiplier() >= 1) return;
    for (const AreaMap::Piece& piece : travel_->world().areas->pieces()) {
        if (travel_->multiplier(piece.area) < 1) add_to_cheap_zones(bounds_of(piece.box));
    }
    // This is Dijkstra's algorithm over the zones, in which crossing a zone costs nothing.
    for (CheapZone& zone : cheap_zones_) zone.outside = distance(target_, nearest_in(zone.hull, target_));
    for (auto next = cheap_zones_.begin(); next != cheap_zones_.end(); ++next) {
        std::iter_swap(next, std::ranges::min_element(next, cheap_zones_.end(), {}, &CheapZone::outside));
        for (CheapZone& zone : std::span(next + 1, cheap_zones_.end()))
            zone.outside = std::min(zone.outside, next->outside + gap_between(next->hull, zone.hull));
    }
}

void FlyingBound::add_to_cheap_zones(const Bounds& piece) {
    const auto gap = [&](const CheapZone& zone) { return gap_between(zone.hull, piece); };
    const auto nearest = std::ranges::min_element(cheap_zones_, {}, gap);
    if (nearest == cheap_zones_.end() || (gap(*nearest) > 0 && cheap_zones_.size() < zone_limit)) {
        cheap_zones_.push_back({piece});
    } else {
        nearest->hull.add(piece);
    }
}

/// Lists ever smaller boxes around `end`: the deepest costly modifier, its overlap with the next deepest, and so on. It
/// looks at modifiers and not at areas, because areas are cut into pieces.
void FlyingBound::find_costly_zones(const Vec3& end, std::vector<CostlyZone>& zones) {
    zones.clear();
    const WorldState& world = travel_->world();
    const Voxel voxel = voxel_at(end);
    double reckoned = std::max(1.0, travel_->least_multiplier());
    if (travel_->multiplier(world.areas->area_at(voxel)) <= reckoned) return;
    const std::vector<Modifier>& modifiers = world.annotations->modifiers;
    const Bounds loaded = loaded_bounds(world);
    around_.clear();
    for (const Modifier& modifier : modifiers) {
        const VoxelBox volume = voxels_of(modifier, world.agent, world.index->frame.z_up);
        if (modifier.cost <= 1 || !volume.contains(voxel)) continue;
        around_.emplace_back(-depth_in(without_outer_sides(loaded, bounds_of(volume)), end), &modifier);
    }
    std::ranges::sort(around_);
    VoxelBox overlap = VoxelBox::cube(root_origin, 1 << root_shift);
    double product = 1;
    for (const auto& [depth, modifier] : around_) {
        overlap = overlap.clipped(voxels_of(*modifier, world.agent, world.index->frame.z_up));
        product *= modifier->cost;
        double multiplier = product;
        for (const Modifier& other : modifiers) {
            if (other.cost < 1 && voxels_of(other, world.agent, world.index->frame.z_up).overlaps(overlap))
                multiplier *= other.cost;
        }
        multiplier = std::min(multiplier, travel_->multiplier(world.areas->area_at(voxel)));
        if (multiplier <= reckoned) continue;
        const Bounds box = without_outer_sides(loaded, bounds_of(overlap));
        zones.push_back({box, multiplier - reckoned, depth_in(box, target_)});
        reckoned = multiplier;
        if (zones.size() == zone_limit) return;
    }
}

}  // namespace nav::detail
