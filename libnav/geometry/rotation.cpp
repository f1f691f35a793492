#include "geometry/rotation.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "geometry/distance.h"
#include "geometry/trigonometry.h"

namespace nav::detail {
namespace {

/// Quarter turns are exact, so that a level built on a grid stays on it.
Transform turn_about(int axis, double degrees) {
    const double angle = std::fmod(degrees, 360);
    auto [sine, cosine] = sine_and_cosine(angle * std::numbers::pi / 180);
    if (std::fmod(angle, 90) == 0) {
        cosine = std::round(cosine);
        sine = std::round(sine);
    }
    const int from = (axis + 1) % 3;
    const int to = (axis + 2) % 3;
    std::array<Vec3, 3> axes{};
    axes[axis][axis] = 1;
    axes[from][from] = axes[to][to] = cosine;
    axes[from][to] = sine;
    axes[to][from] = -sine;
    return {axes[0], axes[1], axes[2]};
}

}  // namespace

bool is_valid(const Rotation& rotation) {
    return is_finite(rotation.xyz) &&
           (!rotation.w || std::abs(dot(rotation.xyz, rotation.xyz) + *rotation.w * *rotation.w - 1) <= 0.05);
}

Transform transform_of(const Rotation& rotation) {
    const Vec3& v = rotation.xyz;
    if (!rotation.w) return turn_about(2, v.z) * turn_about(1, v.y) * turn_about(0, v.x);
    const double w = *rotation.w;
    const double norm = dot(v, v) + w * w;
    const auto turned = [&](const Vec3& axis) { return axis + cross(v, cross(v, axis) + axis * w) * (2 / norm); };
    return {turned({1, 0, 0}), turned({0, 1, 0}), turned({0, 0, 1})};
}

Rotation rotation_of(const Transform& turn) {
    const auto& [x, y, z, origin] = turn;
    // Each row is the quaternion times four times one of its own parts. The largest part gives the most exact row.
    const std::array<std::array<double, 4>, 4> rows{{{1 + x.x - y.y - z.z, x.y + y.x, x.z + z.x, y.z - z.y},
                                                     {x.y + y.x, 1 - x.x + y.y - z.z, y.z + z.y, z.x - x.z},
                                                     {x.z + z.x, y.z + z.y, 1 - x.x - y.y + z.z, x.y - y.x},
                                                     {y.z - z.y, z.x - x.z, x.y - y.x, 1 + x.x + y.y + z.z}}};
    const int best = std::ranges::max({0, 1, 2, 3}, {}, [&](int i) { return rows[i][i]; });
    const std::array<double, 4>& row = rows[best];
    const double size = 2 * std::sqrt(row[best]);
    return Rotation::quaternion(row[0] / size, row[1] / size, row[2] / size, row[3] / size);
}

bool keeps_axes(const Transform& turn, double tolerance) {
    return std::ranges::all_of(std::array{turn.x, turn.y, turn.z}, [&](const Vec3& axis) {
        return std::ranges::count_if(std::array{axis.x, axis.y, axis.z},
                                     [&](double part) { return std::abs(part) > tolerance; }) <= 1;
    });
}

}  // namespace nav::detail
