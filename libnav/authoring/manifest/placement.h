#pragma once

#include "authoring/text/toml_value.h"
#include "geometry/transform.h"
#include "nav/contents.h"

namespace nav::detail {

/// Returns `frame`, overridden by whichever of `unit`, `up` and `handedness` the table has.
Frame read_frame(const TomlValue& table, Frame frame);

/// Returns the transform between two frames. It keeps real sizes and the up direction, and nothing looks mirrored.
Transform conversion(const Frame& from, const Frame& to);

/// Returns the transform that applies the table's `scale`, then `rotate`, then `translate`.
Transform read_placement(const TomlValue& table);

}  // namespace nav::detail
