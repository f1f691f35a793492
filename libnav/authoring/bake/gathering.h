#pragma once

#include "authoring/bake/level_store.h"
#include "authoring/bake/tile_work.h"

namespace nav::detail {

/// What one chunk is baked against, in the world's space.
struct ChunkGeometry {
    std::vector<Triangle> triangles;
    TriangleSources sources;
    ShapeCopies copied;
    /// In place of all the above, when it is a voxel map.
    std::shared_ptr<const LevelFile> map;

    [[nodiscard]] Obstruction obstruction(const ChunkSettings& settings) const {
        // Only a voxel map has no radius, and its volume may lie away from its grid.
        const bool from_triangles = !map && settings.agent.radius != 0;
        return {triangles, copied, map ? std::span(map->voxel_map()->blocked) : std::span<const Voxel>(),
                from_triangles};
    }
};

/// The triangles and copies of the job's inputs whose bounding boxes meet its regions. With `is_use`, it makes one of
/// the store's expected uses of each input. Throws `Failure`.
ChunkGeometry gather(const ChunkJob& job, LevelStore& store, bool is_use);

/// How much `gather` would give, without the memory. Throws `Failure`.
ChunkLoad count_geometry(const ChunkJob& job, LevelStore& store);

}  // namespace nav::detail
