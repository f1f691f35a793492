#include "world/graph/dead_ends.h"

namespace nav::detail {

DeadEnds::DeadEnds(const CellMap& cells, const Components& numbers, std::span<const BoxRef> exits)
    : exits_(numbers.region_limit(), no_region) {
    /// The count of a region's neighbours, and the exclusive or of their numbers. When one is left, that is its number.
    struct Neighbours {
        std::uint32_t count = 0;
        std::uint32_t xor_of_numbers = 0;
    };
    // Counting two extra neighbours, which are never removed, keeps a region out of every dead end.
    constexpr std::uint32_t pinned = 2;
    std::vector<Neighbours> neighbours(numbers.region_limit());
    for (const BoxRef& exit : exits) {
        neighbours[numbers.region_number(exit.slot, cells[exit.slot].region_of(exit.box))].count = pinned;
    }
    cells.for_each([&](Slot slot) {
        const Cell& cell = cells[slot];
        std::pair last(no_region, no_region);
        for (const RegionNeighbour& edge : cell.region_neighbours) {
            const std::pair ends(numbers.region_number(slot, edge.region),
                                 numbers.region_number(edge.other_slot, edge.other_region));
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
    // Regions with one neighbour are removed until there are none. They are taken by place and not by number, so that
    // the last region of a tree does not depend on the order of loading.
    cells.for_each([&](Slot slot) {
        for (std::uint32_t first = 0; first < cells[slot].region_count(); ++first) {
            for (std::uint32_t region = numbers.region_number(slot, first); neighbours[region].count == 1;
                 region = exits_[region]) {
                exits_[region] = neighbours[region].xor_of_numbers;
                neighbours[region].count = 0;
                --neighbours[exits_[region]].count;
                neighbours[exits_[region]].xor_of_numbers ^= region;
            }
        }
    });
}

}  // namespace nav::detail
