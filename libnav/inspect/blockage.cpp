#include "inspect/blockage.h"

#include <map>
#include <tuple>

#include "base/enum_name.h"

namespace nav::detail {
namespace {

/// Two convex shapes are nearest, or meet, at an edge of the one or of the other.
double distance_between(const Bounds& box, const Triangle& t) {
    if (clip_segment(t.a, t.b, box) || clip_segment(t.b, t.c, box) || clip_segment(t.c, t.a, box)) return 0;
    double least = Bounds::infinity;
    for (const Vec3& vertex : {t.a, t.b, t.c}) least = std::min(least, distance(vertex, nearest_in(box, vertex)));
    for (int axis = 0; axis < 3; ++axis) {
        for (int edge = 0; edge < 4; ++edge) {
            Vec3 from = box.min;
            if ((edge & 1) != 0) from[(axis + 1) % 3] = box.max[(axis + 1) % 3];
            if ((edge & 2) != 0) from[(axis + 2) % 3] = box.max[(axis + 2) % 3];
            Vec3 to = from;
            to[axis] = box.max[axis];
            least = std::min(least, closest_approach(from, to, t).distance);
        }
    }
    return least;
}

using SourceDistances = std::map<std::pair<std::string, std::string>, double>;

/// Adds the sources of the triangles nearer than `reach` to `cube`, and returns whether there were any.
bool add_sources(const Collision& collision, const Bounds& cube, double reach, const Vec3& point,
                 SourceDistances& sources) {
    bool any = false;
    collision.for_each_sourced(cube.grown(reach), [&](const Triangle& triangle, const TriangleSource& source) {
        if (distance_between(cube, triangle) >= reach) return;
        double& least = sources.try_emplace({source.file, source.part}, Bounds::infinity).first->second;
        least = std::min(least, distance_to(point, triangle));
        any = true;
    });
    return any;
}

Cause cause_at(const WorldState& world, const Voxel& voxel, const Vec3& point, SourceDistances& sources) {
    const AgentProfile& agent = world.agent;
    const Bounds cube{corner_of(voxel) * agent.voxel_size, (corner_of(voxel) + Vec3{1, 1, 1}) * agent.voxel_size};
    std::optional<Cause> cause;
    for (const auto& loaded : world.chunks) {
        if (std::ranges::none_of(loaded->chunk.coverage, [&](const VoxelBox& box) { return box.contains(voxel); })) {
            continue;
        }
        if (!loaded->collision) {
            cause = Cause::unknown;
            continue;
        }
        // The rasteriser errs towards blocked, so a triangle a little too far away may be the cause.
        for (const double reach : {agent.keep_out(), agent.keep_out() + agent.voxel_size / 2}) {
            if (add_sources(*loaded->collision, cube, reach, point, sources)) return Cause::geometry;
        }
        cause = cause.value_or(Cause::unseeded);
    }
    const auto blocks = [&](const PlacedObstacle& obstacle) { return obstacle.blocks_any(VoxelBox::cube(voxel, 1)); };
    if (cause && std::ranges::any_of(*world.obstacles, blocks)) return Cause::obstacle;
    return cause.value_or(sublevels_at(world, centre_of(cube)).empty() ? Cause::outside : Cause::not_loaded);
}

}  // namespace

std::string_view to_string(Cause cause) {
    return enum_name(cause, {"geometry", "obstacle", "not_loaded", "outside", "unseeded", "unknown"});
}

Blockage find_blockage(const WorldState& world, std::span<const Voxel> voxels, const Vec3& point) {
    Blockage blockage;
    SourceDistances sources;
    for (const Voxel& voxel : voxels) blockage.cause = std::min(blockage.cause, cause_at(world, voxel, point, sources));
    for (const auto& [source, away] : sources) blockage.blockers.push_back({{source.first, source.second}, away});
    std::ranges::stable_sort(blockage.blockers, {}, &Blocker::distance);
    return blockage;
}

std::vector<std::string> sublevels_at(const WorldState& world, const Vec3& point) {
    std::vector<std::string> names;
    for (const IndexedSublevel& sublevel : world.index->sublevels) {
        if (std::ranges::any_of(sublevel.volumes, [&](const Bounds& volume) { return volume.contains(point); })) {
            names.push_back(sublevel.name);
        }
    }
    return names;
}

}  // namespace nav::detail
