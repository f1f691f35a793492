#pragma once

#include "geometry/transform.h"
#include "nav/obstacle.h"

namespace nav::detail {

/// Whether the numbers are finite, and those of a quaternion have about the length 1.
bool is_valid(const Rotation& rotation);

/// The rotation must be valid. The result is the same on every platform.
Transform transform_of(const Rotation& rotation);

/// Returns the quaternion of a transform whose axes are right-handed, square to each other and of length 1.
Rotation rotation_of(const Transform& turn);

/// Whether a transform takes each axis along an axis, to within `tolerance`.
bool keeps_axes(const Transform& turn, double tolerance = 0);

}  // namespace nav::detail
