#pragma once

#include <vector>

#include "query/graph/slot_numbers.h"
#include "world/graph/cell_map.h"

namespace nav::detail {

/// The graph of the classic finders. A node is a largest free node of a tile's octree, clipped to the tile's extent, or
/// a box of a cell that is open or has several areas. Two are neighbours when they share part of a face. Nodes are
/// numbered from 0 as they are met, in an order that depends only on where they are.
class OctreeGraph {
public:
    /// Forgets all nodes, and keeps their memory.
    void reset(const CellMap& cells);

    [[nodiscard]] std::size_t size() const { return nodes_.size(); }
    [[nodiscard]] const VoxelBox& box(std::uint32_t node) const { return nodes_[node].box; }
    [[nodiscard]] AreaId area(std::uint32_t node) const { return nodes_[node].area; }
    /// Returns the node that holds a voxel, if the voxel is free.
    std::optional<std::uint32_t> node_at(const Voxel& voxel);
    /// The result lasts until the next call of this or `node_at`.
    std::span<const std::uint32_t> neighbours(std::uint32_t node);

private:
    struct Node {
        VoxelBox box;
        Slot slot;
        AreaId area;
    };

    /// A search for the nodes of one cell that overlap `range`, which counts from the cell's corner.
    struct Probe {
        const Cell& cell;
        Slot slot;
        std::uint32_t first_word;
        VoxelBox range;
    };

    void collect(Slot slot, const VoxelBox& range);
    template <int shift>
    void collect_below(const Probe& probe, const OctreeMasks& masks, std::uint32_t index, const Voxel& corner);
    std::uint32_t first_word_of(Slot slot);
    std::uint32_t& number_of(std::uint32_t word, std::uint32_t bit);

    const CellMap* cells_ = nullptr;
    std::vector<Node> nodes_;
    std::vector<std::uint32_t> found_;

    // A node is a bit of a word of its cell's octree. A cell gets its words, and a word its page of 64 node numbers,
    // when it is first touched. So memory grows with the search and not with the world.
    SlotNumbers first_word_;
    std::vector<std::uint32_t> page_;  ///< Each word's first entry in `numbers_`.
    std::vector<std::uint32_t> numbers_;
};

}  // namespace nav::detail
