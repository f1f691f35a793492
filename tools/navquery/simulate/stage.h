#pragma once

#include <map>
#include <string>
#include <vector>

#include "navquery/simulate/scenario.h"

namespace nav::tools::simulate {

/// The world of a run, and what the scenario's events do to it. All members throw `Failure`.
class Stage {
public:
    /// Opens the world, adds the scenario's entities, and checks the names that its events and actions use.
    Stage(const std::filesystem::path& folder, const Scenario& scenario);

    [[nodiscard]] World& world() { return world_; }
    [[nodiscard]] Snapshot snapshot() const { return world_.snapshot(); }

    void apply(const Streaming& change);
    void apply(const Blocking& change);
    void apply(const EntityMove& change);
    void apply(const EntityRemoval& change);
    void apply(const LinkSwitch& change);
    /// Moves the entities that are under way.
    void advance(double seconds);

private:
    const Scenario* scenario_;
    World world_;
    std::multimap<std::string, ObstacleId> obstacles_;
    std::map<EntityId, EntityMove> moves_;
};

/// At least one, in order of id. Throws `Failure`, with a suggestion, when none matches.
std::vector<EntityId> matching_entities(const Snapshot& world, const Properties& where);

}  // namespace nav::tools::simulate
