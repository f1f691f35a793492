#pragma once

#include "world/graph/ground/facets.h"
#include "world/graph/ground/reliefs.h"

namespace nav::detail {

/// What a walk through a stack reads.
struct Walkway {
    Walkway(const CellMap& cells, std::span<const Slot> stack, int up) : bands(cells, stack, up), facets(bands) {}

    StackBands bands;
    Facets facets;
};

/// The cells with ground that lie straight above each other. A stack is known by the slot of its lowest cell.
struct GroundStack {
    /// What follows from the stack's own cells, and so outlasts a change beside it.
    struct Floors {
        Lazy<Walkway> walkway;
        Lazy<FloorPlan> plan;
        Lazy<Reliefs> reliefs;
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
