#include "world/entities/entity_table.h"

#include <bit>

#include "geometry/morton.h"
#include "geometry/solid.h"

namespace nav::detail {
namespace {

constexpr int bucket_bits = 21;
constexpr double buckets_across = 1 << bucket_bits;

std::uint64_t tag_of_bytes(std::string_view name, std::size_t type, ByteView value) {
    return (hash_bytes(as_bytes(name)) + type) * 0x9e3779b97f4a7c15 + hash_bytes(value);
}

template <class Visit>
void for_each_tag(const Entity* entity, const Visit& visit) {
    if (entity == nullptr) return;
    for (const auto& [name, value] : entity->properties) visit(property_tag(name, value));
    visit(sublevel_tag(entity->sublevel));
}

void move_entry(EntityTable::Entries& entries, EntityId id, std::optional<std::uint64_t> from,
                std::optional<std::uint64_t> to) {
    if (from == to) return;
    if (from) entries.erase({*from, id});
    if (to) entries.put({{*to, id}});
}

}  // namespace

std::uint64_t property_tag(std::string_view name, const PropertyValue& value) {
    if (const auto* text = std::get_if<std::string>(&value)) return tag_of_bytes(name, value.index(), as_bytes(*text));
    if (const auto* json = std::get_if<JsonText>(&value))
        return tag_of_bytes(name, value.index(), as_bytes(json->text));
    const auto* truth = std::get_if<bool>(&value);
    // Adding 0 turns -0 into the 0 that it equals.
    const double number = truth != nullptr ? static_cast<double>(*truth) : std::get<double>(value) + 0.0;
    return tag_of_bytes(name, value.index(), std::as_bytes(std::span(&number, 1)));
}

std::uint64_t sublevel_tag(std::string_view sublevel) {
    return tag_of_bytes({}, std::variant_size_v<PropertyValue>, as_bytes(sublevel));
}

double obstacle_extent(const Entity& entity) {
    if (!entity.obstacle) return 0;
    const auto [min, max] = Solid(*entity.obstacle).bounds();
    const Vec3 farthest{std::max(-min.x, max.x), std::max(-min.y, max.y), std::max(-min.z, max.z)};
    return length(farthest) + entity.obstacle->radius;
}

std::size_t heap_bytes(const std::string& text) {
    return text.capacity() > std::string().capacity() ? text.capacity() + 1 : 0;
}

std::size_t heap_bytes(const Entity& entity) {
    // A node of a `std::map` has three pointers and a colour.
    constexpr std::size_t node_bytes = 4 * sizeof(void*) + sizeof(Properties::value_type);
    std::size_t bytes = heap_bytes(entity.sublevel);
    for (const auto& [name, value] : entity.properties) {
        bytes += node_bytes + heap_bytes(name);
        if (const auto* text = std::get_if<std::string>(&value)) bytes += heap_bytes(*text);
        if (const auto* json = std::get_if<JsonText>(&value)) bytes += heap_bytes(json->text);
    }
    return bytes;
}

const Entity* EntityTable::find(EntityId id) const {
    const Record* record = records_.find(id);
    return record != nullptr ? record->entity.get() : nullptr;
}

double EntityTable::usual_extent() const {
    constexpr std::size_t most_left_out = 32;
    auto at = by_extent_.end();
    for (std::size_t left_out = 0; left_out < by_extent_.size(); ++left_out) {
        at = by_extent_.previous(at);
        const auto extent = std::bit_cast<double>(by_extent_[at].key.first);
        if (extent <= bucket_size_ || left_out == most_left_out) return extent;
    }
    return 0;
}

Vec3 EntityTable::grid_point(const Vec3& point) const {
    const auto along = [&](int axis) {
        return std::clamp(point[axis] / bucket_size_ + buckets_across / 2, 0.0, buckets_across - 1);
    };
    return {along(0), along(1), along(2)};
}

Bounds EntityTable::buckets_between(std::uint64_t first_code, std::uint64_t last_code) {
    const std::uint64_t differing = (std::uint64_t{1} << std::bit_width(first_code ^ last_code)) - 1;
    return {corner_of(morton_position(first_code & ~differing)),
            corner_of(morton_position(first_code | differing)) + Vec3{1, 1, 1}};
}

std::uint64_t EntityTable::code_of(const Vec3& point) const {
    return morton_code(voxel_at(grid_point(point)));
}

void EntityTable::put(Entity entity) {
    const EntityId id = entity.id;
    refile(id, find(id), &entity);
    records_.put({id, std::make_shared<const Entity>(std::move(entity))});
}

void EntityTable::erase(EntityId id) {
    refile(id, find(id), nullptr);
    records_.erase(id);
}

void EntityTable::refile(EntityId id, const Entity* before, const Entity* after) {
    const auto place = [&](const Entity* entity) {
        return entity != nullptr ? std::optional(code_of(entity->at)) : std::nullopt;
    };
    const auto extent = [](const Entity* entity) -> std::optional<std::uint64_t> {
        if (entity == nullptr || !entity->obstacle) return std::nullopt;
        return std::bit_cast<std::uint64_t>(obstacle_extent(*entity));
    };
    move_entry(by_place_, id, place(before), place(after));
    move_entry(by_extent_, id, extent(before), extent(after));
    if (before != nullptr && after != nullptr && before->sublevel == after->sublevel &&
        before->properties == after->properties) {
        return;
    }
    for_each_tag(before, [&](std::uint64_t tag) { by_tag_.erase({tag, id}); });
    for_each_tag(after, [&](std::uint64_t tag) { by_tag_.put({{tag, id}}); });
}

std::size_t EntityTable::heap_bytes() const {
    std::size_t bytes = records_.heap_bytes() + by_tag_.heap_bytes() + by_place_.heap_bytes() + by_extent_.heap_bytes();
    for (SharedSorted<Record>::Position at; at != records_.end(); at = records_.next(at)) {
        bytes += shared_bytes<Entity> + detail::heap_bytes(*records_[at].entity);
    }
    return bytes;
}

}  // namespace nav::detail
