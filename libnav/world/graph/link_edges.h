#pragma once

#include <span>
#include <vector>

#include "nav/travel.h"
#include "world/graph/place.h"

namespace nav::detail {

struct WorldState;

/// One direction of a link that is enabled and has both ends in free space.
struct LinkEdge {
    /// A position in the world's links, and whether this edge runs from the link's `to` back to its `from`.
    std::uint32_t link = 0;
    bool back = false;
    Place from;
    Place to;
    double cost = 0;  ///< The cost is in lattice units.
    /// The core boxes on which the boxes of the two ends hang.
    BoxRef from_anchor;
    BoxRef to_anchor;
    AreaId from_area = 0;
    AreaId to_area = 0;
    bool needs_ability = false;
    /// For a walker's drop or jump, its link in a loaded chunk. `link` then counts on beyond the world's links.
    const Link* leap = nullptr;
};

/// The graph edges that one snapshot's links make between its boxes.
class LinkEdges {
public:
    LinkEdges() = default;
    /// Reads all of `world` but its edges.
    explicit LinkEdges(const WorldState& world);

    /// The edges are in the order of the links, and an edge's number is its position here.
    [[nodiscard]] std::span<const LinkEdge> all() const { return edges_; }
    /// These return the sorted numbers of the edges that start, or that end, in a core box or in the slivers
    /// that hang on it.
    [[nodiscard]] std::span<const std::uint32_t> leaving(const BoxRef& box) const;
    [[nodiscard]] std::span<const std::uint32_t> entering(const BoxRef& box) const;
    /// These do the same for all boxes of a region, in the order of the boxes.
    [[nodiscard]] std::span<const std::uint32_t> leaving(const Cell& cell, Slot slot, std::uint32_t region) const;
    [[nodiscard]] std::span<const std::uint32_t> entering(const Cell& cell, Slot slot, std::uint32_t region) const;
    /// The same for a whole cell.
    [[nodiscard]] std::span<const std::uint32_t> leaving(Slot slot) const;

    [[nodiscard]] std::size_t heap_bytes() const;

private:
    using End = BoxRef LinkEdge::*;

    [[nodiscard]] std::span<const std::uint32_t> at(End end, Slot slot,
                                                    std::pair<std::uint32_t, std::uint32_t> boxes) const;

    std::vector<LinkEdge> edges_;
    std::vector<std::uint32_t> by_source_;
    std::vector<std::uint32_t> by_destination_;
};

}  // namespace nav::detail
