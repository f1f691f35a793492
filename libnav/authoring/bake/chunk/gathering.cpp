#include "authoring/bake/chunk/gathering.h"

#include <map>

namespace nav::detail {
namespace {

/// Turns the pieces of one job into triangles, or into the numbers of shapes.
class PieceExpander {
public:
    explicit PieceExpander(const ChunkJob& job) : job_(job), reach_boxes_(reach_boxes_of(job.settings)) {}

    [[nodiscard]] std::span<const Bounds> reach_boxes() const { return reach_boxes_; }
    [[nodiscard]] bool is_copied(const PlacedPiece& piece) const {
        return std::ranges::binary_search(job_.copied_meshes, piece.mesh_digest);
    }

    /// Returns the number of the piece's shape, and whether this is its first use. Shapes are numbered by first use.
    std::pair<std::uint32_t, bool> shape_of(const PlacedPiece& piece) {
        const auto [found, added] = shapes_.try_emplace({piece.mesh_digest, piece.first}, shapes_.size());
        return {found->second, added};
    }

    /// Returns the piece's triangles in its mesh's space. They last until the next call of `own` or `placed`.
    const std::vector<Triangle>& own(const PlacedPiece& piece) {
        const std::vector<Vec3>& vertices = piece.mesh->vertices;
        own_.clear();
        for (const auto& [a, b, c] : std::span(piece.mesh->triangles).subspan(piece.first, piece.count)) {
            own_.push_back({vertices[a], vertices[b], vertices[c]});
        }
        return own_;
    }

    /// Returns the piece's triangles that meet a reach box, in the world's space.
    const std::vector<Triangle>& placed(const PlacedPiece& piece) {
        placed_.clear();
        append_copy(own(piece), piece.transform, placed_);
        if (!piece.inside) {
            std::erase_if(placed_, [&](const Triangle& one) { return !overlaps_any(bounds_of(one), reach_boxes_); });
        }
        return placed_;
    }

private:
    const ChunkJob& job_;
    std::vector<Bounds> reach_boxes_;
    std::map<std::pair<std::uint64_t, std::size_t>, std::uint32_t> shapes_;
    std::vector<Triangle> own_;
    std::vector<Triangle> placed_;
};

void add_copy(const PlacedPiece& piece, PieceExpander& expander, ShapeCopies& copied) {
    const auto [shape, is_new] = expander.shape_of(piece);
    copied.copies.push_back({piece.transform, shape});
    if (!is_new) return;
    CopiedShape& added = copied.shapes.emplace_back(CopiedShape{expander.own(piece)});
    for (const Triangle& triangle : added.triangles) added.bounds.add(bounds_of(triangle));
}

}  // namespace

ChunkGeometry gather(const ChunkJob& job, LevelStore& store, bool counts_as_use) {
    ChunkGeometry geometry;
    PieceExpander expander(job);
    for (const ChunkInput& input : job.inputs) {
        const std::shared_ptr<const LevelFile> level =
            counts_as_use ? store.take(input.file) : store.borrow(input.file);
        if (level->voxel_map()) return {.map = level};
        std::optional<std::uint32_t> named;
        level->for_each_piece(input, expander.reach_boxes(), [&](const PlacedPiece& piece) {
            const auto name_from = [&](std::size_t first, TriangleSources& sources) {
                if (std::exchange(named, piece.part) == piece.part) return;
                sources.push_back({first, {input.name, level->source_name(piece.part)}});
            };
            if (expander.is_copied(piece)) {
                name_from(geometry.copied.copies.size(), geometry.copied.sources);
                add_copy(piece, expander, geometry.copied);
            } else if (const std::vector<Triangle>& placed = expander.placed(piece); !placed.empty()) {
                name_from(geometry.triangles.size(), geometry.sources);
                geometry.triangles.insert(geometry.triangles.end(), placed.begin(), placed.end());
            }
        });
    }
    return geometry;
}

GeometryCounts count_geometry(const ChunkJob& job, LevelStore& store) {
    GeometryCounts counts{.sources = job.max_counts.sources, .map_voxels = job.max_counts.map_voxels};
    if (counts.map_voxels > 0) return counts;
    PieceExpander expander(job);
    for (const ChunkInput& input : job.inputs) {
        store.borrow(input.file)->for_each_piece(input, expander.reach_boxes(), [&](const PlacedPiece& piece) {
            const auto count = static_cast<double>(piece.count);
            if (expander.is_copied(piece)) {
                counts.copies += 1;
                counts.copied_triangles += count;
                counts.shape_triangles += expander.shape_of(piece).second ? count : 0;
            } else {
                counts.triangles += piece.inside ? count : static_cast<double>(expander.placed(piece).size());
            }
        });
    }
    return counts;
}

}  // namespace nav::detail
