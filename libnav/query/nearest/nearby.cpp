// This file finds entities by straight distance and by filter, without regard to free space.

#include "query/nearest/nearby.h"

#include <bit>
#include <tuple>

#include "geometry/distance.h"
#include "world/graph/world_state.h"

namespace nav::detail {
namespace {

struct TagRun {
    EntityTable::Entries::Position first;
    EntityTable::Entries::Position last;
};

/// Returns the shortest run of the tag index that holds every match, unless that has more than `most` entries.
std::optional<TagRun> rarest_tag(const EntityTable& table, const EntityFilter& filter, std::size_t most) {
    const EntityTable::Entries& tags = table.by_tag();
    std::optional<TagRun> rarest;
    const auto consider = [&](std::uint64_t tag) {
        const TagRun run{tags.lower_bound({tag, 0}), tags.lower_bound({tag, std::numeric_limits<EntityId>::max()})};
        const std::size_t count = tags.count(run.first, run.last, most);
        if (count > most) return;
        most = count;
        rarest = run;
    };
    for (const auto& [name, value] : filter.where) consider(property_tag(name, value));
    if (filter.sublevel) consider(sublevel_tag(*filter.sublevel));
    return rarest;
}

/// A run has the id 0, so it is opened before an entity that is as far.
constexpr auto comes_later = [](const auto& a, const auto& b) {
    return std::tie(a.distance, a.id) > std::tie(b.distance, b.id);
};

}  // namespace

void Nearby::begin(const EntityTable& table, const EntityFilter& filter, const Vec3& from,
                   const std::optional<Bounds>& within) {
    table_ = &table;
    filter_ = &filter;
    from_ = from;
    grid_from_ = table.grid_point(from);
    within_ = within;
    usual_extent_ = table.usual_extent();
    heap_.clear();
    add_large_entities();
    // With m matches among n, going by place looks at about n / m entities for each that it gives.
    const auto rare = static_cast<std::size_t>(2 * std::sqrt(static_cast<double>(table.records().size())));
    if (const auto run = rarest_tag(table, filter, rare)) {
        add_entities(table.by_tag(), run->first, run->last);
    } else {
        add_run({}, table.by_place().end());
    }
}

const Entity* Nearby::next(double radius) {
    while (!heap_.empty() && horizon() <= radius) {
        std::ranges::pop_heap(heap_, comes_later);
        const Item item = heap_.back();
        heap_.pop_back();
        if (item.entity != nullptr) return item.entity;
        split(item);
    }
    return nullptr;
}

void Nearby::add_large_entities() {
    const EntityTable::Entries& extents = table_->by_extent();
    for (auto at = extents.lower_bound({std::bit_cast<std::uint64_t>(usual_extent_) + 1, 0}); at != extents.end();
         at = extents.next(at)) {
        const Entity& entity = *table_->find(extents[at].key.second);
        const double extent = obstacle_extent(entity);
        if ((within_ && !within_->grown(extent).contains(entity.at)) || !filter_->matches(entity)) continue;
        const double away = distance(from_, entity.at);
        push({.distance = away > extent ? away - extent : 0, .id = entity.id, .entity = &entity});
    }
}

void Nearby::add_entities(const EntityTable::Entries& entries, Position first, const Position& last) {
    for (; first != last; first = entries.next(first)) {
        const Entity& entity = *table_->find(entries[first].key.second);
        if ((within_ && !within_->contains(entity.at)) || !filter_->matches(entity)) continue;
        if (obstacle_extent(entity) > usual_extent_) continue;
        push({.distance = distance(from_, entity.at), .id = entity.id, .entity = &entity});
    }
}

void Nearby::add_run(const Position& first, const Position& last) {
    if (first == last) return;
    const EntityTable::Entries& places = table_->by_place();
    // The margin covers the rounding of grid points.
    const Bounds buckets =
        EntityTable::buckets_between(places[first].key.first, places[places.previous(last)].key.first).grown(1e-6);
    if (within_ && !buckets.overlaps({table_->grid_point(within_->min), table_->grid_point(within_->max)})) return;
    const double away = distance(grid_from_, nearest_in(buckets, grid_from_)) * table_->bucket_size();
    push({.distance = away, .first = first, .last = last});
}

/// Splits a run at the highest bit in which its Morton codes differ, as a radix tree would.
void Nearby::split(const Item& run) {
    const EntityTable::Entries& places = table_->by_place();
    const std::uint64_t low = places[run.first].key.first;
    const std::uint64_t high = places[places.previous(run.last)].key.first;
    if (low == high) return add_entities(places, run.first, run.last);
    const Position middle = places.lower_bound({high & ~(std::bit_floor(low ^ high) - 1), 0});
    add_run(run.first, middle);
    add_run(middle, run.last);
}

void Nearby::push(const Item& item) {
    heap_.push_back(item);
    std::ranges::push_heap(heap_, comes_later);
}

}  // namespace nav::detail

namespace nav {

bool EntityFilter::matches(const Entity& entity) const {
    if (skip_reserved && entity.holder != 0 && entity.holder != holder) return false;
    if (sublevel && entity.sublevel != *sublevel) return false;
    return std::ranges::all_of(where, [&](const auto& wanted) {
        const auto found = entity.properties.find(wanted.first);
        return found != entity.properties.end() && found->second == wanted.second;
    });
}

const Entity* find_entity(const Snapshot& world, EntityId id) {
    return detail::Access::state(world).entities->find(id);
}

std::vector<const Entity*> list_entities(const Snapshot& world, const EntityFilter& filter) {
    const detail::EntityTable& table = *detail::Access::state(world).entities;
    std::vector<const Entity*> found;
    const auto consider = [&](const Entity* entity) {
        if (filter.matches(*entity)) found.push_back(entity);
    };
    const auto& records = table.records();
    if (const auto run = detail::rarest_tag(table, filter, records.size())) {
        const detail::EntityTable::Entries& tags = table.by_tag();
        for (auto at = run->first; at != run->last; at = tags.next(at)) consider(table.find(tags[at].key.second));
    } else {
        for (auto at = records.lower_bound(0); at != records.end(); at = records.next(at)) {
            consider(records[at].entity.get());
        }
    }
    return found;
}

}  // namespace nav
