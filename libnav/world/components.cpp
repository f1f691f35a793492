#include "world/components.h"

#include "core/bytes.h"
#include "core/disjoint_sets.h"

namespace nav::detail {

namespace {

/// A region's neighbours: how many, and the exclusive or of their numbers, which names the last one left.
struct Neighbours {
    std::uint32_t count = 0;
    std::uint32_t folded = 0;
};

/// Takes away regions with one neighbour until there are none.
std::vector<std::uint32_t> peel_dead_ends(std::vector<Neighbours>& neighbours) {
    std::vector<std::uint32_t> way_out(neighbours.size(), Components::no_region);
    for (std::uint32_t first = 0; first < neighbours.size(); ++first) {
        for (std::uint32_t region = first; neighbours[region].count == 1; region = way_out[region]) {
            way_out[region] = neighbours[region].folded;
            neighbours[region].count = 0;
            --neighbours[way_out[region]].count;
            neighbours[way_out[region]].folded ^= region;
        }
    }
    return way_out;
}

}  // namespace

Components::Components(const CellMap& cells) : first_region_(cells.slot_limit()) {
    std::vector<std::pair<Slot, const Cell*>> in_order;
    in_order.reserve(cells.slot_limit());
    std::uint32_t regions = 0;
    cells.for_each([&](Slot slot) {
        in_order.emplace_back(slot, &cells[slot]);
        first_region_[slot] = std::exchange(regions, regions + cells[slot].region_count());
    });
    DisjointSets sets(regions);
    std::vector<Neighbours> neighbours(regions);
    for (const auto& [slot, cell] : in_order) {
        std::pair last(no_region, no_region);
        for (const RegionLink& link : cell->region_links) {
            const std::pair ends(region_number(slot, link.region), region_number(link.other_slot, link.other_region));
            if (std::exchange(last, ends) == ends) continue;
            if (ends.first < ends.second) sets.join(ends.first, ends.second);
            ++neighbours[ends.first].count;
            neighbours[ends.first].folded ^= ends.second;
        }
    }
    way_out_ = peel_dead_ends(neighbours);
    DisjointSets::Labels labels = std::move(sets).labels();
    component_ = std::move(labels.of);
    count_ = labels.count;
}

std::size_t Components::heap_bytes() const {
    return detail::heap_bytes(first_region_) + detail::heap_bytes(component_) + detail::heap_bytes(way_out_);
}

}  // namespace nav::detail
