#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/bytes.h"
#include "nav/profile.h"
#include "nav/travel.h"
#include "voxel/ground_tile.h"
#include "voxel/tile.h"

namespace nav::detail {

/// A node of the octree, at least a tile large, that is not wholly free.
struct ChunkBlock {
    std::uint64_t code = 0;  ///< The Morton code of the node's first tile.
    int shift = tile_shift;
    std::shared_ptr<const Tile> tile;  ///< Null when the node has no free voxel.
};

/// The voxels that a piece changes in one tile.
struct PieceTile {
    enum class Effect : std::uint8_t {
        blocks,
        covers_ground,   ///< They are no ground while the piece is present.
        carries_ground,  ///< They are no ground while the piece is absent.
    };

    std::uint64_t code = 0;
    TileOctree voxels;
    /// The box around those voxels, in lattice coordinates.
    VoxelBox hull;

    Effect effect = Effect::blocks;

    /// Some bit must be set.
    static PieceTile of(std::uint64_t code, const TileBits& bits, Effect effect = Effect::blocks);
};

/// Geometry that can be switched off. A chunk's blocks are baked without it.
struct ChunkPiece {
    std::string name;
    /// The tiles are sorted by code, and then by effect.
    std::vector<PieceTile> tiles;
};

struct ChunkGround {
    std::uint64_t code = 0;
    std::shared_ptr<const GroundTile> tile;
};

/// Returns a walker's drop or jump, as a link that is named after its action.
Link leap_link(bool is_jump, const Vec3& from, const Vec3& to, const AgentProfile& agent);
/// Returns the points that the feet pass in a drop or a jump, in world units.
std::vector<Vec3> arc_of(const Link& leap, const AgentProfile& agent);

/// One sublevel, baked for one agent.
struct Chunk {
    std::string sublevel;
    AgentProfile agent;
    std::vector<Bounds> volumes;
    /// The volumes' voxels, as disjoint boxes.
    std::vector<VoxelBox> coverage;
    /// Whether it was baked from triangles, and so has a collision file.
    bool from_triangles = true;
    /// The blocks are disjoint and sorted by code, so they form the octree's upper layers. All other space is free
    /// or, for an agent that keeps to the ground, blocked.
    std::vector<ChunkBlock> blocks;
    /// The pieces are sorted by name.
    std::vector<ChunkPiece> pieces;
    /// A walker has these for the tiles that hold ground, sorted by code.
    std::vector<ChunkGround> grounds;
    /// A walker's drops and jumps. Each starts in the volumes, and may end beyond them.
    std::vector<Link> leaps;
};

/// Returns a chunk with no blocks yet. Throws `Failure` on an invalid agent, and on a volume that is not finite, is
/// inside out or leaves the lattice.
Chunk empty_chunk(std::string sublevel, const AgentProfile& agent, std::vector<Bounds> volumes);

Bytes encode_chunk(const Chunk& chunk);

/// Validates every count and index, so that no chunk can take a query out of bounds, and works out the portals and
/// regions. Throws `Failure`, starting with `name`.
Chunk decode_chunk(ByteView file, std::string_view name);

}  // namespace nav::detail
