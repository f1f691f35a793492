#include "world/graph/components.h"

#include "base/bytes.h"
#include "base/disjoint_sets.h"

namespace nav::detail {

namespace {

/// The count of a region's neighbours, and the exclusive or of their numbers. When one is left, that is its number.
struct Neighbours {
    std::uint32_t count = 0;
    std::uint32_t xor_of_numbers = 0;
};

/// Removes regions with one neighbour until there are none, and returns that neighbour for each removed region.
std::vector<std::uint32_t> peel_dead_ends(std::vector<Neighbours>& neighbours) {
    std::vector<std::uint32_t> exit_of(neighbours.size(), Components::no_region);
    for (std::uint32_t first = 0; first < neighbours.size(); ++first) {
        for (std::uint32_t region = first; neighbours[region].count == 1; region = exit_of[region]) {
            exit_of[region] = neighbours[region].xor_of_numbers;
            neighbours[region].count = 0;
            --neighbours[exit_of[region]].count;
            neighbours[exit_of[region]].xor_of_numbers ^= region;
        }
    }
    return exit_of;
}

}  // namespace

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
    regions_at_first_ = regions;
    find_borders(cells, areas);
}

void Components::find_dead_ends(const CellMap& cells, std::span<const BoxRef> exits) {
    // Counting two extra neighbours, which are never removed, keeps a region out of every dead end.
    constexpr std::uint32_t pinned = 2;
    std::vector<Neighbours> neighbours(region_limit());
    for (const BoxRef& exit : exits) {
        neighbours[region_number(exit.slot, cells[exit.slot].region_of(exit.box))].count = pinned;
    }
    cells.for_each([&](Slot slot) {
        const Cell& cell = cells[slot];
        std::pair last(no_region, no_region);
        for (const RegionNeighbour& edge : cell.region_neighbours) {
            const std::pair ends(region_number(slot, edge.region), region_number(edge.other_slot, edge.other_region));
            if (std::exchange(last, ends) == ends) continue;
            ++neighbours[ends.first].count;
            neighbours[ends.first].xor_of_numbers ^= ends.second;
            if (cell.areas.empty() ||
                cell.areas[edge.region] == cells[edge.other_slot].area_of_region(edge.other_region))
                continue;
            neighbours[ends.first].count += pinned;
            neighbours[ends.second].count += pinned;
        }
    });
    dead_end_exit_ = std::make_shared<const std::vector<std::uint32_t>>(peel_dead_ends(neighbours));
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
           (dead_end_exit_ ? shared_bytes<std::vector<std::uint32_t>> + detail::heap_bytes(*dead_end_exit_) : 0) +
           detail::heap_bytes(border_cells_) + detail::heap_bytes(borders_);
}

}  // namespace nav::detail
