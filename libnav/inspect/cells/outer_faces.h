#pragma once

#include <functional>

#include "geometry/lattice.h"
#include "nav/cells.h"

namespace nav::detail {

struct PaintedBox {
    VoxelBox box;
    std::uint32_t material = 0;
};

/// Visits the surface of the union of disjoint boxes, in world units. Neighbouring faces of one material are merged.
void for_each_outer_face(std::span<const PaintedBox> boxes, double voxel_size,
                         const std::function<void(const SpaceFace&)>& visit);

}  // namespace nav::detail
