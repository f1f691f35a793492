#include "authoring/bake/chunk/gathering.h"

#include <map>

namespace nav::detail {
namespace {

/// Turns the pages of one job into triangles, or into the numbers of shapes.
class PageExpander {
public:
    explicit PageExpander(const ChunkJob& job) : job_(job), reach_boxes_(reach_boxes_of(job.settings)) {}

    [[nodiscard]] std::span<const Bounds> reach_boxes() const { return reach_boxes_; }
    [[nodiscard]] bool is_copied(const ChunkInput& input, const PlacedPage& page) const {
        return input.piece.empty() && std::ranges::binary_search(job_.copied_meshes, page.mesh_digest);
    }

    /// Returns the number of the page's shape, and whether this is its first use. Shapes are numbered by first use.
    std::pair<std::uint32_t, bool> shape_of(const PlacedPage& page) {
        const auto [found, added] = shapes_.try_emplace({page.mesh_digest, page.first}, shapes_.size());
        return {found->second, added};
    }

    /// Returns the page's triangles in its mesh's space. They last until the next call of `own` or `placed`.
    const std::vector<Triangle>& own(const PlacedPage& page) {
        const std::vector<Vec3>& vertices = page.mesh->vertices;
        own_.clear();
        for (const auto& [a, b, c] : std::span(page.mesh->triangles).subspan(page.first, page.count)) {
            own_.push_back({vertices[a], vertices[b], vertices[c]});
        }
        return own_;
    }

    /// Returns the page's triangles that meet a reach box, in the world's space.
    const std::vector<Triangle>& placed(const PlacedPage& page) {
        placed_.clear();
        append_copy(own(page), page.transform, placed_);
        if (!page.inside) {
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

void add_copy(const PlacedPage& page, PageExpander& expander, ShapeCopies& copied) {
    const auto [shape, is_new] = expander.shape_of(page);
    copied.copies.push_back({page.transform, shape});
    if (!is_new) return;
    CopiedShape& added = copied.shapes.emplace_back(CopiedShape{expander.own(page)});
    for (const Triangle& triangle : added.triangles) added.bounds.add(bounds_of(triangle));
}

}  // namespace

ChunkGeometry gather(const ChunkJob& job, LevelStore& store, bool counts_as_use) {
    ChunkGeometry geometry;
    PageExpander expander(job);
    for (const ChunkInput& input : job.inputs) {
        const std::shared_ptr<const LevelFile> level =
            counts_as_use ? store.take(input.file) : store.borrow(input.file);
        if (level->voxel_map()) return {.map = level};
        if (!input.piece.empty() && (geometry.pieces.empty() || geometry.pieces.back().name != input.piece))
            geometry.pieces.push_back({input.piece, geometry.triangles.size()});
        std::optional<std::uint32_t> named;
        level->for_each_page(input, expander.reach_boxes(), [&](const PlacedPage& page) {
            const auto name_from = [&](std::size_t first, TriangleSources& sources) {
                if (std::exchange(named, page.part) == page.part) return;
                sources.push_back({first, {input.name, level->source_name(page.part), input.piece}});
            };
            if (expander.is_copied(input, page)) {
                name_from(geometry.copied.copies.size(), geometry.copied.sources);
                add_copy(page, expander, geometry.copied);
            } else if (const std::vector<Triangle>& placed = expander.placed(page); !placed.empty()) {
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
    PageExpander expander(job);
    for (const ChunkInput& input : job.inputs) {
        store.borrow(input.file)->for_each_page(input, expander.reach_boxes(), [&](const PlacedPage& page) {
            const auto count = static_cast<double>(page.count);
            if (expander.is_copied(input, page)) {
                counts.copies += 1;
                counts.copied_triangles += count;
                counts.shape_triangles += expander.shape_of(page).second ? count : 0;
            } else {
                counts.triangles += page.inside ? count : static_cast<double>(expander.placed(page).size());
            }
        });
    }
    return counts;
}

}  // namespace nav::detail
