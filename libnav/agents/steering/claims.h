#pragma once

#include <span>
#include <vector>

#include "geometry/lattice.h"
#include "nav/agents.h"

namespace nav::detail {

/// The space that a body would sweep if it braked now: a capsule from where it is to where it would stop.
struct Claim {
    Vec3 from;
    Vec3 reach;
    double radius = 0;
    /// Claims that come within the sum of their ranges of each other are neighbours.
    double range = 0;
    AgentId agent = 0;
    /// An upright body's axis reaches this far above and below the line.
    Vec3 half_height;
};

/// Returns the shortest offset from the axis of one body to that of another, at the starts of their claims.
Vec3 offset_between(const Claim& a, const Claim& b);

/// One claim's view of a neighbour. A plane across `towards` parts the two, unless `gap` is below 0.
struct Nearness {
    std::uint32_t other = 0;
    /// The unit vector from the nearest point of this claim's line to that of the other's.
    Vec3 towards;
    double gap = 0;
    /// How far along `towards` this claim's nearest point is from its start.
    double depth = 0;
};

/// Finds the neighbours among claims of any sizes, by a spatial hash. It keeps its memory between uses.
class ClaimNeighbours {
public:
    /// Two claims of one agent are no neighbours.
    void find(std::span<const Claim> claims);
    [[nodiscard]] std::span<const Nearness> of(std::size_t claim) const {
        return std::span(lists_).subspan(first_[claim], first_[claim + 1] - first_[claim]);
    }

private:
    /// A claim in one cell of the grid.
    struct Entry {
        /// A hash stands for the cell. Cells with the same one are too far apart for their claims to overlap.
        std::uint64_t cell = 0;
        std::uint32_t claim = 0;
        /// Has a bit for each axis along which this is the claim's first cell.
        std::uint32_t starts = 0;
    };
    /// A run of `entries_`, which is filled from its end.
    struct Bucket {
        std::uint32_t first = 0;
        std::uint32_t end = 0;
    };
    struct Pair {
        std::uint32_t claim = 0;
        Nearness nearness;
        double other_depth = 0;
    };

    Bucket& bucket_of(std::uint64_t cell);
    void add_visit(std::uint32_t number, const Voxel& cell);
    void enter(std::span<const Claim> claims, const Entry& visit);
    void compare(std::span<const Claim> claims, std::uint32_t first, std::uint32_t second);
    void list_pairs(std::size_t claims);

    std::vector<Bounds> boxes_;
    std::vector<VoxelBox> cells_;
    std::vector<Bucket> buckets_;
    /// The same entries in the order of their claims, and by buckets.
    std::vector<Entry> visits_;
    std::vector<Entry> entries_;
    std::vector<std::uint32_t> candidates_;
    std::vector<std::uint32_t> large_;
    std::vector<Pair> pairs_;
    std::vector<std::size_t> first_;
    std::vector<Nearness> lists_;
};

}  // namespace nav::detail
