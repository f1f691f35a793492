#include "world/graph/free_segment.h"

namespace nav::detail {
namespace {

/// Halves `box` down to the voxels that the segment touches, and notes the stretches in the free ones.
void cover_by_free_voxels(const CellMap& cells, const Vec3& a, const Vec3& b, const VoxelBox& box,
                          std::vector<Stretch>& covered) {
    const auto inside = clip_segment(a, b, bounds_of(box).grown(verify_tolerance));
    if (!inside) return;
    if (box.volume() == 1) {
        if (cells.is_free(box.lo)) covered.push_back(*inside);
        return;
    }
    for (const VoxelBox& half : box.halves()) cover_by_free_voxels(cells, a, b, half, covered);
}

}  // namespace

std::vector<Stretch> free_stretches(const CellMap& cells, const Vec3& from, const Vec3& to) {
    const VoxelBox around = VoxelBox::cube(voxel_at(from), 1).joined(VoxelBox::cube(voxel_at(to), 1)).grown(1);
    std::vector<Stretch> covered;
    cover_by_free_voxels(cells, from, to, around, covered);
    return covered;
}

bool keeps_to_free_voxels(const CellMap& cells, const Vec3& from, const Vec3& to) {
    // With both ends in the world, the work is bounded by the world's size.
    if (free_stretches(cells, from, from).empty() || free_stretches(cells, to, to).empty()) return false;
    std::vector<Stretch> covered = free_stretches(cells, from, to);
    return !first_gap(covered);
}

}  // namespace nav::detail
