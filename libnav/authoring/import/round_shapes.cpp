#include "authoring/import/round_shapes.h"

#include <algorithm>
#include <numbers>

#include "geometry/trigonometry.h"

namespace nav::detail {
namespace {

constexpr std::uint32_t round_sides = 32;

/// A point of the outline that is turned about the axis.
struct OutlinePoint {
    double y = 0;
    double radius = 0;
};

/// Returns the corners of a polygon around the unit circle, which it touches on both axes.
const std::array<SineAndCosine, round_sides>& polygon_around_circle() {
    static const auto corners = [] {
        const double half_step = std::numbers::pi / round_sides;
        const double reach = 1 / sine_and_cosine(half_step).cosine;
        std::array<SineAndCosine, round_sides> all{};
        for (std::uint32_t i = 0; i < round_sides; ++i) {
            const auto [sine, cosine] = sine_and_cosine((2 * i + 1) * half_step);
            all[i] = {sine * reach, cosine * reach};
        }
        return all;
    }();
    return corners;
}

/// Turns an outline, which runs upwards, about the y axis, and closes both ends.
Mesh surface_of_revolution(const std::vector<OutlinePoint>& outline) {
    Mesh mesh;
    for (const auto& [y, radius] : outline) {
        for (const auto& [sine, cosine] : polygon_around_circle())
            mesh.vertices.push_back({radius * sine, y, radius * cosine});
    }
    const auto top = static_cast<std::uint32_t>(mesh.vertices.size()) - round_sides;
    for (std::uint32_t corner = 0; corner < top; ++corner) {
        const std::uint32_t next = corner - corner % round_sides + (corner + 1) % round_sides;
        mesh.triangles.push_back({corner, next, next + round_sides});
        mesh.triangles.push_back({corner, next + round_sides, corner + round_sides});
    }
    for (std::uint32_t corner = 2; corner < round_sides; ++corner) {
        mesh.triangles.push_back({0, corner, corner - 1});
        mesh.triangles.push_back({top, top + corner - 1, top + corner});
    }
    return mesh;
}

}  // namespace

Mesh capsule_surface(double height, double bottom_radius, double top_radius) {
    std::vector<OutlinePoint> points;
    for (const auto& [sine, cosine] : polygon_around_circle()) {
        if (sine < 0) continue;
        points.push_back({bottom_radius * cosine - height / 2, bottom_radius * sine});
        points.push_back({top_radius * cosine + height / 2, top_radius * sine});
    }
    std::ranges::sort(points, {}, [](const OutlinePoint& p) { return std::pair(p.y, -p.radius); });

    // The outline is the convex chain over the corners of both balls.
    const auto bulges = [](const OutlinePoint& a, const OutlinePoint& b, const OutlinePoint& c) {
        return (b.radius - a.radius) * (c.y - a.y) > (c.radius - a.radius) * (b.y - a.y);
    };
    std::vector<OutlinePoint> outline;
    for (const OutlinePoint& point : points) {
        if (!outline.empty() && outline.back().y == point.y) continue;
        while (outline.size() > 1 && !bulges(outline[outline.size() - 2], outline.back(), point)) outline.pop_back();
        outline.push_back(point);
    }
    return surface_of_revolution(outline);
}

Mesh cylinder_surface(double height, double bottom_radius, double top_radius) {
    return surface_of_revolution({{-height / 2, bottom_radius}, {height / 2, top_radius}});
}

}  // namespace nav::detail
