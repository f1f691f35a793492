#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>

// What every reader of users' text shares. Nothing here depends on the locale.

namespace nav::detail {

/// The longest line of a format that is read by lines. An OBJ face of a million corners takes under half of it.
constexpr std::size_t max_line_bytes = std::size_t{64} << 20;

/// The largest text file that is not a level.
constexpr std::size_t max_text_bytes = std::size_t{1} << 30;

/// A text file's bytes without their byte-order mark, and UTF-16 or UTF-32 converted to UTF-8. Other bytes pass
/// unchanged, so give names to `valid_utf8`. Throws `Failure`, naming `source`, on a Git LFS pointer or binary data.
std::string decode_text(std::string bytes, std::string_view source);

/// `decode_text` without the copy: the result is a view of `bytes`, or of `storage` if they had to be converted.
std::string_view decode_text(std::string_view bytes, std::string_view source, std::string& storage);

/// Reads and decodes a file or pipe. Throws `Failure`, also when it has more than `most_bytes`.
std::string read_text(const std::filesystem::path& file, std::size_t most_bytes = max_text_bytes);

/// The cause, for a message, when a line is longer than `max_line_bytes`.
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

    /// Without its line end.
    [[nodiscard]] std::string_view text() const { return line_; }
    /// From 1.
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

/// The whole word as a finite decimal number, correctly rounded: `3`, `+1.5`, `-.8e-1`, but not `nan` or `1,5`.
std::optional<double> parse_number(std::string_view word);

/// The whole word as decimal digits, with or without a sign.
std::optional<std::int64_t> parse_integer(std::string_view word);

/// Why `parse_number` refused a word, for a message: "'1,5' has a decimal comma; write 1.5".
std::string number_problem(std::string_view word);

/// Why `parse_integer` refused a word, for a message: "'1.5' is not a whole number".
std::string integer_problem(std::string_view word);

/// The text with every byte that is not part of a UTF-8 sequence read as Windows-1252. Such names stay distinct.
std::string valid_utf8(std::string_view text);

}  // namespace nav::detail
