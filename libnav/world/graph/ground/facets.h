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
    /// The columns that have the floor, with a byte for each row.
    std::uint64_t columns = 0;

    /// The point counts from the corner of the stack.
    [[nodiscard]] double height_at(double x, double across) const { return height + gain[0] * x + gain[1] * across; }
    [[nodiscard]] bool continues_level(const Facet& before) const {
        return height == before.height && low == before.low && high == before.high && !slopes && !before.slopes;
    }
    /// Whether the floor is in all of a rectangle of columns, which count from the block's corner. Both corners are in
    /// it.
    [[nodiscard]] bool covers(const std::array<int, 2>& first, const std::array<int, 2>& last) const {
        const std::uint64_t wanted =
            bit_run(first[0], last[0] + 1) * 0x0101010101010101 & bit_run(size * first[1], size * (last[1] + 1));
        return (columns & wanted) == wanted;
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

    /// Returns those of the block that holds a column, with one for each storey at most.
    [[nodiscard]] std::span<const Facet> at(int x, int row) const {
        const Block& block = blocks_[(row >> Facet::shift) * blocks_in_a_row + (x >> Facet::shift)];
        return {facets_.data() + block.first, block.count};
    }
    [[nodiscard]] std::size_t heap_bytes() const { return detail::heap_bytes(facets_); }

private:
    /// Blocks with equal facets share them, as those of a level floor do.
    struct Block {
        std::uint16_t first = 0;
        std::uint16_t count = 0;
    };

    Block stored(std::span<const Facet> facets);

    std::array<Block, std::size_t{blocks_in_a_row} * blocks_in_a_row> blocks_{};
    std::vector<Facet> facets_;
};

}  // namespace nav::detail
