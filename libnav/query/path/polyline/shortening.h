#pragma once

#include "query/graph/sight.h"

namespace nav::detail {

/// Shortens a leg by sight, at the full resolution of the voxels. A route that was pulled tight through core boxes
/// bends at their corners, which stand a few voxels off an oblique surface. It keeps its memory between calls.
class Shortener {
public:
    /// The leg's ends stay, and it never gets costlier. It should have been through `cut_short`.
    void shorten(std::vector<Vec3>& points, const CellMap& cells, SightTest& sees);
    /// Only slides the bends. That suffices after a search over all boxes, whose bends are already at the surface.
    void slide(std::vector<Vec3>& points, const CellMap& cells, SightTest& sees);

private:
    bool begin(std::span<const Vec3> points, const CellMap& cells, SightTest& sees);
    void slide_bends(std::span<Vec3> points);
    void advance_bends(std::span<Vec3> points);
    void cut_corners(std::vector<Vec3>& points);
    [[nodiscard]] bool may_bend_at(const Vec3& point) const;
    [[nodiscard]] double cost_along(std::initializer_list<Vec3> points) const;

    const CellMap* cells_ = nullptr;
    SightTest* sees_ = nullptr;
    /// A smaller gain is not worth its sight tests.
    double least_gain_ = 0;
    std::vector<Vec3> cut_;
};

}  // namespace nav::detail
