#pragma once

#include "nav/text.h"

// What the library's readers of text need beyond nav/text.h. Nothing here depends on the locale.

namespace nav::detail {

using text::max_line_bytes;
using text::number_problem;
using text::parse_integer;
using text::parse_number;
using text::valid_utf8;

/// The largest text file that is not a level.
constexpr std::size_t max_text_bytes = std::size_t{1} << 30;

/// Removes a text file's byte-order mark, and converts UTF-16 or UTF-32 to UTF-8. Other bytes pass
/// unchanged, so give names to `valid_utf8`. Throws `Failure`, naming `source`, on a Git LFS pointer or binary data.
std::string decode_text(std::string bytes, std::string_view source);

/// Decodes without a copy: the result is a view of `bytes`, or of `storage` if they had to be converted.
std::string_view decode_text(std::string_view bytes, std::string_view source, std::string& storage);

/// Reads and decodes a file or pipe. Throws `Failure`, also when it has more than `most_bytes`.
std::string read_text(const std::filesystem::path& file, std::size_t most_bytes = max_text_bytes);

/// Returns the cause to report when a line is longer than `max_line_bytes`.
std::string long_line_problem();

/// Throws `Failure`, naming `source`, if the bytes are the pointer that Git LFS leaves in place of a file.
void refuse_lfs_pointer(std::string_view bytes, std::string_view source);

/// Walks the lines of a text, which may end in LF, CRLF or CR. The text and `source` must outlive it.
///
///     for (Lines lines(text, source); lines.next();) use(lines.number(), lines.text());
class Lines {
public:
    /// Takes lines of any length, for a format that is not read by lines.
    explicit Lines(std::string_view text) : Lines(text, {}) {}
    Lines(std::string_view text, std::string_view source)
        : all_(text), source_(source), next_feed_(text.find('\n')), next_return_(text.find('\r')) {}

    /// Moves to the next line, or returns false at the end. Given a source, it throws `Failure` with that and the
    /// line's number on a line longer than `max_line_bytes`.
    bool next();

    /// The line comes without its line end.
    [[nodiscard]] std::string_view text() const { return line_; }
    /// The first line is number 1.
    [[nodiscard]] std::size_t number() const { return number_; }

private:
    std::string_view all_;
    std::string_view source_;
    std::string_view line_;
    std::size_t start_ = 0;
    std::size_t number_ = 0;
    std::size_t next_feed_;
    std::size_t next_return_;
};

/// Says why `parse_integer` refused a word: "'1.5' is not a whole number".
std::string integer_problem(std::string_view word);

}  // namespace nav::detail
