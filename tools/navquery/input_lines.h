#pragma once

#include <cstddef>
#include <string>

namespace nav::tools {

/// The lines of standard input, in UTF-8, UTF-16 or UTF-32, ended by LF, CRLF or CR. It never waits for bytes beyond
/// a line that has text, so the sender may wait for a reply.
class InputLines {
public:
    /// Moves to the next line, or returns false at the end. Throws `Failure` when the input cannot be read.
    bool next();

    /// In UTF-8, without a byte-order mark or line end. Throws `Failure` when this line cannot be decoded.
    [[nodiscard]] std::string text() const;
    /// From 1.
    [[nodiscard]] std::size_t number() const { return number_; }

private:
    void detect_encoding();
    /// Reads ahead until `count` bytes are waiting, or the input ends.
    void fill(std::size_t count);
    /// One ASCII character in the input's encoding.
    [[nodiscard]] std::string encoded(char character) const;

    std::string waiting_;
    std::string line_;
    std::size_t number_ = 0;
    std::size_t unit_bytes_ = 1;
    bool big_endian_ = false;
    bool after_return_ = false;
};

}  // namespace nav::tools
