#pragma once

#include <cmath>

#include "nav/agents.h"

namespace nav::detail {

/// Returns the part of `v` at right angles to the unit vector `forward`.
inline Vec3 across(const Vec3& v, const Vec3& forward) {
    return v - forward * dot(v, forward);
}

/// Returns a unit vector at right angles to `v`, which must not be zero. Opposite vectors give opposite results. With
/// `up`, it is level.
inline Vec3 side_of(const Vec3& v, const Vec3& up = {}) {
    const Vec3 usual = std::abs(v.y) < 0.9 * length(v) ? Vec3{0, 1, 0} : Vec3{1, 0, 0};
    const Vec3 side = cross(v, cross(v, up) != Vec3{} ? up : usual);
    return side / length(side);
}

/// Returns the direction in which to separate two agents at the same point. Each pair gets a direction of its own.
inline Vec3 separation_direction(AgentId own, AgentId other, const Vec3& forward) {
    const std::uint64_t bits = (own + other) * 0x9e3779b97f4a7c15ULL;
    const auto part = [&](int shift) { return static_cast<double>(bits >> shift & 0xff) - 127.5; };
    const Vec3 side = side_of(forward);
    const Vec3 direction = side * part(56) + cross(forward, side) * part(48);
    return direction / (own < other ? length(direction) : -length(direction));
}

}  // namespace nav::detail
