#include "voxel/portals.h"

#include <bit>
#include <limits>

namespace nav::detail {
namespace {

/// Above this many pairs, drawing one side into a grid is cheaper than trying them all.
constexpr std::size_t crowded_pairs = 4096;

void match_by_grid(std::span<const BoxFace> low, std::span<const BoxFace> high, std::vector<BoxPair>& pairs) {
    constexpr std::uint32_t nothing = std::numeric_limits<std::uint32_t>::max();
    std::vector<std::uint32_t> grid(TileBits::row_count, nothing);
    for (std::uint32_t i = 0; i < high.size(); ++i) {
        for (int v = high[i].v0; v < high[i].v1; ++v) {
            for (int u = high[i].u0; u < high[i].u1; ++u) grid[v * tile_size + u] = i;
        }
    }
    for (const BoxFace& face : low) {
        for (int v = face.v0; v < face.v1; ++v) {
            for (int u = face.u0; u < face.u1;) {
                const std::uint32_t found = grid[v * tile_size + u];
                if (found == nothing) {
                    ++u;
                    continue;
                }
                const BoxFace& other = high[found];
                if (v == face.v0 || v == other.v0) pairs.push_back({face.box, other.box});
                u = other.u1;
            }
        }
    }
}

/// Four comparisons in one subtraction: a byte keeps its top bit when it does not have to borrow.
bool faces_overlap(const BoxFace& a, const BoxFace& b) {
    const auto ends = [](const BoxFace& f) { return static_cast<std::uint32_t>(f.u1 | f.v1 << 8); };
    const auto starts = [](const BoxFace& f) { return static_cast<std::uint32_t>(f.u0 | f.v0 << 8); };
    const std::uint32_t gaps = (ends(a) | ends(b) << 16) + 0x7f7f7f7f - (starts(b) | starts(a) << 16);
    return (gaps & 0x80808080) == 0x80808080;
}

/// The faces on one side of boxes, sorted by plane.
class FacesByPlane {
public:
    void fill(std::span<const TileBox> boxes, int axis, bool upper) {
        const auto plane_of = [&](const TileBox& box) { return upper ? box.hi[axis] : box.lo[axis]; };
        first_.fill(0);
        for (const TileBox& box : boxes) ++first_[plane_of(box) + 2];
        for (std::size_t i = 1; i < first_.size(); ++i) first_[i] += first_[i - 1];
        faces_.resize(boxes.size());
        for (std::uint32_t i = 0; i < boxes.size(); ++i) {
            faces_[first_[plane_of(boxes[i]) + 1]++] = BoxFace::of(boxes[i], axis, i);
        }
    }

    [[nodiscard]] std::span<const BoxFace> in(int plane) const {
        return std::span(faces_).subspan(first_[plane], first_[plane + 1] - first_[plane]);
    }

private:
    std::array<std::uint32_t, tile_size + 3> first_{};
    std::vector<BoxFace> faces_;
};

}  // namespace

void match_faces(std::span<const BoxFace> low, std::span<const BoxFace> high, std::vector<BoxPair>& pairs) {
    if (low.size() * high.size() > crowded_pairs) {
        match_by_grid(low, high, pairs);
        return;
    }
    // Whether two faces overlap is a coin toss to the branch predictor, so every pair is written and only kept if so.
    std::size_t count = pairs.size();
    pairs.resize(count + low.size() * high.size());
    for (const BoxFace face : low) {
        for (const BoxFace other : high) {
            pairs[count] = {face.box, other.box};
            count += faces_overlap(face, other) ? 1 : 0;
        }
    }
    pairs.resize(count);
}

std::vector<BoxPair> find_portals(std::span<const TileBox> boxes) {
    std::vector<BoxPair> pairs;
    pairs.reserve(boxes.size() * 5);
    FacesByPlane ending;
    FacesByPlane starting;
    for (int axis = 0; axis < 3; ++axis) {
        ending.fill(boxes, axis, true);
        starting.fill(boxes, axis, false);
        for (int plane = 1; plane < tile_size; ++plane) {
            if (!ending.in(plane).empty()) match_faces(ending.in(plane), starting.in(plane), pairs);
        }
    }
    return pairs;
}

}  // namespace nav::detail
