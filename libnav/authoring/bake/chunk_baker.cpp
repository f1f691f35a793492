#include "authoring/bake/chunk_baker.h"

#include <bit>

#include "authoring/bake/chunk/joints.h"
#include "authoring/bake/chunk/seeds.h"
#include "authoring/bake/chunk/tile_work.h"
#include "authoring/bake/ground/ground_baker.h"
#include "authoring/bake/memory/chunk_estimate.h"
#include "base/failure.h"
#include "base/stopwatch.h"
#include "format/collision.h"
#include "voxel/profile.h"

namespace nav::detail {
namespace {

void build_blocks(Chunk& chunk, std::vector<ChunkPiece>& pieces, const TileWork& work, Workers& workers,
                  const TileProgress& progress, ChunkBake& bake) {
    const Stopwatch watch;
    std::vector<BuiltTile> tiles(work.size());
    std::mutex progress_mutex;
    std::size_t done = 0;
    workers.for_each(tiles.size(), [&](std::size_t index) {
        tiles[index] = work.build(index);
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
        for (auto& [piece, tile] : tiles[i].pieces) pieces[piece].tiles.push_back(std::move(tile));
        if (tiles[i].blocked_voxels > 0) chunk.blocks.push_back({work.code(i), tile_shift, std::move(tiles[i].tile)});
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
        stats.boxes += block.tile->core.size();
        stats.regions += block.tile->region_count();
    }
}

}  // namespace

ChunkBake bake_obstruction(const ChunkSettings& settings, const Obstruction& obstruction,
                           const TriangleSources& sources, Workers& workers, const TileProgress& progress) {
    Stopwatch watch;
    ChunkBake bake;
    Chunk chunk = start_chunk(settings, obstruction);
    std::vector<std::uint32_t> near;
    std::vector<ChunkPiece> pieces;
    for (const PieceRun& run : obstruction.pieces) pieces.push_back({run.name});
    if (!keeps_to_ground(chunk.agent)) {
        TileWork work(chunk, obstruction);
        bake.stats.voxelise_seconds = watch.lap();
        build_blocks(chunk, pieces, work, workers, progress, bake);
        near = work.take_near();
    }
    if (chunk.agent.walk) {
        watch.lap();
        StackGeometry geometry(chunk, obstruction);
        bake.stats.voxelise_seconds += watch.lap();
        bake.baked.blocked_voxels += bake_ground(chunk, pieces, geometry, workers, progress);
        near = geometry.take_near();
        bake.stats.build_seconds += watch.lap();
    }
    bake.baked.triangles = near.size() + obstruction.copied.triangle_count();
    const auto collision = [&](std::span<const std::uint32_t> chosen, const TriangleSources& named,
                               std::uint64_t chunk_hash) {
        if (!obstruction.from_triangles) return Bytes();
        return encode_collision(obstruction.triangles, chosen, named, chunk_hash, workers, obstruction.copied);
    };
    watch.lap();
    drop_unseeded(
        chunk, settings,
        [&] {
            return collision({near.begin(), std::ranges::lower_bound(near, obstruction.fixed_triangles())}, {}, 0);
        },
        bake.baked);
    finish_tiles(chunk, workers);
    // The pieces join last, so that seeds keep the space behind them.
    std::erase_if(pieces, [](const ChunkPiece& piece) { return piece.tiles.empty(); });
    chunk.pieces = std::move(pieces);
    count_structures(chunk, bake.stats);
    bake.stats.build_seconds += watch.lap();

    bake.baked.chunk = encode_chunk(chunk);
    chunk.blocks.clear();
    bake.baked.collision = collision(near, sources, hash_bytes(bake.baked.chunk));
    bake.stats.encode_seconds = watch.lap();
    return bake;
}

ChunkBake bake_triangles(const ChunkSettings& settings, std::span<const Triangle> triangles, Workers& workers,
                         const TileProgress& progress, const TriangleSources& sources) {
    const Stopwatch watch;
    const ShapeCopies none;
    refuse_oversized(settings, {triangles, none}, workers);
    const double checking = watch.seconds();
    ChunkBake bake = bake_obstruction(settings, {triangles, none}, sources, workers, progress);
    bake.stats.voxelise_seconds += checking;
    return bake;
}

ChunkBake bake_voxels(const ChunkSettings& settings, std::span<const Voxel> blocked, Workers& workers,
                      const TileProgress& progress) {
    const ShapeCopies none;
    return bake_obstruction(settings, {{}, none, blocked, false}, {}, workers, progress);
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
