#include "bake/chunk_estimate.h"

#include "core/distance.h"
#include "core/failure.h"

namespace nav::detail {
namespace {

constexpr double chunk_byte_limit = 4e9;
constexpr double keep_out_voxel_limit = 64;

// Round figures for the peak of a bake, which holds the chunk, its flat copy and its FlatBuffer.
constexpr double bytes_per_box = 80;
constexpr double bytes_per_surface_voxel = 4;
constexpr double bytes_per_edge_voxel = 4;

/// Adds what a flat surface takes within `box`. The length of `normal` is twice its area.
void add_surface(const Vec3& normal, const VoxelBox& box, double voxel_size, ChunkEstimate& estimate) {
    const Vec3 sides = corner_of(box.hi) - corner_of(box.lo);
    const Vec3 shadows = normal * (0.5 / (voxel_size * voxel_size));
    const double x = std::min(std::abs(shadows.x), sides.y * sides.z);
    const double y = std::min(std::abs(shadows.y), sides.x * sides.z);
    const double z = std::min(std::abs(shadows.z), sides.x * sides.y);
    const double least = std::min({x, y, z});
    const double middle = x + y + z - least - std::max({x, y, z});
    // On each side, a surface that is oblique to all three axes takes a box for each step of its staircase. One that
    // is parallel to an axis has steps as long as a tile, and a flat one has none.
    const double boxes = 2 * (least + middle / tile_size);
    estimate.surface_voxels += x + y + z;
    estimate.bytes += boxes * bytes_per_box + (x + y + z) * bytes_per_surface_voxel +
                      std::max(0.0, sides.x + sides.y + sides.z - 3 * tile_size) * bytes_per_edge_voxel;
}

}  // namespace

ChunkEstimate estimate_chunk(const Chunk& chunk, const TriangleSet& set) {
    ChunkEstimate estimate;
    for (std::size_t i = 0; i < set.triangles.size(); ++i) {
        const Vec3 normal = normal_of(set.triangles[i]);
        const VoxelBox& near = set.near[i];
        for (const VoxelBox& volume : chunk.coverage) {
            if (near.overlaps(volume)) add_surface(normal, near.clipped(volume), chunk.agent.voxel_size, estimate);
        }
    }
    // However many triangles overlap, a voxel is at most one box.
    double voxels = 0;
    for (const VoxelBox& volume : chunk.coverage) voxels += volume.volume();
    return {std::min(estimate.surface_voxels, voxels), std::min(estimate.bytes, voxels * bytes_per_box / 4)};
}

void refuse_oversized(const Chunk& chunk, const TriangleSet& set) {
    const AgentProfile& agent = chunk.agent;
    if (agent.keep_out() > keep_out_voxel_limit * agent.voxel_size) {
        fail("sublevel \"{}\": radius + clearance ({}) is more than {} voxels of size {}; use a larger voxel size",
             chunk.sublevel, agent.keep_out(), keep_out_voxel_limit, agent.voxel_size);
    }
    const VoxelBox hull = hull_of(chunk.coverage);
    // A ceiling on the estimate that is far quicker to find, and clears most levels.
    double ceiling = 0;
    for (const VoxelBox& near : set.near) {
        const Vec3 sides = corner_of(near.hi) - corner_of(near.lo);
        ceiling += dot(sides, {sides.y, sides.z, sides.x}) * bytes_per_box;
    }
    if (ceiling <= chunk_byte_limit) return;
    const ChunkEstimate estimate = estimate_chunk(chunk, set);
    if (estimate.bytes <= chunk_byte_limit) return;
    const Vec3 sides = corner_of(hull.hi) - corner_of(hull.lo);
    fail(
        "sublevel \"{}\": at voxel size {} it is {} x {} x {} voxels, about {:.2g} of them on surfaces, and would take "
        "an estimated {:.1f} GB, above the limit of {} GB for a chunk; the radius ({}) is probably in other units than "
        "the level, such as metres for a level in centimetres; if not, use larger voxels or split the sublevel",
        chunk.sublevel, agent.voxel_size, sides.x, sides.y, sides.z, estimate.surface_voxels, estimate.bytes / 1e9,
        chunk_byte_limit / 1e9, agent.radius);
}

}  // namespace nav::detail
