#pragma once

#include <cstdint>

#include "geometry/lattice.h"

namespace nav::detail {

/// Moves bit i of a 21-bit number to bit 3 i.
constexpr std::uint64_t spread_bits(std::uint64_t v) {
    v &= 0x1fffff;
    v = (v | v << 32) & 0x001f00000000ffff;
    v = (v | v << 16) & 0x001f0000ff0000ff;
    v = (v | v << 8) & 0x100f00f00f00f00f;
    v = (v | v << 4) & 0x10c30c30c30c30c3;
    return (v | v << 2) & 0x1249249249249249;
}

/// The reverse of `spread_bits`; it ignores the bits in between.
constexpr std::int32_t gather_bits(std::uint64_t v) {
    v &= 0x1249249249249249;
    v = (v | v >> 2) & 0x10c30c30c30c30c3;
    v = (v | v >> 4) & 0x100f00f00f00f00f;
    v = (v | v >> 8) & 0x001f0000ff0000ff;
    v = (v | v >> 16) & 0x001f00000000ffff;
    return static_cast<std::int32_t>((v | v >> 32) & 0x1fffff);
}

/// Interleaves three coordinates from 0 to 2^21 - 1, x in the lowest bit.
constexpr std::uint64_t morton_code(const Voxel& v) {
    return spread_bits(v[0]) | spread_bits(v[1]) << 1 | spread_bits(v[2]) << 2;
}
constexpr Voxel morton_position(std::uint64_t code) {
    return {gather_bits(code), gather_bits(code >> 1), gather_bits(code >> 2)};
}

/// The octree's root is the whole lattice: a cube of 2^root_shift voxels around the origin.
constexpr int root_shift = 27;
constexpr Voxel root_origin{-voxel_limit, -voxel_limit, -voxel_limit};

/// The Morton code of the tile that holds `v`, counted from the root's corner.
constexpr std::uint64_t tile_code(const Voxel& v) {
    return morton_code(
        {(v[0] + voxel_limit) >> tile_shift, (v[1] + voxel_limit) >> tile_shift, (v[2] + voxel_limit) >> tile_shift});
}
constexpr Voxel tile_origin(std::uint64_t code) {
    const Voxel t = morton_position(code);
    return {t[0] * tile_size - voxel_limit, t[1] * tile_size - voxel_limit, t[2] * tile_size - voxel_limit};
}

/// How many tile codes a node of 2^shift voxels a side spans.
constexpr std::uint64_t codes_in_node(int shift) {
    return std::uint64_t{1} << (3 * (shift - tile_shift));
}

/// The corner of child `octant` (x in its lowest bit) of the node of 2^shift voxels at `origin`.
constexpr Voxel octant_origin(const Voxel& origin, int shift, int octant) {
    const std::int32_t half = 1 << (shift - 1);
    return {origin[0] + (octant & 1) * half, origin[1] + (octant >> 1 & 1) * half, origin[2] + (octant >> 2) * half};
}

}  // namespace nav::detail
