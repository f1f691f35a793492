#include "raster/binning.h"

#include <unordered_map>
#include <utility>

#include "geometry/distance.h"
#include "geometry/morton.h"
#include "voxel/slabs.h"

namespace nav::detail {
namespace {

class BinCollector {
public:
    /// All the tiles along `stacked_axis` share the bin of the one at 0.
    explicit BinCollector(std::size_t expected, std::optional<int> stacked_axis = {}) {
        entries_.reserve(expected + expected / 2);
        if (stacked_axis) kept_bits_[*stacked_axis] = 0;
    }

    /// Lists the tile that holds `voxel`, and returns its number.
    std::uint32_t bin_at(Voxel voxel) {
        for (int axis = 0; axis < 3; ++axis) voxel[axis] &= kept_bits_[axis];
        const Voxel tile{voxel[0] >> tile_shift, voxel[1] >> tile_shift, voxel[2] >> tile_shift};
        // Items come in runs over a few neighbouring tiles, so a small cache spares most look-ups.
        Recent& recent = recent_[(tile[0] & 3) | (tile[1] & 3) << 2 | (tile[2] & 3) << 4];
        if (recent.tile[0] != tile[0] || recent.tile[1] != tile[1] || recent.tile[2] != tile[2]) {
            const auto [found, added] =
                bin_of_.try_emplace(tile_code(voxel), static_cast<std::uint32_t>(tallies_.size()));
            if (added) tallies_.emplace_back();
            recent = {tile, found->second};
        }
        return recent.bin;
    }

    /// Adds `item` to the tile that holds `voxel`, unless it was also the last item added there.
    void add(const Voxel& voxel, std::uint32_t item) {
        const std::uint32_t bin = bin_at(voxel);
        Tally& tally = tallies_[bin];
        if (std::exchange(tally.last_item, item) == item) return;
        ++tally.size;
        entries_.push_back({bin, item});
    }

    [[nodiscard]] TileBins sorted() const {
        std::vector<std::pair<std::uint64_t, std::uint32_t>> order(bin_of_.begin(), bin_of_.end());
        std::ranges::sort(order);
        TileBins bins{.first = {0}};
        std::vector<std::size_t> next(order.size());
        for (const auto& [code, bin] : order) {
            next[bin] = bins.first.back();
            bins.codes.push_back(code);
            bins.first.push_back(next[bin] + tallies_[bin].size);
        }
        bins.items.resize(entries_.size());
        for (const Entry& entry : entries_) bins.items[next[entry.bin]++] = entry.item;
        return bins;
    }

private:
    struct Recent {
        Voxel tile{voxel_limit, voxel_limit, voxel_limit};
        std::uint32_t bin = 0;
    };
    struct Tally {
        std::uint32_t size = 0;
        std::uint32_t last_item = UINT32_MAX;
    };
    struct Entry {
        std::uint32_t bin;
        std::uint32_t item;
    };

    Voxel kept_bits_{-1, -1, -1};
    std::array<Recent, 64> recent_;
    std::unordered_map<std::uint64_t, std::uint32_t> bin_of_;
    std::vector<Tally> tallies_;
    std::vector<Entry> entries_;
};

class TriangleBinner {
public:
    TriangleBinner(std::span<const VoxelBox> coverage, const AgentProfile& agent, BinCollector& bins)
        : coverage_(coverage), agent_(agent), bins_(bins) {}

    /// Halves `box` at a tile border until it is within one tile, dropping the halves that the triangle misses.
    void add(const Triangle& triangle, std::uint32_t index, const VoxelBox& box) {
        if (std::ranges::none_of(coverage_, [&](const VoxelBox& volume) { return volume.overlaps(box); })) return;
        Voxel borders{};
        for (int axis = 0; axis < 3; ++axis) {
            borders[axis] = ((box.hi[axis] - 1) >> tile_shift) - (box.lo[axis] >> tile_shift);
        }
        const auto axis = std::ranges::max_element(borders) - borders.begin();
        if (borders[axis] == 0) {
            bins_.add(box.lo, index);
            return;
        }
        // For a box of a few tiles, the rasteriser rejects a triangle as quickly as this test would.
        if (borders[0] + borders[1] + borders[2] > 2 && !may_block(triangle, box)) return;
        VoxelBox lower = box;
        VoxelBox upper = box;
        lower.hi[axis] = ((box.lo[axis] >> tile_shift) + (borders[axis] + 1) / 2) * tile_size;
        upper.lo[axis] = lower.hi[axis];
        add(triangle, index, lower);
        add(triangle, index, upper);
    }

private:
    bool may_block(const Triangle& triangle, const VoxelBox& box) {
        const LocalTriangle local(triangle, box, agent_);
        local.list_axes(axes_);
        for (std::size_t i = 0; i < axes_.count; ++i) {
            if (local.slab_along(axes_[i]).effect == Slab::misses) return false;
        }
        return true;
    }

    Axes axes_;
    std::span<const VoxelBox> coverage_;
    const AgentProfile& agent_;
    BinCollector& bins_;
};

void bin_copies(const ShapeCopies& copied, std::uint32_t first_item, const AgentProfile& agent,
                std::span<const VoxelBox> coverage, BinCollector& bins) {
    const VoxelBox hull = hull_of(coverage);
    TriangleBinner binner(coverage, agent, bins);
    std::vector<Triangle> placed;
    for (std::uint32_t copy = 0; copy < copied.copies.size(); ++copy) {
        const VoxelBox near = voxels_near(copied.bounds(copy), agent, hull);
        if (near.empty()) continue;
        if (const int axis = near.longest_axis(); near.hi[axis] - near.lo[axis] <= tile_size) {
            // A copy no larger than a tile touches only the tiles that hold its corners.
            for (const VoxelBox& volume : coverage) {
                const VoxelBox box = near.clipped(volume);
                for (int corner = 0; corner < 8 && !box.empty(); ++corner) {
                    const auto end = [&](int i) { return (corner >> i & 1) == 0 ? box.lo[i] : box.hi[i] - 1; };
                    bins.add({end(0), end(1), end(2)}, first_item + copy);
                }
            }
            continue;
        }
        placed.clear();
        append_copy(copied.shape_of(copy), copied.copies[copy].transform, placed);
        for (const Triangle& triangle : placed) {
            binner.add(triangle, first_item + copy, voxels_near(bounds_of(triangle), agent, hull));
        }
    }
}

}  // namespace

TileBins bin_triangles(const TriangleSet& set, std::span<const VoxelBox> coverage, const ShapeCopies& copied,
                       std::optional<int> stacked_axis) {
    BinCollector bins(set.triangles.size() + copied.copies.size(), stacked_axis);
    TriangleBinner binner(coverage, set.agent, bins);
    for (std::uint32_t i = 0; i < set.triangles.size(); ++i) {
        const VoxelBox& near = set.near[i];
        if (near.empty()) continue;
        const int crossed =
            (near.lo[0] ^ (near.hi[0] - 1)) | (near.lo[1] ^ (near.hi[1] - 1)) | (near.lo[2] ^ (near.hi[2] - 1));
        // Most triangles lie within one tile of a level's only volume.
        if (crossed >> tile_shift == 0 && coverage.size() == 1 && near.overlaps(coverage.front())) {
            bins.add(near.lo, i);
        } else {
            binner.add(set.triangles[i], i, near);
        }
    }
    bin_copies(copied, static_cast<std::uint32_t>(set.triangles.size()), set.agent, coverage, bins);
    return bins.sorted();
}

TileBins bin_voxels(std::span<const Voxel> voxels, const VoxelBox& solid, std::span<const VoxelBox> coverage) {
    BinCollector bins(voxels.size());
    for (const VoxelBox& volume : coverage) {
        const VoxelBox box = solid.clipped(volume);
        const auto next = [](std::int32_t at) { return (at | (tile_size - 1)) + 1; };
        for (std::int32_t z = box.lo[2]; z < box.hi[2]; z = next(z)) {
            for (std::int32_t y = box.lo[1]; y < box.hi[1]; y = next(y)) {
                for (std::int32_t x = box.lo[0]; x < box.hi[0]; x = next(x)) bins.bin_at({x, y, z});
            }
        }
    }
    for (std::uint32_t i = 0; i < voxels.size(); ++i) {
        const auto holds = [&](const VoxelBox& volume) { return volume.contains(voxels[i]); };
        if (std::ranges::any_of(coverage, holds)) bins.add(voxels[i], i);
    }
    return bins.sorted();
}

}  // namespace nav::detail
