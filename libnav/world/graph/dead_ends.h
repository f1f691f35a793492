#pragma once

#include "world/graph/components.h"

namespace nav::detail {

/// The parts of the region graph that have one way in and out. A search need not enter one that does not hold its
/// target. Regions are given by the numbers of `Components`.
class DeadEnds {
public:
    static constexpr std::uint32_t no_region = std::numeric_limits<std::uint32_t>::max();

    /// A region that holds one of `exits`, or borders another area, is never in a dead end.
    DeadEnds(const CellMap& cells, const Components& numbers, std::span<const BoxRef> exits);

    /// For a region in a dead end, returns the one neighbour through which all routes leave it; otherwise `no_region`.
    [[nodiscard]] std::uint32_t exit_of(std::uint32_t region) const { return exits_[region]; }
    [[nodiscard]] std::size_t heap_bytes() const { return detail::heap_bytes(exits_); }

private:
    std::vector<std::uint32_t> exits_;
};

}  // namespace nav::detail
