#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace nav::detail {

constexpr bool is_scalar_value(char32_t code) {
    return code < 0xD800 || (code > 0xDFFF && code <= 0x10FFFF);
}

/// C0 and C1 controls, line separators, and the marks that reorder the text after them.
constexpr bool steers_terminal(char32_t code) {
    return code < 0x20 || (code >= 0x7F && code <= 0x9F) || (code >= 0x2028 && code <= 0x202E) ||
           (code >= 0x2066 && code <= 0x2069);
}

struct Utf8Sequence {
    char32_t code = 0;
    std::size_t size = 0;  ///< 0 if the text does not start with a valid sequence.
};

/// `text` must not be empty.
Utf8Sequence first_sequence(std::string_view text);

/// A JSON string, with its quotes. Bytes that are not UTF-8 become U+FFFD. Properties are compared as JSON text, so the
/// baker and the tools must both write it with this.
std::string json_string(std::string_view text);

}  // namespace nav::detail
