#include "search/portal/sliding.h"

#include "search/portal/tightener.h"

namespace nav::detail {
namespace {

/// Where on the line through `bend` along `axis` the way from `a` to `b` is shortest.
Vec3 best_along(int axis, const Vec3& a, Vec3 bend, const Vec3& b) {
    const auto away = [&](Vec3 end) {
        end[axis] = bend[axis];
        return distance(end, bend);
    };
    const double from_a = away(a);
    bend[axis] = a[axis] + (b[axis] - a[axis]) * from_a / (from_a + away(b) + 1e-300);
    return bend;
}

}  // namespace

void slide_bends(std::vector<Vec3>& points, const CellMap& cells, SightTest& sees) {
    // A smaller gain is not worth its sight tests.
    const double least_gain = 3e-4 * length_of(points);

    for (std::size_t i = 1; i + 1 < points.size(); ++i) {
        const Vec3& a = points[i - 1];
        const Vec3& b = points[i + 1];
        Vec3& bend = points[i];
        const auto way_by = [&](const Vec3& point) { return distance(a, point) + distance(point, b); };
        if (way_by(bend) - distance(a, b) <= least_gain) continue;
        for (int axis = 0; axis < 3; ++axis) {
            const Vec3 from = bend;
            const Vec3 target = best_along(axis, a, from, b);
            if (way_by(from) - way_by(target) <= least_gain) continue;
            const auto move = [&](double share) {
                const Vec3 point = lerp(from, target, share);
                if (!cells.is_free(voxel_at(point)) || !sees(point, a) || !sees(point, b)) return false;
                bend = point;
                return true;
            };
            // Two axes of the three lead into the obstacle, and a short move shows that at once.
            if (move(0.2) && !move(1)) move(0.5);
        }
    }
}

}  // namespace nav::detail
