#include "base/failure.h"
#include "base/message.h"
#include "nav/spatial.h"
#include "query/graph/endpoint.h"
#include "query/graph/ends.h"
#include "world/graph/ground/ground.h"
#include "world/graph/ray.h"

namespace nav::detail {
namespace {

/// Returns `to`, or a nearer point of the same ray that is still beyond `around`, so that a distant end costs no
/// precision.
Vec3 end_within_reach(const Vec3& from, const Vec3& to, const Bounds& around) {
    const Vec3 half = to * 0.5 - from * 0.5;
    const double longest = std::max({std::abs(half.x), std::abs(half.y), std::abs(half.z)});
    const double enough = distance(around.min, around.max);
    return longest <= enough ? to : from + half / longest * (2 * enough);
}

RayCast::Stop stop_for(Whereabouts where) {
    if (where == Whereabouts::loaded) return RayCast::Stop::geometry;
    return where == Whereabouts::outside ? RayCast::Stop::outside : RayCast::Stop::not_loaded;
}

/// Returns the whereabouts of the voxel just past `point`. A voxel belongs to a volume when its centre does.
Whereabouts whereabouts_past(const WorldState& world, const Vec3& point, const Vec3& direction) {
    Vec3 at = point / world.agent.voxel_size;
    for (int axis = 0; axis < 3; ++axis) {
        if (direction[axis] != 0) at[axis] += std::copysign(1e-5, direction[axis]);
    }
    return whereabouts(world, (corner_of(voxel_at(at)) + Vec3{0.5, 0.5, 0.5}) * world.agent.voxel_size);
}

RayCast stopped_at(RayCast::Stop stop, const Vec3& from, const Vec3& to, double along) {
    const Vec3 point = lerp(from, to, along);
    return {stop, point, distance(from, point)};
}

/// A walker's ray runs along the ground, straight in plan, and stops where the walker would have to.
RayCast cast_along_ground(const WorldState& world, const Place& start, const Vec3& from, const Vec3& to) {
    const double size = world.agent.voxel_size;
    const Ground ground(world);
    const Vec3 aim = ground.foothold(to / size).value_or(to / size);
    Vec3 last = ground.walk(start.at, aim);
    const bool gets_there = last.x == aim.x && last[3 - ground.up()] == aim[3 - ground.up()];
    if (const std::optional<double> height = ground.height_at(last)) last = ground.moved_to_height(last, *height);
    Vec3 point = last * size;
    if (gets_there) {
        point.x = to.x;
        point[3 - ground.up()] = to[3 - ground.up()];
        return {RayCast::Stop::none, point, distance(from, point)};
    }
    Vec3 onward = to - from;
    onward[ground.up()] = 0;
    return {stop_for(whereabouts_past(world, point + direction_of(onward) * (4 * inset * size), onward)), point,
            distance(from, point)};
}

RayCast cast_through_octree(const WorldState& world, const Vec3& from, const Vec3& to) {
    if (world.agent.walk) {
        const std::optional<Place> start = Endpoint(world, from).place;
        const auto is_in_air = [&](const std::optional<Place>& place) {
            return place && !is_afoot(world, (*world.areas)[world.area_of(place->box)].medium);
        };
        if (start && !is_in_air(start) && !is_in_air(Endpoint(world, to).place))
            return cast_along_ground(world, *start, from, to);
    }
    const Vec3 first = from / world.agent.voxel_size;
    const Vec3 given_last = to / world.agent.voxel_size;
    // A clear walk proves both ends free, so only a ray that stops needs them looked up.
    std::optional<double> along = first_obstruction(world.cells, first, given_last);
    if (!along) return {RayCast::Stop::none, to, distance(from, to)};

    const std::optional<Place> start = locate(world, from);
    if (!start) return {stop_for(whereabouts_past(world, from, {})), from};
    // An end on the very face of a free voxel is in it, as for a path.
    const std::optional<Place> end = locate(world, to);
    Vec3 last = end ? end->at : given_last;
    for (int axis = 0; axis < 3; ++axis) {
        if (!end && from[axis] == to[axis]) last[axis] = start->at[axis];
    }
    if (start->at != first || last != given_last) along = first_obstruction(world.cells, start->at, last);
    if (!along) return {RayCast::Stop::none, to, distance(from, to)};
    const Vec3 reached = lerp(start->at, last, *along) * world.agent.voxel_size;
    return stopped_at(stop_for(whereabouts_past(world, reached, to - from)), from, to, *along);
}

RayCast cast_against_triangles(const WorldState& world, const Vec3& from, const Vec3& to, Sight sight) {
    const double voxel_size = world.agent.voxel_size;
    const double radius = sight == Sight::sphere ? world.agent.keep_out() : 0;
    const double slack = 1e-9 * voxel_size;
    std::vector<Stretch> covered;
    std::optional<double> first =
        first_contact(*world.obstacles, from / voxel_size, to / voxel_size, radius / voxel_size);
    const auto in_the_label = [&](const Bounds& box) {
        const auto inside = clip_segment(from, to, box.grown(radius + 1e-6 * voxel_size));
        return inside && inside->from <= first.value_or(1);
    };
    const auto meet = [&](const Triangle& triangle) {
        if (!in_the_label(bounds_of(triangle))) return false;
        const auto along = radius > 0 ? first_contact(from, to, radius, triangle) : crossing(from, to, triangle);
        if (along && (!first || *along < *first)) first = along;
        return false;
    };
    const auto cover = [&](const Bounds& volume) {
        if (const auto inside = clip_segment(from, to, volume.grown(slack))) covered.push_back(*inside);
    };
    for (const auto& loaded : world.chunks) {
        const std::size_t before = covered.size();
        for (const Bounds& volume : loaded->chunk.volumes) cover(volume);
        for (const VoxelBox& voxels : loaded->chunk.coverage) {
            cover({corner_of(voxels.lo) * voxel_size, corner_of(voxels.hi) * voxel_size});
        }
        if (covered.size() == before) continue;
        if (!loaded->collision) {
            fail(ErrorCode::needs_collision,
                 "a cast by ray or sphere needs collision triangles, and sublevel {} has none",
                 excerpt(loaded->chunk.sublevel));
        }
        loaded->collision->find(*world.absent_pieces, in_the_label, meet);
    }

    const std::optional<Stretch> gap = first_gap(covered);
    if (first && (!gap || *first <= gap->from)) return stopped_at(RayCast::Stop::geometry, from, to, *first);
    if (!gap) return {RayCast::Stop::none, to, distance(from, to)};
    const bool waits = whereabouts_past(world, lerp(from, to, gap->from), to - from) == Whereabouts::not_loaded;
    return stopped_at(waits ? RayCast::Stop::not_loaded : RayCast::Stop::outside, from, to, gap->from);
}

RayCast cast(const Snapshot& snapshot, const Vec3& from, const Vec3& to, Sight sight) {
    if (!is_finite(from) || !is_finite(to)) fail_argument("the ends of a ray must be finite");
    const WorldState& world = Access::state(snapshot);
    const Bounds around = snapshot.bounds().grown(world.agent.voxel_size);
    if (!around.contains(from)) return {stop_for(whereabouts(world, from)), from};
    const Vec3 end = end_within_reach(from, to, around);
    return sight == Sight::octree ? cast_through_octree(world, from, end)
                                  : cast_against_triangles(world, from, end, sight);
}

}  // namespace
}  // namespace nav::detail

namespace nav {

Result<RayCast> raycast(const Snapshot& world, const Vec3& from, const Vec3& to, Sight sight) {
    return detail::guarded([&] { return detail::cast(world, from, to, sight); });
}

}  // namespace nav
