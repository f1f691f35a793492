#pragma once

#include <optional>
#include <span>
#include <vector>

#include "nav/geometry.h"

// Distances and crossings between points, segments, boxes and triangles. Every function accepts degenerate shapes.

namespace nav::detail {

/// Returns the unit vector, or zero for zero.
inline Vec3 direction_of(const Vec3& vector) {
    return vector == Vec3{} ? vector : vector / length(vector);
}

inline bool is_finite(const Vec3& p) {
    return std::isfinite(p.x) && std::isfinite(p.y) && std::isfinite(p.z);
}

inline Vec3 lerp(const Vec3& a, const Vec3& b, double t) {
    return a + (b - a) * t;
}

inline Vec3 nearest_in(const Bounds& box, const Vec3& p) {
    return {std::min(std::max(p.x, box.min.x), box.max.x), std::min(std::max(p.y, box.min.y), box.max.y),
            std::min(std::max(p.z, box.min.z), box.max.z)};
}

inline Vec3 centre_of(const Bounds& box) {
    return (box.min + box.max) * 0.5;
}

/// Returns one of the box's eight corners. Bit `axis` of `which` chooses the upper side along that axis.
inline Vec3 corner_of(const Bounds& box, int which) {
    return {(which & 1) != 0 ? box.max.x : box.min.x, (which & 2) != 0 ? box.max.y : box.min.y,
            (which & 4) != 0 ? box.max.z : box.min.z};
}

inline double length_of(std::span<const Vec3> points) {
    double length = 0;
    for (std::size_t i = 1; i < points.size(); ++i) length += distance(points[i - 1], points[i]);
    return length;
}

inline Bounds bounds_of(const Triangle& t) {
    Bounds box{t.a, t.a};
    box.add(t.b);
    box.add(t.c);
    return box;
}

/// The normal points out of the triangle's front, and its length is twice the area.
inline Vec3 normal_of(const Triangle& t) {
    return cross(t.b - t.a, t.c - t.a);
}

/// A part of a segment. Its ends are fractions of the segment's length.
struct Stretch {
    double from = 0;
    double to = 1;
};

/// The part of the segment that is in the box, if any.
std::optional<Stretch> clip_segment(const Vec3& a, const Vec3& b, const Bounds& box);

/// The first part of a segment that none of `covered` covers, if any.
std::optional<Stretch> first_gap(std::vector<Stretch>& covered);

/// Returns how far along the segment, from 0 to 1, it meets the triangle. Edges have a tolerance, so that no segment
/// passes between two triangles that share one. A segment within the triangle's plane does not cross it.
std::optional<double> crossing(const Vec3& a, const Vec3& b, const Triangle& triangle);

double distance_to(const Vec3& p, const Triangle& triangle);

struct Approach {
    double distance = 0;
    double along = 0;  ///< Where on the segment the distance is least, from 0 to 1.
};

Approach closest_approach(const Vec3& a, const Vec3& b, const Triangle& triangle);

/// The same for a line that reaches from `low` to `high`, relative to a point that moves along the segment.
Approach closest_approach(const Vec3& a, const Vec3& b, const Vec3& low, const Vec3& high, const Triangle& triangle);

/// Returns how far along the segment, from 0 to 1, a sphere gets before it overlaps the triangle.
std::optional<double> first_contact(const Vec3& a, const Vec3& b, double radius, const Triangle& triangle);

double distance_to_segment(const Vec3& p, const Vec3& a, const Vec3& b);

/// Returns the square of the least distance between a segment and a box.
double squared_distance(const Vec3& a, const Vec3& b, const Bounds& box);

}  // namespace nav::detail
