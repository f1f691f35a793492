#include "voxel/triangle_voxels.h"

#include "geometry/distance.h"
#include "voxel/slabs.h"

namespace nav::detail {
namespace {

/// Passes the slabs that cut the box to `take`. Returns false when one of them proves the whole box free.
template <class Take>
bool find_cutting_slabs(const Triangle& triangle, const AgentProfile& agent, const VoxelBox& box, const Take& take) {
    if (box.empty()) return false;
    const LocalTriangle local(triangle, box, agent);
    Axes axes;
    local.list_axes(axes);
    for (std::size_t i = 0; i < axes.count; ++i) {
        if (axes[i] == Vec3{}) continue;
        const Slab slab = local.slab_along(axes[i]);
        if (slab.effect == Slab::misses) return false;
        if (slab.effect == Slab::cuts) take(slab);
    }
    return true;
}

}  // namespace

bool may_block(const Triangle& triangle, const AgentProfile& agent, const VoxelBox& box) {
    return find_cutting_slabs(triangle, agent, voxels_near(bounds_of(triangle), agent, box), [](const Slab&) {});
}

void rasterise_triangle(const Triangle& triangle, const AgentProfile& agent, const Voxel& origin, TileBits& blocked) {
    const VoxelBox near = voxels_near(bounds_of(triangle), agent, VoxelBox::cube(origin, tile_size));
    std::array<Slab, Axes::capacity> slabs{};
    std::size_t count = 0;
    if (!find_cutting_slabs(triangle, agent, near, [&](const Slab& slab) { slabs[count++] = slab; })) return;

    const VoxelBox local = near.relative_to(origin);
    const auto width = static_cast<float>(local.hi[0] - local.lo[0]);
    for (int z = local.lo[2]; z < local.hi[2]; ++z) {
        for (int y = local.lo[1]; y < local.hi[1]; ++y) {
            float low = -1;
            float high = width;
            for (const Slab& slab : std::span(slabs).first(count)) {
                const float shift =
                    slab.per_y * static_cast<float>(y - local.lo[1]) + slab.per_z * static_cast<float>(z - local.lo[2]);
                low = std::max(low, slab.low + shift);
                high = std::min(high, slab.high + shift);
            }
            if (low >= high) continue;
            const int begin = floor_to_lattice(low) + 1;
            const int end = ceil_to_lattice(high);
            if (begin < end) blocked.row(y, z) |= bit_run(local.lo[0] + begin, local.lo[0] + end);
        }
    }
}

}  // namespace nav::detail
