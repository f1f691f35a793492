#pragma once

#include <span>
#include <vector>

#include "nav/travel.h"
#include "world/graph/place.h"

namespace nav::detail {

/// One direction of a link that is switched on and has both ends in free space.
struct Jump {
    /// A position in the index's links, and whether this is the way back from its `to`.
    std::uint32_t link = 0;
    bool back = false;
    Place from;
    Place to;
    double cost = 0;  ///< In lattice units.
};

/// The links of one snapshot, tied to its boxes.
class Jumps {
public:
    Jumps() = default;
    Jumps(const CellMap& cells, std::span<const Link> links, const std::vector<bool>& enabled, double voxel_size);

    /// In the order of the links. Jumps are numbered by their places here.
    [[nodiscard]] std::span<const Jump> all() const { return jumps_; }
    /// The numbers, ascending, of those that start or that end in a box.
    [[nodiscard]] std::span<const std::uint32_t> leaving(const BoxRef& box) const;
    [[nodiscard]] std::span<const std::uint32_t> entering(const BoxRef& box) const;
    /// The same for all boxes of a region, by box.
    [[nodiscard]] std::span<const std::uint32_t> leaving(const Cell& cell, Slot slot, std::uint32_t region) const;
    [[nodiscard]] std::span<const std::uint32_t> entering(const Cell& cell, Slot slot, std::uint32_t region) const;

    [[nodiscard]] std::size_t heap_bytes() const;

private:
    using End = Place Jump::*;

    [[nodiscard]] std::span<const std::uint32_t> at(End end, Slot slot,
                                                    std::pair<std::uint32_t, std::uint32_t> boxes) const;

    std::vector<Jump> jumps_;
    std::vector<std::uint32_t> by_source_;
    std::vector<std::uint32_t> by_destination_;
};

}  // namespace nav::detail
