#pragma once

#include <compare>
#include <cstdint>
#include <map>
#include <string>

#include "common/json.h"

namespace nav::tools {

/// Something that takes memory.
struct Item {
    enum class Kind : std::uint8_t { total, load_set, chunk, shared };

    Kind kind = Kind::total;
    std::string name;   ///< Of the load set or the chunk's sublevel.
    std::string agent;  ///< Of a chunk or a shared part.

    /// An object with `kind`, `name` and `agent`.
    [[nodiscard]] Json json() const;
    [[nodiscard]] std::string label() const;

    friend auto operator<=>(const Item&, const Item&) = default;
};

/// Resident bytes, which budgets and comparisons go by.
using Figures = std::map<Item, std::uint64_t>;

/// The figures of a JSON report. Throws `Failure`, with the member at fault, when it is not one.
Figures figures_of(const Json& report);

}  // namespace nav::tools
