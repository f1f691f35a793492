#include <fmt/format.h>

#include <algorithm>

#include "base/utf8.h"
#include "nav/text.h"

namespace nav::text {
namespace {

/// Selects the C0 and C1 controls, the line separators, and the characters that reorder the text after them.
constexpr bool steers_terminal(char32_t code) {
    return code < 0x20 || (code >= 0x7F && code <= 0x9F) || (code >= 0x2028 && code <= 0x202E) ||
           (code >= 0x2066 && code <= 0x2069);
}

}  // namespace

std::string printable(std::string_view value) {
    return detail::escaped(value, steers_terminal);
}

// Baked files hold this spelling, so nlohmann-json cannot write it: a line feed is `\u000a` here, and `\n` there.
std::string json_string(std::string_view value) {
    std::string out = "\"";
    while (!value.empty()) {
        const auto [code, size] = detail::first_sequence(value);
        if (size == 0) {
            out += "\\ufffd";
        } else if (steers_terminal(code)) {
            out += fmt::format("\\u{:04x}", static_cast<std::uint32_t>(code));
        } else {
            if (code == '"' || code == '\\') out += '\\';
            out += value.substr(0, size);
        }
        value.remove_prefix(std::max<std::size_t>(size, 1));
    }
    return out + '"';
}

}  // namespace nav::text
