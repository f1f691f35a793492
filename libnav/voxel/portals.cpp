#include "voxel/portals.h"

#include <bit>
#include <limits>
#include <numeric>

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
    for (std::uint32_t i = 0; i < low.size(); ++i) {
        const BoxFace& face = low[i];
        for (int v = face.v0; v < face.v1; ++v) {
            for (int u = face.u0; u < face.u1;) {
                const std::uint32_t found = grid[v * tile_size + u];
                if (found == nothing) {
                    ++u;
                    continue;
                }
                const BoxFace& other = high[found];
                if (v == face.v0 || v == other.v0) pairs.push_back({i, found});
                u = other.u1;
            }
        }
    }
}

/// This makes four comparisons in one subtraction: a byte keeps its top bit when it does not have to borrow.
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

std::vector<BoxPair> pairs_by_planes(std::span<const TileBox> boxes) {
    std::vector<BoxPair> pairs;
    FacesByPlane ending;
    FacesByPlane starting;
    for (int axis = 0; axis < 3; ++axis) {
        ending.fill(boxes, axis, true);
        starting.fill(boxes, axis, false);
        for (int plane = 1; plane < tile_size; ++plane) {
            const std::size_t first = pairs.size();
            match_faces(ending.in(plane), starting.in(plane), pairs);
            for (BoxPair& pair : std::span(pairs).subspan(first)) {
                pair = {ending.in(plane)[pair.low].box, starting.in(plane)[pair.high].box};
            }
        }
    }
    return pairs;
}

/// For each axis and plane, the set of boxes that start below it and the set that end below it, a bit for each box.
class BoxSets {
public:
    explicit BoxSets(std::span<const TileBox> boxes) : words_((boxes.size() + 63) / 64), bits_(6 * planes * words_) {
        for (std::size_t i = 0; i < boxes.size(); ++i) {
            for (int axis = 0; axis < 3; ++axis) {
                bits_[place(axis, boxes[i].lo[axis] + 1) + i / 64] |= std::uint64_t{1} << (i % 64);
                bits_[place(3 + axis, boxes[i].hi[axis] + 1) + i / 64] |= std::uint64_t{1} << (i % 64);
            }
        }
        for (int table = 0; table < 6; ++table) {
            for (std::size_t word = 0; word < words_; ++word) {
                std::uint64_t so_far = 0;
                for (int plane = 0; plane < planes; ++plane) {
                    std::uint64_t& bits = bits_[place(table, plane) + word];
                    so_far |= bits;
                    bits = so_far;
                }
            }
        }
    }

    /// Sets the bits in `found` of `box` and its neighbours: the boxes that touch it along all three axes and overlap
    /// it along two.
    void touching(const TileBox& box, std::size_t wanted_words, std::uint64_t* found) const {
        const std::size_t words = words_;
        std::array<const std::uint64_t*, 3> starts{};
        std::array<const std::uint64_t*, 3> ends{};
        for (int axis = 0; axis < 3; ++axis) {
            starts[axis] = &bits_[place(axis, box.hi[axis])];
            ends[axis] = &bits_[place(3 + axis, box.lo[axis])];
        }
        for (std::size_t i = 0; i < wanted_words; ++i) {
            const auto touch = [&](int axis) { return starts[axis][i + words] & ~ends[axis][i]; };
            const auto overlap = [&](int axis) { return starts[axis][i] & ~ends[axis][i + words]; };
            const std::uint64_t two = (overlap(0) & overlap(1)) | (overlap(2) & (overlap(0) | overlap(1)));
            found[i] = touch(0) & touch(1) & touch(2) & two;
        }
    }

private:
    static constexpr int planes = tile_size + 2;

    [[nodiscard]] std::size_t place(int table, int plane) const { return (table * planes + plane) * words_; }

    std::size_t words_;
    std::vector<std::uint64_t> bits_;
};

/// Returns each pair once, as an earlier and a later box, sorted by the later and then by the earlier.
std::vector<BoxPair> pairs_by_bit_sets(std::span<const TileBox> boxes) {
    const BoxSets sets(boxes);
    std::vector<BoxPair> pairs(5 * boxes.size());
    std::array<std::uint64_t, most_boxes_for_bit_sets / 64> set{};
    std::size_t count = 0;
    for (std::uint32_t box = 1; box < boxes.size(); ++box) {
        if (pairs.size() - count < box) pairs.resize(2 * pairs.size());
        const std::size_t words = box / 64 + 1;
        sets.touching(boxes[box], words, set.data());
        set[box / 64] &= (std::uint64_t{1} << (box % 64)) - 1;
        // One loop over all the set bits has one unpredictable end, where a loop for each word would have many.
        std::uint64_t filled = 0;
        for (std::size_t word = 0; word < words; ++word) filled |= static_cast<std::uint64_t>(set[word] != 0) << word;
        while (filled != 0) {
            const int word = std::countr_zero(filled);
            pairs[count++] = {static_cast<std::uint32_t>(64 * word + std::countr_zero(set[word])), box};
            set[word] &= set[word] - 1;
            filled &= filled - static_cast<std::uint64_t>(set[word] == 0);
        }
    }
    pairs.resize(count);
    return pairs;
}

}  // namespace

void match_faces(std::span<const BoxFace> low, std::span<const BoxFace> high, std::vector<BoxPair>& pairs) {
    if (low.size() * high.size() > crowded_pairs) {
        match_by_grid(low, high, pairs);
        return;
    }
    for (std::uint32_t i = 0; i < low.size(); ++i) {
        const BoxFace face = low[i];
        for (std::uint32_t j = 0; j < high.size(); ++j) {
            if (faces_overlap(face, high[j])) pairs.push_back({i, j});
        }
    }
}

Adjacency find_portals(std::span<const TileBox> boxes) {
    const std::vector<BoxPair> pairs =
        boxes.size() <= most_boxes_for_bit_sets ? pairs_by_bit_sets(boxes) : pairs_by_planes(boxes);
    Adjacency found{std::vector<std::uint32_t>(boxes.size() + 1), std::vector<std::uint32_t>(2 * pairs.size())};
    for (const BoxPair& pair : pairs) {
        ++found.first[pair.low];
        ++found.first[pair.high];
    }
    // Each entry now holds the end of its box's portals, and is counted back down to their start. Going backwards
    // leaves each box's neighbours in the order of the pairs.
    std::partial_sum(found.first.begin(), found.first.end(), found.first.begin());
    for (std::size_t i = pairs.size(); i-- > 0;) {
        found.neighbours[--found.first[pairs[i].low]] = pairs[i].high;
        found.neighbours[--found.first[pairs[i].high]] = pairs[i].low;
    }
    return found;
}

}  // namespace nav::detail
