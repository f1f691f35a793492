#include "world/graph/ground/ground_stacks.h"

#include "world/graph/ground/ground_stack.h"

namespace nav::detail {
namespace {

using StackCorner = std::array<std::int32_t, 2>;

StackCorner corner_beside(StackCorner corner, int side) {
    corner[side / 2] += side % 2 == 1 ? tile_size : -tile_size;
    return corner;
}

std::vector<Slot> cells_in_stack(const CellMap& cells, const StackCorner& corner, int up) {
    VoxelBox column = VoxelBox::cube(root_origin, 1 << root_shift);
    for (const auto& [axis, at] : {std::pair(0, corner[0]), std::pair(3 - up, corner[1])}) {
        column.lo[axis] = at;
        column.hi[axis] = at + 1;
    }
    std::vector<Slot> found;
    cells.for_each_in(column, [&](Slot slot) {
        if (cells[slot].ground) found.push_back(slot);
    });
    std::ranges::sort(found, {}, [&](Slot slot) {
        const Voxel lo = cells[slot].bounds().lo;
        return std::pair(lo[up], lo);
    });
    return found;
}

void sort_corners(std::vector<StackCorner>& corners) {
    std::ranges::sort(corners);
    corners.erase(std::unique(corners.begin(), corners.end()), corners.end());
}

}  // namespace

void GroundStacks::update(const CellMap& before, const CellMap& after, const CellChanges& changes, int up) {
    stacks_.grow_to(after.slot_limit());
    std::vector<StackCorner> changed;
    const auto note = [&](const Cell& cell) {
        if (cell.ground) changed.push_back({cell.origin[0], cell.origin[3 - up]});
    };
    for (const Slot slot : changes.removed) {
        note(before[slot]);
        if (stacks_[slot]) stacks_.writable(slot).reset();
    }
    for (const Slot slot : changes.added) note(after[slot]);
    sort_corners(changed);

    std::vector<StackCorner> touched = changed;
    for (const StackCorner& corner : changed) {
        for (int side = 0; side < 4; ++side) touched.push_back(corner_beside(corner, side));
    }
    sort_corners(touched);
    for (const StackCorner& corner : touched) {
        GroundStack stack{corner, cells_in_stack(after, corner, up), up};
        if (stack.cells.empty()) continue;
        for (int side = 0; side < 4; ++side) {
            const std::vector<Slot> beside = cells_in_stack(after, corner_beside(corner, side), up);
            stack.beside[side] = beside.empty() ? no_slot : beside.front();
        }
        stack.has_areas = std::ranges::any_of(stack.cells, [&](Slot slot) { return !after[slot].areas.empty(); });
        stack.floors = std::ranges::binary_search(changed, corner) ? std::make_shared<GroundStack::Floors>()
                                                                   : stacks_[stack.cells.front()]->floors;
        const auto shared = std::make_shared<const GroundStack>(std::move(stack));
        for (const Slot slot : shared->cells) stacks_.writable(slot) = shared;
    }
}

}  // namespace nav::detail
