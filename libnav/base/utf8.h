#pragma once

#include <cstddef>
#include <string>
#include <string_view>

// Finds the characters that must be escaped. The runtime does without iconv, and fmt's `{:?}` does not serve: it
// doubles the backslashes of paths and spells out harmless characters, such as the ideographic space, in users' names.

namespace nav::detail {

struct Utf8Sequence {
    char32_t code = 0;
    std::size_t size = 0;  ///< The size is 0 if the text does not start with valid UTF-8.
};

/// Returns the first character of `text`, which must not be empty.
Utf8Sequence first_sequence(std::string_view text);

/// Spells out as `\x1b` or `\u202e` the bytes that are not UTF-8, and the characters that `needs_escape` selects.
std::string escaped(std::string_view text, bool (*needs_escape)(char32_t));

}  // namespace nav::detail
