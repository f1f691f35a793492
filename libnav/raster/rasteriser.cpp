#include "raster/rasteriser.h"

#include <hwy/cache_control.h>

#include <bit>

#include "voxel/slabs.h"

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

/// The slabs of one triangle, a column for each field, and which of them cut the box.
struct Slabs {
    std::array<float, Axes::capacity> low;
    std::array<float, Axes::capacity> high;
    std::array<float, Axes::capacity> per_y;
    std::array<float, Axes::capacity> per_z;
    std::array<std::int32_t, Axes::capacity> effect;
    std::uint32_t cutting;
};

/// Returns false when one axis proves the whole box free.
template <std::size_t Count>
HWY_INLINE bool find_slabs(const LocalTriangle triangle, const Axes& HWY_RESTRICT axes, Slabs& HWY_RESTRICT slabs) {
    // The compiler would not vectorise this loop once it had unrolled it.
    HWY_UNROLL(1)
    for (std::size_t i = 0; i < Count; ++i) {
        const Slab slab = triangle.slab_along(axes[i]);
        slabs.low[i] = slab.low;
        slabs.high[i] = slab.high;
        slabs.per_y[i] = slab.per_y;
        slabs.per_z[i] = slab.per_z;
        slabs.effect[i] = slab.effect;
    }
    std::int32_t any = 0;
    slabs.cutting = 0;
    for (std::size_t i = 0; i < Count; ++i) {
        any |= slabs.effect[i];
        slabs.cutting |= static_cast<std::uint32_t>(slabs.effect[i] & Slab::cuts) << i;
    }
    return (any & Slab::misses) == 0;
}

/// The voxels of a row that are in all the slabs form one interval. Each lane finds the ends of one row's interval,
/// counted from the tile's corner.
template <class Floats>
HWY_INLINE void find_intervals(Floats floats, const Slabs& slabs, const VoxelBox& box, hn::Vec<Floats> y,
                               hn::Vec<Floats> z, hn::Vec<Floats>& begin, hn::Vec<Floats>& end) {
    const auto one = hn::Set(floats, 1);
    const auto width = hn::Set(floats, static_cast<float>(box.hi[0] - box.lo[0]));
    const auto first_x = hn::Set(floats, static_cast<float>(box.lo[0]));
    auto low = hn::Neg(one);
    auto high = width;
    for (std::uint32_t rest = slabs.cutting; rest != 0; rest &= rest - 1) {
        const int i = std::countr_zero(rest);
        const auto shift =
            hn::Add(hn::Mul(hn::Set(floats, slabs.per_y[i]), y), hn::Mul(hn::Set(floats, slabs.per_z[i]), z));
        low = hn::Max(low, hn::Add(hn::Set(floats, slabs.low[i]), shift));
        high = hn::Min(high, hn::Add(hn::Set(floats, slabs.high[i]), shift));
    }
    begin = hn::Add(hn::Add(hn::Floor(hn::Min(low, hn::Sub(width, one))), one), first_x);
    end = hn::Add(hn::Ceil(hn::Max(high, hn::Zero(floats))), first_x);
}

/// Fills a box of any shape. Its rows are given to the lanes in turn, and written one by one.
HWY_INLINE void fill_scattered_rows(const Slabs& slabs, const VoxelBox& box, TileBits& blocked) {
    constexpr int most_lanes = 8;
    const hn::CappedTag<float, most_lanes> floats;
    const hn::RebindToSigned<decltype(floats)> integers;
    const int lanes = static_cast<int>(hn::Lanes(floats));
    const int row_count = (box.hi[1] - box.lo[1]) * (box.hi[2] - box.lo[2]);
    const auto height = static_cast<float>(box.hi[1] - box.lo[1]);
    const auto per_height = hn::Set(floats, 1 / height);
    const auto last = hn::Set(floats, static_cast<float>(row_count - 1));
    std::uint64_t* const rows = &blocked.row(box.lo[1], box.lo[2]);

    std::array<std::int32_t, most_lanes> row{};
    std::array<std::int32_t, most_lanes> from{};
    std::array<std::int32_t, most_lanes> to{};
    auto numbers = hn::Iota(floats, 0);
    for (int done = 0; done < row_count; done += lanes) {
        // Spare lanes do the last row again.
        const auto number = hn::Min(numbers, last);
        const auto z = hn::Floor(hn::Mul(hn::Add(number, hn::Set(floats, 0.5F)), per_height));
        const auto y = hn::Sub(number, hn::Mul(z, hn::Set(floats, height)));
        auto begin = y;
        auto end = y;
        find_intervals(floats, slabs, box, y, z, begin, end);
        hn::StoreU(hn::ConvertTo(integers, hn::Add(hn::Mul(z, hn::Set(floats, tile_size)), y)), integers, row.data());
        hn::StoreU(hn::ConvertTo(integers, begin), integers, from.data());
        hn::StoreU(hn::ConvertTo(integers, end), integers, to.data());
        for (int lane = 0; lane < lanes; ++lane) rows[row[lane]] |= bits_below[to[lane]] & ~bits_below[from[lane]];
        numbers = hn::Add(numbers, hn::Set(floats, static_cast<float>(lanes)));
    }
}

/// Fills a tall box. The lanes hold rows that are adjacent in memory, so masks are made and written as vectors.
HWY_INLINE void fill_adjacent_rows(const Slabs& slabs, const VoxelBox& box, TileBits& blocked) {
    const hn::CappedTag<std::uint64_t, 8> words;
    const hn::Rebind<float, decltype(words)> floats;
    const hn::Rebind<std::int32_t, decltype(words)> integers;
    const hn::Rebind<std::uint32_t, decltype(words)> counts;
    const int lanes = static_cast<int>(hn::Lanes(words));
    const auto all = hn::Set(words, ~std::uint64_t{0});
    const auto as_shift = [&](auto value) HWY_ATTR {
        return hn::PromoteTo(words, hn::BitCast(counts, hn::ConvertTo(integers, value)));
    };
    const auto top = hn::Set(floats, tile_size - 1);
    const auto in_box = hn::Set(words, bit_run(box.lo[0], box.hi[0]));
    for (int z = box.lo[2]; z < box.hi[2]; ++z) {
        for (int next = box.lo[1]; next < box.hi[1]; next += lanes) {
            // The last vector overlaps the one before it, rather than leave the box.
            const int y = std::min(next, box.hi[1] - lanes);
            std::uint64_t* const rows = &blocked.row(y, z);
            const auto before = hn::LoadU(words, rows);
            if (hn::AllTrue(words, hn::Eq(hn::And(before, in_box), in_box))) continue;
            auto begin = top;
            auto end = top;
            find_intervals(floats, slabs, box,
                           hn::Add(hn::Iota(floats, 0), hn::Set(floats, static_cast<float>(y - box.lo[1]))),
                           hn::Set(floats, static_cast<float>(z - box.lo[2])), begin, end);
            // An empty interval becomes two shifts that leave no bit in common.
            const auto filled = hn::Lt(begin, end);
            const auto mask =
                hn::And(hn::Shl(all, as_shift(hn::IfThenElse(filled, begin, top))),
                        hn::Shr(all, as_shift(hn::IfThenElse(filled, hn::Sub(hn::Set(floats, tile_size), end), top))));
            hn::StoreU(hn::Or(before, mask), words, rows);
        }
    }
}

/// Most triangles of a dense mesh fall on voxels that their neighbours have already blocked, and can be skipped.
bool all_blocked(const VoxelBox& box, const TileBits& blocked) {
    const std::uint64_t mask = bit_run(box.lo[0], box.hi[0]);
    // The corner rows settle nearly all cases, with one branch.
    const std::uint64_t corners = blocked.row(box.lo[1], box.lo[2]) & blocked.row(box.hi[1] - 1, box.lo[2]) &
                                  blocked.row(box.lo[1], box.hi[2] - 1) & blocked.row(box.hi[1] - 1, box.hi[2] - 1);
    if ((corners & mask) != mask) return false;
    const hn::CappedTag<std::uint64_t, 8> words;
    const int lanes = static_cast<int>(hn::Lanes(words));
    const auto in_box = hn::Set(words, mask);
    for (int next = box.lo[1]; next < box.hi[1]; next += lanes) {
        // The vector stays within the tile, and its lanes outside the box are ignored.
        const int y = std::min(next, tile_size - lanes);
        auto common = in_box;
        for (int z = box.lo[2]; z < box.hi[2]; ++z) common = hn::And(common, hn::LoadU(words, &blocked.row(y, z)));
        const auto inside = hn::AndNot(hn::FirstN(words, next - y), hn::FirstN(words, box.hi[1] - y));
        if (!hn::AllFalse(words, hn::AndNot(hn::Eq(common, in_box), inside))) return false;
    }
    return true;
}

HWY_FLATTEN void rasterise_tile(const TriangleSet& set, std::span<const std::uint32_t> chosen, const Voxel& origin,
                                TileBits& blocked) {
    const VoxelBox tile = VoxelBox::cube(origin, tile_size);
    // No store can alias this copy, so the compiler computes what follows from it once, outside the loop.
    const AgentProfile agent{"", set.agent.radius, set.agent.clearance, set.agent.voxel_size, set.agent.walk};
    Axes axes;
    Slabs slabs{};
    for (std::size_t i = 0; i < chosen.size(); ++i) {
        // A tile's triangles are scattered through the level's list, so they are prefetched.
        const std::uint32_t upcoming = chosen[std::min(i + 6, chosen.size() - 1)];
        hwy::Prefetch(&set.near[upcoming]);
        hwy::Prefetch(&set.triangles[upcoming].a.x);
        hwy::Prefetch(&set.triangles[upcoming].c.z);

        const std::uint32_t index = chosen[i];
        const VoxelBox near = set.near[index].clipped(tile);
        const VoxelBox local = near.relative_to(origin);
        if (near.empty() || all_blocked(local, blocked)) continue;
        const LocalTriangle triangle(set.triangles[index], near, agent);
        triangle.list_axes(axes);
        const bool touches = axes.count == 4 ? find_slabs<4>(triangle, axes, slabs)
                                             : (axes.count == 16 ? find_slabs<16>(triangle, axes, slabs)
                                                                 : find_slabs<Axes::capacity>(triangle, axes, slabs));
        if (!touches) continue;
        if (slabs.cutting == 0) {
            blocked.set(local);
        } else if (local.hi[1] - local.lo[1] >= 8) {
            fill_adjacent_rows(slabs, local, blocked);
        } else {
            fill_scattered_rows(slabs, local, blocked);
        }
    }
}

}  // namespace nav::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace nav::detail {

HWY_EXPORT(rasterise_tile);

void rasterise(const TriangleSet& set, std::span<const std::uint32_t> chosen, const Voxel& origin, TileBits& blocked) {
    HWY_DYNAMIC_DISPATCH(rasterise_tile)(set, chosen, origin, blocked);
}

}  // namespace nav::detail
#endif
