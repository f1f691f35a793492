#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/narrow_numbers.h"
#include "voxel/boxes.h"

namespace nav::detail {

/// Two boxes that share part of a face.
struct BoxPair {
    std::uint32_t low = 0;
    std::uint32_t high = 0;
};

/// A box's face, as a rectangle in a plane of 64 x 64 voxels.
struct BoxFace {
    std::uint8_t u0 = 0;
    std::uint8_t v0 = 0;
    std::uint8_t u1 = 0;
    std::uint8_t v1 = 0;
    std::uint32_t box = 0;

    static BoxFace of(const TileBox& shape, int axis, std::uint32_t box) {
        const int u = axis == 0 ? 1 : 0;
        const int v = axis == 2 ? 1 : 2;
        return {shape.lo[u], shape.lo[v], shape.hi[u], shape.hi[v], box};
    }
};

/// Appends the positions of each two faces that overlap, from the low and the high side of one plane. The time does not
/// become quadratic in a plane with many faces.
void match_faces(std::span<const BoxFace> low, std::span<const BoxFace> high, std::vector<BoxPair>& pairs);

/// The neighbours of each box of a tile: the boxes with which it shares part of a face.
struct Adjacency {
    std::vector<std::uint32_t> first;  ///< Each box's first entry in `neighbours`, then the total.
    std::vector<std::uint32_t> neighbours;

    [[nodiscard]] std::span<const std::uint32_t> of(std::uint32_t box) const {
        return {neighbours.data() + first[box], neighbours.data() + first[box + 1]};
    }
};

/// An `Adjacency` in half the memory, for keeping.
struct Portals {
    Portals() = default;
    explicit Portals(const Adjacency& adjacency) : first(adjacency.first), neighbours(adjacency.neighbours) {}

    NarrowNumbers first;
    NarrowNumbers neighbours;

    [[nodiscard]] NarrowSpan of(std::uint32_t box) const {
        return neighbours.all().first(first[box + 1]).subspan(first[box]);
    }
    [[nodiscard]] std::size_t heap_bytes() const { return first.heap_bytes() + neighbours.heap_bytes(); }
};

/// Finding portals with bit sets is several times faster than sorting faces into planes, but takes quadratic time.
constexpr std::size_t most_boxes_for_bit_sets = 4096;

/// With up to `most_boxes_for_bit_sets` boxes, each box's neighbours are sorted, and include any box that overlaps it.
Adjacency find_portals(std::span<const TileBox> boxes);

}  // namespace nav::detail
