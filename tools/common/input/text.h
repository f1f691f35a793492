#pragma once

#include <vector>

#include "nav/text.h"

// The programs use nav/text.h, and these functions that are too small to publish. None depends on the locale.

namespace nav::tools {

using text::coordinate_problem;
using text::did_you_mean;
using text::excerpt;
using text::max_line_bytes;
using text::max_name_bytes;
using text::max_nesting;
using text::number_problem;
using text::parse_integer;
using text::parse_number;
using text::valid_utf8;

using Bytes = std::vector<std::byte>;
using ByteView = std::span<const std::byte>;

inline std::string_view as_text(ByteView bytes) {
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}
inline ByteView as_bytes(std::string_view text) {
    return std::as_bytes(std::span(text));
}

/// Returns the 64-bit XXH3 hash, which is the same on every platform.
std::uint64_t hash_bytes(ByteView bytes);

/// These two are `text::read_file` and `text::decode`, but throw `Failure`.
std::string read_text(const std::filesystem::path& file);
std::string decode_text(std::string_view bytes, std::string_view source);

constexpr bool is_blank(char c) {
    return c == ' ' || (c >= '\t' && c <= '\r');
}

/// Removes white space from both ends.
std::string_view trimmed(std::string_view text);
/// Removes the first word from `text` and returns it. The result is empty when only white space is left.
std::string_view take_word(std::string_view& text);
/// Changes ASCII letters only.
std::string lower_case(std::string_view text);
/// Replaces every occurrence of `from`, which must not be empty.
std::string replaced(std::string_view text, std::string_view from, std::string_view to);

/// Tells whether the word would be a number with a point in place of its comma, like `-1,5`.
bool has_decimal_comma(std::string_view word);

/// Returns the cause to report when a line is longer than `max_line_bytes`.
std::string long_line_problem();

/// Walks the lines of a text, which may end in LF, CRLF or CR. The text and `source` must outlive it.
class Lines {
public:
    explicit Lines(std::string_view text, std::string_view source = {}) : rest_(text), source_(source) {}

    /// Moves to the next line, or returns false at the end. Given a source, it throws `Failure` on too long a line.
    bool next();

    /// The line comes without its line end.
    [[nodiscard]] std::string_view text() const { return line_; }
    /// The first line is number 1.
    [[nodiscard]] std::size_t number() const { return number_; }

private:
    std::string_view rest_;
    std::string_view source_;
    std::string_view line_;
    std::size_t number_ = 0;
};

}  // namespace nav::tools
