#pragma once

#include <string>
#include <vector>

#include "base/failure.h"
#include "nav/world.h"

// The wording of a scenario's errors and warnings.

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
std::size_t index_among(const std::vector<std::string>& known, const std::string& name, std::string_view noun,
                        const std::string& origin);

/// Throws the `Failure` that says that no entity has these properties, with a suggestion.
[[noreturn]] void fail_without_entity(const Snapshot& world, const Properties& where);

/// Returns a warning for each of a traveller's names that means nothing in this world.
std::vector<std::string> traveller_warnings(const Traveller& traveller, const Snapshot& world);

/// Returns the distinct names that links and medium rules have in one field, such as their actions.
std::vector<std::string> transition_names(const Annotations& annotations, std::string Link::*of_link,
                                          std::string MediumRule::*of_rule);

inline std::string point_in_words(const Vec3& point) {
    return fmt::format("{},{},{}", point.x, point.y, point.z);
}

}  // namespace nav::detail::simulation
