#include <algorithm>

#include "authoring/text/text.h"
#include "base/failure.h"

namespace nav::detail {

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

}  // namespace nav::detail
