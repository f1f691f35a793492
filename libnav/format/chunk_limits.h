#pragma once

#include <bit>
#include <span>

#include "base/failure.h"
#include "format/chunk.h"

namespace nav::detail {

/// The most voxels that radius + clearance may span. The work of each triangle and obstacle grows with it.
constexpr double keep_out_voxel_limit = 64;

/// The most octree nodes that a chunk may have above its blocks.
constexpr std::size_t upper_node_limit = 1 << 19;

/// Counts the nodes between a block and the one that it shares with the block before.
inline std::size_t nodes_added(std::uint64_t code_before, std::uint64_t code, int shift) {
    const auto levels = static_cast<int>(std::bit_width(code_before ^ code) + 2) / 3;
    return std::max(0, tile_shift + levels - 1 - shift);
}

/// Returns the least size that a chunk file with these sorted blocks may have. Loading splits every octree node above a
/// block into eight, so without that minimum a small file of scattered blocks could take much memory. Throws `Failure`
/// when there are too many such nodes for a file of any size.
inline std::size_t least_chunk_bytes(std::span<const ChunkBlock> blocks) {
    constexpr std::size_t free_nodes = 1024;
    constexpr std::size_t bytes_per_node = 8;
    std::size_t nodes = 0;
    for (std::size_t i = 1; i < blocks.size(); ++i)
        nodes += nodes_added(blocks[i - 1].code, blocks[i].code, blocks[i].shift);
    if (nodes > upper_node_limit) {
        fail(ErrorCode::limit_exceeded, "its octree has {} nodes above the tiles, and the limit is {}", nodes,
             upper_node_limit);
    }
    return bytes_per_node * (std::max(nodes, free_nodes) - free_nodes);
}

/// Loading builds a tile for each tile of a piece, or with ground among air, so each of those calls for this many bytes
/// of the file.
constexpr std::size_t bytes_per_piece_tile = 32;

inline std::size_t least_chunk_bytes(const Chunk& chunk) {
    std::size_t tiles = static_cast<std::size_t>(std::ranges::count_if(
        chunk.grounds, [](const ChunkGround& ground) { return ground.tile->voxels.has_value(); }));
    for (const ChunkPiece& piece : chunk.pieces) tiles += piece.tiles.size();
    return least_chunk_bytes(chunk.blocks) + bytes_per_piece_tile * tiles;
}

}  // namespace nav::detail
