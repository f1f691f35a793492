#pragma once

#include <vector>

#include "world/graph/cell_map.h"

namespace nav::detail {

/// Records where each cell's nodes begin in a search's own arrays. A cell gets its number when the search first touches
/// it, so a reset takes time in proportion to the last search and not to the world.
class SlotNumbers {
public:
    /// Forgets all numbers, and keeps their memory.
    void reset(const CellMap& cells) {
        for (const Slot slot : touched_) first_[slot] = unset;
        touched_.clear();
        if (first_.size() < cells.slot_limit()) first_.resize(cells.slot_limit(), unset);
    }

    /// Gives a cell the number `first`, unless it has one. Returns whether it did.
    bool claim(Slot slot, std::size_t first) {
        if (first_[slot] != unset) return false;
        touched_.push_back(slot);
        first_[slot] = static_cast<std::uint32_t>(first);
        return true;
    }

    /// The cell must have a number.
    std::uint32_t operator[](Slot slot) const { return first_[slot]; }

private:
    static constexpr std::uint32_t unset = std::numeric_limits<std::uint32_t>::max();

    std::vector<std::uint32_t> first_;
    std::vector<Slot> touched_;
};

}  // namespace nav::detail
