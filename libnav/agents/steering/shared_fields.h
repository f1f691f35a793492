#pragma once

#include <map>
#include <vector>

#include "agents/steering/free_space.h"
#include "nav/flow_field.h"

namespace nav::detail {

/// The flow fields that a crowd's agents share. How far a field has grown decides when an agent gets its guide. So,
/// unlike a `FlowCache`, this keeps or drops a field only for reasons that a save can record.
class SharedFields {
public:
    struct Entry {
        std::string profile;
        Vec3 goal;
        Traveller traveller;
        /// The latest snapshot that the field holds for, and its `FreeSpace::revision`.
        Snapshot world;
        std::uint64_t revision = 0;
        FlowField field;
        /// The units of work that the field has grown by.
        std::uint64_t grown = 0;
    };

    /// Finds or makes a field for the agent, which becomes `current`. Throws `Failure`.
    void choose(const Agent& agent);
    [[nodiscard]] Entry& current() { return entries_.front(); }
    [[nodiscard]] bool empty() const { return entries_.empty(); }

    /// Moves the fields that a change to the world leaves valid on to its snapshot.
    void note_change(const FreeSpace& space);
    /// Releases the fields that hold an earlier snapshot. No agent may be waiting for one.
    void forget_outdated();
    /// Releases the fields, and so the sublevels that they keep in memory.
    void forget_all(bool keeps_current);

    void transfer(Archive& archive, SavedSnapshots& snapshots);

private:
    /// What is known for one profile.
    struct Recent {
        std::uint64_t revision = 0;
        /// The last few goals of fields that lead to moving targets, the latest first.
        std::vector<Vec3> goals;

        void transfer(Archive& archive);
    };

    Vec3 shared_goal(const Agent& agent);
    void trim();

    /// The field that was chosen last comes first.
    std::vector<Entry> entries_;
    std::map<std::string, Recent> recent_;
};

}  // namespace nav::detail
