// Quickhull (Barber, Dobkin and Huhdanpaa, 1996). The points are rounded to a grid on which every test is exact in 64
// bits, so no tolerance is needed, and every platform finds the same faces.
#include "authoring/import/convex_hull.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <numeric>
#include <unordered_map>
#include <utility>

#include "authoring/import/vertex_picker.h"

namespace nav::detail {
namespace {

using GridPoint = std::array<std::int64_t, 3>;
constexpr std::int64_t hull_grid_steps = 1 << 20;

GridPoint grid_difference(const GridPoint& a, const GridPoint& b) {
    return {a[0] - b[0], a[1] - b[1], a[2] - b[2]};
}

GridPoint grid_normal(const GridPoint& a, const GridPoint& b, const GridPoint& c) {
    const GridPoint u = grid_difference(b, a);
    const GridPoint v = grid_difference(c, a);
    return {u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2], u[0] * v[1] - u[1] * v[0]};
}

std::int64_t grid_size(const GridPoint& v) {
    return std::abs(v[0]) + std::abs(v[1]) + std::abs(v[2]);
}

/// Stretching an axis does not change which points are on the hull, so each axis uses the whole grid.
std::vector<GridPoint> on_hull_grid(std::span<const Vec3> points) {
    Bounds bounds;
    for (const Vec3& point : points) bounds.add(point);
    std::vector<GridPoint> rounded(points.size());
    for (int axis = 0; axis < 3; ++axis) {
        const double size = bounds.max[axis] - bounds.min[axis];
        for (std::size_t i = 0; i < points.size() && size > 0; ++i) {
            rounded[i][axis] = std::llround((points[i][axis] - bounds.min[axis]) / size * hull_grid_steps);
        }
    }
    return rounded;
}

class Quickhull {
public:
    using Corners = std::array<std::uint32_t, 3>;

    explicit Quickhull(std::span<const Vec3> points) : points_(on_hull_grid(points)), given_(points.size()) {}

    std::vector<Corners> triangles() && {
        std::vector<std::uint32_t> all(given_);
        std::iota(all.begin(), all.end(), 0U);
        const auto best = [&](const auto& score) { return std::ranges::max(all, {}, score); };
        const std::uint32_t a = best([&](std::uint32_t i) { return points_[i]; });
        std::uint32_t b = best([&](std::uint32_t i) { return grid_size(grid_difference(points_[i], points_[a])); });
        const auto width = [&](std::uint32_t i) { return grid_size(grid_normal(points_[a], points_[b], points_[i])); };
        std::uint32_t c = best(width);
        if (width(c) == 0) return {{a, b, b}};

        const Face base = face_of({a, b, c});
        std::uint32_t apex = best([&](std::uint32_t i) { return std::abs(height(base, i)); });
        if (height(base, apex) == 0) apex = add_point_off(base);
        if (height(base, apex) > 0) std::swap(b, c);
        for (const Corners& corners : {Corners{a, b, c}, {b, a, apex}, {c, b, apex}, {a, c, apex}}) add_face(corners);
        share_out(all, 0);
        // Each step adds faces at the end of the list.
        for (std::size_t face = 0; face < faces_.size(); ++face) {
            if (!faces_[face].outside.empty()) extend_over(face);
        }

        std::vector<Corners> found;
        for (const Face& face : faces_) {
            if (!face.removed && std::ranges::max(face.corners) < given_) found.push_back(face.corners);
        }
        return found;
    }

private:
    struct Face {
        Corners corners{};
        GridPoint normal{};
        /// Points above this face. Each point that is not yet inside the hull is in one such list.
        std::vector<std::uint32_t> outside;
        bool removed = false;
    };

    static std::uint64_t edge_key(std::uint32_t from, std::uint32_t to) { return std::uint64_t{from} << 32 | to; }

    [[nodiscard]] Face face_of(const Corners& corners) const {
        return {corners, grid_normal(points_[corners[0]], points_[corners[1]], points_[corners[2]])};
    }

    [[nodiscard]] std::int64_t height(const Face& face, std::uint32_t point) const {
        const GridPoint offset = grid_difference(points_[point], points_[face.corners[0]]);
        return offset[0] * face.normal[0] + offset[1] * face.normal[1] + offset[2] * face.normal[2];
    }

    /// Makes a pyramid of points that lie in one plane. Its base is their hull.
    std::uint32_t add_point_off(const Face& plane) {
        const auto added = static_cast<std::uint32_t>(points_.size());
        points_.emplace_back();
        for (int axis = 0; height(plane, added) == 0; ++axis) points_.back()[axis] = hull_grid_steps;
        return added;
    }

    void add_face(const Corners& corners) {
        for (int i = 0; i < 3; ++i) face_at_edge_[edge_key(corners[i], corners[(i + 1) % 3])] = faces_.size();
        faces_.push_back(face_of(corners));
    }

    void share_out(std::span<const std::uint32_t> points, std::size_t first_face) {
        const std::span candidates = std::span(faces_).subspan(first_face);
        for (const std::uint32_t point : points) {
            const auto below = std::ranges::find_if(candidates, [&](const Face& f) { return height(f, point) > 0; });
            if (below != candidates.end()) below->outside.push_back(point);
        }
    }

    /// Adds the highest point above a face to the hull, in place of all the faces that it sees.
    void extend_over(std::size_t start) {
        const std::uint32_t eye =
            std::ranges::max(faces_[start].outside, {}, [&](std::uint32_t i) { return height(faces_[start], i); });
        std::vector<Corners> cone;
        std::vector<std::uint32_t> homeless;
        faces_[start].removed = true;
        for (std::vector<std::size_t> seen{start}; !seen.empty();) {
            Face& face = faces_[seen.back()];
            seen.pop_back();
            for (const std::uint32_t point : std::exchange(face.outside, {})) homeless.push_back(point);
            for (int i = 0; i < 3; ++i) {
                const std::uint32_t from = face.corners[i];
                const std::uint32_t to = face.corners[(i + 1) % 3];
                const std::size_t across = face_at_edge_.at(edge_key(to, from));
                if (height(faces_[across], eye) <= 0) {
                    cone.push_back({from, to, eye});
                } else if (!std::exchange(faces_[across].removed, true)) {
                    seen.push_back(across);
                }
            }
        }
        const std::size_t first_new = faces_.size();
        for (const Corners& corners : cone) add_face(corners);
        share_out(homeless, first_new);
    }

    std::vector<GridPoint> points_;
    std::size_t given_;
    std::vector<Face> faces_;
    std::unordered_map<std::uint64_t, std::size_t> face_at_edge_;
};

}  // namespace

Mesh convex_hull(std::span<const Vec3> points) {
    Mesh hull{.triangles = Quickhull(points).triangles()};
    VertexPicker().pick(hull, points.size(), [&](std::uint32_t point) { return points[point]; });
    return hull;
}

}  // namespace nav::detail
