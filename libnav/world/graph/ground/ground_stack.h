#pragma once

#include "world/graph/ground/facets.h"
#include "world/graph/ground/ground_stacks.h"
#include "world/graph/ground/reliefs.h"

namespace nav::detail {

/// The cells with ground that lie straight above each other. A stack is known by the slot of its lowest cell.
///
/// It makes its plan, facets, reliefs and doors when they are first asked for, which any thread may do. `map` and
/// `stacks` are always those of a snapshot that has the stack.
struct GroundStack {
    /// What follows from the stack's own cells, and so outlasts a change beside it.
    struct Floors {
        Lazy<FloorPlan> plan;
        Lazy<Facets> facets;
        Lazy<Reliefs> reliefs;
    };

    /// The lowest x and row of its columns, in lattice coordinates.
    std::array<std::int32_t, 2> corner{};
    /// They are sorted from the lowest up.
    std::vector<Slot> cells;
    /// The axis that points up.
    int up = 1;
    /// The stacks towards lower x, higher x, lower rows and higher rows, or `no_slot`.
    std::array<Slot, 4> beside{};
    bool has_areas = false;
    std::shared_ptr<const Floors> floors;
    Lazy<Doors> made_doors;

    [[nodiscard]] const FloorPlan& plan(const CellMap& map) const {
        const FloorPlan* const made = floors->plan.peek();
        return made != nullptr ? *made : make_plan(map);
    }
    [[nodiscard]] const Facets& facets(const CellMap& map) const {
        const Facets* const made = floors->facets.peek();
        return made != nullptr ? *made : make_facets(map);
    }
    [[nodiscard]] const Doors& doors(const CellMap& map, const GroundStacks& stacks) const {
        const Doors* const made = made_doors.peek();
        return made != nullptr ? *made : make_doors(map, stacks);
    }
    [[nodiscard]] const Reliefs& reliefs(const CellMap& map) const;

private:
    // These are out of line, so that the searches and the walks can inline the rest.
    [[nodiscard]] const FloorPlan& make_plan(const CellMap& map) const;
    [[nodiscard]] const Facets& make_facets(const CellMap& map) const;
    [[nodiscard]] const Doors& make_doors(const CellMap& map, const GroundStacks& stacks) const;
};

}  // namespace nav::detail
