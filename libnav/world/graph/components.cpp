#include "world/graph/components.h"

#include "base/bytes.h"
#include "base/disjoint_sets.h"

namespace nav::detail {

Components::Components(const CellMap& cells, const AreaMap& areas) {
    std::vector<std::pair<Slot, const Cell*>> in_order;
    in_order.reserve(cells.slot_limit());
    first_region_.grow_to(cells.slot_limit());
    std::uint32_t regions = 0;
    cells.for_each([&](Slot slot) {
        in_order.emplace_back(slot, &cells[slot]);
        first_region_.writable(slot) = std::exchange(regions, regions + cells[slot].region_count());
    });
    DisjointSets sets(regions);
    for (const auto& [slot, cell] : in_order) {
        const std::uint32_t first = first_region_[slot];
        for (const RegionNeighbour& edge : cell->region_neighbours) {
            const std::uint32_t other = region_number(edge.other_slot, edge.other_region);
            if (first + edge.region > other) continue;
            if (within_kind(cells, areas, *cell, edge)) {
                sets.join(first + edge.region, other);
            } else if (border_cells_.empty() || border_cells_.back() != slot) {
                border_cells_.push_back(slot);
            }
        }
    }
    const DisjointSets::Labels labels = std::move(sets).labels();
    label_.grow_to(regions);
    for (std::uint32_t number = 0; number < regions; ++number) label_.writable(number) = labels.of[number];
    limit_ = labels.count;
    region_count_ = regions;
    find_borders(cells, areas);
}

void Components::find_borders(const CellMap& cells, const AreaMap& areas) {
    borders_.clear();
    for (const Slot slot : border_cells_) {
        const Cell& cell = cells[slot];
        for (const RegionNeighbour& edge : cell.region_neighbours) {
            if (within_kind(cells, areas, cell, edge)) continue;
            const Border out{of(slot, edge.region), of(edge.other_slot, edge.other_region),
                             cell.area_of_region(edge.region),
                             cells[edge.other_slot].area_of_region(edge.other_region)};
            if (!borders_.empty() && borders_.back().from == out.from && borders_.back().to == out.to) continue;
            borders_.push_back({out.to, out.from, out.to_area, out.from_area});
            borders_.push_back(out);
        }
    }
    const auto ends = [](const Border& border) { return std::pair(border.from, border.to); };
    std::ranges::stable_sort(borders_, {}, ends);
    borders_.erase(std::ranges::unique(borders_, {}, ends).begin(), borders_.end());
    borders_.shrink_to_fit();
}

std::span<const Components::Border> Components::borders_of(std::uint32_t component) const {
    const auto found = std::ranges::equal_range(borders_, component, {}, &Border::from);
    return {found.begin(), found.end()};
}

std::uint32_t Components::resolve(std::uint32_t label) const {
    const auto found = std::lower_bound(merged_.begin(), merged_.end(), std::pair(label, 0U));
    return found != merged_.end() && found->first == label ? found->second : label;
}

std::size_t Components::heap_bytes() const {
    return first_region_.heap_bytes() + label_.heap_bytes() + detail::heap_bytes(merged_) +
           detail::heap_bytes(border_cells_) + detail::heap_bytes(borders_);
}

}  // namespace nav::detail
