// This file has the queries about single points: project, reachable and locate.

#include "base/failure.h"
#include "nav/spatial.h"
#include "query/graph/endpoint.h"
#include "voxel/profile.h"

namespace nav::detail {
namespace {

Projection project_point(const Snapshot& snapshot, const Vec3& point, double within) {
    const WorldState& world = Access::state(snapshot);
    if (!is_finite(point)) fail_argument("the point must be finite");
    if (!(within >= 0)) fail_argument("the distance to project within must be 0 or more");
    if (const Endpoint end(world, point); end.place && end.moved <= within)
        return {PathStatus::found, end.point, end.moved};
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
            const Vec3 moved = Endpoint(world, snap->place.at * world.agent.voxel_size).point;
            return {PathStatus::found, moved, distance(point, moved), snap->unchecked};
        }
    }
    return {status_without_place(whereabouts(world, point)), point};
}

std::vector<PathStatus> statuses_of_targets(const WorldState& world, const Vec3& from, std::span<const Vec3> targets,
                                            PathOptions options) {
    Travel travel;
    begin_query(world, from, options, travel);
    Snapper snapper;
    Reach reach;
    Endpoint start(world, from);
    if (start.settle(world, snapper, options.snap, travel.start_areas())) reach.flood(travel, start.place->box);
    const auto status_of = [&](Endpoint goal) {
        const Whereabouts where = std::max(start.where, goal.where);
        if (where != Whereabouts::loaded || !start.place) return status_without_place(where);
        if (!goal.place && !goal.settle(world, snapper, options.snap, travel.open_areas()))
            return PathStatus::goal_blocked;
        return reach.contains(world.component_of(goal.place->box)) ? PathStatus::found : PathStatus::unreachable;
    };
    std::vector<PathStatus> statuses;
    statuses.reserve(targets.size());
    for (const Vec3& target : targets) {
        if (!is_finite(target)) fail_argument("the targets must be finite");
        statuses.push_back(status_of(Endpoint(world, target)));
    }
    return statuses;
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
    const Components& numbered = world.numbering();
    const std::uint32_t region = world.cells[box.slot].region_of(box.box);
    location.region = numbered.region_number(box.slot, region);
    location.component = numbered.of(box.slot, region);
}

Location locate_point(const WorldState& world, const Vec3& point) {
    if (!is_finite(point)) fail_argument("the point must be finite");
    const double voxel_size = world.agent.voxel_size;
    const std::optional<Place> place = Endpoint(world, point).place;
    const Voxel voxel = voxel_at(place ? place->at : point / voxel_size);
    Location location{.status = place ? PathStatus::found : status_without_place(whereabouts(world, point))};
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
        location.layer = world.cells[place->box.slot].shift;
        world.cells.for_each_in(VoxelBox::cube(voxel, 1), [&](Slot slot) {
            const Tile* tile = world.cells[slot].tile.get();
            if (tile == nullptr) return;
            location.layer = std::clamp(tile->octree.free_node_shift(voxel[0] & 63, voxel[1] & 63, voxel[2] & 63), 0,
                                        location.layer);
        });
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
        return detail::statuses_of_targets(detail::Access::state(world), from, targets,
                                           {.snap = snap, .traveller = traveller});
    });
}

Result<Location> locate(const Snapshot& world, const Vec3& point) {
    return detail::guarded([&] { return detail::locate_point(detail::Access::state(world), point); });
}

}  // namespace nav
