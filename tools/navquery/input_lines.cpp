#include "navquery/input_lines.h"

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <system_error>

#include "core/failure.h"
#include "core/text.h"

namespace nav::tools {

using namespace std::string_view_literals;

void InputLines::fill(std::size_t count) {
    while (waiting_.size() < count) {
        const int byte = std::getchar();
        if (byte == EOF) {
            if (std::ferror(stdin) == 0) return;
            detail::fail("standard input: cannot read: {}", std::generic_category().message(errno));
        }
        waiting_ += static_cast<char>(byte);
    }
}

void InputLines::detect_encoding() {
    // Without a mark, a wide encoding shows in the zero that goes with the first character, which is ASCII.
    fill(2);
    if (waiting_.size() < 2) return;
    big_endian_ = waiting_ == "\xFE\xFF" || waiting_[0] == 0;
    if (!big_endian_ && waiting_ != "\xFF\xFE" && waiting_[1] != 0) return;
    fill(4);
    unit_bytes_ = waiting_ == "\xFF\xFE\0\0"sv || waiting_ == "\0\0\xFE\xFF"sv ? 4 : 2;
}

std::string InputLines::encoded(char character) const {
    std::string unit(unit_bytes_, '\0');
    (big_endian_ ? unit.back() : unit.front()) = character;
    return unit;
}

bool InputLines::next() {
    if (number_++ == 0) detect_encoding();
    const std::string line_feed = encoded('\n');
    const std::string carriage_return = encoded('\r');
    line_.clear();
    for (fill(unit_bytes_); !waiting_.empty(); fill(unit_bytes_)) {
        const bool is_feed = waiting_.starts_with(line_feed);
        const bool ends_crlf = is_feed && after_return_;
        after_return_ = waiting_.starts_with(carriage_return);
        if (!is_feed && !after_return_) line_.append(waiting_, 0, unit_bytes_);
        waiting_.erase(0, unit_bytes_);
        if (after_return_ || (is_feed && !ends_crlf)) return true;
    }
    return !line_.empty();
}

std::string InputLines::text() const {
    std::string text = line_;
    if (unit_bytes_ > 1) {
        std::string mark("\xFF\xFE\0\0"sv.substr(0, unit_bytes_));
        if (big_endian_) std::reverse(mark.begin(), mark.end());
        text = detail::decode_text(mark + line_, "standard input");
    }
    // Files joined with `cat` have a mark on later lines too.
    if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
    return text;
}

}  // namespace nav::tools
