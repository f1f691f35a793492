#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "authoring/text/text.h"
#include "authoring/text/value_limits.h"
#include "base/failure.h"

// Apple's standard library reads doubles with `from_chars` only from macOS 26 on.
#if defined(__APPLE__)
#include <fast_float/fast_float.h>
namespace floats = fast_float;
#else
namespace floats = std;
#endif

namespace nav::text {
namespace {

/// Removes a leading plus sign, which `from_chars` would refuse.
std::string_view without_plus(std::string_view word) {
    return word.starts_with('+') && !word.starts_with("+-") ? word.substr(1) : word;
}

/// Reads the plain decimals of up to 15 characters that fill mesh files, faster than `from_chars`. The digits and the
/// power of ten are both exact as doubles, so their quotient is rounded correctly (Clinger, 1990).
std::optional<double> parse_short_decimal(std::string_view word) {
    static constexpr std::array powers_of_ten{1e0, 1e1, 1e2,  1e3,  1e4,  1e5,  1e6, 1e7,
                                              1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14};
    const bool negative = word.starts_with('-');
    word.remove_prefix(negative ? 1 : 0);
    if (word.empty() || word.size() > powers_of_ten.size() || word == ".") return std::nullopt;
    std::int64_t digits = 0;
    std::size_t point = word.size();
    for (std::size_t i = 0; i < word.size(); ++i) {
        if (word[i] >= '0' && word[i] <= '9') {
            digits = digits * 10 + (word[i] - '0');
        } else if (word[i] == '.' && point == word.size()) {
            point = i;
        } else {
            return std::nullopt;
        }
    }
    const double value =
        static_cast<double>(digits) / powers_of_ten[point == word.size() ? 0 : word.size() - point - 1];
    return negative ? -value : value;
}

/// Tells whether a number that no double can hold is too close to zero, rather than too large.
bool underflows(std::string_view number) {
    const std::size_t e = std::min(number.find_first_of("eE"), number.size());
    const auto point = static_cast<double>(std::min(number.find('.'), e));
    const auto first_digit = static_cast<double>(number.find_first_of("123456789"));
    if (e == number.size()) return point < first_digit;
    const std::optional<std::int64_t> exponent = parse_integer(number.substr(e + 1));
    return exponent ? point - first_digit + static_cast<double>(*exponent) < 0 : number[e + 1] == '-';
}

}  // namespace

std::optional<double> parse_number(std::string_view word) {
    if (const std::optional<double> value = parse_short_decimal(word)) return value;
    word = without_plus(word);
    double value = 0;
    const auto [end, error] = floats::from_chars(word.data(), word.data() + word.size(), value);
    if (end != word.data() + word.size()) return std::nullopt;
    if (error == std::errc::result_out_of_range && underflows(word)) return 0.0;
    if (error != std::errc{} || !std::isfinite(value)) return std::nullopt;
    return value;
}

std::optional<std::int64_t> parse_integer(std::string_view word) {
    word = without_plus(word);
    std::int64_t value = 0;
    const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), value);
    if (error != std::errc{} || end != word.data() + word.size()) return std::nullopt;
    return value;
}

std::string number_problem(std::string_view word) {
    if (word.empty()) return "a number is missing";
    std::string pointed(word);
    std::ranges::replace(pointed, ',', '.');
    if (pointed != word && !word.ends_with(',') && parse_number(pointed)) {
        return fmt::format("{} has a decimal comma; write {}", excerpt(word), excerpt(pointed));
    }
    const std::string_view digits = without_plus(word);
    double value = 0;
    const auto [end, error] = floats::from_chars(digits.data(), digits.data() + digits.size(), value);
    if (end != digits.data() + digits.size() || digits.empty()) return excerpt(word) + " is not a number";
    return excerpt(word) + (error == std::errc{} ? " is not a finite number" : " is too large");
}

std::optional<std::string> coordinate_problem(double value) {
    if (std::abs(value) <= detail::largest_coordinate) return std::nullopt;
    return fmt::format("{} is beyond the limit on coordinates, {:g}", value, detail::largest_coordinate);
}

}  // namespace nav::text

std::string nav::detail::integer_problem(std::string_view word) {
    if (!parse_number(word)) return number_problem(word);
    const bool only_digits = word.find_first_not_of("+-0123456789") == std::string_view::npos;
    return text::excerpt(word) + (only_digits ? " is too large" : " is not a whole number");
}
