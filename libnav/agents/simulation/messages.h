#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "base/failure.h"
#include "base/message.h"
#include "nav/geometry.h"

// The wording of a scenario's errors.

namespace nav::detail::simulation {

/// Calls `body`, and puts `origin` before the message of any `Failure`.
template <class Body>
auto at_origin(const std::string& origin, const Body& body) {
    try {
        return body();
    } catch (const Failure& failure) {
        fail(failure.code(), "{}: {}", origin, failure.what());
    }
}

/// Returns the index of `name` in `known`, or throws `Failure` with "there is no `noun`" and a suggestion.
inline std::size_t index_among(const std::vector<std::string>& known, const std::string& name, std::string_view noun,
                               const std::string& origin) {
    const auto found = std::ranges::find(known, name);
    if (found != known.end()) return found - known.begin();
    fail(ErrorCode::unknown_name, "{}: there is no {} {}{}", origin, noun, excerpt(name),
         suggestion_for(name, known, 12));
}

inline std::string point_in_words(const Vec3& point) {
    return fmt::format("{},{},{}", point.x, point.y, point.z);
}

}  // namespace nav::detail::simulation
