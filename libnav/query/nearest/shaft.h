#pragma once

#include <array>
#include <cstdint>

#include "geometry/distance.h"

namespace nav::detail {

/// Some boxes, laid out so that the compiler can test several at once.
struct BoxBatch {
    static constexpr std::uint32_t capacity = 16;

    /// The lower and the upper side along x, then y, then z.
    std::array<std::array<float, capacity>, 6> sides{};
    std::uint32_t count = 0;

    void add(const Bounds& box) {
        for (int axis = 0, side = 0; axis < 3; ++axis) {
            sides[side++][count] = static_cast<float>(box.min[axis]);
            sides[side++][count] = static_cast<float>(box.max[axis]);
        }
        ++count;
    }
};

/// All the lines from an eye to a target box. Points are relative to the eye. At each share of the way, the lines fill
/// a box, and each side of another box limits the shares at which the two overlap.
class Shaft {
public:
    /// The lines begin at `first_share` of the way.
    explicit Shaft(const Bounds& target, float first_share = 0) : first_share_(first_share) {
        // The margin is for rounding, and for a side that is level with the eye.
        constexpr double margin = 1e-6;
        const auto inverse = [](double run) { return static_cast<float>(1 / (run == 0 ? margin * margin : run)); };
        for (int axis = 0; axis < 3; ++axis) {
            const float per_low = inverse(target.min[axis] - margin);
            const float per_high = inverse(target.max[axis] + margin);
            if (per_low > 0) {
                limits_[axis] = {2 * axis, per_high, 0, per_low, 0};
            } else if (per_high < 0) {
                limits_[axis] = {2 * axis + 1, per_low, 0, per_high, 0};
            } else {
                limits_[axis] = {2 * axis, per_high, per_low, 0, 1};
            }
        }
    }

    /// Returns a bit for each box that a line meets, or misses by no more than rounding.
    [[nodiscard]] std::uint32_t meets(const BoxBatch& boxes) const {
        constexpr float rounding = 1 + 1e-6F;
        static constexpr auto bits = [] {
            std::array<std::uint32_t, BoxBatch::capacity> all{};
            for (std::uint32_t i = 0; i < all.size(); ++i) all[i] = 1U << i;
            return all;
        }();
        std::uint32_t met = 0;
        for (std::uint32_t i = 0; i < BoxBatch::capacity; ++i) {
            float from = first_share_;
            float to = 1;
            for (const Limits& along : limits_) {
                const float near_side = boxes.sides[along.near_side][i];
                const float far_side = boxes.sides[along.near_side ^ 1][i];
                from = std::max(from, std::max(near_side * along.near_entry, far_side * along.far_entry));
                to = std::min(to, far_side * along.far_exit + along.no_exit);
            }
            met |= bits[i] & -static_cast<std::uint32_t>(from <= to * rounding);
        }
        return met & ((1U << boxes.count) - 1);
    }

private:
    /// The factors that turn the sides along one axis into shares. Lines that spread both ways from the eye never leave
    /// a box along that axis, and may enter by either side.
    struct Limits {
        int near_side = 0;
        float near_entry = 0;
        float far_entry = 0;
        float far_exit = 0;
        float no_exit = 0;
    };

    float first_share_;
    std::array<Limits, 3> limits_;
};

}  // namespace nav::detail
