#include "query/graph/flying_bound.h"

#include "geometry/distance.h"

namespace nav::detail {
namespace {

/// Each one slows every estimate.
constexpr std::size_t lane_limit = 6;

double gap_between(const Bounds& a, const Bounds& b) {
    const Vec3 near = nearest_in(a, b.min);
    return distance(near, nearest_in(b, near));
}

/// How far it is to the nearest side, or 0 from outside.
double depth_in(const Bounds& box, const Vec3& point) {
    const Vec3 below = point - box.min;
    const Vec3 above = box.max - point;
    return std::max(0.0, std::min({below.x, below.y, below.z, above.x, above.y, above.z}));
}

/// Moves each side that has no loaded space beyond it to infinity.
Bounds without_outer_sides(const WorldState& world, Bounds box) {
    Bounds loaded;
    for (const auto& each : world.chunks) {
        for (const VoxelBox& volume : each->chunk.coverage) loaded.add(bounds_of(volume));
    }
    for (int axis = 0; axis < 3; ++axis) {
        if (box.min[axis] <= loaded.min[axis]) box.min[axis] = -Bounds::infinity;
        if (box.max[axis] >= loaded.max[axis]) box.max[axis] = Bounds::infinity;
    }
    return box;
}

}  // namespace

void FlyingBound::begin(const Travel& travel, const Place& target, const Vec3& other, Reach::Direction direction) {
    travel_ = &travel;
    target_ = target.at;
    find_toll(travel.world().area_of(target.box), direction);
    find_lanes();
    mires_.clear();
    find_mire(target_);
    find_mire(other);
}

double FlyingBound::operator()(const Vec3& point, AreaId area) const {
    const double whole = distance(point, target_);
    double outside = whole;
    for (const Lane& lane : lanes_) {
        if (lane.outside < outside)
            outside = std::min(outside, lane.outside + distance(point, nearest_in(lane.hull, point)));
    }
    // A way stays in the mire, or crosses the depth of each of its ends.
    double extra = 0;
    for (const Mire& mire : mires_)
        extra = std::max(extra, mire.extra * std::min(whole, depth_in(mire.box, point) + mire.target_depth));
    const double rate = travel_->least_rate();
    return rate * whole + std::max(0.0, 1 - rate) * outside + extra + (travel_->medium_of(area) == medium_ ? 0 : toll_);
}

Vec3 FlyingBound::aim(const Vec3& point) const {
    if (lanes_.empty()) return target_;
    const double whole = distance(point, target_);
    // The bound ignores walls, so a lane that promises little is seldom worth turning for.
    double outside = 0.7 * whole;
    Vec3 towards;
    for (const Lane& lane : lanes_) {
        const Vec3 to_lane = nearest_in(lane.hull, point) - point;
        if (lane.outside + length(to_lane) >= outside) continue;
        outside = lane.outside + length(to_lane);
        towards = to_lane;
    }
    if (length(towards) < touching) return target_;
    // The direction in which the bound falls fastest.
    return lerp(point + towards * (whole / length(towards)), target_, travel_->least_rate());
}

double FlyingBound::by_cheap_areas(const Vec3& point) const {
    double outside = Bounds::infinity;
    for (const Lane& lane : lanes_)
        outside = std::min(outside, lane.outside + distance(point, nearest_in(lane.hull, point)));
    return outside + (lanes_.empty() ? 0 : travel_->least_rate() * std::max(0.0, distance(point, target_) - outside));
}

void FlyingBound::find_toll(AreaId area, Reach::Direction direction) {
    medium_ = travel_->medium_of(area);
    toll_ = Travel::forbidden;
    const bool onwards = direction == Reach::Direction::onwards;
    for (AreaId other = 0; other < travel_->open_areas().size(); ++other) {
        if (travel_->medium_of(other) == medium_ || travel_->rate(other) == Travel::forbidden) continue;
        toll_ = std::min(toll_, onwards ? travel_->toll(other, area) : travel_->toll(area, other));
    }
    // Only links lead there, and estimates must stay finite.
    if (toll_ == Travel::forbidden) toll_ = 0;
}

void FlyingBound::find_lanes() {
    lanes_.clear();
    if (travel_->least_rate() >= 1) return;
    for (const AreaMap::Piece& piece : travel_->world().areas->pieces()) {
        if (travel_->rate(piece.area) < 1) add_to_lanes(bounds_of(piece.box));
    }
    // Dijkstra's algorithm, in which a lane is crossed for nothing.
    for (Lane& lane : lanes_) lane.outside = distance(target_, nearest_in(lane.hull, target_));
    for (auto next = lanes_.begin(); next != lanes_.end(); ++next) {
        std::iter_swap(next, std::ranges::min_element(next, lanes_.end(), {}, &Lane::outside));
        for (Lane& lane : std::span(next + 1, lanes_.end()))
            lane.outside = std::min(lane.outside, next->outside + gap_between(next->hull, lane.hull));
    }
}

void FlyingBound::add_to_lanes(const Bounds& piece) {
    const auto gap = [&](const Lane& lane) { return gap_between(lane.hull, piece); };
    const auto nearest = std::ranges::min_element(lanes_, {}, gap);
    if (nearest == lanes_.end() || (gap(*nearest) > 0 && lanes_.size() < lane_limit)) {
        lanes_.push_back({piece});
    } else {
        nearest->hull.add(piece);
    }
}

/// Adds the modifier around `end` that is dearest to leave, if any. A modifier is whole, where areas are in pieces.
void FlyingBound::find_mire(const Vec3& end) {
    const WorldState& world = travel_->world();
    const Voxel voxel = voxel_at(end);
    const double reckoned = std::max(1.0, travel_->least_rate());
    if (travel_->rate(world.areas->area_at(voxel)) <= reckoned) return;
    const std::vector<Modifier>& modifiers = world.index->annotations.modifiers;
    Mire best;
    double dearest = 0;
    for (const Modifier& modifier : modifiers) {
        if (modifier.cost <= reckoned) continue;
        const VoxelBox volume = voxels_in(modifier.volume, world.agent.voxel_size);
        if (!volume.contains(voxel)) continue;
        double rate = modifier.cost;
        for (const Modifier& other : modifiers) {
            if (other.cost < 1 && other.volume.overlaps(modifier.volume)) rate *= other.cost;
        }
        if (rate <= reckoned) continue;
        const Bounds box = without_outer_sides(world, bounds_of(volume));
        const double to_leave = (rate - reckoned) * depth_in(box, end);
        if (to_leave <= dearest) continue;
        dearest = to_leave;
        best = {box, rate - reckoned, depth_in(box, target_)};
    }
    if (dearest > 0) mires_.push_back(best);
}

}  // namespace nav::detail
