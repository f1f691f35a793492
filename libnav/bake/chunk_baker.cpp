#include "bake/chunk_baker.h"

#include <bit>
#include <limits>

#include "bake/chunk_estimate.h"
#include "bake/chunk_seeds.h"
#include "chunk/chunk.h"
#include "chunk/collision.h"
#include "core/failure.h"
#include "core/stopwatch.h"
#include "raster/binning.h"
#include "raster/rasteriser.h"

namespace nav::detail {
namespace {

/// Within this many voxels of the origin, doubles place a triangle to well within the verification tolerance.
constexpr double coordinate_limit = 1e10;

/// Sets the blocked voxels that `items` cause in the tile at `origin`.
using TileFiller = std::function<void(std::span<const std::uint32_t> items, const Voxel& origin, TileBits& blocked)>;

Chunk start_chunk(const ChunkSettings& settings, std::size_t item_count) {
    if (settings.sublevel.empty() || settings.sublevel.find('\0') != std::string::npos) {
        fail("a sublevel needs a name, without NUL characters");
    }
    if (item_count > std::numeric_limits<std::int32_t>::max()) {
        fail("sublevel \"{}\": {} triangles or voxels are too many for one chunk", settings.sublevel, item_count);
    }
    Chunk chunk = empty_chunk(settings.sublevel, settings.agent, settings.volumes);
    if (chunk.coverage.empty()) {
        fail("sublevel \"{}\": no volume holds the centre of a voxel of size {}, so there is nothing to bake",
             chunk.sublevel, chunk.agent.voxel_size);
    }
    return chunk;
}

/// Returns the numbers of the triangles in reach of the chunk's volumes, and fills in the voxels near them.
std::vector<std::uint32_t> measure_triangles(const Chunk& chunk, TriangleSet& set) {
    const std::span<const Triangle> all = set.triangles;
    const VoxelBox hull = hull_of(chunk.coverage);
    set.near.reserve(all.size());
    std::vector<Bounds> reach = chunk.volumes;
    for (Bounds& volume : reach) volume = volume.grown(reach_of(chunk.agent));
    const Bounds allowed = Bounds{{}, {}}.grown(coordinate_limit * chunk.agent.voxel_size);
    std::vector<std::uint32_t> near;
    near.reserve(all.size());
    for (std::uint32_t i = 0; i < all.size(); ++i) {
        if (!is_finite(all[i].a + all[i].b + all[i].c)) {
            fail("sublevel \"{}\": triangle {} has a coordinate that is not finite", chunk.sublevel, i);
        }
        const Bounds box = bounds_of(all[i]);
        set.measure_next(box, hull);
        if (std::ranges::none_of(reach, [&](const Bounds& volume) { return volume.overlaps(box); })) continue;
        if (!allowed.contains(box.min) || !allowed.contains(box.max)) {
            fail("sublevel \"{}\": triangle {} reaches more than {:g} voxels from the origin; check the units",
                 chunk.sublevel, i, coordinate_limit);
        }
        near.push_back(i);
    }
    return near;
}

struct BuiltTile {
    std::shared_ptr<const Tile> tile;
    std::uint32_t blocked_voxels = 0;
    double voxelise_seconds = 0;
    double build_seconds = 0;
};

BuiltTile build_binned_tile(const Chunk& chunk, const TileBins& bins, std::size_t index, const TileFiller& fill) {
    Stopwatch watch;
    const Voxel origin = tile_origin(bins.codes[index]);
    const TileCoverage coverage(chunk.coverage, origin);
    TileBits blocked;
    fill(bins.in(index), origin, blocked);
    // Nothing is filled beyond the hull of the volumes.
    if (chunk.coverage.size() > 1) coverage.restrict(blocked);
    BuiltTile built{.blocked_voxels = blocked.count(), .voxelise_seconds = watch.lap()};
    if (built.blocked_voxels > 0) {
        Tile tile = build_tile(blocked, coverage);
        if (!tile.boxes.empty()) built.tile = std::make_shared<Tile>(std::move(tile));
    }
    built.build_seconds = watch.lap();
    return built;
}

void build_blocks(Chunk& chunk, const TileBins& bins, const TileFiller& fill, Workers& workers,
                  const TileProgress& progress, ChunkBake& bake) {
    const Stopwatch watch;
    std::vector<BuiltTile> tiles(bins.codes.size());
    std::mutex progress_mutex;
    std::size_t done = 0;
    workers.for_each(tiles.size(), [&](std::size_t index) {
        tiles[index] = build_binned_tile(chunk, bins, index, fill);
        if (!progress) return;
        const std::lock_guard lock(progress_mutex);
        progress(++done, tiles.size());
    });

    double voxelising = 0;
    double building = 0;
    for (std::size_t i = 0; i < tiles.size(); ++i) {
        voxelising += tiles[i].voxelise_seconds;
        building += tiles[i].build_seconds;
        bake.baked.blocked_voxels += tiles[i].blocked_voxels;
        if (tiles[i].blocked_voxels > 0) chunk.blocks.push_back({bins.codes[i], tile_shift, std::move(tiles[i].tile)});
    }
    // The two stages alternate tile by tile, so the time that passed is shared out by the work that each did.
    const double elapsed = watch.seconds();
    const double share = voxelising > 0 ? voxelising / (voxelising + building) : 0;
    bake.stats.voxelise_seconds += elapsed * share;
    bake.stats.build_seconds += elapsed * (1 - share);
}

void count_structures(const Chunk& chunk, ChunkStats& stats) {
    const VoxelBox hull = hull_of(chunk.coverage);
    const std::int32_t side = std::max({hull.hi[0] - hull.lo[0], hull.hi[1] - hull.lo[1], hull.hi[2] - hull.lo[2]});
    constexpr std::uint32_t leaf_shift = 2;
    stats.layers = std::bit_width(static_cast<std::uint32_t>(std::max(side, tile_size) - 1)) - leaf_shift;
    for (const ChunkBlock& block : chunk.blocks) {
        if (!block.tile) continue;
        ++stats.tiles;
        stats.leaves += block.tile->octree.leaves.size();
        stats.boxes += block.tile->boxes.size();
        stats.regions += block.tile->region_count();
    }
}

}  // namespace

ChunkBake bake_triangles(const ChunkSettings& settings, std::span<const Triangle> triangles, Workers& workers,
                         const TileProgress& progress, const TriangleSources& sources) {
    Stopwatch watch;
    Chunk chunk = start_chunk(settings, triangles.size());
    if (chunk.agent.radius == 0) fail("agent \"{}\": the radius must be above 0", chunk.agent.name);
    TriangleSet set{triangles, chunk.agent};
    const std::vector<std::uint32_t> near = measure_triangles(chunk, set);
    refuse_oversized(chunk, set);
    const TileBins bins = bin_triangles(set, chunk.coverage);

    ChunkBake bake{.baked = {.triangles = near.size()}, .stats = {.voxelise_seconds = watch.lap()}};
    const auto fill = [&](std::span<const std::uint32_t> chosen, const Voxel& origin, TileBits& blocked) {
        rasterise(set, chosen, origin, blocked);
    };
    build_blocks(chunk, bins, fill, workers, progress, bake);
    watch.lap();
    drop_unseeded(
        chunk, settings, [&] { return encode_collision(triangles, near, {}, 0, workers); }, bake.baked);
    count_structures(chunk, bake.stats);
    bake.stats.build_seconds += watch.lap();

    bake.baked.chunk = encode_chunk(chunk);
    bake.baked.collision = encode_collision(triangles, near, sources, hash_bytes(bake.baked.chunk), workers);
    bake.stats.encode_seconds = watch.lap();
    return bake;
}

ChunkBake bake_voxels(const ChunkSettings& settings, std::span<const Voxel> blocked, Workers& workers,
                      const TileProgress& progress) {
    Stopwatch watch;
    Chunk chunk = start_chunk(settings, blocked.size());
    chunk.from_triangles = false;
    const TileBins bins = bin_voxels(blocked, chunk.coverage);

    ChunkBake bake{.stats = {.voxelise_seconds = watch.lap()}};
    const auto fill = [&](std::span<const std::uint32_t> chosen, const Voxel& origin, TileBits& bits) {
        for (const std::uint32_t i : chosen) {
            bits.set(Voxel{blocked[i][0] - origin[0], blocked[i][1] - origin[1], blocked[i][2] - origin[2]});
        }
    };
    build_blocks(chunk, bins, fill, workers, progress, bake);
    watch.lap();
    drop_unseeded(
        chunk, settings, [] { return Bytes(); }, bake.baked);
    count_structures(chunk, bake.stats);
    bake.stats.build_seconds += watch.lap();

    bake.baked.chunk = encode_chunk(chunk);
    bake.stats.encode_seconds = watch.lap();
    return bake;
}

}  // namespace nav::detail

namespace nav {

Result<BakedChunk> bake_chunk(const ChunkSettings& settings, std::span<const Triangle> triangles, unsigned threads) {
    return detail::guarded([&] {
        detail::Workers workers(threads);
        return detail::bake_triangles(settings, triangles, workers).baked;
    });
}

}  // namespace nav
