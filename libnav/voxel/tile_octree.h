#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <vector>

#include "geometry/morton.h"
#include "voxel/tile_bits.h"

namespace nav::detail {

/// A node's 64 grandchildren in Morton order, so that each byte is the child mask of one of its eight children. A
/// grandchild in neither mask is wholly free.
struct OctreeMasks {
    std::uint64_t mixed = 0;  ///< The grandchildren that are partly blocked, and stored in the next layer.
    std::uint64_t solid = 0;  ///< The grandchildren that are wholly blocked.
};

/// The sparse voxel octree of one tile, two layers to a word: the root describes the nodes of 32 and 16 voxels, each
/// mixed 16-voxel node ("brick") those of 8 and 4, and each mixed 4-voxel node is a leaf with a bit for each voxel.
struct TileOctree {
    static constexpr int blocked = -1;

    OctreeMasks root;
    std::vector<OctreeMasks> bricks;
    std::vector<std::uint16_t> first_leaf;  ///< Each brick's first entry in `leaves`.
    std::vector<std::uint64_t> leaves;

    static TileOctree from_bits(const TileBits& bits);
    /// Fills `first_leaf` from `bricks`, and returns how many leaves they call for.
    std::size_t index_leaves();
    /// Sets the blocked voxels' bits, and leaves the others as they are.
    void expand_into(TileBits& bits) const;

    /// Returns the blocked voxels whose coordinate along `axis` is `depth`, laid out as `FaceBits` are.
    [[nodiscard]] std::array<std::uint64_t, tile_size> blocked_in_layer(int axis, int depth) const;

    /// Returns k where the largest free node that holds voxel (x, y, z) has 2^k voxels a side, or else `blocked`.
    [[nodiscard]] int free_node_shift(int x, int y, int z) const {
        const std::uint32_t code = spread[x] | spread[y] << 1 | spread[z] << 2;
        const std::uint32_t in_root = code >> 12;
        if (!has(root.mixed, in_root)) return uniform_shift(root, in_root, 4);
        const std::uint32_t brick = rank(root.mixed, in_root);
        const OctreeMasks& masks = bricks[brick];
        const std::uint32_t in_brick = code >> 6 & 63;
        if (!has(masks.mixed, in_brick)) return uniform_shift(masks, in_brick, 2);
        return uniform_shift({0, leaves[first_leaf[brick] + rank(masks.mixed, in_brick)]}, code & 63, 0);
    }

private:
    static constexpr std::array<std::uint32_t, tile_size> spread = [] {
        std::array<std::uint32_t, tile_size> table{};
        for (std::size_t i = 0; i < table.size(); ++i) table[i] = static_cast<std::uint32_t>(spread_bits(i));
        return table;
    }();

    static bool has(std::uint64_t mask, std::uint32_t bit) { return (mask >> bit & 1) != 0; }
    static std::uint32_t rank(std::uint64_t mask, std::uint32_t bit) {
        return std::popcount(mask & ((std::uint64_t{1} << bit) - 1));
    }
    static int uniform_shift(const OctreeMasks& masks, std::uint32_t bit, int shift) {
        if (has(masks.solid, bit)) return blocked;
        return shift + (((masks.mixed | masks.solid) >> (bit & 56) & 255) == 0 ? 1 : 0);
    }
};

}  // namespace nav::detail
