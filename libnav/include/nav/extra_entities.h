#pragma once

#include <set>
#include <string>
#include <vector>

#include "nav/world.h"

namespace nav {

/// An entity that is not part of the bake.
struct ExtraEntity {
    Entity entity{};
    /// Where the entity was written, such as "chargers.csv:12". Errors about the entity start with this.
    std::string place{};
};

/// Makes extra entities go and return with their sublevels, as baked entities do. It serves one world, on one thread at
/// a time.
class ExtraEntities {
public:
    /// Checks all the entities, and adds those whose sublevels are loaded, in order and as one change. `world` has just
    /// been opened with `options`. An entity's sublevel that has no volume is loaded, unless `options` leaves it out.
    static Result<ExtraEntities> add(World& world, const OpenOptions& options, std::vector<ExtraEntity> entities);

    [[nodiscard]] const std::vector<ExtraEntity>& all() const { return entities_; }

    /// Call this after `World::load`. It adds the entities of the sublevels that were not loaded before.
    Result<> note_loaded(World& world, const std::vector<std::string>& sublevels);
    /// Call this after `World::unload`.
    void note_unloaded(const std::vector<std::string>& sublevels);

    /// Call this after `World::restore`, which brings back the extra entities as they were saved.
    void note_restored(const RestoreReport& report);

private:
    explicit ExtraEntities(std::vector<ExtraEntity> entities) : entities_(std::move(entities)) {}

    std::vector<ExtraEntity> entities_;
    /// The sublevels whose entities are not in the world.
    std::set<std::string> absent_;
};

}  // namespace nav
