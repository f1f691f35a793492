#include "base/utf8.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdint>

namespace nav::detail {

Utf8Sequence first_sequence(std::string_view text) {
    constexpr std::array<char32_t, 5> least_code{0, 0, 0x80, 0x800, 0x10000};
    const auto lead = static_cast<unsigned char>(text.front());
    if (lead < 0x80) return {lead, 1};
    const std::size_t size = lead < 0xC0 || lead >= 0xF8 ? 0 : lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
    if (size == 0 || size > text.size()) return {};
    char32_t code = lead & (0x7FU >> size);
    for (const char byte : text.substr(1, size - 1)) {
        if ((byte & 0xC0) != 0x80) return {};
        code = code << 6 | (byte & 0x3F);
    }
    if (code < least_code[size] || (code >= 0xD800 && code <= 0xDFFF) || code > 0x10FFFF) return {};
    return {code, size};
}

std::string escaped(std::string_view text, bool (*needs_escape)(char32_t)) {
    std::string shown;
    shown.reserve(text.size());
    while (!text.empty()) {
        const auto [code, size] = first_sequence(text);
        if (size > 0 && !needs_escape(code)) {
            shown += text.substr(0, size);
        } else if (size > 1) {
            shown += fmt::format("\\u{:04x}", static_cast<std::uint32_t>(code));
        } else {
            shown += fmt::format("\\x{:02x}", static_cast<unsigned char>(text.front()));
        }
        text.remove_prefix(std::max<std::size_t>(size, 1));
    }
    return shown;
}

}  // namespace nav::detail
