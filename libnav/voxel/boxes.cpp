#include "voxel/boxes.h"

#include <bit>

#include "base/failure.h"

namespace nav::detail {
namespace {

/// Returns the bits that are set in every row from (y0, z0) up to (y1, z1).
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

/// Pushes each side of the box out by `Step` layers in turn, while it can. `common` holds the bits that all the box's
/// rows have set, so growing along x need not read the rows.
template <int Step>
void grow_in_steps(const TileBits& free, VoxelBox& box, std::uint64_t& span, std::uint64_t& common) {
    int y0 = box.lo[1];
    int y1 = box.hi[1];
    int z0 = box.lo[2];
    int z1 = box.hi[2];
    const auto fits = [&](std::uint64_t layers) {
        if ((layers & span) != span) return false;
        common &= layers;
        return true;
    };
    // A side that is stopped stays stopped, since the face it would push only gets larger.
    for (bool up = true, down = true, front = true, back = true; up || down || front || back;) {
        for (int i = 0; i < Step; ++i) span |= (span << 1 | span >> 1) & common;
        up = up && y1 + Step <= tile_size && fits(common_bits(free, y1, y1 + Step, z0, z1));
        if (up) y1 += Step;
        down = down && y0 >= Step && fits(common_bits(free, y0 - Step, y0, z0, z1));
        if (down) y0 -= Step;
        front = front && z1 + Step <= tile_size && fits(common_bits(free, y0, y1, z1, z1 + Step));
        if (front) z1 += Step;
        back = back && z0 >= Step && fits(common_bits(free, y0, y1, z0 - Step, z0));
        if (back) z0 -= Step;
    }
    box = {{box.lo[0], y0, z0}, {box.hi[0], y1, z1}};
}

template <int Size>
VoxelBox grow(const TileBits& free, VoxelBox box, std::uint64_t common) {
    std::uint64_t span = bit_run(box.lo[0], box.hi[0]);
    if constexpr (Size >= 8) grow_in_steps<4>(free, box, span, common);
    grow_in_steps<1>(free, box, span, common);
    box.hi[0] = box.lo[0] + std::countr_one(common >> box.lo[0]);
    box.lo[0] = box.hi[0] - std::countl_one(common << (tile_size - box.hi[0]));
    return box;
}

/// Bit y of word z is clear when row (y, z) is known to have no bit left.
using LiveRows = std::array<std::uint64_t, tile_size>;

template <int Size>
void take_cubes_at(TileBits& free, int y, int z, std::vector<TileBox>& boxes) {
    // Testing two opposite rows first rules out most places cheaply.
    while (aligned_runs<Size>(free.row(y, z) & free.row(y + Size - 1, z + Size - 1)) != 0) {
        const std::uint64_t common = common_bits(free, y, y + Size, z, z + Size);
        const std::uint64_t starts = aligned_runs<Size>(common);
        if (starts == 0) break;
        const VoxelBox box = grow<Size>(free, VoxelBox::cube({std::countr_zero(starts), y, z}, Size), common);
        free.clear(box);
        boxes.push_back(TileBox::from(box));
    }
}

/// The large cubes leave most rows empty. Noting those, eight at a time, lets the passes for small cubes skip them.
void update_live_rows(const TileBits& free, LiveRows& live) {
    for (int z = 0; z < tile_size; ++z) {
        if (live[z] == 0) continue;
        live[z] = 0;
        for (int y = 0; y < tile_size; y += 8) {
            std::uint64_t any = 0;
            for (int i = 0; i < 8; ++i) any |= free.row(y + i, z);
            live[z] |= static_cast<std::uint64_t>(any != 0 ? 255 : 0) << y;
        }
    }
}

template <int Size>
void take_cubes(TileBits& free, LiveRows& live, std::vector<TileBox>& boxes) {
    if constexpr (Size <= 2) update_live_rows(free, live);
    for (int z = 0; z < tile_size; z += Size) {
        for (std::uint64_t rows = aligned_runs<Size>(live[z] & live[z + Size - 1]); rows != 0; rows &= rows - 1) {
            take_cubes_at<Size>(free, std::countr_zero(rows), z, boxes);
        }
    }
    if constexpr (Size > 1) take_cubes<Size / 2>(free, live, boxes);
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
    LiveRows live;
    live.fill(~std::uint64_t{0});
    take_cubes<tile_size / 2>(free, live, boxes);
    return boxes;
}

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

std::vector<VoxelBox> disjoint_cover(const std::vector<VoxelBox>& boxes) {
    // When n slabs cross one another, the number of pieces grows with the cube of n.
    constexpr std::size_t cut_limit = 8192;
    std::size_t cuts = 0;
    std::vector<VoxelBox> cover;
    for (const VoxelBox& box : boxes) {
        if (box.empty()) continue;
        std::vector<VoxelBox> pieces{box};
        for (const VoxelBox& taken : cover) {
            if (!taken.overlaps(box)) continue;
            std::vector<VoxelBox> rest;
            for (const VoxelBox& piece : pieces) subtract(piece, taken, rest);
            cuts += rest.size() - std::min(rest.size(), pieces.size());
            if (cuts > cut_limit)
                fail(ErrorCode::limit_exceeded, "overlapping volumes cut one another into more than {} further pieces",
                     cut_limit);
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
