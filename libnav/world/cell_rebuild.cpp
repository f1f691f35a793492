#include "world/cell_rebuild.h"

#include "world/cell_links.h"

namespace nav::detail {
namespace {

/// An open node that starts more volumes than this is split, so that changing one of them stays a local matter.
constexpr std::size_t most_volumes_in_open_node = 8;

/// What one chunk has in one node.
struct Share {
    const Chunk* chunk;
    std::span<const ChunkBlock> blocks;
};

/// A node of the octree, with all that bears on it.
struct Site {
    Voxel origin;
    int shift;
    std::vector<Share> shares;
    std::vector<VoxelBox> changed;

    [[nodiscard]] VoxelBox bounds() const { return VoxelBox::cube(origin, 1 << shift); }

    [[nodiscard]] Site child(int octant) const {
        Site site{octant_origin(origin, shift, octant), shift - 1};
        const VoxelBox box = site.bounds();
        const auto overlaps = [&](const VoxelBox& other) { return other.overlaps(box); };
        const std::uint64_t first = tile_code(site.origin);
        for (const Share& share : shares) {
            if (std::ranges::none_of(share.chunk->coverage, overlaps)) continue;
            site.shares.push_back(
                {share.chunk,
                 {std::ranges::lower_bound(share.blocks, first, {}, &ChunkBlock::code),
                  std::ranges::lower_bound(share.blocks, first + codes_in_node(site.shift), {}, &ChunkBlock::code)}});
        }
        std::ranges::copy_if(changed, std::back_inserter(site.changed), overlaps);
        return site;
    }

    [[nodiscard]] std::vector<VoxelBox> covered() const {
        std::vector<VoxelBox> pieces;
        for (const Share& share : shares) {
            for (const VoxelBox& volume : share.chunk->coverage) {
                if (volume.overlaps(bounds())) pieces.push_back(volume.clipped(bounds()));
            }
        }
        return pieces;
    }

    [[nodiscard]] bool has_blocks() const {
        return std::ranges::any_of(shares, [](const Share& share) { return !share.blocks.empty(); });
    }

    /// Above the size of a tile, a solid node lies wholly within its chunk's volumes.
    [[nodiscard]] bool is_solid() const {
        return shift > tile_shift && std::ranges::any_of(shares, [&](const Share& share) {
                   return !share.blocks.empty() && share.blocks.front().shift >= shift;
               });
    }

    [[nodiscard]] bool must_split() const {
        if (shift == tile_shift) return false;
        std::size_t volumes = 0;
        for (const Share& share : shares) {
            for (const VoxelBox& volume : share.chunk->coverage) volumes += bounds().contains(volume.lo) ? 1 : 0;
        }
        return has_blocks() || volumes > most_volumes_in_open_node;
    }
};

/// The tile that the chunks at a site make together, or null when it has no free voxel.
std::shared_ptr<const Tile> merged_tile(const Site& site) {
    if (site.shares.size() == 1) return site.shares.front().blocks.front().tile;
    TileBits blocked;
    for (const Share& share : site.shares) {
        if (share.blocks.empty()) continue;
        TileBits own;
        if (const auto& tile = share.blocks.front().tile) {
            tile->octree.expand_into(own);
        } else {
            own.set(whole_tile);
        }
        TileCoverage(share.chunk->coverage, site.origin).restrict(own);
        blocked |= own;
    }
    Tile tile = build_tile(blocked, TileCoverage(site.covered(), site.origin));
    return tile.boxes.empty() ? nullptr : std::make_shared<Tile>(std::move(tile));
}

Subtree child_of(const Subtree& subtree, const Site& site, int octant) {
    if (!subtree.node) return {};
    if (subtree.node->shift == site.shift) return subtree.node->children[octant];
    const VoxelBox child = VoxelBox::cube(octant_origin(site.origin, site.shift, octant), 1 << (site.shift - 1));
    return child.contains(subtree.node->origin) ? subtree : Subtree{};
}

class CellRebuilder {
public:
    explicit CellRebuilder(CellMap before) : cells_(std::move(before)) {}

    CellMap run(const Site& root) && {
        cells_.set_root(rebuild(Subtree(cells_.root()), root));
        link_cells(cells_, added_, vacated_);
        return std::move(cells_);
    }

private:
    Subtree rebuild(const Subtree& old, Site site) {
        if (site.changed.empty()) return old;
        const bool vacant = site.shares.empty() || site.is_solid();
        if (vacant || !site.must_split()) {
            discard(old);
            return vacant ? Subtree{} : make_cell(site);
        }
        if (old.slot != no_slot) {
            discard(old);
            site.changed = {site.bounds()};
        }
        TreeNode node{site.origin, site.shift};
        for (int octant = 0; octant < 8; ++octant) {
            node.children[octant] = rebuild(child_of(old, site, octant), site.child(octant));
        }
        const auto filled = std::ranges::count(node.children, false, &Subtree::empty);
        if (filled == 0) return {};
        const Subtree& first = *std::ranges::find(node.children, false, &Subtree::empty);
        return filled == 1 && first.node ? first : Subtree{.node = std::make_shared<TreeNode>(std::move(node))};
    }

    Subtree make_cell(const Site& site) {
        Cell cell{site.origin, site.shift};
        if (site.has_blocks()) {
            cell.tile = merged_tile(site);
        } else {
            cell.open_boxes = disjoint_cover(site.covered());
        }
        if (cell.box_count() == 0) return {};
        added_.push_back(cells_.add(std::move(cell)));
        return {added_.back()};
    }

    void discard(const Subtree& subtree) {
        if (subtree.slot != no_slot) {
            vacated_.push_back(cells_[subtree.slot].node());
            cells_.remove(subtree.slot);
        } else if (subtree.node) {
            for (const Subtree& child : subtree.node->children) discard(child);
        }
    }

    CellMap cells_;
    std::vector<Slot> added_;
    std::vector<VoxelBox> vacated_;
};

}  // namespace

CellMap rebuild_cells(const CellMap& before, std::span<const Chunk* const> chunks, std::span<const VoxelBox> changed) {
    Site root{root_origin, root_shift, {}, {changed.begin(), changed.end()}};
    for (const Chunk* chunk : chunks) root.shares.push_back({chunk, chunk->blocks});
    return CellRebuilder(before).run(root);
}

}  // namespace nav::detail
