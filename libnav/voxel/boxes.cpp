#include "voxel/boxes.h"

#include <bit>

namespace nav::detail {
namespace {

/// The bits that all rows from (y0, z0) up to (y1, z1) have.
std::uint64_t common_bits(const TileBits& bits, int y0, int y1, int z0, int z1) {
    std::uint64_t common = ~std::uint64_t{0};
    for (int z = z0; z < z1; ++z) {
        for (int y = y0; y < y1; ++y) common &= bits.row(y, z);
    }
    return common;
}

/// The first bit of each aligned run of `Size` set bits.
template <int Size>
std::uint64_t aligned_runs(std::uint64_t row) {
    for (int width = 1; width < Size; width *= 2) row &= row >> width;
    return row & ~std::uint64_t{0} / bit_run(0, Size);
}

/// `common` is what the box's rows have in common, so growing along x needs no look at them.
VoxelBox grow(const TileBits& free, VoxelBox box, std::uint64_t common) {
    auto& [x0, y0, z0] = box.lo;
    auto& [x1, y1, z1] = box.hi;
    std::uint64_t span = bit_run(x0, x1);
    const auto fits = [&](std::uint64_t layer) {
        if ((layer & span) != span) return false;
        common &= layer;
        return true;
    };
    // A side that is stopped stays stopped, since the face it would push only gets larger.
    bool down = y0 > 0;
    bool up = y1 < tile_size;
    bool back = z0 > 0;
    bool front = z1 < tile_size;
    while (down || up || back || front) {
        span |= (span << 1 | span >> 1) & common;
        up = up && fits(common_bits(free, y1, y1 + 1, z0, z1)) && ++y1 < tile_size;
        down = down && fits(common_bits(free, y0 - 1, y0, z0, z1)) && --y0 > 0;
        front = front && fits(common_bits(free, y0, y1, z1, z1 + 1)) && ++z1 < tile_size;
        back = back && fits(common_bits(free, y0, y1, z0 - 1, z0)) && --z0 > 0;
    }
    x1 = x0 + std::countr_one(common >> x0);
    x0 = x1 - std::countl_one(common << (tile_size - x1));
    return box;
}

template <int Size>
void take_cubes(TileBits& free, std::vector<TileBox>& boxes) {
    for (int z = 0; z < tile_size; z += Size) {
        for (int y = 0; y < tile_size; y += Size) {
            // Two opposite rows rule out most places at a glance.
            while (aligned_runs<Size>(free.row(y, z) & free.row(y + Size - 1, z + Size - 1)) != 0) {
                const std::uint64_t common = common_bits(free, y, y + Size, z, z + Size);
                const std::uint64_t starts = aligned_runs<Size>(common);
                if (starts == 0) break;
                const VoxelBox box = grow(free, VoxelBox::cube({std::countr_zero(starts), y, z}, Size), common);
                free.clear(box);
                boxes.push_back(TileBox::from(box));
            }
        }
    }
    if constexpr (Size > 1) take_cubes<Size / 2>(free, boxes);
}

/// Appends what is left of `box` without `hole`.
void subtract(VoxelBox box, const VoxelBox& hole, std::vector<VoxelBox>& rest) {
    if (!box.overlaps(hole)) {
        rest.push_back(box);
        return;
    }
    for (int axis = 0; axis < 3; ++axis) {
        if (box.lo[axis] < hole.lo[axis]) {
            rest.emplace_back(box).hi[axis] = hole.lo[axis];
            box.lo[axis] = hole.lo[axis];
        }
        if (box.hi[axis] > hole.hi[axis]) {
            rest.emplace_back(box).lo[axis] = hole.hi[axis];
            box.hi[axis] = hole.hi[axis];
        }
    }
}

bool make_one_box(const VoxelBox& a, const VoxelBox& b) {
    int alike = 0;
    for (int axis = 0; axis < 3; ++axis) alike += a.lo[axis] == b.lo[axis] && a.hi[axis] == b.hi[axis] ? 1 : 0;
    return alike == 2 && a.shares_face(b);
}

}  // namespace

std::vector<TileBox> merge_into_boxes(TileBits& free) {
    std::vector<TileBox> boxes;
    boxes.reserve(512);
    take_cubes<tile_size / 2>(free, boxes);
    return boxes;
}

std::vector<VoxelBox> disjoint_cover(const std::vector<VoxelBox>& boxes) {
    std::vector<VoxelBox> cover;
    for (const VoxelBox& box : boxes) {
        if (box.empty()) continue;
        std::vector<VoxelBox> pieces{box};
        for (const VoxelBox& taken : cover) {
            if (!taken.overlaps(box)) continue;
            std::vector<VoxelBox> rest;
            for (const VoxelBox& piece : pieces) subtract(piece, taken, rest);
            pieces = std::move(rest);
        }
        for (VoxelBox piece : pieces) {
            while (true) {
                const auto mate =
                    std::ranges::find_if(cover, [&](const VoxelBox& b) { return make_one_box(b, piece); });
                if (mate == cover.end()) break;
                piece = piece.joined(*mate);
                cover.erase(mate);
            }
            cover.push_back(piece);
        }
    }
    return cover;
}

}  // namespace nav::detail
