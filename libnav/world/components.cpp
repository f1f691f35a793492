#include "world/components.h"

#include "core/bytes.h"
#include "core/disjoint_sets.h"

namespace nav::detail {

Components::Components(const CellMap& cells) : first_region_(cells.slot_limit()) {
    std::uint32_t regions = 0;
    cells.for_each(
        [&](Slot slot) { first_region_[slot] = std::exchange(regions, regions + cells[slot].region_count()); });
    DisjointSets sets(regions);
    cells.for_each([&](Slot slot) {
        for (const RegionLink& link : cells[slot].region_links) {
            sets.join(region_number(slot, link.region), region_number(link.other_slot, link.other_region));
        }
    });
    DisjointSets::Labels labels = std::move(sets).labels();
    component_ = std::move(labels.of);
    count_ = labels.count;
}

std::size_t Components::heap_bytes() const {
    return detail::heap_bytes(first_region_) + detail::heap_bytes(component_);
}

}  // namespace nav::detail
