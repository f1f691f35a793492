#pragma once

#include <vector>

#include "world/cell_map.h"

namespace nav::detail {

/// The connected pieces of a world's free space. Regions and components are numbered in Morton order of their cells,
/// so the numbers do not depend on the order of loading.
class Components {
public:
    static constexpr std::uint32_t no_region = std::numeric_limits<std::uint32_t>::max();

    Components() = default;
    explicit Components(const CellMap& cells);

    [[nodiscard]] std::uint32_t count() const { return count_; }
    [[nodiscard]] std::uint32_t region_count() const { return static_cast<std::uint32_t>(component_.size()); }
    /// A cell's region, numbered across the world.
    [[nodiscard]] std::uint32_t region_number(Slot slot, std::uint32_t region) const {
        return first_region_[slot] + region;
    }
    [[nodiscard]] std::uint32_t of(Slot slot, std::uint32_t region) const {
        return component_[region_number(slot, region)];
    }
    /// For a region in a dead end, the one neighbour by which all routes leave it; otherwise `no_region`. A search
    /// need not enter a dead end that does not hold its target. Both are region numbers.
    [[nodiscard]] std::uint32_t way_out(std::uint32_t number) const { return way_out_[number]; }
    [[nodiscard]] std::size_t heap_bytes() const;

private:
    std::vector<std::uint32_t> first_region_;
    std::vector<std::uint32_t> component_;
    std::vector<std::uint32_t> way_out_;
    std::uint32_t count_ = 0;
};

}  // namespace nav::detail
