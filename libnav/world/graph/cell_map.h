#pragma once

#include <array>
#include <memory>
#include <vector>

#include "base/shared_array.h"
#include "geometry/morton.h"
#include "world/graph/cell.h"

namespace nav::detail {

struct TreeNode;

/// What fills a node of the octree: one cell, several below a tree node, or nothing.
struct Subtree {
    Slot slot = no_slot;
    /// The node may be smaller than the one that it fills, when the nodes in between would have one child each.
    std::shared_ptr<const TreeNode> node;

    [[nodiscard]] bool empty() const { return slot == no_slot && !node; }
};

/// The children are by octant. But those of a node of a tile's size are the cells that share it, by sublevel.
struct TreeNode {
    Voxel origin{};
    int shift = 0;
    std::array<Subtree, 8> children;

    [[nodiscard]] VoxelBox bounds() const { return VoxelBox::cube(origin, 1 << shift); }
    [[nodiscard]] int octant_of(const Voxel& v) const {
        const auto upper = [&](int axis) { return (v[axis] - origin[axis]) >> (shift - 1); };
        return upper(0) | upper(1) << 1 | upper(2) << 2;
    }
};

/// The upper layers of a world's octree, and its cells by slot. A copy shares everything with the original, and
/// changing it copies only the pages of slots that it writes to.
class CellMap {
public:
    const Cell& operator[](Slot slot) const { return *cells_[slot]; }
    /// Returns null for a slot that is not in use. Snapshots share a cell until it, or one beside it, changes.
    [[nodiscard]] const Cell* find_slot(Slot slot) const { return slot < slot_limit() ? cells_[slot].get() : nullptr; }
    /// Every slot in use is below this.
    [[nodiscard]] Slot slot_limit() const { return static_cast<Slot>(cells_.size()); }

    /// The cell whose node holds the voxel, or `no_slot`. Of several, it is the one whose bounds hold it, if any does.
    [[nodiscard]] Slot find(const Voxel& voxel) const;
    /// The box that holds the voxel, if it is free.
    [[nodiscard]] std::optional<BoxRef> box_at(const Voxel& voxel) const;
    /// The same for a core box alone, which never has to make slivers.
    [[nodiscard]] std::optional<BoxRef> core_box_at(const Voxel& voxel) const;
    [[nodiscard]] BoxRef anchor_of(const BoxRef& box) const { return {box.slot, (*this)[box.slot].anchor_of(box.box)}; }
    /// Tests the voxel against the octree, whereas `box_at` tests it against the boxes.
    [[nodiscard]] bool is_free(const Voxel& voxel) const;

    /// Calls `visit(slot)` for the cells whose nodes overlap `box`, in Morton order.
    template <class Visit>
    void for_each_in(const VoxelBox& box, const Visit& visit) const {
        visit_subtree(root_, box, visit);
    }
    template <class Visit>
    void for_each(const Visit& visit) const {
        for_each_in(VoxelBox::cube(root_origin, 1 << root_shift), visit);
    }

    [[nodiscard]] const Subtree& root() const { return root_; }
    void set_root(Subtree root) { root_ = std::move(root); }
    Slot add(Cell cell);
    void replace(Slot slot, Cell cell);
    void remove(Slot slot);

    /// The memory of the tree and the slot table, without the cells.
    [[nodiscard]] std::size_t heap_bytes() const;

private:
    template <class Visit>
    void visit_subtree(const Subtree& subtree, const VoxelBox& box, const Visit& visit) const {
        if (subtree.slot != no_slot) visit(subtree.slot);
        if (!subtree.node) return;
        const TreeNode& node = *subtree.node;
        const VoxelBox common = node.bounds().clipped(box);
        if (common.empty()) return;
        if (node.shift == tile_shift) {
            for (const Subtree& child : node.children) visit_subtree(child, box, visit);
            return;
        }
        const int first = node.octant_of(common.lo);
        const int last = node.octant_of({common.hi[0] - 1, common.hi[1] - 1, common.hi[2] - 1});
        for (int octant = first; octant <= last; ++octant) {
            if ((octant & first) == first && (octant | last) == last) visit_subtree(node.children[octant], box, visit);
        }
    }

    Subtree root_;
    SharedArray<std::shared_ptr<const Cell>, 32> cells_;
    std::vector<Slot> free_slots_;
};

}  // namespace nav::detail
