#pragma once

#include "world/graph/ground/ground_stack.h"
#include "world/graph/place.h"

namespace nav::detail {

/// A polygon of some stack's floor plan. Its members take and give lattice coordinates.
struct PlacedPolygon {
    /// The points that it gives keep this far from the sides of their columns.
    static constexpr double margin = 2 * inset;

    const GroundStack* stack = nullptr;
    const FloorPlan* plan = nullptr;
    FloorPlan::Polygon polygon;

    static PlacedPolygon of(const GroundStacks& stacks, const CellMap& cells, Slot stack, std::uint32_t number) {
        const GroundStack* const own = stacks.of(stack);
        const FloorPlan& plan = own->plan(cells);
        return {own, &plan, plan.polygons()[number]};
    }

    [[nodiscard]] std::int32_t first_row() const { return stack->corner[1] + polygon.first_row; }
    [[nodiscard]] std::int32_t end_row() const { return stack->corner[1] + polygon.end_row; }
    [[nodiscard]] const StackBands::Run& run_in(std::int32_t row) const {
        return plan->run_of(polygon, row - stack->corner[1]);
    }
    [[nodiscard]] Band band_at(std::int32_t x, std::int32_t row) const {
        return plan->bands().band(run_in(row), x - stack->corner[0]);
    }
    [[nodiscard]] bool holds(const Voxel& voxel, int up) const {
        const std::int32_t row = voxel[3 - up];
        const std::int32_t x = voxel[0] - stack->corner[0];
        return row >= first_row() && row < end_row() && x >= run_in(row).from && x < run_in(row).to &&
               band_at(voxel[0], row).joins({voxel[up], voxel[up] + 1});
    }
    /// Returns the point on its ground that is nearest in plan, among the columns of `within`. It must have one of
    /// those.
    [[nodiscard]] Vec3 nearest_to(const Vec3& point, const VoxelBox& within, int up) const;
    /// Returns the box around its bands.
    [[nodiscard]] VoxelBox hull(int up) const;
};

/// Returns the stack and the number of the polygon that holds a place, if one does.
std::optional<BoxRef> polygon_at(const GroundStacks& stacks, const CellMap& cells, const Place& place, int up);

}  // namespace nav::detail
