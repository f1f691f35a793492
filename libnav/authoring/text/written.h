#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

// Rules for the values that people write, alike in TOML, JSON, tables and flags. docs/input.md lists the limits.

namespace nav::detail {

constexpr double largest_coordinate = 1e12;
constexpr std::size_t max_name_bytes = 1024;
constexpr std::size_t max_path_bytes = 4096;
/// Of lists and tables in TOML and JSON, and of manifests that include others. All are walked by recursion.
constexpr std::size_t max_nesting = 100;

/// Why a number is no coordinate, for a message.
std::optional<std::string> coordinate_problem(double value);

/// A path from a string of TOML or JSON, with forward slashes whichever were written. "props\tree.obj" is valid in
/// both with a tab in it, which nobody means, so such escapes are undone. Nothing if no system takes it for a path.
std::optional<std::string> written_path(std::string_view text);

/// Whether it would be a number with a point for its one comma, like `-1,5`.
bool has_decimal_comma(std::string_view word);

/// "; write decimals with a point" and the like, to end the message on a syntax error at the byte `at` of a line of
/// TOML or JSON. Empty when nothing there is a known slip.
std::string slip_hint(std::string_view line, std::size_t at);

}  // namespace nav::detail
