#pragma once

#include <string>
#include <vector>

#include "geometry/transform.h"
#include "nav/bake.h"

namespace nav::detail {

/// What one placed file gives to one chunk.
struct ChunkInput {
    std::size_t file = 0;  ///< The file's number in the `LevelStore`.
    std::string name;      ///< The `PlacedFile::name` of the file.
    Transform placement;
    /// The parts that pass the collision rules and are within reach, as ascending positions in the file's scan.
    std::vector<std::uint32_t> parts;
    /// A hash of the digests of `parts`. Editing another part of the file does not change it.
    std::uint64_t digest = 0;
    /// The piece that all of `parts` belong to, or empty.
    std::string piece;
};

/// How much geometry a chunk takes.
struct GeometryCounts {
    double triangles = 0;  ///< Counts only the triangles that are expanded, and not those kept as copies.
    double copies = 0;
    double copied_triangles = 0;
    double shape_triangles = 0;
    double sources = 0;
    double map_voxels = 0;
};

struct ChunkJob {
    /// Positions in the index's `sublevels` and `agents`.
    std::uint32_t sublevel = 0;
    std::uint32_t agent = 0;
    /// The chunk's bytes depend only on `settings`, `inputs` and the baker's version.
    ChunkSettings settings;
    /// The placed files, of any sublevel, with a part that obstructs the agent and meets `reach_boxes_of(settings)`.
    /// They are sorted by piece.
    std::vector<ChunkInput> inputs;
    /// The ascending digests of the meshes that the inputs place so often that they are kept as copies.
    std::vector<std::uint64_t> copied_meshes;
    /// These two are upper bounds, because they count whole parts, of which the chunk may need only a little.
    GeometryCounts max_counts;
    double max_surface_voxels = 0;
    /// Whether the bake will search the chunk, for seeds or the ends of links, which takes more memory.
    bool searched = false;
};

/// Returns one box around each volume. No triangle outside these boxes affects the chunk.
std::vector<Bounds> reach_boxes_of(const ChunkSettings& settings);

}  // namespace nav::detail
