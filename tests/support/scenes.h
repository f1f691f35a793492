#pragma once

#include <cstdint>
#include <ostream>
#include <vector>

#include "nav/geometry.h"

namespace nav {

/// For failure messages, with every digit.
std::ostream& operator<<(std::ostream& stream, const Vec3& v);

}  // namespace nav

namespace nav::test {

/// SplitMix64 (Steele, Lea and Flood, 2014). Unlike the standard distributions, it is the same in every library.
class Random {
public:
    explicit Random(std::uint64_t seed) : state_(seed) {}

    std::uint64_t next();
    /// From 0 to `count - 1`.
    std::size_t below(std::size_t count) { return next() % count; }
    double between(double low, double high);
    Vec3 point_in(const Bounds& box);
    /// Of length 1.
    Vec3 direction();

private:
    std::uint64_t state_;
};

using Triangles = std::vector<Triangle>;

// Surfaces have no thickness.

/// The parallelogram from `corner` along `u` and `v`.
void add_quad(Triangles& scene, const Vec3& corner, const Vec3& u, const Vec3& v);
/// A box that is flat along one axis.
void add_wall(Triangles& scene, const Bounds& wall);
/// The same, less what lies in `hole`, whose extent along the flat axis does not matter.
void add_wall(Triangles& scene, const Bounds& wall, const Bounds& hole);
/// Six walls: a solid from outside, a sealed room from inside.
void add_box(Triangles& scene, const Bounds& box);

/// Turns about a line through `pivot`, by `angle` radians.
struct Turn {
    Vec3 pivot;
    Vec3 axis{0, 1, 0};  ///< Of length 1.
    double angle = 0;

    Vec3 operator()(const Vec3& point) const;
    Triangles operator()(Triangles scene) const;
};

Triangles moved(Triangles scene, const Vec3& by);

/// `count` triangles around points of `box`, up to about `size` across: large and tiny ones, slivers, degenerate ones,
/// and axis-aligned ones on a grid of 0.25, which make exact ties.
Triangles random_soup(Random& random, const Bounds& box, int count, double size);

}  // namespace nav::test
