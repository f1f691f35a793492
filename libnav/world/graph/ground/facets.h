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
    /// Whether every column of the block has the floor.
    bool is_whole = false;

    /// The point counts from the corner of the stack.
    [[nodiscard]] double height_at(double x, double across) const { return height + gain[0] * x + gain[1] * across; }
    [[nodiscard]] bool continues_level(const Facet& before) const {
        return height == before.height && low == before.low && high == before.high && !slopes && !before.slopes;
    }
    /// Returns a voxel that is in the band of one of its columns.
    [[nodiscard]] std::int32_t level_in(int x, int row) const {
        return floor_to_lattice(height_at(x + 0.5, row + 0.5) + (low + high) / 2);
    }
};

/// The facets of a stack. Blocks that hold a step or a sharp crease have none.
class Facets {
public:
    static constexpr int blocks_in_a_row = tile_size / Facet::size;

    explicit Facets(const StackBands& bands);

    /// Returns those of the block that holds a column, with one for each storey at most.
    [[nodiscard]] std::span<const Facet> at(int x, int row) const {
        const int block = (row >> Facet::shift) * blocks_in_a_row + (x >> Facet::shift);
        return {facets_.data() + first_[block], facets_.data() + first_[block + 1]};
    }
    [[nodiscard]] std::size_t heap_bytes() const { return detail::heap_bytes(facets_); }

private:
    /// Each block's first facet, then the total.
    std::array<std::uint32_t, blocks_in_a_row * blocks_in_a_row + 1> first_{};
    std::vector<Facet> facets_;
};

}  // namespace nav::detail
