#pragma once

#include <functional>
#include <vector>

#include "geometry/lattice.h"

namespace nav::tools {

struct PaintedBox {
    detail::VoxelBox box;
    std::uint32_t material = 0;
};

/// Takes a box that is flat along `axis`, and whether its front looks along that axis.
using FaceSink = std::function<void(const PaintedBox& face, int axis, bool upper)>;

/// Gives the surface of the union of disjoint boxes, as rectangles. Neighbours of one material are merged.
void for_each_outer_face(std::span<const PaintedBox> boxes, const FaceSink& take);

}  // namespace nav::tools
