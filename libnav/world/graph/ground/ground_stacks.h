#pragma once

#include "world/graph/components.h"

namespace nav::detail {

struct GroundStack;

/// A walker's ground, by stacks of cells. A copy shares all with the original.
class GroundStacks {
public:
    /// Follows a change of the cells. `up` is the axis.
    void update(const CellMap& before, const CellMap& after, const CellChanges& changes, int up);

    /// Returns the stack that a cell is in, or null if the cell has no ground.
    [[nodiscard]] const GroundStack* of(Slot slot) const {
        return slot < stacks_.size() ? stacks_[slot].get() : nullptr;
    }

    /// The memory of the table, without the stacks.
    [[nodiscard]] std::size_t heap_bytes() const { return stacks_.heap_bytes(); }

private:
    /// This is indexed by the slots of cells.
    SharedArray<std::shared_ptr<const GroundStack>, 32> stacks_;
};

}  // namespace nav::detail
