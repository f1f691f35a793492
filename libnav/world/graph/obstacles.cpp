#include "world/graph/obstacles.h"

#include "base/bytes.h"
#include "geometry/distance.h"
#include "geometry/morton.h"
#include "voxel/triangle_voxels.h"

namespace nav::detail {
namespace {

double gap_along(const Bounds& core, int axis, double lo, double hi) {
    return std::max({0.0, core.min[axis] - hi, lo - core.max[axis]});
}

Solid solid_in_lattice(const Obstacle& obstacle, double voxel_size) {
    if (obstacle.shape != Obstacle::Shape::voxel) return Solid(obstacle, voxel_size);
    return Solid(Obstacle::box(bounds_of(VoxelBox::cube(voxel_at(obstacle.bounds.min / voxel_size), 1))));
}

Vec3 sizes_of(const Vec3& v) {
    return {std::abs(v.x), std::abs(v.y), std::abs(v.z)};
}

}  // namespace

PlacedObstacle::PlacedObstacle(ObstacleKey key, const Obstacle& obstacle, const AgentProfile& agent) : key_(key) {
    Body body{
        obstacle,
        solid_in_lattice(obstacle, agent.voxel_size),
        {.radius = agent.radius, .clearance = agent.clearance, .voxel_size = agent.voxel_size, .walk = agent.walk},
        (obstacle.radius + agent.keep_out()) / agent.voxel_size};
    if (body.agent.walk) body.agent.walk->step = 0;
    const BodyAxis line = body_axis_of(body.agent);
    body.axis = {line.low / agent.voxel_size, line.high / agent.voxel_size};
    if (body.solid.core() == Solid::Core::turned_box) body.bands = bands_of(body);
    // A mesh's triangles are placed by other arithmetic than its bounds are.
    const Bounds around = body.solid.bounds().grown(body.reach + (body.solid.core() == Solid::Core::mesh ? 1e-6 : 0));
    for (int axis = 0; axis < 3; ++axis) {
        voxels_.lo[axis] = floor_to_lattice(around.min[axis] - body.axis.high[axis]);
        voxels_.hi[axis] = std::max(ceil_to_lattice(around.max[axis] - body.axis.low[axis]), voxels_.lo[axis] + 1);
    }
    voxels_ = voxels_.clipped(VoxelBox::cube(root_origin, 1 << root_shift));
    body_ = std::make_shared<Body>(std::move(body));
}

/// The box's own axes and their products with the lattice's decide overlap. The others round off the corners that the
/// reach adds.
std::vector<PlacedObstacle::Band> PlacedObstacle::bands_of(const Body& body) {
    const Solid& box = body.solid;
    const Transform& pose = box.pose();
    std::vector<Band> bands;
    const auto add = [&](const Vec3& direction) {
        if (length(direction) < 1e-6) return;
        const Vec3 axis = direction / length(direction);
        const Vec3 own = sizes_of({dot(axis, pose.x), dot(axis, pose.y), dot(axis, pose.z)});
        const double half = dot(own, box.half_sides()) +
                            dot(sizes_of(axis), Vec3{0.5, 0.5, 0.5} + (body.axis.high - body.axis.low) / 2) +
                            body.reach;
        const double middle = dot(axis, pose.origin - (body.axis.low + body.axis.high) / 2);
        bands.push_back({axis, middle - half, middle + half});
    };
    for (const Vec3& own : {pose.x, pose.y, pose.z}) {
        for (const Vec3& axis : {own, cross(own, {1, 0, 0}), cross(own, {0, 1, 0}), cross(own, {0, 0, 1})}) add(axis);
    }
    for (const Transform& frame : {pose, Transform()}) {
        const auto& [x, y, z, origin] = frame;
        for (const Vec3& axis : {x + y, x - y, x + z, x - z, y + z, y - z, x + y + z, x + y - z, x - y + z, x - y - z})
            add(axis);
    }
    return bands;
}

bool PlacedObstacle::reaches(const VoxelBox& box) const {
    const Body& body = *body_;
    const Bounds swept{corner_of(box.lo) + body.axis.low, corner_of(box.hi) + body.axis.high};
    if (body.solid.core() == Solid::Core::box) {
        double sum = 0;
        for (int axis = 0; axis < 3; ++axis) {
            const double gap = gap_along(body.solid.bounds(), axis, swept.min[axis], swept.max[axis]);
            sum += gap * gap;
        }
        return body.reach == 0 || sum < body.reach * body.reach;
    }
    if (body.solid.core() == Solid::Core::segment) {
        const auto [from, to] = body.solid.segment();
        return squared_distance(from, to, swept) < body.reach * body.reach;
    }
    if (body.solid.core() == Solid::Core::mesh) {
        return body.solid.find_triangle(swept.grown(body.reach + 1),
                                        [&](const Triangle& triangle) { return may_block(triangle, body.agent, box); });
    }
    const Vec3 middle = centre_of(bounds_of(box));
    const Vec3 half = middle - centre_of(box.lo);
    return std::ranges::all_of(body.bands, [&](const Band& band) {
        const double spread = dot(sizes_of(band.axis), half);
        return dot(band.axis, middle) + spread > band.low && dot(band.axis, middle) - spread < band.high;
    });
}

bool PlacedObstacle::blocks_all(const VoxelBox& box) const {
    if (solid().core() == Solid::Core::mesh) return false;
    // The gap is convex, so it is greatest at a corner.
    for (int which = 0; which < 8; ++which) {
        const auto at = [&](int axis) { return (which >> axis & 1) != 0 ? box.hi[axis] - 1 : box.lo[axis]; };
        if (!blocks_any(VoxelBox::cube({at(0), at(1), at(2)}, 1))) return false;
    }
    return true;
}

VoxelBox PlacedObstacle::blocked_run(VoxelBox row) const {
    if (body_->bands.empty()) {
        if (!reaches(row)) return {};
        while (!row.empty() && !reaches(VoxelBox::cube(row.lo, 1))) ++row.lo[0];
        while (!row.empty() && !reaches(VoxelBox::cube({row.hi[0] - 1, row.lo[1], row.lo[2]}, 1))) --row.hi[0];
        return row;
    }
    // These bounds are for the numbers of the blocked voxels, counted from the row's first.
    Stretch open{-1, static_cast<double>(row.hi[0] - row.lo[0])};
    for (const Band& band : body_->bands) {
        const double start = dot(band.axis, centre_of(row.lo));
        if (band.axis.x == 0) {
            if (start <= band.low || start >= band.high) return {};
            continue;
        }
        const auto [low, high] = std::minmax({(band.low - start) / band.axis.x, (band.high - start) / band.axis.x});
        open = {std::max(open.from, low), std::min(open.to, high)};
        if (open.from >= open.to) return {};
    }
    row.hi[0] = row.lo[0] + ceil_to_lattice(open.to);
    row.lo[0] += floor_to_lattice(open.from) + 1;
    return row.empty() ? VoxelBox() : row;
}

bool PlacedObstacle::blocks_same_voxels(const PlacedObstacle& other) const {
    if (voxels_ != other.voxels_ || solid().core() == Solid::Core::mesh || other.solid().core() == Solid::Core::mesh)
        return false;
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
    if (solid().core() == Solid::Core::mesh) {
        const Bounds swept{corner_of(range.lo) + body_->axis.low, corner_of(range.hi) + body_->axis.high};
        solid().find_triangle(swept.grown(body_->reach + 1), [&](const Triangle& triangle) {
            rasterise_triangle(triangle, body_->agent, origin, bits);
            return false;
        });
        return;
    }

    for (std::int32_t z = range.lo[2]; z < range.hi[2]; ++z) {
        for (std::int32_t y = range.lo[1]; y < range.hi[1]; ++y) {
            bits.set(blocked_run({{range.lo[0], y, z}, {range.hi[0], y + 1, z + 1}}).relative_to(origin));
        }
    }
}

std::size_t PlacedObstacle::heap_bytes() const {
    return shared_bytes<Body> + detail::heap_bytes(body_->bands);
}

std::optional<double> first_contact(const Obstacles& obstacles, const Vec3& a, const Vec3& b, double margin) {
    const VoxelBox swept = VoxelBox::cube(voxel_at(a), 1).joined(VoxelBox::cube(voxel_at(b), 1)).grown(1);
    std::optional<double> first;
    for (const PlacedObstacle& obstacle : obstacles) {
        if (!obstacle.voxels().overlaps(swept)) continue;
        const auto along = obstacle.solid().first_contact(a, b, margin);
        if (along && (!first || *along < *first)) first = along;
    }
    return first;
}

}  // namespace nav::detail
