#include "agents/steering/groups.h"
#include "agents/steering/sides.h"
#include "geometry/distance.h"
#include "query/trajectory/wings.h"

namespace nav::detail {
namespace {

/// A group does not wait for a member that cannot move, nor for one that needs a lease that the others may hold.
bool travels(const Agent& agent) {
    return agent.under_way() && agent.view.state != JourneyState::no_path && agent.top_speed > 0 &&
           !(agent.waits_for_lease && agent.wants_plan);
}

}  // namespace

double cost_left(const Agent& agent) {
    const FreeSpace& space = *agent.space;
    const Vec3& at = agent.view.position;
    if (!agent.waypoints.active()) return distance(at, agent.view.destination);
    const WaypointLeg& leg = agent.waypoints.leg();
    const double away = distance(at, leg.to);
    const double line_cost = space.cost(agent, at, leg.to);
    const double left = (line_cost == Travel::forbidden ? away : line_cost) + leg.cost_after;
    // A guide leads the formation's centre, so members whose places are in front are meant to be nearer to the goal.
    if (!agent.view.has_guidance || !agent.shares_goal || away == 0) return left;
    return left + dot(agent.place, leg.to - at) / away;
}

void note_rerouting(Agent& agent) {
    JourneyProgress& progress = agent.progress;
    if (progress.least_left != Bounds::infinity && agent.waypoints.active() && !progress.left_before_rerouting)
        progress.left_before_rerouting = cost_left(agent);
}

void Groups::join(Agent& agent, const Membership& membership) {
    if (const auto old = groups_.find(agent.membership.group); old != groups_.end()) {
        std::erase(old->second.members, agent.id);
        old->second.changed = true;
        if (old->second.members.empty()) groups_.erase(old);
    }
    agent.membership = membership.group == 0 ? Membership{} : membership;
    agent.place = agent.membership.offset;
    agent.shares_goal = false;
    if (membership.group == 0) return;
    Group& group = groups_[membership.group];
    group.members.insert(std::ranges::lower_bound(group.members, agent.id), agent.id);
    group.changed = true;
}

void Groups::note_journey(const Agent& agent) {
    if (const auto group = groups_.find(agent.membership.group); group != groups_.end()) group->second.changed = true;
}

void Groups::share_goals(AgentTable& agents, Planner& planner) {
    for (auto& entry : groups_) {
        Group& group = entry.second;
        if (!std::exchange(group.changed, false)) continue;
        for (const AgentId id : group.members) {
            Agent& agent = *agents.find(id);
            if (!agent.under_way()) continue;
            const bool shares = std::ranges::any_of(group.members, [&](AgentId other) {
                const JourneyQuery* query = agents.find(other)->view.query;
                return other != id && query != nullptr && query->target == agent.view.query->target;
            });
            if (std::exchange(agent.shares_goal, shares) == shares) continue;
            agent.aim_outdated = true;
            planner.ask_review(agent);
        }
    }
}

void Groups::survey(AgentTable& agents, Planner& planner, double seconds) {
    for (auto& entry : groups_) {
        GroupMotion motion{.most_cost_left = -Bounds::infinity};
        for (const AgentId id : entry.second.members) {
            const Agent& agent = *agents.find(id);
            if (!travels(agent)) continue;
            ++motion.size;
            motion.centre = motion.centre + agent.view.position - agent.place;
            motion.heading = motion.heading + agent.view.heading;
            motion.most_cost_left = std::max(motion.most_cost_left, cost_left(agent));
        }
        const auto count = static_cast<double>(std::max<std::size_t>(motion.size, 1));
        motion.centre = motion.centre / count;
        motion.heading = motion.heading / count;
        entry.second.motion = motion;
        turn_formation(entry.second, agents, planner, seconds);
    }
}

void Groups::turn_formation(Group& group, AgentTable& agents, Planner& planner, double seconds) {
    constexpr double turning_time = 0.5;
    const Vec3 up = up_of(agents.find(group.members.front())->space->state());
    Vec3 wanted;
    for (const AgentId id : group.members) {
        const Agent& agent = *agents.find(id);
        // Members that make for their own places would otherwise turn the formation round and round.
        if (!agent.membership.turns || !agent.waypoints.active() ||
            distance(group.motion.centre, agent.journey->goal) < 2 * length(agent.place))
            continue;
        wanted = wanted + direction_of((agent.view.sees_goal ? agent.journey->goal - group.motion.centre
                                                             : agent.waypoints.leg().to - agent.view.position));
    }
    wanted = direction_of(across(wanted, up));
    if (wanted == Vec3{}) return;
    if (dot(wanted, group.facing) < -0.99) wanted = cross(up, group.facing);
    group.facing = direction_of(lerp(group.facing, wanted, std::min(1.0, seconds / turning_time)));
    const Vec3 x{1, 0, 0};
    for (const AgentId id : group.members) {
        Agent& agent = *agents.find(id);
        if (!agent.membership.turns) continue;
        const Vec3& offset = agent.membership.offset;
        const Vec3 place =
            group.facing * offset.x + cross(up, group.facing) * dot(offset, cross(up, x)) + up * dot(offset, up);
        if (distance(place, agent.place) < 0.01 * length(offset)) continue;
        agent.place = place;
        agent.aim_outdated = true;
        planner.ask_review(agent);
    }
}

const GroupMotion* Groups::motion_of(const Agent& agent) const {
    if (agent.membership.group == 0) return nullptr;
    const GroupMotion& motion = groups_.at(agent.membership.group).motion;
    return motion.size > 1 ? &motion : nullptr;
}

}  // namespace nav::detail
