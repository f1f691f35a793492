#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "voxel/face.h"

namespace nav::detail {

constexpr std::uint32_t no_parent = 0xFFFFFFFF;

/// Returns for each box a neighbour that is one step nearer to the first `core_count` boxes, which are their own
/// parents. A box that no portals join to those has `no_parent`.
std::vector<std::uint32_t> hang_on_core(const Adjacency& adjacency, std::uint32_t core_count);

/// Chooses the boxes of a tile that routes need. Call the members in the order in which they are declared.
///
/// The large boxes are core, and every other box hangs on one by a chain of parents. Then the portals are tried from
/// large to small, as in a greedy spanner (Althoefer and others, "On Sparse Spanners of Weighted Graphs", 1993). Where
/// the core offers no way round a portal close by, the chains on both its sides become core. So the core joins all that
/// the boxes join. Each detour that it forces is a few voxels long, though those along a route add up.
class CoreChoice {
public:
    /// The core has a way round each portal that it leaves out, within this many voxels of that portal.
    static constexpr int reach = 4;

    /// The first `given` boxes are core. `boxes` must outlive this object.
    explicit CoreChoice(std::span<const TileBox> boxes, std::uint32_t given = 0);

    /// Makes the large boxes core, and one box of each connected piece that has none.
    void take_large_boxes();
    /// Hangs the other boxes on the core, and extends the core towards those that are far from it.
    void hang_slivers();
    /// Makes an orphan core, and hangs on it the boxes that it reaches.
    void adopt(std::uint32_t orphan);
    /// Makes a box core, with its parents. It must be no orphan.
    void promote_chain(std::uint32_t box);

    void keep_short_cuts();
    /// Gives each patch of free space on a face of the tile a core box.
    void reach_face(const TileBox& extent, int face);

    [[nodiscard]] bool is_core(std::uint32_t box) const { return first_edge_[box] != not_core; }
    /// Whether no portals join the box to the core.
    [[nodiscard]] bool is_orphan(std::uint32_t box) const { return parents_[box] == no_parent; }
    /// Returns the core boxes in their order, and their portals.
    [[nodiscard]] std::pair<std::vector<TileBox>, Adjacency> core() const;

private:
    static constexpr std::uint32_t not_core = 0xFFFFFFFF;
    static constexpr std::uint32_t no_edge = 0;

    /// An entry in a core box's list of core neighbours.
    struct Edge {
        std::uint32_t box;
        std::uint32_t next;
    };

    void make_core(std::uint32_t box);
    void make_root(std::uint32_t box);
    [[nodiscard]] std::uint32_t anchor_of(std::uint32_t box) const;
    bool joined_within(std::uint32_t from, std::uint32_t to, std::uint64_t window);

    std::span<const TileBox> boxes_;
    Adjacency adjacency_;
    bool adopts_orphans_ = false;
    std::vector<std::uint64_t> packed_;
    std::vector<std::uint32_t> parents_;
    std::vector<std::uint32_t> first_edge_;
    std::vector<Edge> edges_;
    std::vector<std::uint32_t> queue_;
    std::vector<std::uint32_t> seen_in_;
    std::uint32_t search_ = 0;
    FacePatches patches_;
};

}  // namespace nav::detail
