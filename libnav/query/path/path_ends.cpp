#include "query/path/path_ends.h"

#include "geometry/distance.h"

namespace nav::detail {
namespace {

/// The point within reach that is nearest to `wanted`.
Place nearest_in_reach(const WorldState& world, const Reach& reach, const Place& member, const Vec3& wanted) {
    Place best = member;
    double least = distance(best.at, wanted);
    world.cells.for_each([&](Slot slot) {
        const Cell& cell = world.cells[slot];
        if (distance(nearest_in(bounds_of(cell.node()), wanted), wanted) >= least) return;
        for (std::uint32_t box = 0; box < cell.box_count(); ++box) {
            const Vec3 at = nearest_in(bounds_of(cell.box(box)).grown(-inset), wanted);
            if (distance(at, wanted) >= least || !reach.contains(world.component_of({slot, box}))) continue;
            least = distance(at, wanted);
            best = {{slot, box}, at};
        }
    });
    return best;
}

}  // namespace

bool PathEnds::settle(const Travel& travel, const Vec3& from, const Vec3& to, const PathOptions& options,
                      PathOutcome& outcome) {
    from_ = from;
    to_ = to;
    return place(travel, options, outcome) && connect(travel, options.partial, outcome);
}

bool PathEnds::place(const Travel& travel, const PathOptions& options, PathOutcome& outcome) {
    const WorldState& world = travel.world();
    std::optional<Place> start = locate(world, from_);
    std::optional<Place> goal = locate(world, to_);
    const Whereabouts where = std::max(start ? Whereabouts::loaded : whereabouts(world, from_),
                                       goal ? Whereabouts::loaded : whereabouts(world, to_));
    if (where != Whereabouts::loaded) {
        outcome.status = where == Whereabouts::outside ? PathStatus::outside : PathStatus::not_loaded;
        return false;
    }
    if (start && travel.start_areas()[world.area_of(start->box)] == 0) start.reset();
    const auto settle = [&](std::optional<Place>& place, Vec3& point, double& moved, AreaMask allowed) {
        const auto snap = place ? std::nullopt : snapper_.snap(world, point, options.snap, allowed);
        if (!snap) return;
        place = snap->place;
        moved = distance(point, place->at * world.agent.voxel_size);
        point = place->at * world.agent.voxel_size;
        outcome.snap_unchecked = outcome.snap_unchecked || snap->unchecked;
    };
    settle(start, from_, outcome.start_moved, travel.start_areas());
    if (start) settle(goal, to_, outcome.goal_moved, travel.open_areas());
    if (!start || !goal) {
        outcome.status = start ? PathStatus::goal_blocked : PathStatus::start_blocked;
        return false;
    }
    start_ = *start;
    goal_ = *goal;
    return true;
}

bool PathEnds::connect(const Travel& travel, bool partial, PathOutcome& outcome) {
    const WorldState& world = travel.world();
    const std::uint32_t wanted = world.component_of(goal_.box);
    goal_stands_in_ = false;
    if (world.component_of(start_.box) == wanted) return true;
    reach_.flood(travel, start_.box);
    if (reach_.contains(wanted)) return true;
    outcome.status = PathStatus::unreachable;
    goal_stands_in_ = true;
    if (partial) goal_ = nearest_in_reach(world, reach_, start_, goal_.at);
    return partial;
}

}  // namespace nav::detail
