#include "world/graph/cell_rebuild.h"

#include "world/graph/cell_neighbours.h"

namespace nav::detail {
namespace {

/// An open node is split when more volumes and area pieces than this have their lower corner in it, so that a change to
/// one of them rebuilds little.
constexpr std::size_t most_volumes_in_open_node = 8;

/// The blocks of one chunk that lie in one node.
struct ChunkPart {
    const Chunk* chunk;
    std::span<const ChunkBlock> blocks;
};

/// A node of the octree, with the chunks, changes, obstacles and areas that affect it.
struct NodeContents {
    Voxel origin;
    int shift;
    std::vector<ChunkPart> parts;
    std::vector<VoxelBox> changed;
    /// The obstacles that block some of the node.
    std::vector<const PlacedObstacle*> obstacles;
    std::vector<AreaMap::Piece> areas;

    [[nodiscard]] VoxelBox bounds() const { return VoxelBox::cube(origin, 1 << shift); }

    [[nodiscard]] NodeContents child(int octant) const {
        NodeContents contents{octant_origin(origin, shift, octant), shift - 1};
        const VoxelBox box = contents.bounds();
        const auto overlaps = [&](const VoxelBox& other) { return other.overlaps(box); };
        std::ranges::copy_if(changed, std::back_inserter(contents.changed), overlaps);
        if (contents.changed.empty()) return contents;
        std::ranges::copy_if(areas, std::back_inserter(contents.areas), overlaps, &AreaMap::Piece::box);
        std::ranges::copy_if(obstacles, std::back_inserter(contents.obstacles),
                             [&](const PlacedObstacle* obstacle) { return obstacle->blocks_any(box); });
        const std::uint64_t first = tile_code(contents.origin);
        for (const ChunkPart& part : parts) {
            if (std::ranges::none_of(part.chunk->coverage, overlaps)) continue;
            contents.parts.push_back({part.chunk,
                                      {std::ranges::lower_bound(part.blocks, first, {}, &ChunkBlock::code),
                                       std::ranges::lower_bound(part.blocks, first + codes_in_node(contents.shift), {},
                                                                &ChunkBlock::code)}});
        }
        return contents;
    }

    [[nodiscard]] std::vector<VoxelBox> covered() const {
        std::vector<VoxelBox> pieces;
        for (const ChunkPart& part : parts) {
            for (const VoxelBox& volume : part.chunk->coverage) {
                if (volume.overlaps(bounds())) pieces.push_back(volume.clipped(bounds()));
            }
        }
        return pieces;
    }

    [[nodiscard]] bool has_blocks() const {
        return !obstacles.empty() ||
               std::ranges::any_of(parts, [](const ChunkPart& part) { return !part.blocks.empty(); });
    }

    /// Above the size of a tile, a solid node lies wholly within its chunk's volumes.
    [[nodiscard]] bool is_solid() const {
        const auto fills = [&](const PlacedObstacle* obstacle) { return obstacle->blocks_all(bounds()); };
        if (std::ranges::any_of(obstacles, fills)) return true;
        return shift > tile_shift && std::ranges::any_of(parts, [&](const ChunkPart& part) {
                   return !part.blocks.empty() && part.blocks.front().shift >= shift;
               });
    }

    [[nodiscard]] bool must_split() const {
        if (shift == tile_shift) return false;
        std::size_t volumes = 0;
        for (const ChunkPart& part : parts) {
            for (const VoxelBox& volume : part.chunk->coverage) volumes += bounds().contains(volume.lo) ? 1 : 0;
        }
        for (const AreaMap::Piece& piece : areas) volumes += bounds().contains(piece.box.lo) ? 1 : 0;
        return has_blocks() || volumes > most_volumes_in_open_node;
    }
};

/// Returns the tile that a node's chunks and obstacles make together, or null when it has no free voxel.
std::shared_ptr<const Tile> merged_tile(const NodeContents& contents) {
    if (contents.parts.size() == 1 && contents.obstacles.empty()) return contents.parts.front().blocks.front().tile;
    TileBits blocked;
    for (const ChunkPart& part : contents.parts) {
        if (part.blocks.empty()) continue;
        TileBits own;
        if (const auto& tile = part.blocks.front().tile) {
            tile->octree.expand_into(own);
        } else {
            own.set(whole_tile);
        }
        TileCoverage(part.chunk->coverage, contents.origin).restrict(own);
        blocked |= own;
    }
    const TileCoverage coverage(contents.covered(), contents.origin);
    for (const PlacedObstacle* obstacle : contents.obstacles) obstacle->rasterise(contents.origin, blocked);
    if (!contents.obstacles.empty()) coverage.restrict(blocked);
    Tile tile = build_tile(blocked, coverage);
    return tile.boxes.empty() ? nullptr : std::make_shared<Tile>(std::move(tile));
}

AreaId area_among(std::span<const AreaMap::Piece> pieces, const Voxel& voxel) {
    const auto found = std::ranges::find_if(pieces, [&](const auto& piece) { return piece.box.contains(voxel); });
    return found == pieces.end() ? 0 : found->area;
}

std::shared_ptr<const Tile> tile_of_parts(const Cell& cell, std::span<const AreaMap::Piece> parts) {
    auto tile = std::make_shared<Tile>(Tile{cell.tile->extent, cell.tile->octree});
    std::vector<AreaId> areas;
    tile->boxes.reserve(parts.size());
    for (const AreaMap::Piece& part : parts) {
        tile->boxes.push_back(TileBox::from(part.box.relative_to(cell.origin)));
        areas.push_back(part.area);
    }
    connect_boxes(*tile, areas);
    tile->routes = find_routes(*tile);
    return tile;
}

/// Gives a cell its areas, splitting its boxes and regions at their borders. The cell must not be connected to its
/// neighbours yet. `pieces` are the pieces of the area map that overlap it.
void apply_areas(std::span<const AreaMap::Piece> pieces, Cell& cell) {
    std::vector<VoxelBox> boxes(cell.box_count());
    for (std::uint32_t box = 0; box < boxes.size(); ++box) boxes[box] = cell.box(box);
    const std::vector<AreaMap::Piece> parts = split_by_area(boxes, pieces);
    const auto all_in = [&](AreaId area) {
        return std::ranges::all_of(parts, [&](const AreaMap::Piece& part) { return part.area == area; });
    };
    if (all_in(0)) return;
    if (!cell.tile) {
        cell.open_boxes.clear();
        for (const AreaMap::Piece& part : parts) cell.open_boxes.push_back(part.box);
    } else if (!all_in(parts.front().area)) {
        cell.tile = tile_of_parts(cell, parts);
    }
    cell.areas.resize(cell.region_count());
    for (std::uint32_t region = 0; region < cell.areas.size(); ++region) {
        cell.areas[region] = area_among(pieces, cell.box(cell.boxes_of(region).first).lo);
    }
}

Subtree child_of(const Subtree& subtree, const NodeContents& contents, int octant) {
    if (!subtree.node) return {};
    if (subtree.node->shift == contents.shift) return subtree.node->children[octant];
    const VoxelBox child =
        VoxelBox::cube(octant_origin(contents.origin, contents.shift, octant), 1 << (contents.shift - 1));
    return child.contains(subtree.node->origin) ? subtree : Subtree{};
}

class CellRebuilder {
public:
    explicit CellRebuilder(CellMap& cells) : cells_(cells) {}

    CellChanges run(NodeContents root) && {
        cells_.set_root(rebuild(Subtree(cells_.root()), std::move(root)));
        connect_cells(cells_, changes_.added, vacated_);
        return std::move(changes_);
    }

private:
    Subtree rebuild(const Subtree& old, NodeContents contents) {
        if (contents.changed.empty()) return old;
        const bool vacant = contents.parts.empty() || contents.is_solid();
        if (vacant || !contents.must_split()) {
            discard(old);
            return vacant ? Subtree{} : make_cell(contents);
        }
        if (old.slot != no_slot) {
            discard(old);
            contents.changed = {contents.bounds()};
        }
        TreeNode node{contents.origin, contents.shift};
        for (int octant = 0; octant < 8; ++octant) {
            node.children[octant] = rebuild(child_of(old, contents, octant), contents.child(octant));
        }
        const auto filled = std::ranges::count(node.children, false, &Subtree::empty);
        if (filled == 0) return {};
        const Subtree& first = *std::ranges::find(node.children, false, &Subtree::empty);
        return filled == 1 && first.node ? first : Subtree{.node = std::make_shared<TreeNode>(std::move(node))};
    }

    Subtree make_cell(const NodeContents& contents) {
        Cell cell{contents.origin, contents.shift};
        if (contents.has_blocks()) {
            cell.tile = merged_tile(contents);
        } else {
            cell.open_boxes = disjoint_cover(contents.covered());
        }
        if (cell.box_count() == 0) return {};
        if (!contents.areas.empty()) apply_areas(contents.areas, cell);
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
    NodeContents root{root_origin, root_shift, {}, {changed.begin(), changed.end()}};
    for (const auto& loaded : world.chunks) root.parts.push_back({&loaded->chunk, loaded->chunk.blocks});
    for (const PlacedObstacle& obstacle : *world.obstacles) root.obstacles.push_back(&obstacle);
    root.areas.assign(world.areas->pieces().begin(), world.areas->pieces().end());
    return CellRebuilder(world.cells).run(std::move(root));
}

}  // namespace nav::detail
