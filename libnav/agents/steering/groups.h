#pragma once

#include <map>
#include <vector>

#include "agents/steering/planner.h"

namespace nav::detail {

/// Sums up the members of a group that are travelling, at the start of a tick.
struct GroupMotion {
    std::size_t size = 0;
    /// The formation's centre that best fits their positions.
    Vec3 centre;
    /// The mean of their headings.
    Vec3 heading;
    /// The greatest `cost_left` among them.
    double most_cost_left = 0;
};

/// Returns the cost of the rest of an agent's journey. It is equal for all members that are in formation.
double cost_left(const Agent& agent);
/// Call this before the agent's goal or route is changed from outside, so that the change does not count as progress.
void note_rerouting(Agent& agent);

/// The groups of a crowd, and their members.
class Groups {
public:
    void join(Agent& agent, const Membership& membership);
    /// Call this when an agent begins or ends a journey.
    void note_journey(const Agent& agent);

    /// Works out which members share a goal, and asks for a review of those for which that has changed.
    void share_goals(AgentTable& agents, Planner& planner);
    void survey(AgentTable& agents, Planner& planner, double seconds);
    /// Returns null when the agent travels alone.
    [[nodiscard]] const GroupMotion* motion_of(const Agent& agent) const;

    /// The agents must have been restored before.
    void transfer(Archive& archive, AgentTable& agents);

private:
    struct Group {
        /// The members are sorted, so that nothing depends on the order of joining.
        std::vector<AgentId> members;
        bool changed = false;
        GroupMotion motion;
        /// The level direction that the formation has turned to.
        Vec3 facing{1, 0, 0};
    };

    static void turn_formation(Group& group, AgentTable& agents, Planner& planner, double seconds);

    std::map<GroupId, Group> groups_;
};

}  // namespace nav::detail
