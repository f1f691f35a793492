#include "authoring/bake/chunk/tile_work.h"

#include <limits>
#include <numeric>

#include "base/failure.h"
#include "base/stopwatch.h"
#include "format/chunk_limits.h"
#include "raster/rasteriser.h"
#include "voxel/profile.h"
#include "voxel/tile_building.h"

namespace nav::detail {
namespace {

/// Within this many voxels of the origin, doubles place a triangle to well within the verification tolerance.
constexpr double coordinate_limit = 1e10;

}  // namespace

Chunk start_chunk(const ChunkSettings& settings, const Obstruction& obstruction) {
    if (settings.sublevel.empty() || settings.sublevel.find('\0') != std::string::npos) {
        fail_argument("a sublevel needs a name, without NUL characters");
    }
    const std::size_t items =
        obstruction.triangles.size() + obstruction.copied.copies.size() + obstruction.voxels.size();
    if (items > std::numeric_limits<std::int32_t>::max()) {
        fail(ErrorCode::limit_exceeded, "sublevel \"{}\": {} triangles or voxels are too many for one chunk",
             settings.sublevel, items);
    }
    Chunk chunk = empty_chunk(settings.sublevel, settings.agent, settings.volumes);
    const AgentProfile& agent = chunk.agent;
    if (chunk.coverage.empty()) {
        fail_argument("sublevel \"{}\": no volume holds the centre of a voxel of size {}, so there is nothing to bake",
                      chunk.sublevel, agent.voxel_size);
    }
    chunk.from_triangles = obstruction.from_triangles;
    if (agent.walk && !chunk.from_triangles)
        fail_argument("agent \"{}\": a voxel map has no triangles to walk on", agent.name);
    if (!chunk.from_triangles) return chunk;
    if (agent.radius == 0) fail_argument("agent \"{}\": the radius must be above 0", agent.name);
    if (agent.keep_out() > keep_out_voxel_limit * agent.voxel_size) {
        fail(ErrorCode::limit_exceeded,
             "sublevel \"{}\": radius + clearance ({}) is more than {} voxels of size {}; use a larger voxel size",
             chunk.sublevel, agent.keep_out(), keep_out_voxel_limit, agent.voxel_size);
    }
    return chunk;
}

std::vector<std::uint32_t> measure_triangles(const Chunk& chunk, const Obstruction& obstruction, const VoxelBox& limit,
                                             TriangleSet& set) {
    const std::span<const Triangle> all = set.triangles;
    set.near.reserve(all.size());
    std::vector<std::uint32_t> near;
    near.reserve(all.size());
    std::vector<Bounds> reach = chunk.volumes;
    for (Bounds& volume : reach) volume = volume.grown(reach_of(chunk.agent));
    const Bounds allowed = Bounds{{}, {}}.grown(coordinate_limit * chunk.agent.voxel_size);
    const auto refuse_far = [&](const Bounds& box, std::string_view noun, std::size_t number) {
        if (allowed.contains(box.min) && allowed.contains(box.max)) return;
        fail(ErrorCode::limit_exceeded,
             "sublevel \"{}\": {} {} reaches more than {:g} voxels from the origin; check the units", chunk.sublevel,
             noun, number, coordinate_limit);
    };
    for (std::uint32_t i = 0; i < all.size(); ++i) {
        if (!is_finite(all[i].a + all[i].b + all[i].c)) {
            fail_argument("sublevel \"{}\": triangle {} has a coordinate that is not finite", chunk.sublevel, i);
        }
        const Bounds box = bounds_of(all[i]);
        set.measure_next(box, limit);
        if (std::ranges::none_of(reach, [&](const Bounds& volume) { return volume.overlaps(box); })) continue;
        refuse_far(box, "triangle", i);
        near.push_back(i);
    }
    const ShapeCopies& copied = obstruction.copied;
    for (std::size_t i = 0; i < copied.copies.size(); ++i) refuse_far(copied.bounds(i), "instance", i);
    return near;
}

void refuse_scattered(const Chunk& chunk, std::span<const std::uint64_t> codes) {
    std::size_t nodes = 0;
    for (std::size_t i = 1; i < codes.size(); ++i) nodes += nodes_added(codes[i - 1], codes[i], tile_shift);
    // Some of the tiles will turn out to be empty.
    if (nodes <= upper_node_limit + upper_node_limit / 4) return;
    fail(ErrorCode::limit_exceeded,
         "sublevel \"{}\": its octree would have about {} nodes above the tiles, and the limit is {}; a vertex has "
         "probably strayed; if not, split it, or use larger voxels",
         chunk.sublevel, nodes, upper_node_limit);
}

TileWork::TileWork(const Chunk& chunk, const Obstruction& obstruction)
    : chunk_(chunk),
      obstruction_(obstruction),
      hull_(hull_of(chunk.coverage)),
      set_{obstruction.triangles, chunk.agent},
      near_(measure_triangles(chunk, obstruction, hull_, set_)) {
    bins_ = chunk.from_triangles ? bin_triangles(set_, chunk.coverage, obstruction.copied)
                                 : bin_voxels(obstruction.voxels, obstruction.solid, chunk.coverage);
    refuse_scattered(chunk, bins_.codes);
}

void TileWork::fill(std::span<const std::uint32_t> items, const Voxel& origin, TileBits& blocked) const {
    if (!chunk_.from_triangles) {
        for (const std::uint32_t i : items) {
            const Voxel& voxel = obstruction_.voxels[i];
            blocked.set(Voxel{voxel[0] - origin[0], voxel[1] - origin[1], voxel[2] - origin[2]});
        }
        const VoxelBox solid = obstruction_.solid.clipped(hull_).relative_to(origin).clipped(whole_tile);
        if (!solid.empty()) blocked.flip(solid);
        return;
    }
    const auto copies = std::ranges::lower_bound(items, set_.triangles.size());
    rasterise(set_, {items.begin(), std::ranges::lower_bound(items, obstruction_.fixed_triangles())}, origin, blocked);
    if (copies == items.end()) return;

    std::vector<std::uint32_t> all(page_triangles);
    std::iota(all.begin(), all.end(), 0U);
    std::vector<Triangle> placed;
    TriangleSet set{{}, chunk_.agent};
    for (const std::uint32_t item : std::span(copies, items.end())) {
        const std::size_t copy = item - set_.triangles.size();
        placed.clear();
        append_copy(obstruction_.copied.shape_of(copy), obstruction_.copied.copies[copy].transform, placed);
        set.triangles = placed;
        set.near.clear();
        for (const Triangle& triangle : placed) set.measure_next(bounds_of(triangle), hull_);
        rasterise(set, std::span(all).first(placed.size()), origin, blocked);
    }
}

void TileWork::add_pieces(std::size_t tile, const TileCoverage& coverage, BuiltTile& built) const {
    const std::span<const PieceRun> runs = obstruction_.pieces;
    const std::span<const std::uint32_t> items = bins_.in(tile);
    auto from = std::ranges::lower_bound(items, obstruction_.fixed_triangles());
    while (from != items.end() && *from < set_.triangles.size()) {
        const auto next = std::ranges::upper_bound(runs, *from, {}, &PieceRun::first);
        const auto to = std::ranges::lower_bound(items, next == runs.end() ? set_.triangles.size() : next->first);
        TileBits blocked;
        rasterise(set_, {std::exchange(from, to), to}, tile_origin(code(tile)), blocked);
        coverage.restrict(blocked);
        if (blocked.count() > 0) built.pieces.emplace_back(next - runs.begin() - 1, PieceTile::of(code(tile), blocked));
    }
}

BuiltTile TileWork::build(std::size_t tile) const {
    Stopwatch watch;
    const Voxel origin = tile_origin(bins_.codes[tile]);
    const TileCoverage coverage(chunk_.coverage, origin);
    TileBits blocked;
    fill(bins_.in(tile), origin, blocked);
    // `fill` stays within the hull of the volumes, so a single volume needs no further clipping.
    if (chunk_.coverage.size() > 1) coverage.restrict(blocked);
    BuiltTile built{.blocked_voxels = blocked.count(), .voxelise_seconds = watch.lap()};
    if (built.blocked_voxels > 0) {
        Tile whole = build_tile(blocked, coverage);
        if (!whole.core.empty()) built.tile = std::make_shared<Tile>(std::move(whole));
    }
    if (!obstruction_.pieces.empty()) add_pieces(tile, coverage, built);
    built.build_seconds = watch.lap();
    return built;
}

}  // namespace nav::detail
