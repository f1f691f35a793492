#include "query/flow/corridor.h"

#include "base/failure.h"
#include "geometry/distance.h"
#include "query/graph/forced_filter.h"

namespace nav::detail {
namespace {

void add_cells_along(const CellMap& cells, const Vec3& from, const Vec3& to, std::vector<Slot>& slots) {
    constexpr double longest_piece = 8;
    if (distance(from, to) > longest_piece) {
        add_cells_along(cells, from, lerp(from, to, 0.5), slots);
        add_cells_along(cells, lerp(from, to, 0.5), to, slots);
        return;
    }
    const VoxelBox around = VoxelBox::cube(voxel_at(from), 1).joined(VoxelBox::cube(voxel_at(to), 1)).grown(1);
    cells.for_each_in(around, [&](Slot slot) {
        if (slots.empty() || slots.back() != slot) slots.push_back(slot);
    });
}

}  // namespace

std::vector<Slot> find_corridor(const Snapshot& world, const Vec3& goal, const FlowOptions& options) {
    if (options.only_from.empty()) return {};
    const WorldState& state = Access::state(world);
    const double voxel_size = state.agent.voxel_size;
    PathOptions search{.snap = 0, .traveller = options.traveller};
    if (!search.traveller.mediums.empty()) search.traveller.mediums.push_back(search.traveller.medium);
    search.traveller.medium.clear();

    std::vector<Slot> slots;
    add_cells_along(state.cells, goal / voxel_size, goal / voxel_size, slots);
    Query query;
    for (const Vec3& start : options.only_from) {
        if (!is_finite(start)) continue;
        // A forced filter applies to a path and not to a field, so that path may not be one for the field.
        if (filter_forced_at(state, start) != nullptr) return {};
        const Path path = unwrap(query.find_path(world, start, goal, search));
        for (std::size_t i = 0; i < path.points.size(); ++i) {
            const bool flies_on =
                i + 1 < path.points.size() && std::ranges::count(path.transitions, i, &PathTransition::point) == 0;
            add_cells_along(state.cells, path.points[i] / voxel_size, path.points[i + (flies_on ? 1 : 0)] / voxel_size,
                            slots);
        }
    }
    std::ranges::sort(slots);
    slots.erase(std::ranges::unique(slots).begin(), slots.end());
    return slots;
}

}  // namespace nav::detail
