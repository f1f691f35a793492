#pragma once

#include "world/graph/ground/floor_plan.h"

namespace nav::detail {

/// The cells with ground that lie straight above each other. A stack is known by the slot of its lowest cell.
struct GroundStack {
    /// What follows from the stack's own cells, and so outlasts a change beside it.
    struct Floors {
        Lazy<StackBands> bands;
        Lazy<FloorPlan> plan;
    };

    /// The lowest x and row of its columns, in lattice coordinates.
    std::array<std::int32_t, 2> corner{};
    /// They are sorted from the lowest up.
    std::vector<Slot> cells;
    /// The stacks towards lower x, higher x, lower rows and higher rows, or `no_slot`.
    std::array<Slot, 4> beside{};
    bool has_areas = false;
    std::shared_ptr<const Floors> floors;
    Lazy<Doors> made_doors;
};

}  // namespace nav::detail
