#include <algorithm>

#include "authoring/text/value_limits.h"

namespace nav::text {

std::optional<std::string> portable_path(std::string_view value) {
    if (value.size() > detail::max_path_bytes || value.find('\0') != std::string_view::npos) return std::nullopt;
    constexpr std::string_view controls = "\b\t\n\f\r";
    constexpr std::string_view letters = "btnfr";
    std::string path;
    for (const char c : value) {
        const std::size_t control = controls.find(c);
        path += c == '\\' || control != std::string_view::npos ? '/' : c;
        if (control != std::string_view::npos) path += letters[control];
    }
    return path;
}

std::string typo_hint(std::string_view line, std::size_t at) {
    at = std::min(at, line.size());
    // A parser stops at the comma, or at the end of the digits after it, or just past them.
    constexpr std::string_view digits = "0123456789";
    const auto is_digit = [&](std::size_t i) { return i < line.size() && digits.find(line[i]) != digits.npos; };
    const std::size_t comma = line.rfind(',', at);
    if (comma != line.npos && is_digit(comma - 1) && is_digit(comma + 1)) {
        const std::size_t end = std::min(line.find_first_not_of(digits, comma + 1), line.size());
        if (at <= end + 1) return "; write decimals with a point, not a decimal comma";
    }
    const std::string_view around = line.substr(at - std::min<std::size_t>(at, 2), 5);
    const auto has = [&](std::string_view character) { return around.find(character) != around.npos; };
    if (has("\xC2\xA0")) return "; replace the no-break space with a plain one";
    if (has("\xE2\x88\x92") || has("\xE2\x80\x93")) return "; write a plain - for a minus";
    for (const char last : {'\x98', '\x99', '\x9C', '\x9D', '\x9E'}) {
        if (has(std::string("\xE2\x80") + last)) return "; write straight quotes, not curly ones";
    }
    return {};
}

}  // namespace nav::text
