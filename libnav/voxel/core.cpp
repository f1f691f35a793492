#include "voxel/core.h"

#include <numeric>

namespace nav::detail {
namespace {

// Boxes are compared on all axes at once, packed into a word with a byte for each bound. The lower bounds are stored as
// their distances from the tile's far side. So a smaller byte always means a smaller box, and two boxes touch when the
// bytes of one plus the opposite bytes of the other reach the tile's size.

constexpr std::uint64_t each_bound = 0x0001010100010101;
constexpr std::uint64_t top_bits = 0x80 * each_bound;

std::uint64_t packed_box(const TileBox& box) {
    std::uint64_t word = 0;
    for (int axis = 0; axis < 3; ++axis) {
        word |= static_cast<std::uint64_t>(tile_size - box.lo[axis]) << 8 * axis;
        word |= std::uint64_t{box.hi[axis]} << (32 + 8 * axis);
    }
    return word;
}

/// The result is inside out for boxes that are apart.
std::uint64_t common_part(std::uint64_t a, std::uint64_t b) {
    const std::uint64_t a_is_larger = ((a | top_bits) - b) & top_bits;
    const std::uint64_t mask = a_is_larger - (a_is_larger >> 7);
    return (b & mask) | (a & ~mask);
}

std::uint64_t grown_by_reach(std::uint64_t box) {
    return box + CoreChoice::reach * each_bound;
}

/// Whether a box has at least one point.
bool has_point(std::uint64_t box) {
    constexpr std::uint32_t each_axis = 0x010101;
    const auto sums = static_cast<std::uint32_t>(box + (box >> 32)) + (0x80 - tile_size) * each_axis;
    return (sums & 0x80 * each_axis) == 0x80 * each_axis;
}

bool is_large(const TileBox& box) {
    // Flat boxes of this volume are the gaps and ledges of buildings. The steps along a slope are smaller.
    constexpr int least_volume = 96;
    constexpr int least_side = 4;
    const auto side = [&](int axis) { return box.hi[axis] - box.lo[axis]; };
    return std::min({side(0), side(1), side(2)}) >= least_side || side(0) * side(1) * side(2) >= least_volume;
}

}  // namespace

std::vector<std::uint32_t> hang_on_core(const Adjacency& adjacency, std::uint32_t core_count) {
    std::vector<std::uint32_t> parents(adjacency.first.size() - 1, no_parent);
    std::vector<std::uint32_t> queue(parents.size() + 1);
    std::iota(parents.begin(), parents.begin() + core_count, 0U);
    std::iota(queue.begin(), queue.begin() + core_count, 0U);
    for (std::size_t done = 0, queued = core_count; done < queued && queued < parents.size(); ++done) {
        for (const std::uint32_t next : adjacency.of(queue[done])) {
            const bool is_new = parents[next] == no_parent;
            parents[next] = is_new ? queue[done] : parents[next];
            queue[queued] = next;
            queued += is_new ? 1 : 0;
        }
    }
    return parents;
}

CoreChoice::CoreChoice(std::span<const TileBox> boxes, std::uint32_t given)
    : boxes_(boxes),
      adjacency_(find_portals(boxes)),
      packed_(boxes.size()),
      parents_(boxes.size(), no_parent),
      first_edge_(boxes.size(), not_core),
      edges_(1),
      seen_in_(boxes.size()) {
    std::ranges::transform(boxes, packed_.begin(), packed_box);
    edges_.reserve(boxes.size());
    queue_.reserve(boxes.size());
    for (std::uint32_t box = 0; box < given; ++box) make_root(box);
}

void CoreChoice::make_core(std::uint32_t box) {
    first_edge_[box] = no_edge;
    for (const std::uint32_t other : adjacency_.of(box)) {
        if (!is_core(other)) continue;
        for (const auto& [from, to] : {std::pair(box, other), std::pair(other, box)}) {
            edges_.push_back({to, first_edge_[from]});
            first_edge_[from] = static_cast<std::uint32_t>(edges_.size() - 1);
        }
    }
}

void CoreChoice::make_root(std::uint32_t box) {
    make_core(box);
    parents_[box] = box;
    queue_.push_back(box);
}

void CoreChoice::promote_chain(std::uint32_t box) {
    for (; !is_core(box); box = parents_[box]) make_core(box);
}

inline std::uint32_t CoreChoice::anchor_of(std::uint32_t box) const {
    while (!is_core(box)) box = parents_[box];
    return box;
}

void CoreChoice::take_large_boxes() {
    adopts_orphans_ = true;
    for (std::uint32_t box = 0; box < boxes_.size(); ++box) {
        if (!is_core(box) && is_large(boxes_[box])) make_root(box);
    }
}

void CoreChoice::hang_slivers() {
    std::uint32_t orphan = 0;
    for (std::size_t done = 0; done < boxes_.size(); ++done) {
        if (done == queue_.size()) {
            if (!adopts_orphans_) return;
            while (!is_orphan(orphan)) ++orphan;
            make_root(orphan);
        }
        const std::uint32_t box = queue_[done];
        for (const std::uint32_t next : adjacency_.of(box)) {
            if (!is_orphan(next)) continue;
            parents_[next] = box;
            queue_.push_back(next);
            if (!has_point(common_part(grown_by_reach(packed_[next]), packed_[anchor_of(box)]))) promote_chain(box);
        }
        if (queue_.size() == boxes_.size()) return;
    }
}

void CoreChoice::adopt(std::uint32_t orphan) {
    make_root(orphan);
    hang_slivers();
}

/// Searches the core from one box for another, by the portals that touch `window`.
inline bool CoreChoice::joined_within(std::uint32_t from, std::uint32_t to, std::uint64_t window) {
    seen_in_[from] = ++search_;
    queue_.assign(1, from);
    for (std::size_t done = 0; done < queue_.size(); ++done) {
        const std::uint64_t part = common_part(packed_[queue_[done]], window);
        for (std::uint32_t edge = first_edge_[queue_[done]]; edge != no_edge; edge = edges_[edge].next) {
            const std::uint32_t next = edges_[edge].box;
            if (!has_point(common_part(part, packed_[next])) || seen_in_[next] == search_) continue;
            if (next == to) return true;
            seen_in_[next] = search_;
            queue_.push_back(next);
        }
    }
    return false;
}

void CoreChoice::keep_short_cuts() {
    for (std::uint32_t box = 0; box < boxes_.size(); ++box) {
        if (is_orphan(box)) continue;
        std::uint32_t anchor = anchor_of(box);
        // The last anchor that was found to be joined to this box's.
        std::uint32_t joined = anchor;
        for (const std::uint32_t other : adjacency_.of(box)) {
            if (other > box) continue;
            const std::uint32_t beyond = anchor_of(other);
            if (beyond == anchor || beyond == joined || (beyond == other && anchor == box)) continue;
            const std::uint64_t window = grown_by_reach(common_part(packed_[box], packed_[other]));
            const bool touch = has_point(common_part(common_part(packed_[anchor], packed_[beyond]), window)) &&
                               boxes_[anchor].at().shares_face(boxes_[beyond].at());
            // Later boxes are smaller, and have fewer neighbours to try.
            if (touch || joined_within(std::max(anchor, beyond), std::min(anchor, beyond), window)) {
                joined = beyond;
                continue;
            }
            promote_chain(box);
            promote_chain(other);
            anchor = joined = box;
        }
    }
}

void CoreChoice::reach_face(const TileBox& extent, int face) {
    FaceBits free{};
    queue_.clear();
    for (std::uint32_t box = 0; box < boxes_.size(); ++box) {
        if (!touches_face(boxes_[box], extent, face)) continue;
        set_face_bits(BoxFace::of(boxes_[box], face / 2, box), free);
        queue_.push_back(box);
    }
    patches_.find(free);
    std::vector<bool> reached(patches_.count());
    for (const bool promoting : {false, true}) {
        for (const std::uint32_t box : queue_) {
            if (is_core(box) == promoting) continue;
            const BoxFace corner = BoxFace::of(boxes_[box], face / 2, box);
            const std::uint32_t patch = patches_.patch_at(corner.u0, corner.v0);
            if (!reached[patch]) promote_chain(box);
            reached[patch] = true;
        }
    }
}

std::pair<std::vector<TileBox>, Adjacency> CoreChoice::core() const {
    std::vector<std::uint32_t> numbers(boxes_.size());
    std::uint32_t count = 0;
    for (std::uint32_t box = 0; box < boxes_.size(); ++box) {
        numbers[box] = count;
        count += is_core(box) ? 1 : 0;
    }
    std::pair<std::vector<TileBox>, Adjacency> chosen;
    auto& [boxes, portals] = chosen;
    boxes.reserve(count);
    portals.first.assign(1, 0);
    for (std::uint32_t box = 0; box < boxes_.size(); ++box) {
        if (!is_core(box)) continue;
        boxes.push_back(boxes_[box]);
        for (const std::uint32_t other : adjacency_.of(box)) {
            if (is_core(other)) portals.neighbours.push_back(numbers[other]);
        }
        portals.first.push_back(static_cast<std::uint32_t>(portals.neighbours.size()));
    }
    return chosen;
}

}  // namespace nav::detail
