#include "authoring/bake/ground/stack_geometry.h"

#include "geometry/morton.h"
#include "voxel/profile.h"

namespace nav::detail {
namespace {

void sort_out_repeats(std::vector<std::uint32_t>& items) {
    std::ranges::sort(items);
    items.erase(std::ranges::unique(items).begin(), items.end());
}

}  // namespace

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
    const VoxelBox hull = hull_of(taller);
    set.near.reserve(set.triangles.size());
    for (const Triangle& triangle : set.triangles) set.measure_next(bounds_of(triangle), hull);
    const TileBins bins = bin_triangles(set, taller, obstruction.copied);
    for (std::size_t tile = 0; tile < bins.codes.size(); ++tile) {
        Voxel corner = tile_origin(bins.codes[tile]);
        corner[up] = 0;
        std::vector<std::uint32_t>& items = items_[corner];
        items.insert(items.end(), bins.in(tile).begin(), bins.in(tile).end());
    }
    for (auto& [corner, items] : items_) {
        sort_out_repeats(items);
        corners_.push_back(corner);
    }
}

StackGeometry::Triangles StackGeometry::around(const Voxel& corner, std::int32_t margin) const {
    const int up = up_axis_of(agent_);
    const std::int32_t reach = (margin + tile_size - 1) / tile_size * tile_size;
    std::vector<std::uint32_t> items;
    Voxel other = corner;
    for (other[0] = corner[0] - reach; other[0] <= corner[0] + reach; other[0] += tile_size) {
        for (other[3 - up] = corner[3 - up] - reach; other[3 - up] <= corner[3 - up] + reach;
             other[3 - up] += tile_size) {
            if (const auto stack = items_.find(other); stack != items_.end())
                items.insert(items.end(), stack->second.begin(), stack->second.end());
        }
    }
    if (margin > 0) sort_out_repeats(items);

    const Bounds columns = bounds_of(VoxelBox::cube(corner, tile_size).grown(margin + ground_halo + 1));
    Bounds near = Bounds{columns.min * agent_.voxel_size, columns.max * agent_.voxel_size}.grown(agent_.keep_out());
    near.min[up] = -Bounds::infinity;
    near.max[up] = Bounds::infinity;
    Triangles found;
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
