#pragma once

#include <memory>
#include <string_view>
#include <utility>

#include "base/shared_sorted.h"
#include "nav/edit.h"

namespace nav::detail {

/// The entities of one snapshot, by id, by property and by place. A copy shares everything, and changing it copies a
/// few pages. The original must outlive those changes.
class EntityTable {
public:
    struct Record {
        EntityId key = 0;
        std::shared_ptr<const Entity> entity;
    };
    /// An entry of an index: the number that an entity is filed under, and its id.
    struct Entry {
        std::pair<std::uint64_t, EntityId> key;
    };
    using Entries = SharedSorted<Entry>;

    /// Entities are indexed by position in a grid of buckets, each of this many voxels a side. The grid has as many
    /// buckets along each axis as a Morton code can hold.
    static constexpr double bucket_voxels = 8;

    explicit EntityTable(double voxel_size) : bucket_size_(bucket_voxels * voxel_size) {}

    [[nodiscard]] const Entity* find(EntityId id) const;
    [[nodiscard]] const SharedSorted<Record>& records() const { return records_; }
    /// This index has each entity under the tags of its properties and its sublevel. Tags are hashes, and may collide.
    [[nodiscard]] const Entries& by_tag() const { return by_tag_; }
    /// This index has each entity under the Morton code of its bucket.
    [[nodiscard]] const Entries& by_place() const { return by_place_; }
    /// This index has each entity with an obstacle under the bits of its `obstacle_extent`.
    [[nodiscard]] const Entries& by_extent() const { return by_extent_; }
    /// The greatest `obstacle_extent`, leaving out a few that are larger than a bucket.
    [[nodiscard]] double usual_extent() const;

    /// Converts a point to buckets from the grid's corner, clamped to the grid. Clamping never moves two points apart.
    [[nodiscard]] Vec3 grid_point(const Vec3& point) const;
    [[nodiscard]] double bucket_size() const { return bucket_size_; }
    /// Returns the box, in the units of `grid_point`, of the buckets whose codes start with the bits that both share.
    static Bounds buckets_between(std::uint64_t first_code, std::uint64_t last_code);

    /// Adds the entity, or replaces the one that has its id.
    void put(Entity entity);
    /// The entity must be in the table.
    void erase(EntityId id);

    [[nodiscard]] std::size_t heap_bytes() const;

private:
    [[nodiscard]] std::uint64_t code_of(const Vec3& point) const;
    void refile(EntityId id, const Entity* before, const Entity* after);

    double bucket_size_;
    SharedSorted<Record> records_;
    Entries by_tag_;
    Entries by_place_;
    Entries by_extent_;
};

std::uint64_t property_tag(std::string_view name, const PropertyValue& value);
std::uint64_t sublevel_tag(std::string_view sublevel);

/// How far from its position an entity's obstacle reaches, leaving out the size of a voxel; 0 without one.
double obstacle_extent(const Entity& entity);

/// The heap memory that the argument holds, not counting the object itself.
std::size_t heap_bytes(const Entity& entity);
std::size_t heap_bytes(const std::string& text);

}  // namespace nav::detail
