#include "navquery/simulate/clearance.h"

#include "inspect/verify.h"
#include "world/graph/ray.h"
#include "world/graph/world_state.h"

namespace nav::tools::simulate {
namespace {

using detail::Approach;
using detail::WorldState;

/// Each of these lowers `nearest` to that of the segment, if it is nearer.
void approach_triangles(const WorldState& world, const Vec3& a, const Vec3& b, Approach& nearest) {
    Bounds swept{a, a};
    swept.add(b);
    const auto in_reach = [&](const Bounds& box) { return box.overlaps(swept.grown(nearest.distance)); };
    for (const auto& loaded : world.chunks) {
        if (!loaded->collision) continue;
        loaded->collision->find(in_reach, [&](const Triangle& triangle) {
            if (!in_reach(detail::bounds_of(triangle))) return false;
            const Approach approach = detail::closest_approach(a, b, triangle);
            if (approach.distance < nearest.distance) nearest = approach;
            return false;
        });
    }
}

void approach_obstacle(const Obstacle& obstacle, double voxel_size, const Vec3& a, const Vec3& b, Approach& nearest) {
    Bounds core = obstacle.bounds;
    for (int axis = 0; axis < 3 && obstacle.shape == Obstacle::Shape::voxel; ++axis) {
        core.min[axis] = std::floor(core.min[axis] / voxel_size) * voxel_size;
        core.max[axis] = core.min[axis] + voxel_size;
    }
    if (!detail::clip_segment(a, b, core.grown(obstacle.radius + nearest.distance))) return;
    const auto gap_at = [&](double along) {
        const Vec3 point = detail::lerp(a, b, along);
        return distance(point, detail::nearest_in(core, point));
    };
    // The distance to a convex solid has one minimum along a line.
    detail::Stretch around;
    while (around.to - around.from > 1e-9) {
        const double third = (around.to - around.from) / 3;
        if (gap_at(around.from + third) < gap_at(around.to - third)) {
            around.to -= third;
        } else {
            around.from += third;
        }
    }
    const double gap = std::max(gap_at(around.from) - obstacle.radius, 0.0);
    if (gap < nearest.distance) nearest = {gap, around.from};
}

bool in_free_voxels(const WorldState& world, const Vec3& a, const Vec3& b) {
    const Vec3 from = a / world.agent.voxel_size;
    const Vec3 to = b / world.agent.voxel_size;
    return !detail::first_obstruction(world.cells, from, to) || detail::keeps_to_free_voxels(world.cells, from, to);
}

}  // namespace

ClearanceMeter::ClearanceMeter(const Snapshot& world, std::size_t agents, RunRecord& record)
    : world_(world), fliers_(agents), record_(&record) {
    begin_tick(world, 0);
}

void ClearanceMeter::begin_tick(const Snapshot& world, double time) {
    world_ = world;
    time_ = time;
    for (const auto& loaded : detail::Access::state(world).chunks) {
        if (!loaded->collision) record_->clearance_measured = false;
    }
}

void ClearanceMeter::jump(std::size_t agent, const Vec3& to) {
    fliers_[agent] = {.at = to, .revision = world_.revision(), .escaped = fliers_[agent].escaped};
    measure(agent, to, to);
}

void ClearanceMeter::fly(std::size_t agent, const Vec3& to) {
    const WorldState& world = detail::Access::state(world_);
    Flier& flier = fliers_[agent];
    const bool world_changed = std::exchange(flier.revision, world.revision) != world.revision;
    const Vec3 from = std::exchange(flier.at, to);
    if (world_changed) flier.engulfed = !in_free_voxels(world, from, from);
    if (from == to && (flier.engulfed || !world_changed)) return;
    if (!std::exchange(flier.engulfed, false)) {
        measure(agent, from, to);
        return;
    }
    const double touching = detail::verify_tolerance * world.agent.voxel_size;
    Approach nearest{touching};
    approach_triangles(world, from, to, nearest);
    if (nearest.distance == 0) note_escape({agent, time_, detail::lerp(from, to, nearest.along), 0});
    measure(agent, to, to);
}

void ClearanceMeter::measure(std::size_t agent, const Vec3& from, const Vec3& to) {
    const WorldState& world = detail::Access::state(world_);
    Encounter& least = record_->least_clearance;
    // Only what is nearer than this can matter, which leaves most motions no triangle to test.
    Approach nearest{std::max(least.distance, world.agent.keep_out())};
    const double reach = nearest.distance;
    approach_triangles(world, from, to, nearest);
    for (const detail::PlacedObstacle& obstacle : *world.obstacles)
        approach_obstacle(obstacle.given(), world.agent.voxel_size, from, to, nearest);

    const Encounter encounter{agent, time_, detail::lerp(from, to, nearest.along), nearest.distance};
    if (nearest.distance < std::min(reach, least.distance)) least = encounter;
    const double allowed = world.agent.keep_out() - detail::verify_tolerance * world.agent.voxel_size;
    if (nearest.distance < allowed || !in_free_voxels(world, from, to)) note_escape(encounter);
}

void ClearanceMeter::note_escape(const Encounter& encounter) {
    if (!std::exchange(fliers_[encounter.agent].escaped, true)) record_->escapes.push_back(encounter);
}

}  // namespace nav::tools::simulate
