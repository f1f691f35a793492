#include "geometry/distance.h"

namespace nav::detail {
namespace {

double nearest_fraction(const Vec3& p, const Vec3& a, const Vec3& b) {
    const Vec3 along = b - a;
    const double squared = dot(along, along);
    return squared > 0 ? std::clamp(dot(p - a, along) / squared, 0.0, 1.0) : 0.0;
}

/// Whether `p`, projected into the triangle's plane, is inside the triangle. `slack` is a tolerance, as a fraction of
/// the triangle's size.
bool over_face(const Vec3& p, const Triangle& t, const Vec3& normal, double slack) {
    const double least = -slack * dot(normal, normal);
    return dot(cross(t.b - t.a, p - t.a), normal) >= least && dot(cross(t.c - t.b, p - t.b), normal) >= least &&
           dot(cross(t.a - t.c, p - t.c), normal) >= least;
}

/// A sliver counts as having no face: its normal is mostly rounding error, and its edges are as near as its face.
bool has_face(const Triangle& t, const Vec3& normal) {
    const double longest = std::max({dot(t.b - t.a, t.b - t.a), dot(t.c - t.a, t.c - t.a), dot(t.c - t.b, t.c - t.b)});
    return dot(normal, normal) > 1e-22 * longest * longest;
}

Approach approach_to_edge(const Vec3& a, const Vec3& b, const Vec3& p, const Vec3& q) {
    const Vec3 skew = cross(b - a, q - p);
    const double squared = dot(skew, skew);
    const double between_lines = squared > 0 ? std::clamp(dot(cross(p - a, q - p), skew) / squared, 0.0, 1.0) : 0.0;
    // Clamping to one segment moves the nearest point of the other, but only once.
    const Vec3 on_edge = lerp(p, q, nearest_fraction(lerp(a, b, between_lines), p, q));
    const double along = nearest_fraction(on_edge, a, b);
    return {distance(lerp(a, b, along), on_edge), along};
}

}  // namespace

std::optional<Stretch> clip_segment(const Vec3& a, const Vec3& b, const Bounds& box) {
    Stretch inside;
    for (int axis = 0; axis < 3; ++axis) {
        const double change = b[axis] - a[axis];
        if (change == 0) {
            if (a[axis] < box.min[axis] || a[axis] > box.max[axis]) return std::nullopt;
            continue;
        }
        const double at_min = (box.min[axis] - a[axis]) / change;
        const double at_max = (box.max[axis] - a[axis]) / change;
        inside.from = std::max(inside.from, std::min(at_min, at_max));
        inside.to = std::min(inside.to, std::max(at_min, at_max));
        if (inside.from > inside.to) return std::nullopt;
    }
    return inside;
}

std::optional<Stretch> first_gap(std::vector<Stretch>& covered) {
    std::ranges::sort(covered, {}, &Stretch::from);
    double reached = 0;
    for (const Stretch& stretch : covered) {
        if (stretch.from > reached) return Stretch{reached, stretch.from};
        reached = std::max(reached, stretch.to);
    }
    return reached < 1 ? std::optional(Stretch{reached, 1}) : std::nullopt;
}

std::optional<double> crossing(const Vec3& a, const Vec3& b, const Triangle& triangle) {
    const Vec3 normal = normal_of(triangle);
    const double height_a = dot(a - triangle.a, normal);
    const double height_b = dot(b - triangle.a, normal);
    if (height_a == height_b || (height_a > 0 && height_b > 0) || (height_a < 0 && height_b < 0)) return std::nullopt;
    const double along = height_a / (height_a - height_b);
    if (!has_face(triangle, normal) || !over_face(lerp(a, b, along), triangle, normal, 1e-9)) return std::nullopt;
    return along;
}

double distance_to(const Vec3& p, const Triangle& triangle) {
    const Vec3 normal = normal_of(triangle);
    if (has_face(triangle, normal) && over_face(p, triangle, normal, 0)) {
        return std::abs(dot(p - triangle.a, normal)) / length(normal);
    }
    return std::min({distance_to_segment(p, triangle.a, triangle.b), distance_to_segment(p, triangle.b, triangle.c),
                     distance_to_segment(p, triangle.c, triangle.a)});
}

Approach closest_approach(const Vec3& a, const Vec3& b, const Triangle& triangle) {
    if (const auto along = crossing(a, b, triangle)) return {0, *along};
    return std::min({Approach{distance_to(a, triangle), 0}, Approach{distance_to(b, triangle), 1},
                     approach_to_edge(a, b, triangle.a, triangle.b), approach_to_edge(a, b, triangle.b, triangle.c),
                     approach_to_edge(a, b, triangle.c, triangle.a)},
                    [](const Approach& one, const Approach& other) { return one.distance < other.distance; });
}

Approach closest_approach(const Vec3& a, const Vec3& b, const Vec3& low, const Vec3& high, const Triangle& triangle) {
    Approach nearest = closest_approach(a + low, b + low, triangle);
    if (low == high) return nearest;
    // Lowering the triangle by all of the line's offsets makes a prism, whose sides are two triangles for each edge.
    const auto consider = [&](const Triangle& face) {
        const Approach approach = closest_approach(a, b, face);
        if (approach.distance < nearest.distance) nearest = approach;
    };
    consider({triangle.a - high, triangle.b - high, triangle.c - high});
    for (const auto& [from, to] :
         {std::pair(triangle.a, triangle.b), {triangle.b, triangle.c}, {triangle.c, triangle.a}}) {
        consider({from - low, to - low, to - high});
        consider({from - low, to - high, from - high});
    }
    // A segment that meets no face may lie wholly inside the prism.
    return crossing(a + low, a + high, triangle) ? Approach{0, 0} : nearest;
}

std::optional<double> first_contact(const Vec3& a, const Vec3& b, double radius, const Triangle& triangle) {
    const Approach nearest = closest_approach(a, b, triangle);
    if (nearest.distance >= radius) return std::nullopt;
    // The distance to a convex shape only falls until the closest approach.
    double clear = 0;
    double touching_at = nearest.along;
    for (int halvings = 0; halvings < 52; ++halvings) {
        const double middle = (clear + touching_at) / 2;
        (distance_to(lerp(a, b, middle), triangle) < radius ? touching_at : clear) = middle;
    }
    return clear;
}

double distance_to_segment(const Vec3& p, const Vec3& a, const Vec3& b) {
    return distance(p, lerp(a, b, nearest_fraction(p, a, b)));
}

double squared_distance(const Vec3& a, const Vec3& b, const Bounds& box) {
    // The square is convex along the segment, and its slope is linear between the crossings of the box's planes.
    const auto offset_at = [&](double along) { return lerp(a, b, along) - nearest_in(box, lerp(a, b, along)); };
    const auto slope_at = [&](double along) { return dot(offset_at(along), b - a); };
    Stretch around;
    Stretch slopes{slope_at(0), slope_at(1)};
    for (int plane = 0; plane < 6 && slopes.from < 0 && slopes.to > 0; ++plane) {
        const int axis = plane / 2;
        if (a[axis] == b[axis]) continue;
        const double along = ((plane % 2 == 0 ? box.min : box.max)[axis] - a[axis]) / (b[axis] - a[axis]);
        if (along <= around.from || along >= around.to) continue;
        const double slope = slope_at(along);
        (slope < 0 ? around.from : around.to) = along;
        (slope < 0 ? slopes.from : slopes.to) = slope;
    }
    double least = slopes.from >= 0 ? around.from : around.to;
    if (slopes.from < 0 && slopes.to > 0) least -= (around.to - around.from) * slopes.to / (slopes.to - slopes.from);
    return dot(offset_at(least), offset_at(least));
}

}  // namespace nav::detail
