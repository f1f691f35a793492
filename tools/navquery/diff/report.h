#pragma once

#include <algorithm>
#include "common/input/scenarios.h"
#include "common/json/json.h"
#include "nav/diff.h"

namespace nav::tools {

/// A scenario whose route was lost, was gained or got longer. A length is unset in the bake that has no route.
struct RouteChange {
    std::string agent;
    Scenario scenario;
    std::optional<double> before;
    std::optional<double> after;
    /// The status of the query in the new bake.
    PathStatus status = PathStatus::found;
};

struct DiffReport {
    /// The two folders, as they were given.
    std::string before;
    std::string after;
    BakeDiff diff;
    /// This is unset without `--scenarios`. The lost routes come first, and then those that grew the most.
    std::optional<std::vector<RouteChange>> routes;

    [[nodiscard]] bool has_loss() const {
        return !diff.lost.empty() ||
               (routes && std::ranges::any_of(*routes, [](const RouteChange& route) { return !route.after; }));
    }
};

/// Only a page needs the `boxes` of each piece of space.
Json diff_json(const DiffReport& report, bool with_boxes = false);

enum class TextStyle : std::uint8_t { plain, markdown };

/// Returns lines for people. Long lists are cut short.
std::vector<std::string> diff_lines(const DiffReport& report, TextStyle style);

}  // namespace nav::tools
