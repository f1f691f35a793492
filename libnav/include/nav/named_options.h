#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "nav/world.h"

// The members of `PathOptions` and its `Traveller` by name, for a property panel, a console or a settings file. The
// names are the keys of a manifest's filter. Any number of threads may call these functions at once.

namespace nav {

using PathOptionValue = std::variant<bool, double, std::string, std::vector<std::string>, AltitudeBand, MediumCosts>;
using PathOptionValues = std::map<std::string, PathOptionValue, std::less<>>;

struct PathOptionInfo {
    enum class Kind : std::uint8_t {
        flag,     ///< The value is a `bool`.
        number,   ///< The value is a `double` from 0 to `largest`.
        integer,  ///< The value is a whole `double` from 0 to `largest`.
        choice,   ///< The value is a string, one of `choices`.
        name,     ///< The value is any string.
        names,    ///< The value is a list of strings.
        band,     ///< The value is an `AltitudeBand`.
        costs,    ///< The value is a `MediumCosts`.
    };

    /// The name is in snake case, such as "heuristic_scale".
    std::string name{};
    Kind kind = Kind::flag;
    /// One line for people. Its words may change.
    std::string help{};
    double largest = 0;
    /// The choices are in the order of their enumeration.
    std::vector<std::string> choices{};
    /// This is unset when the default depends on the world or on other options, or is no value at all.
    std::optional<PathOptionValue> default_value{};
};

/// Describes every option. A later release may add more.
[[nodiscard]] std::vector<PathOptionInfo> list_path_options();

/// Returns `options` with `values` put over them. The error is `unknown_name`, or `invalid_argument` for a value of
/// the wrong type or out of range.
Result<PathOptions> apply_path_options(PathOptions options, const PathOptionValues& values);

/// A filter of the manifest.
struct PathFilter {
    std::string name{};
    /// These are only the options that the filter sets.
    PathOptionValues values{};
};

/// Returns the filter, if any, that a loaded volume puts over the options of every query that starts at `start`.
[[nodiscard]] std::optional<PathFilter> filter_at(const Snapshot& world, const Vec3& start);

}  // namespace nav
