#pragma once

#include <map>
#include <string>
#include <vector>

#include "agents/simulation/scenario_spec.h"

namespace nav::detail::simulation {

using MeshesByName = std::map<std::string, ObstacleMesh>;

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
    void apply(Blocking change);
    void apply(const PieceSwitch& change);
    void apply(const ModifierChange& change);
    void apply(const LinkChange& change);
    void apply(const Checkpoint& change);
    void apply(const EntityMove& change);
    void apply(const EntityRemoval& change);
    void apply(const LinkSwitch& change);
    /// Advances all that events have set in motion.
    void advance(double seconds);

private:
    /// The last event that placed something, and the time since.
    template <class Change>
    struct Placed {
        Change start;
        double seconds = 0;
    };
    /// What a run knows beyond its world, and so has to save beside it.
    struct Placements {
        std::map<ObstacleId, Placed<Blocking>> obstacles;
        std::map<ModifierId, Placed<ModifierChange>> modifiers;
        std::map<EntityId, EntityMove> entity_moves;
    };

    World world_;
    MeshesByName meshes_;
    ExtraEntities entities_;
    Placements placed_;
    std::map<std::string, std::pair<std::vector<std::byte>, Placements>> saves_;
};

/// Returns the ids of the entities with these properties, in order. Throws `Failure` when there is none.
std::vector<EntityId> matching_entities(const Snapshot& world, const Properties& where);

}  // namespace nav::detail::simulation
