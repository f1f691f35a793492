#pragma once

#include "world/graph/components.h"

namespace nav::detail {

class Doors;
class FloorPlan;
class Reliefs;
struct GroundStack;
struct Walkway;

/// A walker's ground, by stacks of cells. A copy shares all with the original. A stack makes its walkway, plan, reliefs
/// and doors when they are first asked for, which any thread may do. `cells` is always the map of the same snapshot.
class GroundStacks {
public:
    /// Follows a change of the cells. `up` is the axis.
    void update(const CellMap& before, const CellMap& after, const CellChanges& changes, int up);

    /// Returns the stack that a cell is in, or null if the cell has no ground.
    [[nodiscard]] const GroundStack* of(Slot slot) const {
        return slot < stacks_.size() ? stacks_[slot].get() : nullptr;
    }
    [[nodiscard]] const Walkway& walkway(const CellMap& cells, const GroundStack& stack) const;
    [[nodiscard]] const FloorPlan& plan(const CellMap& cells, const GroundStack& stack) const;
    [[nodiscard]] const Reliefs& reliefs(const CellMap& cells, const GroundStack& stack) const;
    [[nodiscard]] const Doors& doors(const CellMap& cells, const GroundStack& stack) const;

    /// The memory of the table, without the stacks.
    [[nodiscard]] std::size_t heap_bytes() const { return stacks_.heap_bytes(); }

private:
    /// This is indexed by the slots of cells.
    SharedArray<std::shared_ptr<const GroundStack>, 32> stacks_;
    int up_ = 1;
};

}  // namespace nav::detail
