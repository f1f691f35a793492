#pragma once

// Conversions between the plain values of C and those of C++.

#include <filesystem>

#include "calls.h"
#include "nav/edit.h"
#include "nav/query.h"

namespace nav::c {

static_assert(static_cast<int>(PathStatus::unflyable) == NAV_UNFLYABLE && sizeof(Vec3) == sizeof(LibnavVec3));

inline Vec3 from_c(const LibnavVec3& point) {
    return {point.x, point.y, point.z};
}
inline Bounds from_c(const LibnavBox& box) {
    return {from_c(box.min), from_c(box.max)};
}
inline Triangle from_c(const LibnavTriangle& triangle) {
    return {from_c(triangle.a), from_c(triangle.b), from_c(triangle.c)};
}

/// Converts an argument that is required.
template <class Value>
auto from_c(const Value* value, const char* name) {
    return from_c(required(value, name));
}

template <class Value>
auto from_c(const Value* values, std::size_t count, const char* name) {
    std::vector<decltype(from_c(*values))> all;
    all.reserve(count);
    for (const Value& value : array_of(values, count, name)) all.push_back(from_c(value));
    return all;
}

inline LibnavVec3 to_c(const Vec3& point) {
    return {point.x, point.y, point.z};
}
inline LibnavBox to_c(const Bounds& box) {
    return {to_c(box.min), to_c(box.max)};
}
inline LibnavPathStatus to_c(PathStatus status) {
    return static_cast<LibnavPathStatus>(status);
}

/// The result points into `transition`.
inline LibnavTransition to_c(const Transition& transition, std::size_t point = 0, double time = 0) {
    return {point,
            time,
            transition.action.c_str(),
            transition.link.c_str(),
            transition.from_medium.c_str(),
            transition.to_medium.c_str(),
            to_c(transition.from),
            to_c(transition.to),
            reinterpret_cast<const LibnavVec3*>(transition.arc.data()),
            transition.arc.size()};
}

/// C has no optional numbers, so a negative one stands for none.
inline std::optional<double> unless_negative(double number) {
    return number < 0 ? std::nullopt : std::optional(number);
}

inline std::filesystem::path path_of(const std::string& utf8) {
    return std::u8string(utf8.begin(), utf8.end());
}

Properties properties_of(const LibnavProperty* properties, std::size_t count);
/// The result points into the arguments.
LibnavProperty to_c(const std::string& name, const PropertyValue& value);
Obstacle obstacle_of(const LibnavObstacle* obstacle);

}  // namespace nav::c
