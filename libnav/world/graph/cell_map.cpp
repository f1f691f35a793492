#include "world/graph/cell_map.h"

#include "base/bytes.h"

namespace nav::detail {
namespace {

std::size_t count_tree_nodes(const Subtree& subtree) {
    if (!subtree.node) return 0;
    std::size_t count = 1;
    for (const Subtree& child : subtree.node->children) count += count_tree_nodes(child);
    return count;
}

}  // namespace

Slot CellMap::find(const Voxel& voxel) const {
    if (!VoxelBox::cube(root_origin, 1 << root_shift).contains(voxel)) return no_slot;
    const Subtree* subtree = &root_;
    while (subtree->node) {
        const TreeNode& node = *subtree->node;
        const std::int32_t offsets =
            (voxel[0] - node.origin[0]) | (voxel[1] - node.origin[1]) | (voxel[2] - node.origin[2]);
        if (offsets >> node.shift != 0) return no_slot;
        if (node.shift == tile_shift) {
            const auto holds = [&](const Subtree& child) {
                return !child.empty() && (*this)[child.slot].bounds().contains(voxel);
            };
            const auto found = std::ranges::find_if(node.children, holds);
            return (found != node.children.end() ? *found : node.children.front()).slot;
        }
        subtree = &node.children[node.octant_of(voxel)];
    }
    return subtree->slot;
}

std::optional<BoxRef> CellMap::box_at(const Voxel& voxel) const {
    const Slot slot = find(voxel);
    const auto box = slot == no_slot ? std::nullopt : (*this)[slot].box_at(voxel);
    return box ? std::optional(BoxRef{slot, *box}) : std::nullopt;
}

std::optional<BoxRef> CellMap::core_box_at(const Voxel& voxel) const {
    const Slot slot = find(voxel);
    if (slot == no_slot) return std::nullopt;
    const Cell& cell = (*this)[slot];
    const auto box =
        cell.tile ? cell.tile->core_box_at({voxel[0] & 63, voxel[1] & 63, voxel[2] & 63}) : cell.box_at(voxel);
    return box ? std::optional(BoxRef{slot, *box}) : std::nullopt;
}

bool CellMap::is_free(const Voxel& voxel) const {
    const Slot slot = find(voxel);
    if (slot == no_slot) return false;
    const Cell& cell = (*this)[slot];
    if (!cell.tile) return cell.box_at(voxel).has_value();
    return cell.tile->extent.at(cell.origin).contains(voxel) &&
           cell.tile->octree.free_node_shift(voxel[0] & 63, voxel[1] & 63, voxel[2] & 63) != TileOctree::blocked;
}

Slot CellMap::add(Cell cell) {
    Slot slot = slot_limit();
    if (free_slots_.empty()) {
        cells_.grow_to(slot + 1);
    } else {
        slot = free_slots_.back();
        free_slots_.pop_back();
    }
    replace(slot, std::move(cell));
    return slot;
}

void CellMap::replace(Slot slot, Cell cell) {
    cells_.writable(slot) = std::make_shared<Cell>(std::move(cell));
}

void CellMap::remove(Slot slot) {
    cells_.writable(slot).reset();
    free_slots_.push_back(slot);
}

std::size_t CellMap::heap_bytes() const {
    return count_tree_nodes(root_) * shared_bytes<TreeNode> + cells_.heap_bytes() + detail::heap_bytes(free_slots_);
}

}  // namespace nav::detail
