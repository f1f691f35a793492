#include "raster/rasteriser.h"

#include "core/distance.h"
#include "raster/slabs.h"

// Highway includes this file again for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "raster/rasteriser.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace nav::detail::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// The bits below each position from 0 to 64.
constexpr std::array<std::uint64_t, tile_size + 1> bits_below = [] {
    std::array<std::uint64_t, tile_size + 1> table{};
    for (int i = 1; i <= tile_size; ++i) table[i] = bit_run(0, i);
    return table;
}();

/// The voxels of a row that are in all the slabs form one interval. Each lane finds the ends of one row's.
void fill_rows(const Slabs& slabs, const VoxelBox& box, TileBits& blocked) {
    constexpr int most_lanes = 8;
    const hn::CappedTag<float, most_lanes> floats;
    const hn::RebindToSigned<decltype(floats)> integers;
    const int lanes = static_cast<int>(hn::Lanes(floats));
    const int row_count = (box.hi[1] - box.lo[1]) * (box.hi[2] - box.lo[2]);
    const auto height = static_cast<float>(box.hi[1] - box.lo[1]);
    const auto width = hn::Set(floats, static_cast<float>(box.hi[0] - box.lo[0]));
    const auto per_height = hn::Set(floats, 1 / height);
    const auto one = hn::Set(floats, 1);
    const auto first_x = hn::Set(floats, static_cast<float>(box.lo[0]));
    std::uint64_t* const rows = &blocked.row(box.lo[1], box.lo[2]);

    std::array<std::int32_t, most_lanes> row{};
    std::array<std::int32_t, most_lanes> from{};
    std::array<std::int32_t, most_lanes> to{};
    auto number = hn::Iota(floats, 0);
    for (int done = 0; done < row_count; done += lanes) {
        const auto z = hn::Floor(hn::Mul(hn::Add(number, hn::Set(floats, 0.5F)), per_height));
        const auto y = hn::Sub(number, hn::Mul(z, hn::Set(floats, height)));
        auto low = hn::Neg(one);
        auto high = width;
        for (int i = 0; i < slabs.count; ++i) {
            const Slab& slab = slabs.items[i];
            const auto shift =
                hn::Add(hn::Mul(hn::Set(floats, slab.per_y), y), hn::Mul(hn::Set(floats, slab.per_z), z));
            low = hn::Max(low, hn::Add(hn::Set(floats, slab.low), shift));
            high = hn::Min(high, hn::Add(hn::Set(floats, slab.high), shift));
        }
        const auto begin = hn::Add(hn::Floor(hn::Min(low, hn::Sub(width, one))), one);
        const auto end = hn::Ceil(hn::Max(high, hn::Zero(floats)));
        hn::StoreU(hn::ConvertTo(integers, hn::Add(hn::Mul(z, hn::Set(floats, tile_size)), y)), integers, row.data());
        hn::StoreU(hn::ConvertTo(integers, hn::Add(begin, first_x)), integers, from.data());
        hn::StoreU(hn::ConvertTo(integers, hn::Add(end, first_x)), integers, to.data());
        for (int lane = 0; lane < std::min(lanes, row_count - done); ++lane) {
            rows[row[lane]] |= bits_below[to[lane]] & ~bits_below[from[lane]];
        }
        number = hn::Add(number, hn::Set(floats, static_cast<float>(lanes)));
    }
}

/// Most triangles of a dense mesh fall on voxels that their neighbours have blocked, and need no set-up.
bool all_blocked(const VoxelBox& box, const TileBits& blocked) {
    const std::uint64_t mask = bit_run(box.lo[0], box.hi[0]);
    for (int z = box.lo[2]; z < box.hi[2]; ++z) {
        for (int y = box.lo[1]; y < box.hi[1]; ++y) {
            if ((blocked.row(y, z) & mask) != mask) return false;
        }
    }
    return true;
}

void rasterise_tile(std::span<const Triangle> triangles, std::span<const std::uint32_t> chosen, const Voxel& origin,
                    const AgentProfile& agent, TileBits& blocked) {
    const VoxelBox tile = VoxelBox::cube(origin, tile_size);
    Slabs slabs{};
    for (const std::uint32_t index : chosen) {
        const VoxelBox near = voxels_near(bounds_of(triangles[index]), agent).clipped(tile);
        const VoxelBox local = near.relative_to(origin);
        if (near.empty() || all_blocked(local, blocked) || !find_slabs(triangles[index], near, agent, slabs)) continue;
        if (slabs.count == 0) {
            blocked.set(local);
        } else {
            fill_rows(slabs, local, blocked);
        }
    }
}

}  // namespace nav::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace nav::detail {

HWY_EXPORT(rasterise_tile);

void rasterise(std::span<const Triangle> triangles, std::span<const std::uint32_t> chosen, const Voxel& origin,
               const AgentProfile& agent, TileBits& blocked) {
    HWY_DYNAMIC_DISPATCH(rasterise_tile)(triangles, chosen, origin, agent, blocked);
}

}  // namespace nav::detail
#endif
