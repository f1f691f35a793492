#pragma once

#include <vector>

#include "agents/steering/free_space.h"

namespace nav::detail {

/// A body's next claim must end no farther than `room` along `towards`.
struct Fence {
    Vec3 towards;
    double room = 0;
};

/// Returns the offset at which a body stops that flies with `velocity` for `seconds`, and then brakes.
inline Vec3 stopping_offset(const Vec3& velocity, double acceleration, double seconds) {
    return velocity * (seconds + length(velocity) / (2 * acceleration));
}

/// Returns a velocity near `wish`, within the body's acceleration, whose move and whose braking line after it are clear
/// and within the fences. At worst the body brakes along its claim, which always is. Walls are added to `fences`.
Vec3 safe_velocity(const Agent& agent, const Vec3& wish, double seconds, std::vector<Fence>& fences);

}  // namespace nav::detail
