#include "authoring/bake/ground/stack_geometry.h"

#include "geometry/morton.h"
#include "voxel/profile.h"

namespace nav::detail {

StackGeometry::StackGeometry(const Chunk& chunk, const Obstruction& obstruction)
    : obstruction_(obstruction), agent_(chunk.agent) {
    const VoxelBox lattice = VoxelBox::cube(root_origin, 1 << root_shift);
    for (const VoxelBox& volume : chunk.coverage)
        wanted_.push_back(volume.grown(ceil_to_lattice(leap_reach_of(agent_) / agent_.voxel_size)).clipped(lattice));

    // A triangle matters wherever this larger body would touch it.
    TriangleSet set{obstruction.triangles, agent_};
    set.agent.clearance += (ground_halo + 1) * agent_.voxel_size;
    const int up = up_axis_of(agent_);
    const std::int32_t slack = ceil_to_lattice(2 * agent_.walk.value().step / agent_.voxel_size);
    std::vector<VoxelBox> taller = wanted_;
    for (VoxelBox& box : taller) {
        box.lo[up] = std::max(box.lo[up] - 2 * slack, -voxel_limit);
        box.hi[up] = std::min(box.hi[up] + slack, voxel_limit);
    }
    near_ = measure_triangles(chunk, obstruction, hull_of(taller), set);
    bins_ = bin_triangles(set, taller, obstruction.copied, up);
    refuse_scattered(chunk, bins_.codes);
    for (const std::uint64_t code : bins_.codes) corners_.push_back(tile_origin(code));
    std::ranges::sort(corners_);
}

StackGeometry::Triangles StackGeometry::around(const Voxel& corner, std::int32_t margin) const {
    const int up = up_axis_of(agent_);
    const std::int32_t reach = (margin + tile_size - 1) / tile_size * tile_size;
    std::vector<std::uint32_t> items;
    Voxel other = corner;
    for (other[0] = corner[0] - reach; other[0] <= corner[0] + reach; other[0] += tile_size) {
        for (other[3 - up] = corner[3 - up] - reach; other[3 - up] <= corner[3 - up] + reach;
             other[3 - up] += tile_size) {
            if (!std::ranges::binary_search(corners_, other)) continue;
            const std::span<const std::uint32_t> own =
                bins_.in(std::ranges::lower_bound(bins_.codes, tile_code(other)) - bins_.codes.begin());
            items.insert(items.end(), own.begin(), own.end());
        }
    }
    if (margin > 0) {
        std::ranges::sort(items);
        items.erase(std::ranges::unique(items).begin(), items.end());
    }

    const Bounds columns = bounds_of(VoxelBox::cube(corner, tile_size).grown(margin + ground_halo + 1));
    Bounds near = Bounds{columns.min * agent_.voxel_size, columns.max * agent_.voxel_size}.grown(agent_.keep_out());
    near.min[up] = -Bounds::infinity;
    near.max[up] = Bounds::infinity;
    Triangles found;
    found.all.reserve(items.size());
    const auto add = [&](const Triangle& triangle) {
        if (near.overlaps(bounds_of(triangle))) found.all.push_back(triangle);
    };
    const std::span<const Triangle> triangles = obstruction_.triangles;
    const auto pieces = std::ranges::lower_bound(items, obstruction_.fixed_triangles());
    const auto copies = std::ranges::lower_bound(items, triangles.size());
    for (const std::uint32_t item : std::span(items.begin(), pieces)) add(triangles[item]);
    std::vector<Triangle> placed;
    for (const std::uint32_t item : std::span(copies, items.end())) {
        const std::size_t copy = item - triangles.size();
        placed.clear();
        append_copy(obstruction_.copied.shape_of(copy), obstruction_.copied.copies[copy].transform, placed);
        std::ranges::for_each(placed, add);
    }
    const std::span<const PieceRun> runs = obstruction_.pieces;
    for (const std::uint32_t item : std::span(pieces, copies)) {
        const auto piece =
            static_cast<std::size_t>(std::ranges::upper_bound(runs, item, {}, &PieceRun::first) - runs.begin() - 1);
        if (found.pieces.empty() || found.pieces.back().first != piece)
            found.pieces.emplace_back(piece, found.all.size());
        add(triangles[item]);
    }
    return found;
}

}  // namespace nav::detail
