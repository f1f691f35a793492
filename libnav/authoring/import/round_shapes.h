// Surfaces that enclose round shapes. Their faces touch the shape, and their corners stand off it by at most 1% of the
// radius. Each shape is centred on the origin, with its axis along y.
#pragma once

#include "authoring/import/scene.h"

namespace nav::detail {

/// Encloses two balls whose centres are `height` apart, and all that is between them. A sphere has a height of 0.
Mesh capsule_surface(double height, double bottom_radius, double top_radius);

Mesh cylinder_surface(double height, double bottom_radius, double top_radius);

}  // namespace nav::detail
