#pragma once

#include <array>
#include <cstdint>
#include <utility>
#include <vector>

namespace nav::detail {

struct Tile;

/// The routes across one region, worked out ahead for the hierarchical search. Faces are numbered 2 * axis, plus 1 for
/// the upper one. For each pair of its tile's faces, it has by how many voxels the way between the middles of the
/// region's openings there is longer than a straight line. That depends on no other tile, so it can be baked.
struct RegionRoutes {
    static constexpr std::size_t face_pairs = 15;

    std::uint32_t region = 0;
    std::array<std::uint16_t, face_pairs> detours{};

    static int pair_of(int face, int other) {
        if (face < other) std::swap(face, other);
        return face * (face - 1) / 2 + other;
    }
};

/// For the regions that have any detour, in order.
std::vector<RegionRoutes> find_routes(const Tile& tile);

}  // namespace nav::detail
