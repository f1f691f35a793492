#pragma once

#include <vector>

#include "nav/query.h"
#include "search/ends.h"

namespace nav::detail {

/// A* over boxes. It enters each box at the point of the portal that best lies between its predecessor's point and
/// the goal. It keeps its scratch memory between searches.
class PortalSearch {
public:
    /// Finds the boxes that lead from `start` to `goal`. Returns false when there are none.
    bool run(const CellMap& cells, const Place& start, const Place& goal, PathStats& stats);

    /// The boxes found, from the start's to the goal's.
    void corridor(std::vector<VoxelBox>& boxes) const;

private:
    /// Lattice units, counted from the start's voxel.
    using Point = std::array<float, 3>;

    struct Node {
        Point entry;
        float cost;
        float estimate;  ///< Below 0 once expanded.
        std::uint32_t parent;
        BoxRef box;
    };

    std::uint32_t first_box_of(Slot slot);
    void expand(std::uint32_t index);
    void reach(std::uint32_t parent, const VoxelBox& portal, const BoxRef& box, std::uint32_t& node);

    const CellMap* cells_ = nullptr;
    Voxel origin_{};
    Point goal_{};
    std::uint32_t last_ = 0;

    std::vector<Node> nodes_;
    /// A heap of estimate and node number, in one integer.
    std::vector<std::uint64_t> open_;
    /// For each box of the cells touched so far, its node or 0.
    std::vector<std::uint32_t> node_of_;
    /// For each slot, where its boxes start in `node_of_`, or 0.
    std::vector<std::uint32_t> first_box_;
    std::vector<Slot> touched_;
};

}  // namespace nav::detail
