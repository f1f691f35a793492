// The queries about single points: project, reachable and locate.

#include "base/failure.h"
#include "nav/spatial.h"
#include "query/graph/query_start.h"
#include "voxel/profile.h"

namespace nav::detail {
namespace {

Projection project_point(const Snapshot& snapshot, const Vec3& point, double within) {
    const WorldState& world = Access::state(snapshot);
    if (!is_finite(point)) fail_argument("the point must be finite");
    if (!(within >= 0)) fail_argument("the distance to project within must be 0 or more");
    if (locate(world, point)) return {.point = point};

    const double known = reach_of(world.agent);
    const bool near_loaded = std::ranges::any_of(world.chunks, [&](const auto& loaded) {
        return std::ranges::any_of(loaded->chunk.volumes,
                                   [&](const Bounds& volume) { return volume.grown(known).contains(point); });
    });
    if (near_loaded) {
        const Bounds all = snapshot.bounds().grown(known);
        const double limit = std::min(within, distance(all.min, all.max));
        Snapper snapper;
        // Snapping looks at every box in reach, so the reach grows only as it must.
        for (double reach = 0; reach < limit;) {
            reach = std::min(limit, std::max(2 * known, 4 * reach));
            const std::optional<Snap> snap = snapper.snap(world, point, reach);
            if (!snap) continue;
            const Vec3 moved = snap->place.at * world.agent.voxel_size;
            return {PathStatus::found, moved, distance(point, moved), snap->unchecked};
        }
    }
    return {status_of_start(whereabouts(world, point)), point};
}

PathStatus status_of_target(const WorldState& world, const QueryStart& start, const Reach& reach, const Vec3& target,
                            Snapper& snapper) {
    if (!is_finite(target)) fail_argument("the targets must be finite");
    std::optional<Place> goal = locate(world, target);
    const Whereabouts where = std::max(start.where, goal ? Whereabouts::loaded : whereabouts(world, target));
    if (where != Whereabouts::loaded || !start.place) return status_of_start(where);
    if (!goal) {
        const std::optional<Snap> snap = snapper.snap(world, target, start.snap, start.travel.open_areas());
        if (!snap) return PathStatus::goal_blocked;
        goal = snap->place;
    }
    return reach.contains(world.component_of(goal->box)) ? PathStatus::found : PathStatus::unreachable;
}

void describe_node(Location& location, double voxel_size) {
    const Voxel& voxel = location.voxel;
    const std::int32_t size = 1 << location.layer;
    const Bounds node = bounds_of(VoxelBox::cube({voxel[0] & -size, voxel[1] & -size, voxel[2] & -size}, size));
    location.node = {node.min * voxel_size, node.max * voxel_size};
    location.morton_code = static_cast<std::uint32_t>(morton_code({voxel[0] & 63, voxel[1] & 63, voxel[2] & 63}));
    for (int shift = root_shift - 1; shift >= location.layer; --shift) {
        const auto upper = [&](int axis) { return (voxel[axis] + voxel_limit) >> shift & 1; };
        location.address += static_cast<char>('0' + upper(0) + 2 * upper(1) + 4 * upper(2));
    }
}

void describe_space(const WorldState& world, const BoxRef& box, Location& location) {
    const Area& area = (*world.areas)[world.area_of(box)];
    location.medium = world.areas->mediums()[area.medium];
    for (const std::uint32_t name : area.names) location.areas.push_back(world.areas->names()[name]);
    location.cost = area.cost;
    // Among obstacles the world's own numbers depend on the order of the edits.
    const Components components = world.obstacles->empty() ? Components() : Components(world.cells, *world.areas);
    const Components& numbered = world.obstacles->empty() ? world.components : components;
    const std::uint32_t region = world.cells[box.slot].region_of(box.box);
    location.region = numbered.region_number(box.slot, region);
    location.component = numbered.of(box.slot, region);
}

Location locate_point(const WorldState& world, const Vec3& point) {
    if (!is_finite(point)) fail_argument("the point must be finite");
    const double voxel_size = world.agent.voxel_size;
    const std::optional<Place> place = locate(world, point);
    const Voxel voxel = voxel_at(place ? place->at : point / voxel_size);
    Location location{.status = place ? PathStatus::found : status_of_start(whereabouts(world, point))};
    for (const IndexedSublevel& sublevel : world.index->sublevels) {
        const auto holds = [&](const Bounds& volume) {
            return volume.contains(point) || (place && voxels_in(volume, voxel_size).contains(voxel));
        };
        if (std::ranges::any_of(sublevel.volumes, holds)) location.sublevels.push_back(sublevel.name);
    }
    std::ranges::sort(location.sublevels);
    if (!place && location.status != PathStatus::start_blocked) return location;

    location.voxel = voxel;
    if (place) {
        const Cell& cell = world.cells[place->box.slot];
        location.layer =
            cell.tile ? std::max(0, cell.tile->octree.free_node_shift(voxel[0] & 63, voxel[1] & 63, voxel[2] & 63))
                      : cell.shift;
        describe_space(world, place->box, location);
    }
    describe_node(location, voxel_size);
    return location;
}

}  // namespace
}  // namespace nav::detail

namespace nav {

Result<Projection> project(const Snapshot& world, const Vec3& point, double within) {
    return detail::guarded([&] { return detail::project_point(world, point, within); });
}

Result<std::vector<PathStatus>> reachable(const Snapshot& world, const Vec3& from, std::span<const Vec3> targets,
                                          std::optional<double> snap, const Traveller& traveller) {
    return detail::guarded([&] {
        const detail::WorldState& state = detail::Access::state(world);
        detail::Snapper snapper;
        const detail::QueryStart start(state, from, snap, snapper, traveller);
        detail::Reach reach;
        if (start.place) reach.flood(start.travel, start.place->box);
        std::vector<PathStatus> statuses;
        statuses.reserve(targets.size());
        for (const Vec3& target : targets)
            statuses.push_back(detail::status_of_target(state, start, reach, target, snapper));
        return statuses;
    });
}

Result<Location> locate(const Snapshot& world, const Vec3& point) {
    return detail::guarded([&] { return detail::locate_point(detail::Access::state(world), point); });
}

}  // namespace nav
