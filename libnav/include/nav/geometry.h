#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

namespace nav {

/// A point or a direction, in the level's own units and axes.
struct Vec3 {
    double x = 0;
    double y = 0;
    double z = 0;

    /// `axis` is 0, 1 or 2.
    constexpr double operator[](int axis) const { return axis == 0 ? x : (axis == 1 ? y : z); }
    constexpr double& operator[](int axis) { return axis == 0 ? x : (axis == 1 ? y : z); }

    friend constexpr bool operator==(const Vec3&, const Vec3&) = default;
    friend constexpr Vec3 operator+(const Vec3& a, const Vec3& b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
    friend constexpr Vec3 operator-(const Vec3& a, const Vec3& b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
    friend constexpr Vec3 operator*(const Vec3& a, double s) { return {a.x * s, a.y * s, a.z * s}; }
    friend constexpr Vec3 operator/(const Vec3& a, double s) { return {a.x / s, a.y / s, a.z / s}; }
};

constexpr double dot(const Vec3& a, const Vec3& b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}
constexpr Vec3 cross(const Vec3& a, const Vec3& b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
inline double length(const Vec3& v) {
    return std::sqrt(dot(v, v));
}
inline double distance(const Vec3& a, const Vec3& b) {
    return length(a - b);
}

/// An axis-aligned box that includes its faces. A default box is empty, and grows with `add`.
struct Bounds {
    static constexpr double infinity = std::numeric_limits<double>::infinity();

    Vec3 min{infinity, infinity, infinity};
    Vec3 max{-infinity, -infinity, -infinity};

    [[nodiscard]] constexpr bool empty() const { return !(min.x <= max.x && min.y <= max.y && min.z <= max.z); }
    [[nodiscard]] constexpr bool contains(const Vec3& p) const { return overlaps({p, p}); }
    [[nodiscard]] constexpr bool overlaps(const Bounds& o) const {
        return min.x <= o.max.x && o.min.x <= max.x && min.y <= o.max.y && o.min.y <= max.y && min.z <= o.max.z &&
               o.min.z <= max.z;
    }
    [[nodiscard]] constexpr Bounds grown(double by) const { return {min - Vec3{by, by, by}, max + Vec3{by, by, by}}; }
    constexpr void add(const Vec3& p) { add(Bounds{p, p}); }
    constexpr void add(const Bounds& o) {
        // The parentheses keep off the macros of windows.h.
        min = {(std::min)(min.x, o.min.x), (std::min)(min.y, o.min.y), (std::min)(min.z, o.min.z)};
        max = {(std::max)(max.x, o.max.x), (std::max)(max.y, o.max.y), (std::max)(max.z, o.max.z)};
    }

    friend constexpr bool operator==(const Bounds&, const Bounds&) = default;
};

/// A triangle obstructs from both sides. Seen from its front, its corners run anticlockwise.
struct Triangle {
    Vec3 a{};
    Vec3 b{};
    Vec3 c{};

    friend constexpr bool operator==(const Triangle&, const Triangle&) = default;
};

}  // namespace nav
