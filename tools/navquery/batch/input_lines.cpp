#include "navquery/batch/input_lines.h"

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <system_error>
#include <utility>

#include "common/failure.h"
#include "common/input/text.h"
#include "common/platform/system.h"

namespace nav::tools {

using namespace std::string_view_literals;

void InputLines::fill(std::size_t count) {
    while (waiting_.size() < count) {
        const int byte = read_stream(stream_);
        if (byte == EOF) {
            if (std::ferror(stream_) == 0) return;
            fail("{}: cannot read: {}", source_, std::generic_category().message(errno));
        }
        waiting_ += static_cast<char>(byte);
    }
}

void InputLines::detect_encoding() {
    // Without a byte-order mark, a wide encoding shows in the zero that goes with the first character, which is ASCII.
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
    bool passing_over = std::exchange(too_long_, false);
    line_.clear();
    for (fill(unit_bytes_); !waiting_.empty(); fill(unit_bytes_)) {
        const bool is_feed = waiting_.starts_with(line_feed);
        const bool ends_crlf = is_feed && after_return_;
        after_return_ = waiting_.starts_with(carriage_return);
        const bool ends_line = after_return_ || (is_feed && !ends_crlf);
        const bool kept = !is_feed && !after_return_ && !passing_over;
        too_long_ = kept && line_.size() == max_line_bytes;
        if (kept && !too_long_) {
            for (const char byte : std::string_view(waiting_).substr(0, unit_bytes_)) line_.push_back(byte);
        }
        waiting_.erase(0, unit_bytes_);
        if (too_long_ || (ends_line && !passing_over)) return true;
        passing_over = passing_over && !ends_line;
    }
    return !line_.empty();
}

std::string InputLines::text() const {
    if (too_long_) fail("{}", long_line_problem());
    std::string text(line_.begin(), line_.end());
    if (unit_bytes_ > 1) {
        // Each line is decoded alone, so each needs the byte-order mark that names the encoding.
        std::string bom("\xFF\xFE\0\0"sv.substr(0, unit_bytes_));
        if (big_endian_) std::reverse(bom.begin(), bom.end());
        text = decode_text(bom + text, source_);
    }
    // Files joined with `cat` have a byte-order mark on later lines too.
    if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
    return valid_utf8(text);
}

}  // namespace nav::tools
