#pragma once

#include <cstddef>
#include <string>
#include <string_view>

// These functions know only the white space and letters of ASCII, so none depends on the locale.

namespace nav::detail {

constexpr bool is_blank(char c) {
    return c == ' ' || (c >= '\t' && c <= '\r');
}

/// Removes white space from both ends.
std::string_view trimmed(std::string_view text);

/// Removes the first word from `text` and returns it. The result is empty when only white space is left.
inline std::string_view take_word(std::string_view& text) {
    std::size_t start = 0;
    while (start < text.size() && is_blank(text[start])) ++start;
    std::size_t end = start;
    while (end < text.size() && !is_blank(text[end])) ++end;
    const std::string_view word(text.data() + start, end - start);
    text.remove_prefix(end);
    return word;
}

std::string lower_case(std::string_view text);

}  // namespace nav::detail
