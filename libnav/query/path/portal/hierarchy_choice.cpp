#include "query/path/portal/hierarchy_choice.h"

namespace nav::detail {
namespace {

/// Whether several tiles between the ends have a region with more gates than routes are kept for. The regions then say
/// little about the way through, and searching them costs more than searching the boxes.
bool is_crowded(const SearchTask& task) {
    constexpr int samples = 5;
    int crowded = 0;
    for (int sample = 0; sample < samples; ++sample) {
        const Slot slot = task.world->cells.find(voxel_at(lerp(task.start.at, task.goal.at, sample / (samples - 1.0))));
        const Tile* tile = slot == no_slot ? nullptr : task.world->cells[slot].tile.get();
        if (tile == nullptr) continue;
        crowded +=
            std::ranges::count(tile->routes().regions, TileRoutes::most_gates, &TileRoutes::Region::gate_count) > 0 ? 1
                                                                                                                    : 0;
    }
    return crowded >= 2;
}

}  // namespace

std::uint64_t first_hierarchy_check(const SearchTask& task) {
    // Between near ends, regions are too coarse to help until the flood is large.
    constexpr double far_voxels = 6 * tile_size;
    return distance(task.start.at, task.goal.at) > far_voxels ? 500 : 700;
}

bool hierarchy_pays(const SearchTask& task, double progress) {
    // A search over regions, and one over boxes along its route, take about this many expansions for each tile.
    constexpr double expansions_for_a_tile = 30;
    const auto so_far = static_cast<double>(task.stats->expanded);
    const double left = so_far * (1 - progress) / std::max(progress, 0.01);
    return left > expansions_for_a_tile * distance(task.start.at, task.goal.at) / tile_size && !is_crowded(task);
}

}  // namespace nav::detail
