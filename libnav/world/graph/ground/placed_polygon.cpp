#include "world/graph/ground/placed_polygon.h"

namespace nav::detail {

Vec3 PlacedPolygon::nearest_to(const Vec3& point, const VoxelBox& within, int up) const {
    const double across = point[3 - up];
    const std::int32_t first = std::max(first_row(), within.lo[3 - up]);
    const std::int32_t last = std::min(end_row(), within.hi[3 - up]) - 1;
    Vec3 best;
    double least = Bounds::infinity;
    // Returns false once the rows are farther away than the best point.
    const auto try_row = [&](std::int32_t row) {
        const double at = std::clamp(across, row + margin, row + 1 - margin);
        if ((at - across) * (at - across) >= least) return false;
        const std::int32_t from = std::max(stack->corner[0] + run_in(row).from, within.lo[0]);
        const std::int32_t to = std::min(stack->corner[0] + run_in(row).to, within.hi[0]);
        if (from >= to) return true;
        const double x = std::clamp(point.x, from + margin, to - margin);
        if (const double squared = (x - point.x) * (x - point.x) + (at - across) * (at - across); squared < least) {
            least = squared;
            best.x = x;
            best[3 - up] = at;
        }
        return true;
    };
    const std::int32_t nearest = std::clamp(floor_to_lattice(across), first, last);
    for (std::int32_t row = nearest; row <= last && try_row(row);) ++row;
    for (std::int32_t row = nearest - 1; row >= first && try_row(row);) --row;
    const std::int32_t x = floor_to_lattice(best.x);
    best.x = std::clamp(best.x, x + margin, x + 1 - margin);
    const Band band = band_at(x, floor_to_lattice(best[3 - up]));
    best[up] = std::clamp(band.surface(), band.low + inset, band.high - inset);
    return best;
}

VoxelBox PlacedPolygon::hull(int up) const {
    VoxelBox all;
    for (std::int32_t row = first_row(); row < end_row(); ++row) {
        for (std::int32_t x = stack->corner[0] + run_in(row).from; x < stack->corner[0] + run_in(row).to; ++x) {
            const Band band = band_at(x, row);
            VoxelBox box = VoxelBox::cube({x, row, row}, 1);
            box.lo[up] = band.low;
            box.hi[up] = band.high;
            all = all.joined(box);
        }
    }
    return all;
}

std::optional<BoxRef> polygon_at(const GroundStacks& stacks, const CellMap& cells, const Place& place, int up) {
    const GroundStack* const stack = stacks.of(place.box.slot);
    const Voxel voxel = voxel_at(place.at);
    if (stack == nullptr || !cells[place.box.slot].node().contains(voxel)) return std::nullopt;
    const FloorPlan& plan = stack->plan(cells);
    const StackBands::Found found =
        plan.bands().find(voxel[0] - stack->corner[0], voxel[3 - up] - stack->corner[1], {voxel[up], voxel[up] + 1});
    if (found.run == nullptr) return std::nullopt;
    return BoxRef{stack->cells.front(), plan.polygon_of(*found.run)};
}

}  // namespace nav::detail
