#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "nav/result.h"

// For a program that reads its own text files the way libnav reads manifests. Link `nav::text`. Any thread may call
// these functions, and none depends on the locale. The words of their messages may change in a later release.

namespace nav::text {

/// The longest line that libnav accepts in a format that is read by lines.
constexpr std::size_t max_line_bytes = std::size_t{64} << 20;
/// The longest name or key that libnav accepts.
constexpr std::size_t max_name_bytes = 1024;
/// The deepest nesting of lists, tables or included files that libnav accepts.
constexpr std::size_t max_nesting = 100;

/// Converts a text file's bytes to valid UTF-8 without a byte-order mark. They may be UTF-8, UTF-16, UTF-32 with a
/// byte-order mark, or Windows-1252. Line ends stay as they are. A Git LFS pointer, binary data and cut-off text fail
/// with `invalid_input`, and the message starts with `source`.
Result<std::string> decode(std::string_view bytes, std::string_view source);

/// Reads and decodes a file or a pipe. Also fails with `file_missing`, `io`, or `limit_exceeded` beyond 1 GiB.
Result<std::string> read_file(const std::filesystem::path& file);

/// Keeps the UTF-8 in a name, and reads every other byte as Windows-1252.
[[nodiscard]] std::string valid_utf8(std::string_view name);

/// Parses a whole word as a finite decimal number, correctly rounded: `3`, `+1.5`, `-.8e-1`, but not `nan` or `1,5`.
[[nodiscard]] std::optional<double> parse_number(std::string_view word);

/// Parses a whole word as decimal digits, with or without a sign.
[[nodiscard]] std::optional<std::int64_t> parse_integer(std::string_view word);

/// Says why `parse_number` refused a word: "'1,5' has a decimal comma; write '1.5'".
[[nodiscard]] std::string number_problem(std::string_view word);

/// Says why a number is too large to be a coordinate, or returns nothing if it is within 10^12 of zero.
[[nodiscard]] std::optional<std::string> coordinate_problem(double value);

/// Turns a TOML or JSON string into a path with forward slashes. Both formats read "props\tree.obj" as having a tab in
/// it, so such escapes are undone. Returns nothing for a string that has a zero byte or more than 4,096 bytes.
[[nodiscard]] std::optional<std::string> portable_path(std::string_view value);

/// Quotes a user's text for a message: in single quotes, cut short if long, with invisible characters spelled out.
[[nodiscard]] std::string excerpt(std::string_view value);

/// Returns an ending for a message, "; did you mean 'radius'?", if `word` is near one of the names, or else "".
[[nodiscard]] std::string did_you_mean(std::string_view word, std::span<const std::string_view> names);
[[nodiscard]] std::string did_you_mean(std::string_view word, std::span<const std::string> names);

/// Returns an ending for the message on a syntax error at byte `at` of a line of TOML or JSON, such as "; write
/// straight quotes, not curly ones". Returns "" if no common typo is there.
[[nodiscard]] std::string typo_hint(std::string_view line, std::size_t at);

/// Makes any bytes safe for a terminal. Control characters, line breaks, direction overrides and bytes that are not
/// UTF-8 are spelled out as `\x1b` or `\u202e`. Applying it twice changes nothing more.
[[nodiscard]] std::string printable(std::string_view value);

/// Quotes a string exactly as a baked `JsonText` property does. Such properties are compared as text, so a filter must
/// use the same spelling, which never changes. Bytes that are not UTF-8 become U+FFFD.
[[nodiscard]] std::string json_string(std::string_view value);

}  // namespace nav::text
