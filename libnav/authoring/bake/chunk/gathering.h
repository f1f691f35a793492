#pragma once

#include "authoring/bake/chunk/tile_work.h"
#include "authoring/bake/scan/level_store.h"

namespace nav::detail {

/// What one chunk is baked against, in the world's space.
struct ChunkGeometry {
    std::vector<Triangle> triangles;
    TriangleSources sources;
    ShapeCopies copied;
    std::vector<PieceRun> pieces;
    /// A voxel map takes the place of all the members above.
    std::shared_ptr<const LevelFile> map;

    [[nodiscard]] Obstruction obstruction(const ChunkSettings& settings) const {
        if (map) return {triangles, copied, map->voxel_map()->listed, false, map->voxel_map()->solid()};
        // Only a voxel map has no radius, and its volume may lie away from its grid.
        return {triangles, copied, {}, settings.agent.radius != 0, {}, pieces};
    }
};

/// Collects the triangles and copies of the job's inputs whose bounding boxes meet its reach boxes. With
/// `counts_as_use`, it spends one of the store's expected uses of each input. Throws `Failure`.
ChunkGeometry gather(const ChunkJob& job, LevelStore& store, bool counts_as_use);

/// Counts what `gather` would collect, without holding it in memory. Throws `Failure`.
GeometryCounts count_geometry(const ChunkJob& job, LevelStore& store);

}  // namespace nav::detail
