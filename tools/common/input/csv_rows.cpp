#include "common/input/csv_rows.h"

#include "common/failure.h"
#include "common/input/text.h"

namespace nav::tools {
namespace {

constexpr std::string_view unclosed_quote = "a quote is not closed at the end of its cell";

}  // namespace

bool CsvRows::next() {
    if (rest_.empty() || !fault_.empty()) return false;
    const std::size_t size = rest_.size();
    line_ = next_line_;
    cells_.clear();
    do {
        if (cells_.size() == max_columns) fault_ = fmt::format("the row has more than {} cells", max_columns);
        cells_.push_back(take_cell());
    } while (fault_.empty() && take(separator_));
    if (fault_.empty() && size - rest_.size() > max_line_bytes) fault_ = long_line_problem();
    take('\r');
    take('\n');
    ++next_line_;
    return true;
}

bool CsvRows::take(char c) {
    const bool there = rest_.starts_with(c);
    rest_.remove_prefix(there ? 1 : 0);
    return there;
}

std::string CsvRows::take_cell() {
    while (take(' ')) continue;
    const bool quoted = take('"');
    const std::string inside = quoted ? take_quoted() : "";
    const std::string_view bare = rest_.substr(0, rest_.find_first_of(std::string{separator_, '\r', '\n'}));
    rest_.remove_prefix(bare.size());
    if (quoted && !trimmed(bare).empty()) fault_ = unclosed_quote;
    return std::string(trimmed(quoted ? inside : bare));
}

std::string CsvRows::take_quoted() {
    std::string inside;
    while (!rest_.empty()) {
        const char c = rest_.front();
        rest_.remove_prefix(1);
        if (c == '"' && !take('"')) return inside;
        if (c == '\r') take('\n');
        next_line_ += c == '\r' || c == '\n' ? 1 : 0;
        inside += c == '\r' ? '\n' : c;
    }
    fault_ = unclosed_quote;
    return inside;
}

}  // namespace nav::tools
