#pragma once

#include <cstddef>
#include <cstdint>

namespace nav::detail {

/// The voxels of one column in which the feet may be on one floor: from `low` up to, but not including, `high`.
struct Band {
    /// A floor's height is kept in 2^-`height_shift` voxels.
    static constexpr int height_shift = 6;

    std::int32_t low = 0;
    std::int32_t high = 0;
    /// How far the floor is above `low`, in the middle of the column.
    std::int32_t depth = 0;
    bool slopes = false;

    [[nodiscard]] double surface() const { return low + depth * (1.0 / (1 << height_shift)); }
    /// Whether a walker can step between the two, if their columns are neighbours.
    [[nodiscard]] bool joins(const Band& other) const { return low < other.high && other.low < high; }
    friend bool operator==(const Band&, const Band&) = default;
};

/// A stretch of a line that is straight in plan, over columns with equal bands. It ends where the next begins.
struct BandStretch {
    /// How far along the line it begins, in voxels and in plan.
    double from = 0;
    Band band;
};

/// Most lines have fewer stretches than this.
constexpr std::size_t usual_stretches = 512;

}  // namespace nav::detail
