#pragma once

#include <vector>

#include "geometry/distance.h"
#include "query/trajectory/airspace.h"

namespace nav::detail {

/// The part of a path between two links, in lattice units. A change of medium is one point, on the border.
struct Course {
    std::vector<Vec3> points;
    /// The medium of the leg that starts at each point. The last point has that of the last leg.
    std::vector<std::uint32_t> mediums;
    /// The positions of the points that are changes of medium.
    std::vector<std::size_t> borders;
    /// The path has preferences, so a flight is to pass its bends even where it could cut across.
    bool keeps_shape = false;
};

/// Returns one more course than the path has links.
std::vector<Course> courses_of(const Path& path, const Airspace& space);

/// Returns the direction in which the bend at `at` points away from what the path goes round. Its length is that of the
/// change in direction, from 0 to 2.
Vec3 outward_at(const Vec3& before, const Vec3& at, const Vec3& after);

}  // namespace nav::detail
