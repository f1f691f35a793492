#include "world/graph/obstacles.h"

#include "geometry/distance.h"
#include "geometry/morton.h"

namespace nav::detail {
namespace {

/// A ray may start or end this many voxels deep in a solid, and still count as on its surface.
constexpr double surface_tolerance = 1e-6;

double gap_along(const Bounds& core, int axis, std::int32_t lo, std::int32_t hi) {
    return std::max({0.0, core.min[axis] - hi, lo - core.max[axis]});
}

}  // namespace

PlacedObstacle::PlacedObstacle(ObstacleKey key, const Obstacle& obstacle, const AgentProfile& agent)
    : key_(key),
      given_(obstacle),
      core_{obstacle.bounds.min / agent.voxel_size, obstacle.bounds.max / agent.voxel_size},
      radius_(obstacle.radius / agent.voxel_size),
      reach_((obstacle.radius + agent.keep_out()) / agent.voxel_size) {
    if (obstacle.shape == Obstacle::Shape::voxel) core_ = bounds_of(VoxelBox::cube(voxel_at(core_.min), 1));
    for (int axis = 0; axis < 3; ++axis) {
        voxels_.lo[axis] = floor_to_lattice(core_.min[axis] - reach_);
        voxels_.hi[axis] = std::max(ceil_to_lattice(core_.max[axis] + reach_), voxels_.lo[axis] + 1);
    }
    voxels_ = voxels_.clipped(VoxelBox::cube(root_origin, 1 << root_shift));
}

double PlacedObstacle::squared_gap(const VoxelBox& box) const {
    double sum = 0;
    for (int axis = 0; axis < 3; ++axis) {
        const double gap = gap_along(core_, axis, box.lo[axis], box.hi[axis]);
        sum += gap * gap;
    }
    return sum;
}

bool PlacedObstacle::blocks_any(const VoxelBox& box) const {
    return voxels_.overlaps(box) && (reach_ == 0 || squared_gap(box.clipped(voxels_)) < reach_ * reach_);
}

bool PlacedObstacle::blocks_all(const VoxelBox& box) const {
    // The gap is convex, so it is greatest at a corner.
    for (int which = 0; which < 8; ++which) {
        const auto at = [&](int axis) { return (which >> axis & 1) != 0 ? box.hi[axis] - 1 : box.lo[axis]; };
        if (!blocks_any(VoxelBox::cube({at(0), at(1), at(2)}, 1))) return false;
    }
    return true;
}

VoxelBox PlacedObstacle::blocked_run(VoxelBox row) const {
    if (!blocks_any(row)) return {};
    while (!blocks_any(VoxelBox::cube(row.lo, 1))) ++row.lo[0];
    while (!blocks_any(VoxelBox::cube({row.hi[0] - 1, row.lo[1], row.lo[2]}, 1))) --row.hi[0];
    return row;
}

bool PlacedObstacle::blocks_same_voxels(const PlacedObstacle& other) const {
    if (voxels_ != other.voxels_) return false;
    if (blocks_all(voxels_) && other.blocks_all(voxels_)) return true;
    if (voxels_.volume() > whole_tile.volume()) return false;
    for (std::int32_t z = voxels_.lo[2]; z < voxels_.hi[2]; ++z) {
        for (std::int32_t y = voxels_.lo[1]; y < voxels_.hi[1]; ++y) {
            const VoxelBox row{{voxels_.lo[0], y, z}, {voxels_.hi[0], y + 1, z + 1}};
            if (blocked_run(row) != other.blocked_run(row)) return false;
        }
    }
    return true;
}

void PlacedObstacle::rasterise(const Voxel& origin, TileBits& bits) const {
    const VoxelBox range = voxels_.clipped(VoxelBox::cube(origin, tile_size));
    if (range.empty()) return;
    for (std::int32_t z = range.lo[2]; z < range.hi[2]; ++z) {
        for (std::int32_t y = range.lo[1]; y < range.hi[1]; ++y) {
            bits.set(blocked_run({{range.lo[0], y, z}, {range.hi[0], y + 1, z + 1}}).relative_to(origin));
        }
    }
}

std::optional<double> PlacedObstacle::first_contact(const Vec3& a, const Vec3& b, double margin) const {
    const double limit = radius_ + margin - surface_tolerance;
    if (limit <= 0) {
        Bounds inner = core_;
        for (int axis = 0; axis < 3; ++axis) {
            if (inner.max[axis] - inner.min[axis] <= 2 * surface_tolerance) continue;
            inner.min[axis] += surface_tolerance;
            inner.max[axis] -= surface_tolerance;
        }
        const auto inside = clip_segment(a, b, inner);
        return inside ? std::optional(inside->from) : std::nullopt;
    }
    const auto near = clip_segment(a, b, core_.grown(limit));
    if (!near) return std::nullopt;
    const auto gap_at = [&](double along) {
        const Vec3 point = lerp(a, b, along);
        return distance(point, nearest_in(core_, point));
    };
    // The distance to a convex shape falls and then rises. A ternary search finds any point of contact, and then
    // bisection finds the first.
    Stretch around = *near;
    for (int round = 0; round < 80 && gap_at(around.from) >= limit; ++round) {
        const double third = (around.to - around.from) / 3;
        if (gap_at(around.from + third) <= gap_at(around.to - third)) {
            around.to -= third;
        } else {
            around.from += third;
        }
    }
    if (gap_at(around.from) >= limit) return std::nullopt;
    Stretch contact{near->from, around.from};
    for (int halvings = 0; halvings < 52 && contact.from < contact.to; ++halvings) {
        const double middle = (contact.from + contact.to) / 2;
        (gap_at(middle) < limit ? contact.to : contact.from) = middle;
    }
    return contact.from;
}

std::optional<double> first_contact(const Obstacles& obstacles, const Vec3& a, const Vec3& b, double margin) {
    const VoxelBox swept = VoxelBox::cube(voxel_at(a), 1).joined(VoxelBox::cube(voxel_at(b), 1)).grown(1);
    std::optional<double> first;
    for (const PlacedObstacle& obstacle : obstacles) {
        if (!obstacle.voxels().overlaps(swept)) continue;
        const auto along = obstacle.first_contact(a, b, margin);
        if (along && (!first || *along < *first)) first = along;
    }
    return first;
}

}  // namespace nav::detail
