#pragma once

#include <array>
#include <cstdint>

#include "geometry/lattice.h"

namespace nav::detail {

/// A tile's voxels, counted from its corner.
constexpr VoxelBox whole_tile{{0, 0, 0}, {tile_size, tile_size, tile_size}};

/// Returns a mask of the bits from `from` up to, but not including, `to`. It needs 0 <= from < to <= 64.
constexpr std::uint64_t bit_run(int from, int to) {
    return (~std::uint64_t{0} >> (64 - (to - from))) << from;
}

/// One bit for each voxel of a tile, and one word for each row along x. Boxes are relative to the tile and inside it.
class TileBits {
public:
    static constexpr int row_count = tile_size * tile_size;

    std::uint64_t& row(int y, int z) { return rows_[z * tile_size + y]; }
    [[nodiscard]] const std::uint64_t& row(int y, int z) const { return rows_[z * tile_size + y]; }
    /// Row (y, z) is number z * 64 + y.
    std::array<std::uint64_t, row_count>& rows() { return rows_; }
    [[nodiscard]] const std::array<std::uint64_t, row_count>& rows() const { return rows_; }

    [[nodiscard]] bool test(const Voxel& v) const { return (row(v[1], v[2]) >> v[0] & 1) != 0; }
    void set(const Voxel& v) { row(v[1], v[2]) |= std::uint64_t{1} << v[0]; }

    void set(const VoxelBox& box) {
        change(box, [](std::uint64_t& word, std::uint64_t mask) { word |= mask; });
    }
    void clear(const VoxelBox& box) {
        change(box, [](std::uint64_t& word, std::uint64_t mask) { word &= ~mask; });
    }
    void flip(const VoxelBox& box) {
        change(box, [](std::uint64_t& word, std::uint64_t mask) { word ^= mask; });
    }

    TileBits& operator|=(const TileBits& other);
    TileBits& operator&=(const TileBits& other);
    /// The box must not be empty.
    [[nodiscard]] bool has_all(const VoxelBox& box) const;
    [[nodiscard]] std::uint32_t count() const;
    /// The box around the set bits.
    [[nodiscard]] VoxelBox hull() const;
    /// Sets every bit of `within` that a chain of faces joins to a set bit. All set bits must be in `within`.
    void flood(const TileBits& within);

    friend bool operator==(const TileBits&, const TileBits&) = default;

private:
    template <class Change>
    void change(VoxelBox box, Change apply) {
        if (box.empty()) return;
        const std::uint64_t mask = bit_run(box.lo[0], box.hi[0]);
        for (int z = box.lo[2]; z < box.hi[2]; ++z) {
            for (int y = box.lo[1]; y < box.hi[1]; ++y) apply(row(y, z), mask);
        }
    }

    std::array<std::uint64_t, row_count> rows_{};
};

}  // namespace nav::detail
