#include "agents/simulation/clearance_meter.h"

#include "agents/motion/waypoints.h"
#include "base/failure.h"
#include "voxel/profile.h"
#include "world/graph/free_segment.h"
#include "world/graph/ray.h"
#include "world/graph/world_state.h"

namespace nav::detail::simulation {
namespace {

/// This function and the next replace `nearest` if the segment from `a` to `b` comes nearer to something.
void approach_triangles(const WorldState& world, const Vec3& a, const Vec3& b, Approach& nearest) {
    const BodyAxis body = body_axis_of(world.agent);
    Bounds swept{a + body.low, a + body.high};
    swept.add({b + body.low, b + body.high});
    const auto in_reach = [&](const Bounds& box) { return box.overlaps(swept.grown(nearest.distance)); };
    for (const auto& loaded : world.chunks) {
        if (!loaded->collision) continue;
        loaded->collision->find(*world.absent_pieces, in_reach, [&](const Triangle& triangle) {
            if (!in_reach(bounds_of(triangle))) return false;
            const Approach approach = closest_approach(a, b, body.low, body.high, triangle);
            if (approach.distance < nearest.distance) nearest = approach;
            return false;
        });
    }
}

void approach_obstacle(const Solid& solid, double voxel_size, const Vec3& a, const Vec3& b, Approach& nearest) {
    if (const auto found = solid.approach(a / voxel_size, b / voxel_size, nearest.distance / voxel_size))
        nearest = {found->distance * voxel_size, found->along};
}

}  // namespace

ClearanceMeter::ClearanceMeter(const Snapshot& world, const ScenarioAgents& agents, RunRecord& record)
    : tracks_(agents.size()), record_(&record) {
    const std::vector<std::string> names = world.agents();
    for (std::size_t agent = 0; agent < agents.size(); ++agent)
        profiles_.push_back(std::ranges::find(names, agents.view(agent).profile->name) - names.begin());
    begin_step(world, 0);
}

void ClearanceMeter::begin_step(const Snapshot& world, double time) {
    worlds_.clear();
    for (const std::string& name : world.agents()) worlds_.push_back(unwrap(world.for_agent(name)));
    time_ = time;
    for (const auto& loaded : Access::state(world).chunks) {
        if (!loaded->collision) record_->clearance_measured = false;
    }
}

const WorldState& ClearanceMeter::world_of(std::size_t agent) const {
    return Access::state(worlds_[profiles_[agent]]);
}

void ClearanceMeter::place(std::size_t agent, const Vec3& to) {
    tracks_[agent] = {
        .at = to, .revision = world_of(agent).revision, .left_free_space = tracks_[agent].left_free_space};
    measure(agent, to, to);
}

void ClearanceMeter::restore(std::size_t agent, const Vec3& to) {
    tracks_[agent] = {.at = to, .left_free_space = tracks_[agent].left_free_space};
}

void ClearanceMeter::move(std::size_t agent, const Vec3& to) {
    const WorldState& world = world_of(agent);
    Track& track = tracks_[agent];
    const bool world_changed = std::exchange(track.revision, world.revision) != world.revision;
    const Vec3 from = std::exchange(track.at, to);
    if (world_changed) track.enclosed = !leg_is_clear(world, from, from);
    if (from == to && (track.enclosed || !world_changed)) return;
    if (!std::exchange(track.enclosed, false)) {
        measure(agent, from, to);
        return;
    }
    const double touching = verify_tolerance * world.agent.voxel_size;
    Approach nearest{touching};
    approach_triangles(world, from, to, nearest);
    if (nearest.distance == 0) note_violation({agent, time_, lerp(from, to, nearest.along), 0});
    measure(agent, to, to);
}

void ClearanceMeter::measure(std::size_t agent, const Vec3& from, const Vec3& to) {
    const WorldState& world = world_of(agent);
    Encounter& least = record_->least_clearance;
    // Anything farther than this cannot change the record, so most motions test no triangle.
    Approach nearest{std::max(least.distance, world.agent.keep_out())};
    const double reach = nearest.distance;
    approach_triangles(world, from, to, nearest);
    // A walker's axis is taken a voxel at a time.
    const BodyAxis body = body_axis_of(world.agent);
    const int parts = ceil_to_lattice(distance(body.low, body.high) / world.agent.voxel_size);
    for (int part = 0; part <= parts; ++part) {
        const Vec3 offset = lerp(body.low, body.high, static_cast<double>(part) / std::max(parts, 1));
        for (const PlacedObstacle& obstacle : *world.obstacles)
            approach_obstacle(obstacle.solid(), world.agent.voxel_size, from + offset, to + offset, nearest);
    }

    const Encounter encounter{agent, time_, lerp(from, to, nearest.along), nearest.distance};
    if (nearest.distance < std::min(reach, least.distance)) least = encounter;
    const double allowed = world.agent.keep_out() - verify_tolerance * world.agent.voxel_size;
    if (nearest.distance < allowed || !leg_is_clear(world, from, to)) note_violation(encounter);
}

void ClearanceMeter::note_violation(const Encounter& encounter) {
    if (!std::exchange(tracks_[encounter.agent].left_free_space, true)) record_->left_free_space.push_back(encounter);
}

}  // namespace nav::detail::simulation
