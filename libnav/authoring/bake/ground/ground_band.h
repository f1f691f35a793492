#pragma once

#include <map>

#include "authoring/bake/ground/floor_spans.h"
#include "raster/triangle_set.h"
#include "voxel/ground_tile.h"
#include "voxel/tile_bits.h"

namespace nav::detail {

/// Finds the voxels of one stack of tiles in which a walker's body would come too near to some triangles.
class BodyVoxels {
public:
    /// `triangles` must outlive it. `corner` is that of any tile of the stack.
    BodyVoxels(std::span<const Triangle> triangles, const AgentProfile& agent, const Voxel& corner);

    /// Takes those voxels out of `feet`. The fewer it holds, the less time this takes. A tile's level is its place
    /// along up.
    void keep_clear(std::int32_t level, TileBits& feet) const;

private:
    TriangleSet set_;
    Voxel corner_;
};

/// A place at the rim of the ground beyond which nothing is in the way, in lattice units.
struct Ledge {
    Vec3 feet;
    /// A level unit vector, which points away from the ground.
    Vec3 outward;
};

/// The ground of one stack of tiles, by level.
struct GroundBand {
    struct Level {
        TileBits voxels;
        std::array<std::vector<GroundRun>, tile_size> rows;
    };

    std::map<std::int32_t, Level> levels;
    std::vector<Ledge> ledges;
};

/// Finds the voxels of a stack in which a walker's feet may be, for the floors that reach into `wanted`. All of each
/// voxel is within a step of its floor, and clear for the body. Columns at the rim of a floor are left out, so voxels
/// that touch always belong to floors that a step joins.
GroundBand find_ground_band(const FloorSpans& floors, const BodyVoxels& body, const AgentProfile& agent,
                            const Voxel& corner, std::span<const VoxelBox> wanted);

}  // namespace nav::detail
