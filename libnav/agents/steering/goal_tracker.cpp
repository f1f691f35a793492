#include "agents/steering/goal_tracker.h"

#include "agents/steering/groups.h"
#include "base/failure.h"
#include "world/graph/ground/ground.h"

namespace nav::detail {
namespace {

/// Whether a straight line to the destination would throw away the shape that the agent prefers its route to have.
bool must_keep_to_route(const Agent& agent) {
    if (!has_preferences(agent.journey->options)) return false;
    const Vec3& to = agent.view.destination;
    const double left = distance(agent.view.position, to);
    const double near = 4 * agent.space->voxel_size() + length(agent.place);
    if (left <= near + agent.arrival_distance) return false;
    // The last leg is straight anyway, so it may follow a destination that has moved a little.
    const Waypoints& waypoints = agent.waypoints;
    return !waypoints.active() || waypoints.leg().end != WaypointLeg::End::finish ||
           distance(waypoints.leg().to, to) > near + 0.1 * left;
}

}  // namespace

std::optional<Vec3> GoalTracker::target_of(const Agent& agent) {
    const Snapshot& world = agent.space->latest();
    const JourneyData& journey = *agent.journey;
    const auto* target = std::get_if<EntityTarget>(&journey.query.target);
    if (target == nullptr) return std::get<Vec3>(journey.query.target);
    if (journey.aimed_at && !agent.tracks_entity) return journey.aimed_at;
    const Entity* entity = find_entity(world, target->entity);
    return entity != nullptr ? std::optional(entity->at + target->offset) : std::nullopt;
}

PathStatus GoalTracker::aim(Agent& agent, WorkBudget& budget) {
    JourneyData& journey = *agent.journey;
    agent.aim_outdated = false;
    const std::optional<Vec3> target = target_of(agent);
    if (std::exchange(journey.aimed_at, target) != target) note_rerouting(agent);
    if (!journey.aimed_at) return PathStatus::unreachable;
    const PathStatus status = place_goal(agent, *journey.aimed_at, budget);
    if (status != PathStatus::found) return status;
    agent.view.destination =
        agent.shares_goal ? agent.space->reach(agent, journey.goal, journey.goal + agent.place) : journey.goal;
    return status;
}

PathStatus GoalTracker::place_goal(Agent& agent, const Vec3& target, WorkBudget& budget) {
    const Snapshot& world = agent.space->latest();
    JourneyData& journey = *agent.journey;
    const AreaMask open = agent.travel->open_areas();
    std::optional<Vec3> goal = agent.space->as_free(agent.space->on_ground(target, open), open);
    const PathStatus failure = goal ? PathStatus::found : agent.space->why_not_free(target, PathStatus::goal_blocked);
    if (failure == PathStatus::goal_blocked) {
        budget.spend(snap_work);
        const auto* aimed = std::get_if<EntityTarget>(&journey.query.target);
        const Entity* entity = aimed != nullptr ? find_entity(world, aimed->entity) : nullptr;
        if (entity != nullptr && entity->at == target) {
            goal = unwrap(entities_.approach(world, agent.view.position, entity->id, journey.options));
        }
        const bool solid = entity != nullptr && entity->obstacle;
        if (!goal)
            goal = agent.space->snap(target, solid ? agent.space->escape_distance(target) : journey.options.snap, open);
    }
    if (!goal) return failure;
    journey.goal = *goal;
    return PathStatus::found;
}

bool GoalTracker::sees_goal(const Agent& agent) {
    const Vec3& from = agent.view.position;
    const Vec3& to = agent.view.destination;
    if (must_keep_to_route(agent) || !agent.space->clear(from, to)) return false;
    const Travel& travel = *agent.travel;
    if (travel.plain()) return true;
    const double line_cost = agent.space->cost(agent, from, to) * (1 - 1e-9);
    if (line_cost == Travel::forbidden || agent.space->medium_at(to) != agent.medium) return false;

    const Vec3& goal = agent.journey->goal;
    if (from == goal) return true;
    if (agent.view.has_guidance && agent.view.status == PathStatus::found && agent.waypoints.goal() == goal) {
        const WaypointLeg& leg = agent.waypoints.leg();
        if (line_cost <= agent.space->cost(agent, from, leg.to) + leg.cost_after + distance(goal, to)) return true;
    }
    const double scale = agent.space->voxel_size();
    const std::optional<Place> target = place_at(travel.world().cells, to / scale);
    if (!target) return false;
    short_cuts_.begin(travel, from / scale, *target, 0);
    const AreaId area = area_at(travel.world(), voxel_at(from / scale));
    return line_cost <= short_cuts_.best(from / scale, area).remaining * scale;
}

}  // namespace nav::detail
