#include "authoring/bake/memory/chunk_estimate.h"

#include <numeric>

#include "base/failure.h"
#include "base/split_mix.h"
#include "format/collision.h"

// The figures are the sizes of the baker's structures, with the allocator's overhead.

namespace nav::detail {
namespace {

/// The memory that a chunk's tiles take.
struct TileBytes {
    double stored = 0;  ///< The bytes in the chunk's FlatBuffer.
    double held = 0;    ///< The bytes held until the FlatBuffer is made.
    double entries = 0;
};

/// Encoding holds the tiles, a flat copy of them, the FlatBuffer and the room to compress it into.
double with_encoding(const TileBytes& tiles) {
    return tiles.held + 3.2 * tiles.stored;
}

ChunkEstimate sum_up(const GeometryCounts& counts, const TileBytes& tiles, double page_bytes_per_triangle) {
    const double geometry = (counts.triangles + counts.shape_triangles) * sizeof(Triangle) +
                            counts.copies * sizeof(ShapeCopy) + counts.sources * (sizeof(SourceRun) + 32);
    const double items = counts.triangles + counts.copies + counts.map_voxels;
    const double voxelising = counts.triangles * 28 + std::max(tiles.entries, items) * 16 + tiles.held;
    // Pages are held twice while they are joined.
    const double collision =
        (counts.triangles + counts.shape_triangles) * std::max(28.0, 4 + 2 * page_bytes_per_triangle) +
        counts.copies * 160 + counts.sources * 240 + tiles.held;
    // A vector that grows is held twice for a moment.
    const double rest = std::max({geometry, voxelising, with_encoding(tiles) + counts.triangles * 4, collision});
    return {geometry, with_encoding(tiles), geometry + rest};
}

/// Returns about how many bytes a flat surface takes within `box`. The length of `normal` is twice the surface's area.
double surface_bytes(const Vec3& normal, const VoxelBox& box, double voxel_size) {
    constexpr double bytes_per_box = 26;
    constexpr double bytes_per_surface_voxel = 2.5;
    constexpr double bytes_per_edge_voxel = 4;
    const Vec3 sides = corner_of(box.hi) - corner_of(box.lo);
    const Vec3 shadows = normal * (0.5 / (voxel_size * voxel_size));
    const double x = std::min(std::abs(shadows.x), sides.y * sides.z);
    const double y = std::min(std::abs(shadows.y), sides.x * sides.z);
    const double z = std::min(std::abs(shadows.z), sides.x * sides.y);
    const double least = std::min({x, y, z});
    const double middle = x + y + z - least - std::max({x, y, z});
    // On each side, a surface that is oblique to all three axes takes a box for each step of its staircase. One that
    // is parallel to an axis has steps as long as a tile, and a flat one has none.
    const double boxes = 2 * (least + middle / tile_size);
    return boxes * bytes_per_box + (x + y + z) * bytes_per_surface_voxel +
           std::max(0.0, sides.x + sides.y + sides.z - 3 * tile_size) * bytes_per_edge_voxel;
}

/// However many triangles overlap, a voxel takes no more than this.
constexpr double max_bytes_per_voxel = 8;

double voxels_of(const Chunk& chunk) {
    double voxels = 0;
    for (const VoxelBox& volume : chunk.coverage) voxels += volume.volume();
    return voxels;
}

/// Estimates the tiles' bytes without allocating. It is right within a small factor unless surfaces crowd each other.
double tile_bytes_by_area(const Chunk& chunk, const Obstruction& obstruction) {
    const VoxelBox hull = hull_of(chunk.coverage);
    const auto bytes_of = [&](std::span<const Triangle> triangles) {
        double bytes = 0;
        for (const Triangle& triangle : triangles) {
            if (!is_finite(triangle.a + triangle.b + triangle.c)) continue;
            const VoxelBox near = voxels_near(bounds_of(triangle), chunk.agent, hull);
            for (const VoxelBox& volume : chunk.coverage) {
                if (!near.overlaps(volume)) continue;
                bytes += surface_bytes(normal_of(triangle), near.clipped(volume), chunk.agent.voxel_size);
            }
        }
        return bytes;
    };
    double bytes = bytes_of(obstruction.triangles);
    const ShapeCopies& copied = obstruction.copied;
    // Small copies are many and alike, so they are sampled. Every large copy is measured, since one alone may be too
    // large.
    const std::size_t stride = (copied.copies.size() / 4096) | 1;
    std::vector<Triangle> placed;
    for (std::size_t copy = 0; copy < copied.copies.size(); ++copy) {
        const double voxels = voxels_near(copied.bounds(copy), chunk.agent, hull).volume();
        const bool small = voxels <= tile_size * tile_size * tile_size;
        if (small && copy % stride != 0) continue;
        placed.clear();
        append_copy(copied.shape_of(copy), copied.copies[copy].transform, placed);
        bytes += std::min(bytes_of(placed), voxels * max_bytes_per_voxel) * static_cast<double>(small ? stride : 1);
    }
    return std::min(bytes, voxels_of(chunk) * max_bytes_per_voxel);
}

TileBytes bytes_of_tile(const Tile& tile, bool searched) {
    const auto bytes_in = [](const auto&... vector) {
        return static_cast<double>((std::span(vector).size_bytes() + ...));
    };
    const double stored = 32 + bytes_in(tile.octree.bricks, tile.octree.leaves, tile.core, tile.routes().regions,
                                        tile.routes().gates, tile.routes().detours);
    const double searching =
        1000 + static_cast<double>(tile.core_portals.heap_bytes()) + bytes_in(tile.core, tile.core);
    return {stored, 1.3 * (stored + 500 + (searched ? searching : 0))};
}

TileBytes sample_tiles(const TileWork& work, bool searched, Workers& workers) {
    constexpr double bytes_per_bin = 160;
    std::vector<TileBytes> samples(std::min(work.size(), std::clamp<std::size_t>(work.size() / 8, 24, 128)));
    workers.for_each(samples.size(), [&](std::size_t i) {
        // A random tile is taken from each run of tiles, because the first tiles of the runs would all lie in one
        // layer.
        const std::size_t first = i * work.size() / samples.size();
        const std::size_t count = (i + 1) * work.size() / samples.size() - first;
        const BuiltTile built = work.build(first + SplitMix(i).next_bits() % count);
        const TileBytes one = built.tile ? bytes_of_tile(*built.tile, searched) : TileBytes{};
        samples[i] = {one.stored * static_cast<double>(count), (one.held + bytes_per_bin) * static_cast<double>(count)};
    });
    // The margin allows for sampling error.
    const double margin = samples.size() < work.size() ? 1.15 : 1;
    TileBytes sum{.entries = static_cast<double>(work.entries())};
    for (const TileBytes& sample : samples) {
        sum.stored += sample.stored * margin;
        sum.held += sample.held * margin;
    }
    return sum;
}

/// Estimates the bytes of a triangle in the collision file, by encoding a few runs of triangles.
double sample_pages(std::span<const Triangle> triangles, Workers& workers) {
    const std::size_t stride = std::max(page_triangles, triangles.size() / 16);
    std::vector<std::uint32_t> chosen;
    for (std::size_t first = 0; first < triangles.size(); first += stride) {
        const std::size_t count = std::min(page_triangles, triangles.size() - first);
        chosen.resize(chosen.size() + count);
        std::iota(chosen.end() - static_cast<std::ptrdiff_t>(count), chosen.end(), static_cast<std::uint32_t>(first));
    }
    const Bytes file = encode_collision(triangles, chosen, {}, 0, workers);
    return static_cast<double>(file.size()) / static_cast<double>(std::max<std::size_t>(chosen.size(), 1));
}

}  // namespace

double voxels_to_bake(const ChunkSettings& settings) {
    return voxels_of(empty_chunk(settings.sublevel, settings.agent, settings.volumes));
}

ChunkEstimate lower_bound_for(const GeometryCounts& counts) {
    return sum_up(counts, {}, 0);
}

double surface_voxels_of(double triangles, double area, double edges, const AgentProfile& agent) {
    const double thickness = 2 * agent.keep_out() / agent.voxel_size + 1;
    return area / (agent.voxel_size * agent.voxel_size) +
           (edges / agent.voxel_size + triangles * thickness) * thickness;
}

ChunkEstimate upper_bound_for(const ChunkSettings& settings, const GeometryCounts& counts, double surface_voxels,
                              bool searched) {
    constexpr double stored_per_surface_voxel = 4;
    constexpr double max_page_bytes = sizeof(Triangle) + 10;
    const double voxels = voxels_to_bake(settings);
    const double stored = std::min(surface_voxels * stored_per_surface_voxel, voxels * max_bytes_per_voxel / 4);
    const double entries = 2 * (counts.triangles + counts.copies) + surface_voxels / tile_size;
    return sum_up(counts, {stored, stored * (searched ? 10 : 1.5), entries}, max_page_bytes);
}

ChunkEstimate estimate_by_sampling(const ChunkSettings& settings, const Obstruction& obstruction,
                                   const GeometryCounts& counts, bool searched, double room, Workers& workers) {
    const Chunk chunk = start_chunk(settings, obstruction);
    // For a level in the wrong unit, even listing the tiles would take too much time and memory.
    if (const double rough = tile_bytes_by_area(chunk, obstruction); rough > 4 * std::max(room, 250e6)) {
        return sum_up(counts, {rough / 4.5, rough / 3.5}, 0);
    }
    const TileBytes tiles = sample_tiles(TileWork(chunk, obstruction), searched, workers);
    return sum_up(counts, tiles, sample_pages(obstruction.triangles, workers));
}

void refuse_chunk(const ChunkSettings& settings, const GeometryCounts& counts, const ChunkEstimate& estimate,
                  std::string_view excess, bool may_raise) {
    const Chunk chunk = empty_chunk(settings.sublevel, settings.agent, settings.volumes);
    const VoxelBox hull = hull_of(chunk.coverage);
    const Vec3 sides = corner_of(hull.hi) - corner_of(hull.lo);
    const bool for_voxels = estimate.tiles > estimate.peak / 2 && counts.map_voxels == 0;
    // A level that is this wide is usually a mistake.
    const bool suspect = for_voxels && std::max({sides.x, sides.y, sides.z}) > 10'000;
    fail(
        ErrorCode::limit_exceeded,
        "sublevel \"{}\": its {:.0f} triangles in {} x {} x {} voxels of size {} would take {}; {}{}{}cut the sublevel "
        "into smaller ones",
        chunk.sublevel, counts.triangles + counts.copied_triangles, sides.x, sides.y, sides.z, chunk.agent.voxel_size,
        excess,
        suspect ? fmt::format("the radius ({}) is probably in other units than the level, such as metres for a level "
                              "in centimetres, or a vertex has strayed; if not, ",
                              chunk.agent.radius)
                : "",
        may_raise ? "raise --max-memory, or " : "", for_voxels ? "use larger voxels, or " : "");
}

void refuse_oversized(const ChunkSettings& settings, const Obstruction& obstruction, Workers& workers) {
    const GeometryCounts counts{.triangles = static_cast<double>(obstruction.triangles.size())};
    double area = 0;
    double edges = 0;
    for (const Triangle& triangle : obstruction.triangles) {
        const Bounds box = bounds_of(triangle);
        const Vec3 sides = box.max - box.min;
        area += dot(sides, {sides.y, sides.z, sides.x}) / 2;
        edges += sides.x + sides.y + sides.z;
    }
    const bool searched = !settings.seeds.empty();
    const double surface = surface_voxels_of(counts.triangles, area, edges, start_chunk(settings, obstruction).agent);
    if (upper_bound_for(settings, counts, surface, searched).peak <= default_chunk_bytes) return;
    const ChunkEstimate estimate =
        estimate_by_sampling(settings, obstruction, counts, searched, default_chunk_bytes, workers);
    if (estimate.peak <= default_chunk_bytes) return;
    refuse_chunk(settings, counts, estimate,
                 fmt::format("an estimated {}, above the limit of {} GB for a chunk", estimate_text(estimate.peak),
                             default_chunk_bytes / 1e9),
                 false);
}

}  // namespace nav::detail
