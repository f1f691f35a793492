#include "world/graph/place.h"

#include "geometry/distance.h"

namespace nav::detail {

std::optional<Place> place_at(const CellMap& cells, const Vec3& at) {
    const Voxel own = voxel_at(at);
    if (const auto box = cells.box_at(own)) return Place{*box, at};
    const Bounds around = Bounds{at, at}.grown(touching);
    for (int which = 0; which < 8; ++which) {
        const Voxel voxel = voxel_at(corner_of(around, which));
        const auto box = voxel == own ? std::nullopt : cells.box_at(voxel);
        if (box) return Place{*box, nearest_in(bounds_of(VoxelBox::cube(voxel, 1)).grown(-touching), at)};
    }
    return std::nullopt;
}

}  // namespace nav::detail
