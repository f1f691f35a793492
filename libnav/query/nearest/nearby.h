#pragma once

#include <vector>

#include "nav/entities.h"
#include "world/entities/entity_table.h"

namespace nav::detail {

/// Gives the entities that match a filter one by one, by straight distance from a point and then by id. Rare matches
/// come from the tag index, and common ones from the spatial index. Distances are in world units. It keeps its memory
/// between uses.
///
/// A collidable entity that is larger than the table's usual extent counts as nearer by its own extent. So one vast
/// entity does not make a caller look that much farther for all the others.
class Nearby {
public:
    /// `table` and `filter` must outlive the use. Entities outside `within` are left out.
    void begin(const EntityTable& table, const EntityFilter& filter, const Vec3& from,
               const std::optional<Bounds>& within = {});

    /// No entity still to come is nearer than this. Infinite when none is left.
    [[nodiscard]] double horizon() const { return heap_.empty() ? Bounds::infinity : heap_.front().distance; }
    /// Returns null when no more entities are within `radius`.
    const Entity* next(double radius = Bounds::infinity);

private:
    using Position = EntityTable::Entries::Position;

    /// An entity, or else a run of the index of places.
    struct Item {
        double distance = 0;
        EntityId id = 0;
        const Entity* entity = nullptr;
        Position first;
        Position last;
    };

    void add_large_entities();
    void add_entities(const EntityTable::Entries& entries, Position first, const Position& last);
    void add_run(const Position& first, const Position& last);
    void split(const Item& run);
    void push(const Item& item);

    const EntityTable* table_ = nullptr;
    const EntityFilter* filter_ = nullptr;
    Vec3 from_;
    Vec3 grid_from_;
    double usual_extent_ = 0;
    std::optional<Bounds> within_;
    std::vector<Item> heap_;
};

}  // namespace nav::detail
