#include "world/graph/ground/ground_stack.h"

namespace nav::detail {

const FloorPlan& GroundStack::make_plan(const CellMap& map) const {
    return floors->plan.get([&] { return FloorPlan(StackBands(map, cells, up)); });
}

const Facets& GroundStack::make_facets(const CellMap& map) const {
    return floors->facets.get([&] { return Facets(plan(map).bands()); });
}

const Reliefs& GroundStack::reliefs(const CellMap& map) const {
    return floors->reliefs.get([&] { return Reliefs(plan(map)); });
}

const Doors& GroundStack::make_doors(const CellMap& map, const GroundStacks& stacks) const {
    return made_doors.get([&] {
        std::array<Doors::PlannedStack, 4> others;
        for (int side = 0; side < 4; ++side) {
            if (const GroundStack* other = stacks.of(beside[side])) others[side] = {beside[side], &other->plan(map)};
        }
        return Doors({cells.front(), &plan(map)}, others);
    });
}

}  // namespace nav::detail
