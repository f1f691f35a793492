#pragma once

#include <compare>
#include <cstdint>
#include <map>
#include <string>

#include "common/json/json.h"

namespace nav::tools {

/// A part of a world whose memory a report gives.
struct Item {
    enum class Kind : std::uint8_t { total, load_set, chunk, shared };

    Kind kind = Kind::total;
    std::string name;   ///< The name of the load set, or of the chunk's sublevel.
    std::string agent;  ///< Only a chunk or a shared part has an agent.

    /// Returns an object with `kind`, `name` and `agent`.
    [[nodiscard]] Json json() const;
    [[nodiscard]] std::string label() const;

    friend auto operator<=>(const Item&, const Item&) = default;
};

/// Each item's resident bytes, which budgets and comparisons use.
using Figures = std::map<Item, std::uint64_t>;

/// Reads the figures of a JSON report. Throws `Failure`, naming the member at fault, when the JSON is no report.
Figures figures_of(const Json& report);

}  // namespace nav::tools
