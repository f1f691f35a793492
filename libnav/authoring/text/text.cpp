#include "authoring/text/text.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <vector>

#include "base/failure.h"
#include "base/message.h"
#include "base/utf8.h"
#include "platform/files.h"
#include "platform/paths.h"

namespace nav::detail {
namespace {

using namespace std::string_view_literals;

void append_utf8(char32_t code, std::string& text) {
    constexpr std::array<char32_t, 4> lead_bits{0x00, 0xC0, 0xE0, 0xF0};
    const int trailing = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
    text += static_cast<char>(lead_bits[trailing] | code >> (6 * trailing));
    for (int i = trailing - 1; i >= 0; --i) text += static_cast<char>(0x80 | (code >> (6 * i) & 0x3F));
}

/// The five bytes that Windows-1252 leaves undefined keep their value.
char32_t from_windows_1252(char byte) {
    constexpr std::u16string_view from_0x80 = u"€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8DŽ\x8F\x90‘’“”•–—˜™š›œ\x9DžŸ";
    const auto code = static_cast<unsigned char>(byte);
    return code >= 0x80 && code < 0xA0 ? from_0x80[code - 0x80] : code;
}

struct TextEncoding {
    std::size_t unit = 1;  ///< Bytes.
    bool big_endian = false;
    std::size_t mark = 0;  ///< Bytes of the byte-order mark.
};

TextEncoding encoding_of(std::string_view bytes) {
    if (bytes.starts_with("\xEF\xBB\xBF")) return {1, false, 3};
    if (bytes.starts_with("\xFF\xFE\0\0"sv)) return {4, false, 4};
    if (bytes.starts_with("\0\0\xFE\xFF"sv)) return {4, true, 4};
    if (bytes.starts_with("\xFF\xFE")) return {2, false, 2};
    if (bytes.starts_with("\xFE\xFF")) return {2, true, 2};
    // Unmarked UTF-16 shows in the zero that goes with each ASCII character.
    if (bytes.size() >= 4 && bytes.size() % 2 == 0) {
        const auto zero = [&](std::size_t i) { return bytes[i] == 0; };
        if (zero(0) == zero(2) && zero(1) == zero(3) && zero(0) != zero(1)) return {2, zero(0), 0};
    }
    return {};
}

std::string narrowed(std::string_view bytes, const TextEncoding& encoding, std::string_view source) {
    const auto refuse = [&] { fail_input("{}: the UTF-{} text is damaged or cut off", source, encoding.unit * 8); };
    const auto take_unit = [&] {
        if (bytes.size() < encoding.unit) refuse();
        char32_t unit = 0;
        for (std::size_t i = 0; i < encoding.unit; ++i) {
            unit = unit << 8 | static_cast<unsigned char>(bytes[encoding.big_endian ? i : encoding.unit - 1 - i]);
        }
        bytes.remove_prefix(encoding.unit);
        return unit;
    };
    std::string text;
    text.reserve(bytes.size() / encoding.unit);
    while (!bytes.empty()) {
        char32_t code = take_unit();
        if (encoding.unit == 2 && code >> 10 == 0xD800 >> 10) {
            const char32_t low = take_unit();
            if (low >> 10 != 0xDC00 >> 10) refuse();
            code = 0x10000 + ((code & 0x3FF) << 10 | (low & 0x3FF));
        }
        if (!is_scalar_value(code)) refuse();
        append_utf8(code, text);
    }
    return text;
}

/// `from_chars` takes no plus sign.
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

/// Whether a number that no double can hold is too close to zero, rather than too large.
bool underflows(std::string_view number) {
    const std::size_t e = std::min(number.find_first_of("eE"), number.size());
    const auto point = static_cast<double>(std::min(number.find('.'), e));
    const auto first_digit = static_cast<double>(number.find_first_of("123456789"));
    if (e == number.size()) return point < first_digit;
    const std::optional<std::int64_t> exponent = parse_integer(number.substr(e + 1));
    return exponent ? point - first_digit + static_cast<double>(*exponent) < 0 : number[e + 1] == '-';
}

}  // namespace

void refuse_lfs_pointer(std::string_view bytes, std::string_view source) {
    if (bytes.starts_with("version https://git-lfs.github.com/spec/")) {
        fail_input("{}: this is a Git LFS pointer, not the file itself; run 'git lfs pull'", source);
    }
}

std::string_view decode_text(std::string_view bytes, std::string_view source, std::string& storage) {
    const TextEncoding encoding = encoding_of(bytes);
    std::string_view text = bytes.substr(encoding.mark);
    if (encoding.unit > 1) {
        storage = narrowed(text, encoding, source);
        text = storage;
    }
    refuse_lfs_pointer(text, source);
    if (const std::size_t zero = text.find('\0'); zero != std::string_view::npos) {
        Lines lines(text.substr(0, zero + 1));
        while (lines.next()) continue;
        fail_input("{}:{}: there is a zero byte, so this is not text, or it is damaged", source, lines.number());
    }
    return text;
}

std::string decode_text(std::string bytes, std::string_view source) {
    std::string storage;
    const std::size_t size = decode_text(bytes, source, storage).size();
    if (!storage.empty()) return storage;
    bytes.erase(0, bytes.size() - size);
    return bytes;
}

std::string read_text(const std::filesystem::path& file, std::size_t most_bytes) {
    const std::string source = utf8_of(file);
    const auto check_size = [&](std::uint64_t size) {
        if (size > most_bytes)
            fail(ErrorCode::limit_exceeded, "{}: the file is larger than the limit of {} MiB", source,
                 most_bytes >> 20);
    };
    const std::uint64_t size = stamp_of(file).bytes;
    check_size(size);
    std::string bytes;
    bytes.reserve(size);
    // A pipe has no size, and may have no end.
    read_blocks(file, std::size_t{64} << 10, [&](ByteView block) {
        check_size(bytes.size() + block.size());
        bytes += as_text(block);
    });
    return decode_text(std::move(bytes), source);
}

std::string long_line_problem() {
    return fmt::format("the line is longer than the limit of {} MiB", max_line_bytes >> 20);
}

bool Lines::next() {
    if (start_ >= all_.size()) return false;
    // Both searches are remembered, or a text that lacks one of the two characters would take quadratic time.
    if (next_feed_ < start_) next_feed_ = all_.find('\n', start_);
    if (next_return_ < start_) next_return_ = all_.find('\r', start_);
    const std::size_t end = std::min({next_feed_, next_return_, all_.size()});
    line_ = all_.substr(start_, end - start_);
    start_ = end + (end == next_return_ && end + 1 == next_feed_ ? 2 : 1);
    ++number_;
    if (line_.size() > max_line_bytes && !source_.empty())
        fail(ErrorCode::limit_exceeded, "{}:{}: {}", source_, number_, long_line_problem());
    return true;
}

std::optional<double> parse_number(std::string_view word) {
    if (const std::optional<double> value = parse_short_decimal(word)) return value;
    word = without_plus(word);
    double value = 0;
    const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), value);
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
    const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value);
    if (end != digits.data() + digits.size() || digits.empty()) return excerpt(word) + " is not a number";
    return excerpt(word) + (error == std::errc{} ? " is not a finite number" : " is too large");
}

std::string integer_problem(std::string_view word) {
    if (!parse_number(word)) return number_problem(word);
    const bool only_digits = word.find_first_not_of("+-0123456789") == std::string_view::npos;
    return excerpt(word) + (only_digits ? " is too large" : " is not a whole number");
}

std::string valid_utf8(std::string_view text) {
    std::string valid;
    valid.reserve(text.size());
    while (!text.empty()) {
        const auto [code, size] = first_sequence(text);
        append_utf8(size == 0 ? from_windows_1252(text.front()) : code, valid);
        text.remove_prefix(std::max<std::size_t>(size, 1));
    }
    return valid;
}

}  // namespace nav::detail
