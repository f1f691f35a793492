#include "voxel/tile_bits.h"

#include <bit>

namespace nav::detail {

TileBits& TileBits::operator|=(const TileBits& other) {
    for (int i = 0; i < row_count; ++i) rows_[i] |= other.rows_[i];
    return *this;
}

TileBits& TileBits::operator&=(const TileBits& other) {
    for (int i = 0; i < row_count; ++i) rows_[i] &= other.rows_[i];
    return *this;
}

std::uint32_t TileBits::count() const {
    std::uint32_t total = 0;
    for (int i = 0; i < row_count; i += 4) {
        total += std::popcount(rows_[i]) + std::popcount(rows_[i + 1]) + std::popcount(rows_[i + 2]) +
                 std::popcount(rows_[i + 3]);
    }
    return total;
}

}  // namespace nav::detail
