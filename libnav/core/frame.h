#pragma once

namespace nav::detail {

/// A unit and axes. The default is glTF's.
struct Frame {
    static constexpr double metre = 1e6;

    /// Micrometres, in which the usual units are whole numbers, so that their ratios are exact.
    double unit = metre;
    bool z_up = false;
    bool left_handed = false;

    bool operator==(const Frame&) const = default;
};

}  // namespace nav::detail
