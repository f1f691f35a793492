#pragma once

#include <cstddef>
#include <cstdio>
#include <string>
#include <vector>

namespace nav::tools {

/// Splits a stream of UTF-8, UTF-16 or UTF-32 into lines that end in LF, CRLF or CR. It never waits for bytes beyond
/// a line that has text, so the sender may wait for a reply.
class InputLines {
public:
    /// The stream must outlive this object. `source` names it in messages.
    InputLines(std::FILE* stream, std::string source) : stream_(stream), source_(std::move(source)) {}

    /// Moves to the next line, or returns false at the end. Throws `Failure` when the input cannot be read.
    /// It stops in a line as soon as that is too long, and the next call passes over the rest.
    bool next();

    /// Returns the line as valid UTF-8, without a byte-order mark or line end. Throws `Failure` when it is too long or
    /// cannot be decoded.
    [[nodiscard]] std::string text() const;
    /// The first line is number 1.
    [[nodiscard]] std::size_t number() const { return number_; }

private:
    /// Finds the size and byte order of a code unit, which are needed to see where a line ends.
    void detect_encoding();
    /// Reads ahead until `count` bytes are waiting, or the input ends.
    void fill(std::size_t count);
    /// Returns one ASCII character in the input's encoding.
    [[nodiscard]] std::string encoded(char character) const;

    std::FILE* stream_;
    std::string source_;
    std::string waiting_;
    std::vector<char> line_;
    std::size_t number_ = 0;
    std::size_t unit_bytes_ = 1;
    bool big_endian_ = false;
    bool after_return_ = false;
    bool too_long_ = false;
};

}  // namespace nav::tools
