#pragma once

#include "world/graph/ground/stack_bands.h"

namespace nav::detail {

/// A block of columns in which one floor is level, or is nearly one plane. In each column that has the floor, all
/// between two planes around it is in the band. So a line can cross the block in one stride.
struct Facet {
    static constexpr int shift = 3;
    static constexpr int size = 1 << shift;

    /// The floor's height at the corner of the stack, and what it gains for each column and for each row.
    double height = 0;
    std::array<float, 2> gain{};
    /// The two planes, from the floor.
    float low = 0;
    float high = 0;
    bool slopes = false;
    /// The blocks of its stack that have the same level facet, with a byte for each row of them. It is 0 on a slope.
    std::uint64_t level_blocks = 0;

    /// The point counts from the corner of the stack.
    [[nodiscard]] double height_at(double x, double across) const { return height + gain[0] * x + gain[1] * across; }
    [[nodiscard]] bool continues_level(const Facet& before) const {
        return !slopes && !before.slopes && height == before.height && low == before.low && high == before.high;
    }
    /// Returns a voxel that is in the band of one of its columns.
    [[nodiscard]] std::int32_t level_in(int x, int row) const {
        return floor_to_lattice(height_at(x + 0.5, row + 0.5) + (low + high) / 2);
    }

    friend bool operator==(const Facet&, const Facet&) = default;
};

/// The facets of a stack. Blocks that hold a step or a sharp crease have none.
class Facets {
public:
    static constexpr int blocks_in_a_row = tile_size / Facet::size;

    explicit Facets(const StackBands& bands);

    /// Returns the number of the block that holds a column.
    static int block_of(int x, int row) { return (row >> Facet::shift) * blocks_in_a_row + (x >> Facet::shift); }
    /// Returns those of a block, with one for each storey at most.
    [[nodiscard]] std::span<const Facet> in(int block) const {
        return {facets_.data() + blocks_[block].first, blocks_[block].count};
    }
    [[nodiscard]] std::size_t heap_bytes() const { return detail::heap_bytes(facets_); }

private:
    /// Blocks with equal facets share them, as those of a level floor do.
    struct Block {
        std::uint16_t first = 0;
        std::uint16_t count = 0;
    };

    Block stored(std::span<const Facet> facets);
    void find_level_blocks();

    std::array<Block, std::size_t{blocks_in_a_row} * blocks_in_a_row> blocks_{};
    std::vector<Facet> facets_;
};

}  // namespace nav::detail
