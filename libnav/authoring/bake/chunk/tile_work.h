#pragma once

#include <span>
#include <vector>

#include "format/chunk.h"
#include "geometry/shape_copies.h"
#include "nav/bake.h"
#include "raster/binning.h"
#include "voxel/tile_building.h"

namespace nav::detail {

/// The triangles from number `first` up to the next run's belong to this piece.
struct PieceRun {
    std::string name;
    std::size_t first = 0;
};

/// What a chunk is baked against: triangles and copies, or else voxels.
struct Obstruction {
    std::span<const Triangle> triangles;
    const ShapeCopies& copied;
    std::span<const Voxel> voxels;
    bool from_triangles = true;
    /// Unless this is empty, it holds all the `voxels`, and they are its only free ones.
    VoxelBox solid{};
    /// The runs are sorted by name, and follow all the fixed triangles.
    std::span<const PieceRun> pieces{};

    [[nodiscard]] std::size_t fixed_triangles() const {
        return pieces.empty() ? triangles.size() : pieces.front().first;
    }
};

/// Returns a chunk that has no blocks yet. Throws `Failure`, naming the sublevel, on invalid settings.
Chunk start_chunk(const ChunkSettings& settings, const Obstruction& obstruction);

/// Fills `set.near` within `limit`, and returns the numbers of the triangles that are in reach of the chunk's volumes.
/// The set's triangles must be the obstruction's. Throws `Failure` on invalid coordinates.
std::vector<std::uint32_t> measure_triangles(const Chunk& chunk, const Obstruction& obstruction, const VoxelBox& limit,
                                             TriangleSet& set);

/// Refuses before any tile is built what the chunk's encoder would refuse after all of them. `codes` are sorted.
void refuse_scattered(const Chunk& chunk, std::span<const std::uint64_t> codes);

struct BuiltTile {
    /// The tile is null when it has no blocked voxel, or no free one.
    std::shared_ptr<Tile> tile;
    std::uint32_t blocked_voxels = 0;
    double voxelise_seconds = 0;
    double build_seconds = 0;
    /// What each piece blocks, by its position in `Obstruction::pieces`.
    std::vector<std::pair<std::size_t, PieceTile>> pieces;
};

/// A chunk's geometry, sorted into the tiles that it may block. A copy is expanded only while one of its tiles is
/// built.
class TileWork {
public:
    /// Both arguments must outlive this object. Throws `Failure` on invalid coordinates.
    TileWork(const Chunk& chunk, const Obstruction& obstruction);

    [[nodiscard]] std::size_t size() const { return bins_.codes.size(); }
    [[nodiscard]] std::uint64_t code(std::size_t tile) const { return bins_.codes[tile]; }
    /// Returns the number of triangles, copies or voxels, counting each once for every tile that lists it.
    [[nodiscard]] std::size_t entries() const { return bins_.items.size(); }
    /// Several threads may build tiles at once.
    [[nodiscard]] BuiltTile build(std::size_t tile) const;

    /// Moves out the numbers of the triangles that are in reach of the chunk's volumes.
    std::vector<std::uint32_t> take_near() { return std::move(near_); }

private:
    void add_pieces(std::size_t tile, const TileCoverage& coverage, BuiltTile& built) const;
    void fill(std::span<const std::uint32_t> items, const Voxel& origin, TileBits& blocked) const;

    const Chunk& chunk_;
    const Obstruction& obstruction_;
    VoxelBox hull_;
    TriangleSet set_;
    std::vector<std::uint32_t> near_;
    TileBins bins_;
};

}  // namespace nav::detail
