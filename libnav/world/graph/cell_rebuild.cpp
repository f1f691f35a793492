#include "world/graph/cell_rebuild.h"

#include <set>
#include "voxel/profile.h"
#include "voxel/tile_building.h"
#include "world/graph/cell_neighbours.h"
#include "world/graph/ground/cell_ground.h"

namespace nav::detail {
namespace {

/// An open node is split when more volumes and modifiers than this have their lower corner in it, so that a change to
/// one of them rebuilds little.
constexpr std::size_t most_volumes_in_open_node = 8;

/// The blocks of one chunk that lie in one node.
struct ChunkPart {
    const Chunk* chunk;
    std::span<const ChunkBlock> blocks;
    std::span<const ChunkGround> grounds;
    /// The tiles of pieces that block voxels now, and those that only take them out of a ground layer.
    std::vector<const PieceTile*> pieces;
    std::vector<const PieceTile*> ground_cuts;
};

/// A node of the octree, with the chunks, changes, obstacles and areas that affect it.
struct NodeContents {
    Voxel origin;
    int shift;
    std::vector<ChunkPart> parts;
    std::vector<VoxelBox> changed;
    /// The obstacles that block some of the node.
    std::vector<const PlacedObstacle*> obstacles;
    std::vector<VoxelBox> modifiers;
    /// Until this is set, `parts`, `obstacles` and `modifiers` are empty.
    bool gathered = false;

    [[nodiscard]] VoxelBox bounds() const { return VoxelBox::cube(origin, 1 << shift); }

    /// Adds what this node has of a larger node's part.
    void add_part(const ChunkPart& whole) {
        if (std::ranges::none_of(whole.chunk->coverage, [&](const VoxelBox& box) { return box.overlaps(bounds()); }))
            return;
        const std::span<const ChunkBlock> blocks = whole.blocks;
        const std::uint64_t first = tile_code(origin);
        auto from = std::ranges::lower_bound(blocks, first, {}, &ChunkBlock::code);
        // A solid block may hold the whole node.
        if (from != blocks.begin() && (from - 1)->code + codes_in_node((from - 1)->shift) > first) --from;
        const std::uint64_t end = first + codes_in_node(shift);
        ChunkPart part{whole.chunk,
                       {from, std::ranges::lower_bound(blocks, end, {}, &ChunkBlock::code)},
                       {std::ranges::lower_bound(whole.grounds, first, {}, &ChunkGround::code),
                        std::ranges::lower_bound(whole.grounds, end, {}, &ChunkGround::code)}};
        if (part.blocks.empty() && keeps_to_ground(whole.chunk->agent)) return;
        const auto overlaps = [&](const PieceTile* tile) { return tile->hull.overlaps(bounds()); };
        std::ranges::copy_if(whole.pieces, std::back_inserter(part.pieces), overlaps);
        std::ranges::copy_if(whole.ground_cuts, std::back_inserter(part.ground_cuts), overlaps);
        parts.push_back(std::move(part));
    }

    void add_chunk(const Chunk& chunk, const AbsentPieces& absent) {
        ChunkPart whole{&chunk, chunk.blocks, chunk.grounds};
        for (const ChunkPiece& piece : chunk.pieces) {
            for (const PieceTile& tile : piece.tiles) {
                const bool carries = tile.effect == PieceTile::Effect::carries_ground;
                if (!tile.hull.overlaps(bounds()) || absent.contains(piece.name) != carries) continue;
                const bool blocks = tile.effect == PieceTile::Effect::blocks || keeps_to_ground(chunk.agent);
                (blocks ? whole.pieces : whole.ground_cuts).push_back(&tile);
            }
        }
        add_part(whole);
    }

    /// The node must be a tile.
    [[nodiscard]] std::shared_ptr<const GroundTile> ground() const {
        std::vector<std::shared_ptr<const GroundTile>> grounds;
        std::vector<const PieceTile*> cuts;
        for (const ChunkPart& part : parts) {
            if (!part.grounds.empty()) grounds.push_back(part.grounds.front().tile);
            cuts.insert(cuts.end(), part.ground_cuts.begin(), part.ground_cuts.end());
        }
        return joined_ground(grounds, cuts);
    }

    void gather(const WorldState& world) {
        gathered = true;
        const VoxelBox box = bounds();
        const Bounds around = bounds_of(box.grown(1));
        for (const std::uint32_t sublevel :
             world.sublevels->around({around.min * world.agent.voxel_size, around.max * world.agent.voxel_size})) {
            if (const LoadedChunk* loaded = world.loaded(world.index->sublevels[sublevel].name))
                add_chunk(loaded->chunk, *world.absent_pieces);
        }
        std::ranges::sort(parts, {}, [](const ChunkPart& part) { return std::string_view(part.chunk->sublevel); });
        for (const PlacedObstacle& obstacle : *world.obstacles) {
            if (obstacle.blocks_any(box)) obstacles.push_back(&obstacle);
        }
        std::ranges::copy_if(world.areas->volumes(), std::back_inserter(modifiers),
                             [&](const VoxelBox& other) { return other.overlaps(box); });
    }

    [[nodiscard]] NodeContents child(int octant) const {
        NodeContents contents{octant_origin(origin, shift, octant), shift - 1};
        const VoxelBox box = contents.bounds();
        const auto overlaps = [&](const VoxelBox& other) { return other.overlaps(box); };
        std::ranges::copy_if(changed, std::back_inserter(contents.changed), overlaps);
        if (contents.changed.empty() || !gathered) return contents;
        contents.gathered = true;
        std::ranges::copy_if(modifiers, std::back_inserter(contents.modifiers), overlaps);
        std::ranges::copy_if(obstacles, std::back_inserter(contents.obstacles),
                             [&](const PlacedObstacle* obstacle) { return obstacle->blocks_any(box); });
        for (const ChunkPart& part : parts) contents.add_part(part);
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

    /// Returns the contents of each chunk's part of a tile. It returns nothing if the parts have to be merged.
    [[nodiscard]] std::vector<NodeContents> separate_parts() const {
        if (parts.size() < 2 || parts.size() > TreeNode().children.size() || !has_blocks()) return {};
        std::vector<NodeContents> separate;
        std::vector<VoxelBox> hulls;
        for (const ChunkPart& part : parts) {
            NodeContents& own = separate.emplace_back(NodeContents{origin, shift, {part}, {}, obstacles, modifiers});
            const VoxelBox hull = hull_of(own.covered());
            if (std::ranges::any_of(hulls, [&](const VoxelBox& other) { return other.overlaps(hull); })) return {};
            hulls.push_back(hull);
            std::erase_if(own.obstacles, [&](const PlacedObstacle* obstacle) { return !obstacle->blocks_any(hull); });
        }
        return separate;
    }

    [[nodiscard]] bool has_blocks() const {
        return !obstacles.empty() || std::ranges::any_of(parts, [](const ChunkPart& part) {
            return !part.blocks.empty() || !part.pieces.empty() || !part.grounds.empty();
        });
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
        for (const VoxelBox& volume : modifiers) volumes += bounds().contains(volume.lo) ? 1 : 0;
        return has_blocks() || volumes > most_volumes_in_open_node || has_many_crossings();
    }

    /// Modifiers that start elsewhere can cross each other here.
    [[nodiscard]] bool has_many_crossings() const {
        std::size_t crossings = 1;
        for (int axis = 0; axis < 3; ++axis) {
            std::set<std::int32_t> planes;
            for (const VoxelBox& volume : modifiers) {
                if (volume.lo[axis] >= origin[axis]) planes.insert(volume.lo[axis]);
            }
            crossings *= planes.size();
        }
        return crossings > most_volumes_in_open_node * most_volumes_in_open_node * most_volumes_in_open_node;
    }
};

/// Returns the voxels of a tile that its chunks, pieces and obstacles block.
TileBits blocked_in(const NodeContents& contents, const TileCoverage& coverage) {
    TileBits blocked;
    for (const ChunkPart& part : contents.parts) {
        if (part.blocks.empty()) continue;
        const Tile* tile = part.blocks.front().tile.get();
        if (tile != nullptr && contents.parts.size() == 1) {
            tile->octree.expand_into(blocked);
            break;
        }
        TileBits own;
        if (tile != nullptr) {
            tile->octree.expand_into(own);
        } else {
            own.set(whole_tile);
        }
        TileCoverage(part.chunk->coverage, contents.origin).restrict(own);
        blocked |= own;
    }
    for (const ChunkPart& part : contents.parts) {
        for (const PieceTile* piece : part.pieces) piece->voxels.expand_into(blocked);
    }
    for (const PlacedObstacle* obstacle : contents.obstacles) obstacle->rasterise(contents.origin, blocked);
    coverage.restrict(blocked);
    return blocked;
}

/// Returns the tile that a node's chunks and obstacles make together, or null when it has no free voxel.
std::shared_ptr<const Tile> merged_tile(const NodeContents& contents) {
    const bool has_one_block = contents.parts.size() == 1 && !contents.parts.front().blocks.empty();
    auto baked = has_one_block ? contents.parts.front().blocks.front().tile : nullptr;
    if (has_one_block && (!baked || (contents.obstacles.empty() && contents.parts.front().pieces.empty())))
        return baked;
    const TileCoverage coverage(contents.covered(), contents.origin);
    TileBits blocked = blocked_in(contents, coverage);
    std::vector<VoxelBox> changed;
    changed.reserve(contents.obstacles.size());
    for (const PlacedObstacle* obstacle : contents.obstacles) {
        changed.push_back(obstacle->voxels().clipped(contents.bounds()).relative_to(contents.origin));
    }
    for (const PieceTile* piece : contents.parts.front().pieces)
        changed.push_back(piece->hull.relative_to(contents.origin));
    // The boxes that carving leaves depend on its order, which must not follow the obstacles' ids.
    std::ranges::sort(changed, {}, [](const VoxelBox& box) { return std::pair(box.lo, box.hi); });
    Tile tile = baked ? carve_tile(*baked, changed, blocked, coverage) : build_tile(blocked, coverage);
    return tile.core.empty() ? nullptr : std::make_shared<Tile>(std::move(tile));
}

AreaId area_among(std::span<const AreaMap::Piece> pieces, const Voxel& voxel) {
    const auto found = std::ranges::find_if(pieces, [&](const auto& piece) { return piece.box.contains(voxel); });
    return found == pieces.end() ? 0 : found->area;
}

/// Cuts a tile at the borders of its areas, unless it is all in one.
void divide_by_area(std::span<const AreaMap::Piece> pieces, Cell& cell) {
    std::vector<VoxelBox> parts;
    std::vector<AreaId> areas;
    double in_first_area = 0;
    for (const AreaMap::Piece& piece : pieces) {
        parts.push_back(piece.box.relative_to(cell.origin));
        areas.push_back(piece.area);
        in_first_area += piece.area == areas.front() ? piece.box.volume() : 0;
    }
    if (in_first_area < cell.tile->extent.at().volume())
        cell.tile = std::make_shared<Tile>(divide_tile(*cell.tile, parts, areas));
}

/// Gives a cell its areas, splitting its boxes and regions at their borders. The cell must not be connected to its
/// neighbours yet.
void apply_areas(const AreaMap& map, std::span<const VoxelBox> modifiers, Cell& cell) {
    const VoxelBox extent = cell.tile ? cell.tile->extent.at(cell.origin) : hull_of(cell.open_boxes);
    std::vector<AreaMap::Piece> pieces = map.pieces_within(extent, {modifiers.begin(), modifiers.end()});
    if (cell.ground && map.has_ground_layer()) pieces = with_ground_layer(map, cell, pieces);
    if (pieces.empty()) return;
    if (cell.tile) {
        divide_by_area(pieces, cell);
    } else {
        for (const AreaMap::Piece& part : split_by_area(std::exchange(cell.open_boxes, {}), pieces))
            cell.open_boxes.push_back(part.box);
    }
    cell.areas.resize(cell.region_count());
    for (std::uint32_t region = 0; region < cell.areas.size(); ++region) {
        cell.areas[region] = area_among(pieces, cell.box(cell.core_of(region).first).lo);
    }
    if (std::ranges::count(cell.areas, 0U) == std::ssize(cell.areas)) cell.areas.clear();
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
    explicit CellRebuilder(WorldState& world) : world_(world), cells_(world.cells) {}

    CellChanges run(NodeContents root) && {
        cells_.set_root(rebuild(Subtree(cells_.root()), std::move(root)));
        connect_cells(cells_, changes_, vacated_);
        return std::move(changes_);
    }

private:
    Subtree rebuild(const Subtree& old, NodeContents contents) {
        if (contents.changed.empty()) return old;
        // A node that must stay split is not gathered, so a small change never lists all the chunks of a large world.
        if (!contents.gathered && !keeps_detail(old, contents.changed)) contents.gather(world_);
        const bool vacant = contents.gathered && (contents.parts.empty() || contents.is_solid());
        if (vacant || (contents.gathered && !contents.must_split())) {
            discard(old);
            return vacant ? Subtree{} : make_cells(contents);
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

    /// Whether a subtree has a tile or a tree node that no change touches. All nodes above that must stay split.
    [[nodiscard]] bool keeps_detail(const Subtree& subtree, std::span<const VoxelBox> changed) const {
        if (!subtree.node && (subtree.slot == no_slot || !cells_[subtree.slot].tile)) return false;
        const VoxelBox bounds = subtree.node ? subtree.node->bounds() : cells_[subtree.slot].node();
        if (std::ranges::none_of(changed, [&](const VoxelBox& box) { return box.overlaps(bounds); })) return true;
        return subtree.node && std::ranges::any_of(subtree.node->children,
                                                   [&](const Subtree& child) { return keeps_detail(child, changed); });
    }

    /// Where sublevels meet within a tile, each keeps its baked part. Merging them would take far longer than loading.
    Subtree make_cells(const NodeContents& contents) {
        const std::vector<NodeContents> separate = contents.separate_parts();
        if (separate.empty()) return make_cell(contents, false);
        TreeNode node{contents.origin, contents.shift};
        std::size_t filled = 0;
        for (const NodeContents& part : separate) {
            node.children[filled] = make_cell(part, true);
            filled += node.children[filled].empty() ? 0 : 1;
        }
        return filled == 0 ? Subtree{} : Subtree{.node = std::make_shared<TreeNode>(std::move(node))};
    }

    Subtree make_cell(const NodeContents& contents, bool shares_node) {
        Cell cell{.origin = contents.origin, .shift = contents.shift, .shares_node = shares_node};
        if (contents.has_blocks()) {
            cell.tile = merged_tile(contents);
            cell.ground = contents.ground();
        } else {
            cell.open_boxes = disjoint_cover(contents.covered());
        }
        if (cell.own_core_count() == 0) return {};
        if (!contents.modifiers.empty() || cell.ground) apply_areas(*world_.areas, contents.modifiers, cell);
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

    const WorldState& world_;
    CellMap& cells_;
    CellChanges changes_;
    std::vector<VoxelBox> vacated_;
};

}  // namespace

CellChanges rebuild_cells(WorldState& world, std::span<const VoxelBox> changed) {
    return CellRebuilder(world).run({root_origin, root_shift, {}, {changed.begin(), changed.end()}});
}

}  // namespace nav::detail
