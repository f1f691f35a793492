#include "world/graph/cell_rebuild.h"

#include "world/graph/cell_areas.h"
#include "world/graph/cell_links.h"

namespace nav::detail {
namespace {

/// An open node that starts more volumes and areas than this is split, so that changing one of them stays a local
/// matter.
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
    /// Those that block some of it.
    std::vector<const PlacedObstacle*> obstacles;
    std::vector<AreaMap::Piece> areas;

    [[nodiscard]] VoxelBox bounds() const { return VoxelBox::cube(origin, 1 << shift); }

    [[nodiscard]] Site child(int octant) const {
        Site site{octant_origin(origin, shift, octant), shift - 1};
        const VoxelBox box = site.bounds();
        const auto overlaps = [&](const VoxelBox& other) { return other.overlaps(box); };
        std::ranges::copy_if(changed, std::back_inserter(site.changed), overlaps);
        if (site.changed.empty()) return site;
        std::ranges::copy_if(areas, std::back_inserter(site.areas), overlaps, &AreaMap::Piece::box);
        std::ranges::copy_if(obstacles, std::back_inserter(site.obstacles),
                             [&](const PlacedObstacle* obstacle) { return obstacle->blocks_any(box); });
        const std::uint64_t first = tile_code(site.origin);
        for (const Share& share : shares) {
            if (std::ranges::none_of(share.chunk->coverage, overlaps)) continue;
            site.shares.push_back(
                {share.chunk,
                 {std::ranges::lower_bound(share.blocks, first, {}, &ChunkBlock::code),
                  std::ranges::lower_bound(share.blocks, first + codes_in_node(site.shift), {}, &ChunkBlock::code)}});
        }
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
        return !obstacles.empty() ||
               std::ranges::any_of(shares, [](const Share& share) { return !share.blocks.empty(); });
    }

    /// Above the size of a tile, a solid node lies wholly within its chunk's volumes.
    [[nodiscard]] bool is_solid() const {
        const auto fills = [&](const PlacedObstacle* obstacle) { return obstacle->blocks_all(bounds()); };
        if (std::ranges::any_of(obstacles, fills)) return true;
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
        for (const AreaMap::Piece& piece : areas) volumes += bounds().contains(piece.box.lo) ? 1 : 0;
        return has_blocks() || volumes > most_volumes_in_open_node;
    }
};

/// The tile that the chunks and obstacles at a site make together, or null when it has no free voxel.
std::shared_ptr<const Tile> merged_tile(const Site& site) {
    if (site.shares.size() == 1 && site.obstacles.empty()) return site.shares.front().blocks.front().tile;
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
    const TileCoverage coverage(site.covered(), site.origin);
    for (const PlacedObstacle* obstacle : site.obstacles) obstacle->rasterise(site.origin, blocked);
    if (!site.obstacles.empty()) coverage.restrict(blocked);
    Tile tile = build_tile(blocked, coverage);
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
    explicit CellRebuilder(CellMap& cells) : cells_(cells) {}

    CellChanges run(Site root) && {
        cells_.set_root(rebuild(Subtree(cells_.root()), std::move(root)));
        link_cells(cells_, changes_.added, vacated_);
        return std::move(changes_);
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
        if (!site.areas.empty()) apply_areas(site.areas, cell);
        changes_.added.push_back(cells_.add(std::move(cell)));
        return {changes_.added.back()};
    }

    void discard(const Subtree& subtree) {
        if (subtree.slot != no_slot) {
            vacated_.push_back(cells_[subtree.slot].node());
            changes_.removed.push_back(subtree.slot);
            cells_.remove(subtree.slot);
        } else if (subtree.node) {
            for (const Subtree& child : subtree.node->children) discard(child);
        }
    }

    CellMap& cells_;
    CellChanges changes_;
    std::vector<VoxelBox> vacated_;
};

}  // namespace

CellChanges rebuild_cells(WorldState& world, std::span<const VoxelBox> changed) {
    Site root{root_origin, root_shift, {}, {changed.begin(), changed.end()}};
    for (const auto& loaded : world.chunks) root.shares.push_back({&loaded->chunk, loaded->chunk.blocks});
    for (const PlacedObstacle& obstacle : *world.obstacles) root.obstacles.push_back(&obstacle);
    root.areas.assign(world.areas->pieces().begin(), world.areas->pieces().end());
    return CellRebuilder(world.cells).run(std::move(root));
}

}  // namespace nav::detail
