#pragma once

#include "config/toml_value.h"
#include "core/transform.h"

namespace nav::detail {

/// A unit and axes. The default is glTF's.
struct Frame {
    /// Micrometres, in which the usual units are whole numbers, so that their ratios are exact.
    double unit = 1e6;
    bool z_up = false;
    bool left_handed = false;
};

/// `frame` with the table's `unit`, `up` and `handedness`, where it has them.
Frame read_frame(const TomlValue& table, Frame frame);

/// Keeps sizes, keeps up up, and mirrors nothing as the eye sees it.
Transform conversion(const Frame& from, const Frame& to);

/// The table's `scale`, then `rotate`, then `translate`.
Transform read_placement(const TomlValue& table);

}  // namespace nav::detail
