#include "voxel/tile_bits.h"

#include <bit>
#include <vector>

namespace nav::detail {

TileBits& TileBits::operator|=(const TileBits& other) {
    for (int i = 0; i < row_count; ++i) rows_[i] |= other.rows_[i];
    return *this;
}

TileBits& TileBits::operator&=(const TileBits& other) {
    for (int i = 0; i < row_count; ++i) rows_[i] &= other.rows_[i];
    return *this;
}

void TileBits::flood(const TileBits& within) {
    std::vector<int> waiting;
    const auto reach = [&](int row, std::uint64_t bits) {
        bits &= within.rows_[row] & ~rows_[row];
        if (bits == 0) return;
        rows_[row] |= bits;
        waiting.push_back(row);
    };
    for (int row = 0; row < row_count; ++row) {
        if (rows_[row] != 0) waiting.push_back(row);
    }
    for (std::size_t done = 0; done < waiting.size();) {
        const int row = waiting[done++];
        std::uint64_t& bits = rows_[row];
        for (std::uint64_t before = 0; bits != before;) {
            before = bits;
            bits |= (bits << 1 | bits >> 1) & within.rows_[row];
        }
        if (row % tile_size > 0) reach(row - 1, bits);
        if (row % tile_size < tile_size - 1) reach(row + 1, bits);
        if (row >= tile_size) reach(row - tile_size, bits);
        if (row < row_count - tile_size) reach(row + tile_size, bits);
    }
}

bool TileBits::has_all(const VoxelBox& box) const {
    const std::uint64_t mask = bit_run(box.lo[0], box.hi[0]);
    for (int z = box.lo[2]; z < box.hi[2]; ++z) {
        for (int y = box.lo[1]; y < box.hi[1]; ++y) {
            if ((row(y, z) & mask) != mask) return false;
        }
    }
    return true;
}

std::uint32_t TileBits::count() const {
    std::uint32_t total = 0;
    for (int i = 0; i < row_count; i += 4) {
        total += std::popcount(rows_[i]) + std::popcount(rows_[i + 1]) + std::popcount(rows_[i + 2]) +
                 std::popcount(rows_[i + 3]);
    }
    return total;
}

VoxelBox TileBits::hull() const {
    VoxelBox box;
    for (int number = 0; number < row_count; ++number) {
        const std::uint64_t word = rows_[number];
        if (word == 0) continue;
        const int y = number % tile_size;
        const int z = number / tile_size;
        box = box.joined({{std::countr_zero(word), y, z}, {tile_size - std::countl_zero(word), y + 1, z + 1}});
    }
    return box;
}

}  // namespace nav::detail
