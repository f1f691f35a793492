#pragma once

#include "authoring/text/toml_value.h"
#include "geometry/transform.h"
#include "nav/contents.h"

namespace nav::detail {

/// `frame` with the table's `unit`, `up` and `handedness`, where it has them.
Frame read_frame(const TomlValue& table, Frame frame);

/// Keeps sizes, keeps up up, and mirrors nothing as the eye sees it.
Transform conversion(const Frame& from, const Frame& to);

/// The table's `scale`, then `rotate`, then `translate`.
Transform read_placement(const TomlValue& table);

}  // namespace nav::detail
