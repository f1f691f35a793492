#pragma once

#include "geometry/box_tree.h"
#include "nav/obstacle.h"

namespace nav::detail {

/// What an `ObstacleMesh` shares. All but the first two members are set only if `is_usable` is.
struct MeshData {
    std::vector<Triangle> triangles;
    std::string name;
    /// There is a triangle, there are not too many, and all coordinates are within the limit.
    bool is_usable = false;
    Bounds bounds;
    double area = 0;
    BoxTree tree;

    static const MeshData& of(const ObstacleMesh& mesh);
};

}  // namespace nav::detail
