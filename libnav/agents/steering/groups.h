#pragma once

#include <map>
#include <vector>

#include "agents/steering/planner.h"

namespace nav::detail {

/// The members of a group who are travelling, at the start of a tick.
struct Party {
    std::size_t size = 0;
    /// Where the formation fits them best.
    Vec3 centre;
    /// The mean of their headings.
    Vec3 heading;
    /// The greatest `way_left` among them.
    double last = 0;
};

/// What an agent has yet to fly. It is the same for all members that are in formation.
double way_left(const Airspace& space, const Agent& agent);

/// Who moves with whom.
class Groups {
public:
    void join(Agent& agent, const Membership& membership);
    /// Call it when an agent sets off or stops.
    void note_journey(const Agent& agent);

    /// Works out who shares a goal, and has those reviewed for whom that changes.
    void share_goals(Roster& roster, Planner& planner);
    void survey(Roster& roster, const Airspace& space);
    /// Null when it travels alone.
    [[nodiscard]] const Party* party_of(const Agent& agent) const;

private:
    struct Group {
        /// Sorted, so that nothing depends on the order of joining.
        std::vector<AgentId> members;
        bool changed = false;
        Party party;
    };

    std::map<GroupId, Group> groups_;
};

}  // namespace nav::detail
