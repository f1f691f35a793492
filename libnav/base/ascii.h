#pragma once

#include <cstddef>
#include <string>
#include <string_view>

// White space and letter case, for ASCII alone. Nothing here depends on the locale.

namespace nav::detail {

constexpr bool is_blank(char c) {
    return c == ' ' || (c >= '\t' && c <= '\r');
}

/// Without white space at either end.
std::string_view trimmed(std::string_view text);

/// Removes the first run of characters that are not white space from `text`, and returns it. Empty at the end.
inline std::string_view take_word(std::string_view& text) {
    std::size_t start = 0;
    while (start < text.size() && is_blank(text[start])) ++start;
    std::size_t end = start;
    while (end < text.size() && !is_blank(text[end])) ++end;
    const std::string_view word(text.data() + start, end - start);
    text.remove_prefix(end);
    return word;
}

/// Changes ASCII letters only.
std::string lower_case(std::string_view text);

}  // namespace nav::detail
