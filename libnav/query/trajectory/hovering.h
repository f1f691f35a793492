#pragma once

#include "query/trajectory/course.h"

namespace nav::detail {

/// Appends a flight along a course that ends at rest, and the times at its borders. `body` is in lattice units.
///
/// With a `start_speed`, the first leg must be the line along which the body can just brake from it.
void fly_hovering(const Course& course, const BodyLimits& body, double start_speed, double interval, Airspace& space,
                  std::vector<Manoeuvre>& flight, std::vector<double>& border_times);

/// Appends a wait at a point, until the next multiple of `interval`.
void wait_for_row(const Vec3& at, double interval, std::vector<Manoeuvre>& flight);

}  // namespace nav::detail
