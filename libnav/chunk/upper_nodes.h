#pragma once

#include <bit>
#include <span>

#include "chunk/chunk.h"
#include "core/failure.h"

namespace nav::detail {

/// Loading splits each node of the octree that has a block below it into eight cells or nodes, so a few scattered
/// blocks can stand for a great deal. Throws `Failure` when there are too many such nodes. `blocks` are sorted and
/// disjoint.
inline void limit_upper_nodes(std::span<const ChunkBlock> blocks) {
    constexpr std::uint64_t limit = 1 << 19;
    std::uint64_t nodes = 0;
    for (std::size_t i = 1; i < blocks.size(); ++i) {
        // Each block adds the nodes between itself and the one that it shares with the block before.
        const auto levels = static_cast<int>(std::bit_width(blocks[i - 1].code ^ blocks[i].code) + 2) / 3;
        nodes += std::max(0, tile_shift + levels - 1 - blocks[i].shift);
    }
    if (nodes > limit) fail("its octree has {} nodes above the tiles, and the limit is {}", nodes, limit);
}

}  // namespace nav::detail
