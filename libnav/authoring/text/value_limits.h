#pragma once

#include "nav/text.h"

// The limits on the values that people write, which are the same in TOML, JSON, tables and flags.

namespace nav::detail {

constexpr double largest_coordinate = 1e12;
constexpr std::size_t max_path_bytes = 4096;

using text::coordinate_problem;
using text::max_name_bytes;
using text::max_nesting;

}  // namespace nav::detail
