#include "nav/inspect.h"
#include "world/entities/entity_table.h"
#include "world/graph/ground/ground_stack.h"
#include "world/graph/world_state.h"

namespace nav::detail {
namespace {

enum Structure : std::uint8_t {
    upper,
    layer_64,
    layer_32,
    layer_16,
    layer_8,
    leaves,
    boxes,
    portals,
    regions,
    entities,
    tables,
    ground_heights,
    ground_layer,
    leaps,
    floor_plans
};

constexpr std::array<const char*, floor_plans + 1> structure_names{
    "octree_upper", "octree_64", "octree_32", "octree_16",      "octree_8",     "leaves", "boxes",      "portals",
    "regions",      "entities",  "tables",    "ground_heights", "ground_layer", "leaps",  "floor_plans"};

MemoryUse no_use() {
    MemoryUse use;
    for (const char* name : structure_names) use.structures.push_back({name});
    return use;
}

void add_to(MemoryUse& use, std::size_t structure, std::uint64_t count, std::uint64_t bytes) {
    use.structures[structure].count += count;
    use.structures[structure].bytes += bytes;
    use.resident_bytes += bytes;
}

/// Counts the children of a node that are not wholly free.
std::uint64_t occupied_children(const OctreeMasks& masks) {
    std::uint64_t count = 0;
    for (int child = 0; child < 8; ++child) count += ((masks.mixed | masks.solid) >> (8 * child) & 255) != 0 ? 1 : 0;
    return count;
}

/// A layer's bytes are its nodes' child masks, and for the 16-voxel layer the offsets of their leaves.
void add_tile(MemoryUse& use, const Tile& tile) {
    const TileOctree& octree = tile.octree;
    std::uint64_t nodes_of_8 = 0;
    for (const OctreeMasks& brick : octree.bricks) nodes_of_8 += occupied_children(brick);
    add_to(use, layer_64, 1, shared_bytes<Tile> - sizeof octree.root);
    add_to(use, layer_32, occupied_children(octree.root), sizeof octree.root);
    add_to(use, layer_16, octree.bricks.size(), heap_bytes(octree.first_leaf));
    add_to(use, layer_8, nodes_of_8, heap_bytes(octree.bricks));
    add_to(use, leaves, octree.leaves.size(), heap_bytes(octree.leaves));
    add_to(use, boxes, tile.core.size(), heap_bytes(tile.core));
    add_to(use, portals, tile.core_portals.neighbours.size(), tile.core_portals.heap_bytes());
    add_to(use, regions, tile.region_count(), heap_bytes(tile.first_box));
    if (const Slivers* slivers = tile.made_slivers.peek()) {
        add_to(use, boxes, slivers->boxes.size(),
               sizeof *slivers + heap_bytes(slivers->boxes) + slivers->parents.heap_bytes());
    }
    if (const Portals* all = tile.made_portals.peek())
        add_to(use, portals, all->neighbours.size(), sizeof *all + all->heap_bytes());
    if (const TileRoutes* routes = tile.made_routes.peek()) {
        add_to(use, regions, 0,
               sizeof *routes + heap_bytes(routes->regions) + heap_bytes(routes->gates) + heap_bytes(routes->detours));
    }
}

void add_ground(MemoryUse& use, const GroundTile& ground) {
    add_to(use, ground_heights, ground.runs.size(), shared_bytes<GroundTile> + heap_bytes(ground.runs));
    if (const std::optional<TileOctree>& layer = ground.voxels) {
        add_to(use, ground_layer, layer->leaves.size(),
               heap_bytes(layer->bricks) + heap_bytes(layer->first_leaf) + heap_bytes(layer->leaves));
    }
}

void add_stack(MemoryUse& use, const GroundStack& stack) {
    add_to(use, floor_plans, 0,
           shared_bytes<GroundStack> + heap_bytes(stack.cells) + shared_bytes<GroundStack::Floors>);
    if (const Facets* facets = stack.floors->facets.peek())
        add_to(use, floor_plans, 0, sizeof *facets + facets->heap_bytes());
    if (const FloorPlan* plan = stack.floors->plan.peek())
        add_to(use, floor_plans, plan->polygons().size(), sizeof *plan + plan->heap_bytes());
    if (const Reliefs* reliefs = stack.floors->reliefs.peek())
        add_to(use, floor_plans, 0, sizeof *reliefs + reliefs->heap_bytes());
    if (const Doors* doors = stack.made_doors.peek()) add_to(use, floor_plans, 0, sizeof *doors + doors->heap_bytes());
}

void add_cell(MemoryUse& use, const Cell& cell) {
    add_to(use, cell.shift == tile_shift ? layer_64 : upper, cell.tile ? 0 : 1, shared_bytes<Cell>);
    add_to(use, boxes, cell.open_boxes.size(), heap_bytes(cell.open_boxes));
    add_to(use, portals, cell.core_portals.neighbours.size(), cell.core_portals.heap_bytes() + heap_bytes(cell.joints));
    if (const OuterPortals* all = cell.made_portals.peek())
        add_to(use, portals, all->neighbours.size(), sizeof *all + all->heap_bytes());
    add_to(use, regions, cell.open_boxes.size(), heap_bytes(cell.region_neighbours) + heap_bytes(cell.areas));
}

MemoryUse use_of(const LoadedChunk& loaded) {
    const Chunk& chunk = loaded.chunk;
    MemoryUse use = no_use();
    use.file_bytes = loaded.file_bytes;
    add_to(use, layer_64, 0, heap_bytes(chunk.blocks));
    add_to(use, tables, 1,
           shared_bytes<LoadedChunk> + heap_bytes(chunk.sublevel) + heap_bytes(chunk.agent.name) +
               heap_bytes(chunk.volumes) + heap_bytes(chunk.coverage));
    for (const ChunkBlock& block : chunk.blocks) {
        if (block.tile) add_tile(use, *block.tile);
    }
    add_to(use, ground_heights, 0, heap_bytes(chunk.grounds));
    for (const ChunkGround& ground : chunk.grounds) add_ground(use, *ground.tile);
    add_to(use, leaps, chunk.leaps.size(), heap_bytes(chunk.leaps));
    add_to(use, tables, 0, heap_bytes(chunk.pieces));
    for (const ChunkPiece& piece : chunk.pieces) {
        add_to(use, tables, 0, heap_bytes(piece.name) + heap_bytes(piece.tiles));
        for (const PieceTile& tile : piece.tiles) {
            add_to(use, layer_8, 0, heap_bytes(tile.voxels.bricks) + heap_bytes(tile.voxels.first_leaf));
            add_to(use, leaves, tile.voxels.leaves.size(), heap_bytes(tile.voxels.leaves));
        }
    }
    if (loaded.collision) {
        use.collision_triangles = loaded.collision->triangle_count();
        use.collision_file_bytes = loaded.collision->file_bytes();
        use.collision_resident_bytes = loaded.collision->resident_bytes();
    }
    return use;
}

std::uint64_t annotation_bytes(const Annotations& annotations) {
    std::uint64_t bytes =
        heap_bytes(annotations.modifiers) + heap_bytes(annotations.links) + heap_bytes(annotations.rules);
    for (const Modifier& modifier : annotations.modifiers)
        bytes += heap_bytes(modifier.area) + heap_bytes(modifier.medium);
    for (const Link& link : annotations.links) {
        bytes += heap_bytes(link.name) + heap_bytes(link.action) + heap_bytes(link.ability);
    }
    for (const MediumRule& rule : annotations.rules) {
        bytes += heap_bytes(rule.from) + heap_bytes(rule.to) + heap_bytes(rule.action) + heap_bytes(rule.ability);
    }
    return bytes;
}

/// Counts the live entities, and the index's originals of the baked ones.
std::uint64_t entity_bytes(const WorldState& world) {
    std::uint64_t bytes = world.entities->heap_bytes() + heap_bytes(world.index->entities);
    for (const Entity& entity : world.index->entities) bytes += heap_bytes(entity);
    return bytes;
}

std::uint64_t index_bytes(const Index& index) {
    std::uint64_t bytes =
        shared_bytes<Index> + heap_bytes(index.agents) + heap_bytes(index.sublevels) + heap_bytes(index.chunks);
    for (const IndexedSublevel& sublevel : index.sublevels) {
        bytes += heap_bytes(sublevel.name) + heap_bytes(sublevel.volumes) + heap_bytes(sublevel.incompatible);
    }
    bytes += heap_bytes(index.filters) + heap_bytes(index.filter_volumes) + annotation_bytes(index.annotations);
    for (const Filter& filter : index.filters) bytes += heap_bytes(filter.name) + heap_bytes(filter.values);
    bytes += heap_bytes(index.load_sets) + heap_bytes(index.checks) + heap_bytes(index.pieces);
    for (const IndexedPiece& piece : index.pieces) bytes += heap_bytes(piece.name);
    for (const LoadSet& set : index.load_sets) bytes += heap_bytes(set.name) + heap_bytes(set.sublevels);
    for (const LevelCheck& check : index.checks) {
        bytes += heap_bytes(check.name) + heap_bytes(check.load_set) + heap_bytes(check.agents);
    }
    for (const IndexedChunk& chunk : index.chunks)
        bytes += heap_bytes(chunk.chunk.name) + heap_bytes(chunk.collision.name);
    return bytes;
}

/// Returns, for each slot, the position of the one chunk that covers its cell, or the number of chunks when several do.
std::vector<std::size_t> find_owners(const WorldState& world, std::span<const Chunk* const> chunks) {
    const std::size_t several = chunks.size();
    const std::size_t none = several + 1;
    std::vector<std::size_t> owners(world.cells.slot_limit(), none);
    for (std::size_t i = 0; i < chunks.size(); ++i) {
        for (const VoxelBox& volume : chunks[i]->coverage) {
            world.cells.for_each_in(volume, [&](Slot slot) {
                if (world.cells[slot].bounds().overlaps(volume))
                    owners[slot] = owners[slot] == none || owners[slot] == i ? i : several;
            });
        }
    }
    return owners;
}

/// Returns whether the cell has the chunk's own tile, and not one that obstacles or areas have changed.
bool is_baked(const Chunk& chunk, const Cell& cell) {
    const auto block = std::ranges::lower_bound(chunk.blocks, tile_code(cell.origin), {}, &ChunkBlock::code);
    return block != chunk.blocks.end() && block->tile == cell.tile;
}

/// Returns whether the cell has a loaded chunk's own ground, and not one that was joined from several or cut.
bool has_baked_ground(const WorldState& world, const Cell& cell) {
    return std::ranges::any_of(world.chunks, [&](const auto& loaded) {
        const std::vector<ChunkGround>& grounds = loaded->chunk.grounds;
        const auto found = std::ranges::lower_bound(grounds, tile_code(cell.origin), {}, &ChunkGround::code);
        return found != grounds.end() && found->tile == cell.ground;
    });
}

}  // namespace
}  // namespace nav::detail

namespace nav {

MemoryUse& MemoryUse::operator+=(const MemoryUse& other) {
    structures.resize(std::max(structures.size(), other.structures.size()));
    for (std::size_t i = 0; i < other.structures.size(); ++i) {
        structures[i].name = other.structures[i].name;
        detail::add_to(*this, i, other.structures[i].count, other.structures[i].bytes);
    }
    file_bytes += other.file_bytes;
    collision_triangles += other.collision_triangles;
    collision_file_bytes += other.collision_file_bytes;
    collision_resident_bytes += other.collision_resident_bytes;
    return *this;
}

MemoryReport report_memory(const Snapshot& world) {
    using namespace detail;
    const WorldState& state = Access::state(world);
    MemoryReport report{.shared = no_use()};
    std::vector<const Chunk*> chunks;
    for (const auto& loaded : state.chunks) {
        chunks.push_back(&loaded->chunk);
        report.chunks.push_back({loaded->chunk.sublevel, use_of(*loaded)});
    }

    const std::vector<std::size_t> owners = find_owners(state, chunks);
    state.cells.for_each([&](Slot slot) {
        const Cell& cell = state.cells[slot];
        const bool shared = owners[slot] >= report.chunks.size();
        add_cell(shared ? report.shared : report.chunks[owners[slot]].use, cell);
        if (cell.ground && !has_baked_ground(state, cell))
            add_ground(shared ? report.shared : report.chunks[owners[slot]].use, *cell.ground);
        if (const GroundStack* stack = state.stacks.of(slot); stack != nullptr && stack->cells.front() == slot)
            add_stack(shared ? report.shared : report.chunks[owners[slot]].use, *stack);
        if (cell.tile && shared) add_tile(report.shared, *cell.tile);
        if (cell.tile && !shared && !is_baked(*chunks[owners[slot]], cell)) {
            add_tile(report.chunks[owners[slot]].use, *cell.tile);
        }
    });
    add_to(report.shared, tables, 0,
           state.cells.heap_bytes() + state.stacks.heap_bytes() + state.areas->heap_bytes() +
               state.link_edges.heap_bytes() + heap_bytes(*state.obstacles) + shared_bytes<LiveAnnotations> +
               annotation_bytes(*state.annotations) + heap_bytes(state.annotations->modifier_ids));
    for (const PlacedObstacle& obstacle : *state.obstacles) add_to(report.shared, tables, 0, obstacle.heap_bytes());
    add_to(report.shared, entities, state.entities->records().size(), entity_bytes(state));
    add_to(report.shared, regions, 0, state.components.heap_bytes());
    if (const Components* made = state.facts->numbering.peek())
        add_to(report.shared, regions, 0, sizeof *made + made->heap_bytes());
    if (const DeadEnds* made = state.facts->dead_ends.peek())
        add_to(report.shared, regions, 0, sizeof *made + made->heap_bytes());
    add_to(report.shared, tables, 0,
           shared_bytes<WorldState> + shared_bytes<AbsentPieces> + shared_bytes<BakedIds> + shared_bytes<char> +
               shared_bytes<AreaHistory> + state.area_history->entries().size_bytes() + shared_bytes<EntityTable> +
               shared_bytes<WholeWorldFacts> + shared_bytes<SublevelMap> + state.sublevels->heap_bytes() +
               state.chunks.heap_bytes() + index_bytes(*state.index));

    for (const ChunkMemory& chunk : report.chunks) report.total += chunk.use;
    report.total += report.shared;
    return report;
}

}  // namespace nav
