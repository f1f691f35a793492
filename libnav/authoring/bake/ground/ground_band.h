#pragma once

#include <map>

#include "authoring/bake/ground/floor_spans.h"
#include "raster/triangle_set.h"
#include "voxel/ground_tile.h"
#include "voxel/tile_bits.h"

namespace nav::detail {

/// The voxels of one stack of tiles in which a walker's body would come too near to some triangles. Each tile is
/// rasterised when it is first asked for.
class BodyVoxels {
public:
    /// `triangles` and `agent` must outlive it. `corner` is that of any tile of the stack.
    BodyVoxels(std::span<const Triangle> triangles, const AgentProfile& agent, const Voxel& corner);

    /// A tile's level is its place along up.
    const TileBits& at_level(std::int32_t level);

private:
    TriangleSet set_;
    Voxel corner_;
    std::map<std::int32_t, TileBits> tiles_;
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
GroundBand find_ground_band(const FloorSpans& floors, BodyVoxels& body, const AgentProfile& agent, const Voxel& corner,
                            std::span<const VoxelBox> wanted);

}  // namespace nav::detail
