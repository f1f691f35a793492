#include "authoring/text/written.h"

#include <algorithm>
#include <cmath>

#include "authoring/text/text.h"
#include "base/failure.h"

namespace nav::detail {

std::optional<std::string> coordinate_problem(double value) {
    if (std::abs(value) <= largest_coordinate) return std::nullopt;
    return fmt::format("{} is beyond the limit on coordinates, {:g}", value, largest_coordinate);
}

std::optional<std::string> written_path(std::string_view text) {
    if (text.size() > max_path_bytes || text.find('\0') != std::string_view::npos) return std::nullopt;
    constexpr std::string_view controls = "\b\t\n\f\r";
    constexpr std::string_view letters = "btnfr";
    std::string path;
    for (const char c : text) {
        const std::size_t control = controls.find(c);
        path += c == '\\' || control != std::string_view::npos ? '/' : c;
        if (control != std::string_view::npos) path += letters[control];
    }
    return path;
}

bool has_decimal_comma(std::string_view word) {
    const std::size_t comma = word.find(',');
    if (comma == std::string_view::npos || word.ends_with(',')) return false;
    std::string pointed(word);
    pointed[comma] = '.';
    return parse_number(pointed).has_value();
}

std::string slip_hint(std::string_view line, std::size_t at) {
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
    const auto has = [&](std::string_view mark) { return around.find(mark) != around.npos; };
    if (has("\xC2\xA0")) return "; replace the no-break space with a plain one";
    if (has("\xE2\x88\x92") || has("\xE2\x80\x93")) return "; write a plain - for a minus";
    for (const char last : {'\x98', '\x99', '\x9C', '\x9D', '\x9E'}) {
        if (has(std::string("\xE2\x80") + last)) return "; write straight quotes, not curly ones";
    }
    return {};
}

}  // namespace nav::detail
