#include "query/path/preferences/leeway.h"

#include "geometry/distance.h"

namespace nav::detail {
namespace {

constexpr auto grandchild_positions = [] {
    std::array<Voxel, 64> table{};
    for (std::size_t bit = 0; bit < table.size(); ++bit) table[bit] = morton_position(bit);
    return table;
}();

/// Descends the octrees around a point, nearest node first, and skips the nodes that are farther than the best so far.
class BlockedVoxelSearch {
public:
    BlockedVoxelSearch(const Vec3& point, double limit) : point_(point), least_squared_(limit * limit) {}

    [[nodiscard]] bool is_nearer(const VoxelBox& box) const {
        const Vec3 offset = point_ - nearest_in(bounds_of(box), point_);
        return !box.empty() && dot(offset, offset) < least_squared_;
    }
    void offer(const VoxelBox& blocked) {
        if (!is_nearer(blocked)) return;
        offset_ = point_ - nearest_in(bounds_of(blocked), point_);
        least_squared_ = dot(offset_, offset_);
    }
    void offer(const Cell& cell) {
        if (!cell.tile) return;
        octree_ = &cell.tile->octree;
        extent_ = cell.tile->extent.at(cell.origin);
        descend<4>(octree_->root, 0, cell.origin);
    }
    [[nodiscard]] Leeway result() const { return {std::sqrt(least_squared_), direction_of(offset_)}; }

private:
    /// The node's grandchildren have 2^Shift voxels a side.
    template <int Shift>
    void descend(const OctreeMasks& masks, std::size_t first_child, const Voxel& origin) {
        constexpr int side = 1 << Shift;
        std::array<std::array<double, 4>, 3> squared_gaps{};
        for (int axis = 0; axis < 3; ++axis) {
            for (int i = 0; i < 4; ++i) {
                const double low = origin[axis] + i * side;
                const double gap = std::max({0.0, low - point_[axis], point_[axis] - low - side});
                squared_gaps[axis][i] = gap * gap;
            }
        }
        for (std::uint64_t left = masks.mixed | masks.solid; left != 0;) {
            int nearest = -1;
            double least = least_squared_;
            for (std::uint64_t rest = left; rest != 0; rest &= rest - 1) {
                const int bit = std::countr_zero(rest);
                const Voxel& at = grandchild_positions[bit];
                const double squared = squared_gaps[0][at[0]] + squared_gaps[1][at[1]] + squared_gaps[2][at[2]];
                if (squared >= least_squared_) left &= ~(std::uint64_t{1} << bit);
                if (squared < least) std::tie(least, nearest) = std::pair(squared, bit);
            }
            if (nearest < 0) return;
            const std::uint64_t here = std::uint64_t{1} << nearest;
            left &= ~here;
            const Voxel& at = grandchild_positions[nearest];
            const Voxel corner{origin[0] + at[0] * side, origin[1] + at[1] * side, origin[2] + at[2] * side};
            if ((masks.solid & here) != 0) {
                offer(VoxelBox::cube(corner, side).clipped(extent_));
            } else if constexpr (Shift > 0) {
                const std::size_t child = first_child + std::popcount(masks.mixed & (here - 1));
                const OctreeMasks below = Shift == 4 ? octree_->bricks[child] : OctreeMasks{0, octree_->leaves[child]};
                descend<Shift - 2>(below, Shift == 4 ? octree_->first_leaf[child] : 0, corner);
            }
        }
    }

    Vec3 point_;
    double least_squared_;
    Vec3 offset_;
    const TileOctree* octree_ = nullptr;
    VoxelBox extent_;
};

void offer_tile(const WorldState& world, const VoxelBox& node, BlockedVoxelSearch& search) {
    if (!search.is_nearer(node)) return;
    bool has_cell = false;
    world.cells.for_each_in(node, [&](Slot slot) {
        has_cell = true;
        search.offer(world.cells[slot]);
    });
    if (has_cell) return;
    // A tile without free space has no cell, so all that the volumes cover of it is blocked.
    for (const auto& loaded : world.chunks) {
        for (const VoxelBox& volume : loaded->chunk.coverage) search.offer(volume.clipped(node));
    }
}

}  // namespace

Leeway leeway_at(const WorldState& world, const Vec3& point, double limit) {
    BlockedVoxelSearch search(point, limit);
    const auto tile_of = [](const Vec3& at) {
        const Voxel voxel = voxel_at(at);
        return Voxel{voxel[0] & -tile_size, voxel[1] & -tile_size, voxel[2] & -tile_size};
    };
    // The point's own tile goes first, because what it finds rules out most of the others.
    const Voxel own = tile_of(point);
    offer_tile(world, VoxelBox::cube(own, tile_size), search);
    const Voxel first = tile_of(point - Vec3{limit, limit, limit});
    const Voxel last = tile_of(point + Vec3{limit, limit, limit});
    for (Voxel at = first; at[2] <= last[2]; at[2] += tile_size) {
        for (at[1] = first[1]; at[1] <= last[1]; at[1] += tile_size) {
            for (at[0] = first[0]; at[0] <= last[0]; at[0] += tile_size) {
                if (at != own) offer_tile(world, VoxelBox::cube(at, tile_size), search);
            }
        }
    }
    return search.result();
}

}  // namespace nav::detail
