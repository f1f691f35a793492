#pragma once

#include <map>
#include <string>
#include <vector>

#include "agents/simulation/scenario_spec.h"

namespace nav::detail::simulation {

/// The world of a run, and what the scenario's events do to it. All members throw `Failure`.
class ScenarioWorld {
public:
    /// Opens the world, adds the extra entities, and checks the names that the scenario's events and actions use.
    ScenarioWorld(std::shared_ptr<const FileSource> source, const ScenarioSpec& scenario,
                  const SimulationOptions& options);

    [[nodiscard]] World& world() { return world_; }
    [[nodiscard]] Snapshot snapshot() const { return world_.snapshot(); }
    [[nodiscard]] std::vector<Obstacle> obstacles() const;

    void apply(const Streaming& change);
    void apply(const Blocking& change);
    void apply(const EntityMove& change);
    void apply(const EntityRemoval& change);
    void apply(const LinkSwitch& change);
    /// Advances the entities that a `move` event has set in motion.
    void advance(double seconds);

private:
    World world_;
    ExtraEntities entities_;
    std::map<ObstacleId, Obstacle> obstacles_;
    std::multimap<std::string, ObstacleId> obstacle_names_;
    std::map<EntityId, EntityMove> moves_;
};

/// Returns the ids of the entities with these properties, in order. Throws `Failure` when there is none.
std::vector<EntityId> matching_entities(const Snapshot& world, const Properties& where);

}  // namespace nav::detail::simulation
