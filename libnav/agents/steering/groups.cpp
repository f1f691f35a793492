#include "agents/steering/groups.h"

namespace nav::detail {
namespace {

/// Nobody waits for one that cannot come, nor for one that needs the lease of those who would wait.
bool travels(const Agent& agent) {
    return agent.under_way() && agent.view.state != JourneyState::no_path && agent.top_speed > 0 &&
           !(agent.waits_for_lease && agent.wants_plan);
}

}  // namespace

double way_left(const Airspace& space, const Agent& agent) {
    const Vec3& at = agent.view.position;
    if (!agent.course.active()) return distance(at, agent.view.destination);
    const CourseLeg& leg = agent.course.leg();
    const double away = distance(at, leg.to);
    const double price = space.price(agent, at, leg.to);
    const double left = (price == Travel::forbidden ? away : price) + leg.rest;
    // A guide leads to the formation's centre, which those in front are meant to be nearer to.
    if (!agent.view.has_guidance || !agent.shares_goal || away == 0) return left;
    return left + dot(agent.membership.offset, leg.to - at) / away;
}

void Groups::join(Agent& agent, const Membership& membership) {
    if (const auto old = groups_.find(agent.membership.group); old != groups_.end()) {
        std::erase(old->second.members, agent.id);
        old->second.changed = true;
        if (old->second.members.empty()) groups_.erase(old);
    }
    agent.membership = membership.group == 0 ? Membership{} : membership;
    agent.shares_goal = false;
    if (membership.group == 0) return;
    Group& group = groups_[membership.group];
    group.members.insert(std::ranges::lower_bound(group.members, agent.id), agent.id);
    group.changed = true;
}

void Groups::note_journey(const Agent& agent) {
    if (const auto group = groups_.find(agent.membership.group); group != groups_.end()) group->second.changed = true;
}

void Groups::share_goals(Roster& roster, Planner& planner) {
    for (auto& entry : groups_) {
        Group& group = entry.second;
        if (!std::exchange(group.changed, false)) continue;
        for (const AgentId id : group.members) {
            Agent& agent = *roster.find(id);
            if (!agent.under_way()) continue;
            const bool shares = std::ranges::any_of(group.members, [&](AgentId other) {
                const JourneyQuery* query = roster.find(other)->view.query;
                return other != id && query != nullptr && query->target == agent.view.query->target;
            });
            if (std::exchange(agent.shares_goal, shares) == shares) continue;
            agent.aim_outdated = true;
            planner.ask_review(agent);
        }
    }
}

void Groups::survey(Roster& roster, const Airspace& space) {
    for (auto& entry : groups_) {
        Party party{.last = -Bounds::infinity};
        for (const AgentId id : entry.second.members) {
            const Agent& agent = *roster.find(id);
            if (!travels(agent)) continue;
            ++party.size;
            party.centre = party.centre + agent.view.position - agent.membership.offset;
            party.heading = party.heading + agent.view.heading;
            party.last = std::max(party.last, way_left(space, agent));
        }
        const auto count = static_cast<double>(std::max<std::size_t>(party.size, 1));
        party.centre = party.centre / count;
        party.heading = party.heading / count;
        entry.second.party = party;
    }
}

const Party* Groups::party_of(const Agent& agent) const {
    if (agent.membership.group == 0) return nullptr;
    const Party& party = groups_.at(agent.membership.group).party;
    return party.size > 1 ? &party : nullptr;
}

}  // namespace nav::detail
