#include "authoring/bake/chunk/seeds.h"

#include "base/failure.h"
#include "query/graph/endpoint.h"
#include "query/graph/ends.h"
#include "voxel/profile.h"
#include "voxel/tile_building.h"
#include "world/edit/world_change.h"

namespace nav::detail {
namespace {

bool touches_border(const VoxelBox& box, std::span<const VoxelBox> coverage) {
    for (int axis = 0; axis < 3; ++axis) {
        VoxelBox longer = box;
        --longer.lo[axis];
        ++longer.hi[axis];
        double covered = 0;
        for (const VoxelBox& volume : coverage) covered += volume.clipped(longer).volume();
        if (covered < longer.volume()) return true;
    }
    return false;
}

/// Returns a cube around `point` that is a little larger than the rounding error of a float.
Bounds cube_of_rounding(const Vec3& point, double voxel_size) {
    return Bounds{point, point}.grown(std::clamp(2e-6 * length(point), 1e-4 * voxel_size, voxel_size / 32));
}

/// Sets `kept` for the components that another sublevel or a link may lead into.
void keep_entered(const WorldState& world, const Chunk& chunk, std::span<const Bounds> keep, std::vector<bool>& kept) {
    world.cells.for_each([&](Slot slot) {
        const Cell& cell = world.cells[slot];
        if (!touches_border(cell.node(), chunk.coverage)) return;
        for (std::uint32_t box = 0; box < cell.box_count(); ++box) {
            if (touches_border(cell.box(box), chunk.coverage)) kept[world.component_of({slot, box})] = true;
        }
    });
    for (const Bounds& bounds : keep) {
        const VoxelBox touched =
            voxels_in(bounds.grown(chunk.agent.voxel_size + leap_reach_of(chunk.agent)), chunk.agent.voxel_size);
        world.cells.for_each_in(touched, [&](Slot slot) {
            for (std::uint32_t box = 0; box < world.cells[slot].box_count(); ++box) {
                if (world.cells[slot].box(box).overlaps(touched)) kept[world.component_of({slot, box})] = true;
            }
        });
    }
}

/// Returns the tile with the `dropped` boxes blocked, or null when no box is left.
std::shared_ptr<const Tile> without(const Cell& cell, std::span<const std::uint32_t> dropped, const Chunk& chunk) {
    if (dropped.size() == cell.box_count()) return nullptr;
    TileBits blocked;
    cell.tile->octree.expand_into(blocked);
    for (const std::uint32_t box : dropped) blocked.set(cell.tile->box(box).at());
    const TileCoverage coverage(chunk.coverage, cell.origin);
    coverage.restrict(blocked);
    return std::make_shared<Tile>(build_tile(blocked, coverage));
}

/// Returns how many voxels it dropped.
double drop_components(const WorldState& world, const std::vector<bool>& kept, Chunk& chunk) {
    double voxels = 0;
    std::vector<ChunkBlock> solid;
    world.cells.for_each([&](Slot slot) {
        const Cell& cell = world.cells[slot];
        if (!world.components.any_of(world.cells, slot, [&](std::uint32_t one) { return !kept[one]; })) return;
        std::vector<std::uint32_t> dropped;
        for (std::uint32_t box = 0; box < cell.box_count(); ++box) {
            if (kept[world.component_of({slot, box})]) continue;
            dropped.push_back(box);
            voxels += cell.box(box).volume();
        }
        const std::uint64_t code = tile_code(cell.origin);
        if (cell.tile) {
            std::ranges::lower_bound(chunk.blocks, code, {}, &ChunkBlock::code)->tile = without(cell, dropped, chunk);
        } else {
            // An open cell that does not touch the border is a whole cube, so it becomes one solid block.
            solid.push_back({code, cell.shift, nullptr});
        }
    });
    chunk.blocks.insert(chunk.blocks.end(), solid.begin(), solid.end());
    std::ranges::sort(chunk.blocks, {}, &ChunkBlock::code);
    return voxels;
}

}  // namespace

void drop_unseeded(Chunk& chunk, const ChunkSettings& settings, const std::function<Bytes()>& collision,
                   BakedChunk& baked) {
    if (settings.seeds.empty()) return;
    const auto loaded = std::make_shared<LoadedChunk>(LoadedChunk{chunk});
    // Ground that lies within air is kept or dropped with that air.
    if (!keeps_to_ground(chunk.agent)) loaded->chunk.grounds.clear();
    const auto world = apply_change(empty_world(chunk.agent, std::make_shared<Index>()), {.load = {loaded}});

    std::vector<bool> kept(world->components.limit());
    Snapper snapper;
    Bytes triangles;
    for (std::size_t i = 0; i < settings.seeds.size(); ++i) {
        if (!is_finite(settings.seeds[i]))
            fail_argument("sublevel \"{}\": seed {} is not finite", chunk.sublevel, i + 1);
        std::optional<Place> place = Endpoint(*world, settings.seeds[i]).place;
        if (!place) {
            if (chunk.from_triangles && !loaded->collision) {
                triangles = collision();
                loaded->collision = std::make_unique<Collision>(SharedBytes{triangles}, 0, chunk.sublevel);
            }
            if (const auto snap = snapper.snap(*world, settings.seeds[i], std::nullopt)) place = snap->place;
            // The direction that a surface faces does not say which side is meant, so a seed on a surface keeps both.
            const Bounds around = cube_of_rounding(settings.seeds[i], chunk.agent.voxel_size);
            for (int corner = 0; corner < 8; ++corner) {
                const auto snap = snapper.snap(*world, corner_of(around, corner), std::nullopt);
                if (!snap) continue;
                kept[world->component_of(snap->place.box)] = true;
                if (!place) place = snap->place;
            }
        }
        if (place) {
            kept[world->component_of(place->box)] = true;
        } else {
            baked.blocked_seeds.push_back(i);
        }
    }
    if (baked.blocked_seeds.size() == settings.seeds.size()) return;
    keep_entered(*world, chunk, settings.keep, kept);
    for (bool has_grown = true; std::exchange(has_grown, false);) {
        for (const LinkEdge& leap : world->link_edges.all()) {
            if (!kept[world->component_of(leap.from.box)] || kept[world->component_of(leap.to.box)]) continue;
            has_grown = kept[world->component_of(leap.to.box)] = true;
        }
    }
    baked.dropped_voxels = static_cast<std::uint64_t>(drop_components(*world, kept, chunk));
}

}  // namespace nav::detail
