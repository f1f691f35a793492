#include "query/path/path_ends.h"

#include "geometry/distance.h"

namespace nav::detail {
namespace {

/// Returns the reachable place that is nearest to `wanted`. `member` is any reachable place.
Place nearest_in_reach(const WorldState& world, const Reach& reach, const Place& member, const Vec3& wanted) {
    Place best = member;
    double least = distance(best.at, wanted);
    const auto consider = [&](Slot slot) {
        const Cell& cell = world.cells[slot];
        if (distance(nearest_in(bounds_of(cell.node()), wanted), wanted) >= least) return;
        if (!world.components.any_of(world.cells, slot, [&](std::uint32_t one) { return reach.contains(one); })) return;
        for (std::uint32_t box = 0; box < cell.box_count(); ++box) {
            const Vec3 at = well_within(cell.box(box), wanted);
            if (distance(at, wanted) >= least || !reach.contains(world.component_of({slot, box}))) continue;
            least = distance(at, wanted);
            best = {{slot, box}, at};
        }
    };
    // The range grows only until it holds the answer, so the work does not follow the size of the world.
    for (double range = 0; range < least;) {
        range = std::max(8.0, 2 * range);
        const Bounds around = Bounds{wanted, wanted}.grown(range + 1);
        world.cells.for_each_in({voxel_at(around.min), voxel_at(around.max)}, consider);
    }
    return best;
}

}  // namespace

bool PathEnds::settle(const Travel& travel, const Vec3& from, const Vec3& to, const PathOptions& options,
                      PathOutcome& outcome) {
    const WorldState& world = travel.world();
    start_ = Endpoint(world, from);
    goal_ = Endpoint(world, to);
    const Whereabouts where = std::max(start_.where, goal_.where);
    if (where != Whereabouts::loaded || !start_.settle(world, snapper_, options.snap, travel.start_areas())) {
        outcome.status = status_without_place(where);
        return false;
    }
    // A free goal in a forbidden area is not moved: it is unreachable.
    if (!goal_.place && !goal_.settle(world, snapper_, options.snap, travel.open_areas()))
        outcome.status = PathStatus::goal_blocked;
    outcome.start_moved = start_.moved;
    outcome.goal_moved = goal_.moved;
    outcome.snap_unchecked = start_.unchecked || goal_.unchecked;
    return goal_.place && connect(travel, options.partial, outcome);
}

bool PathEnds::connect(const Travel& travel, bool partial, PathOutcome& outcome) {
    const WorldState& world = travel.world();
    const std::uint32_t wanted = world.component_of(goal_.place->box);
    goal_stands_in_ = false;
    if (world.component_of(start_.place->box) == wanted) return true;
    reach_.flood(travel, start_.place->box);
    if (reach_.contains(wanted)) return true;
    outcome.status = PathStatus::unreachable;
    goal_stands_in_ = true;
    if (partial) goal_.place = nearest_in_reach(world, reach_, *start_.place, goal_.place->at);
    return partial;
}

}  // namespace nav::detail
