#pragma once

#include "authoring/bake/chunk/tile_work.h"

namespace nav::detail {

/// A walker's chunk's triangles, sorted into the stacks of tiles whose ground they may change.
class StackGeometry {
public:
    /// The fixed triangles come first, and then those of each piece in a run.
    struct Triangles {
        std::vector<Triangle> all;
        /// Each piece's position in `Obstruction::pieces`, and its first triangle.
        std::vector<std::pair<std::size_t, std::size_t>> pieces;

        [[nodiscard]] std::span<const Triangle> fixed() const {
            return std::span(all).first(pieces.empty() ? all.size() : pieces.front().second);
        }
        [[nodiscard]] std::span<const Triangle> of_piece(std::size_t run) const {
            const std::size_t end = run + 1 < pieces.size() ? pieces[run + 1].second : all.size();
            return std::span(all).first(end).subspan(pieces[run].second);
        }
    };

    /// Both arguments must outlive it. Throws `Failure` on invalid coordinates.
    StackGeometry(const Chunk& chunk, const Obstruction& obstruction);

    /// The chunk's voxels, and those around them in which a leap may end.
    [[nodiscard]] std::span<const VoxelBox> wanted() const { return wanted_; }
    /// The corner of each stack that has triangles, at height 0, sorted.
    [[nodiscard]] std::span<const Voxel> corners() const { return corners_; }
    /// Returns the triangles of the stacks within `margin` voxels of the one at `corner`.
    [[nodiscard]] Triangles around(const Voxel& corner, std::int32_t margin = 0) const;

    /// Moves out the numbers of the triangles that are in reach of the chunk's volumes.
    std::vector<std::uint32_t> take_near() { return std::move(near_); }

private:
    const Obstruction& obstruction_;
    AgentProfile agent_;
    std::vector<VoxelBox> wanted_;
    std::vector<Voxel> corners_;
    std::vector<std::uint32_t> near_;
    /// Each stack has one bin, at height 0.
    TileBins bins_;
};

}  // namespace nav::detail
