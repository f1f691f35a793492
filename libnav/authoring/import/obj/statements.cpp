#include "authoring/import/obj/statements.h"

#include <algorithm>
#include <array>

#include "base/ascii.h"
#include "base/failure.h"

namespace nav::detail {
namespace {

bool is_continued(std::string_view line) {
    while (!line.empty() && is_blank(line.back())) line.remove_suffix(1);
    return line.ends_with('\\') && line.find('#') == std::string_view::npos;
}

bool starts_statement(std::string_view line) {
    constexpr auto keywords = std::to_array<std::string_view>(
        {"v", "vt", "vn", "f", "fo", "l", "s", "o", "g", "usemtl", "mtllib", "surf", "call"});
    return std::ranges::count(keywords, lower_case(take_word(line))) != 0;
}

}  // namespace

bool ObjStatements::next() {
    if (lines_.number() == last_line_ || !lines_.next()) return false;
    line_ = lines_.number();
    statement_ = is_continued(lines_.text()) ? joined_lines() : lines_.text();
    return true;
}

std::optional<ObjStatements> ObjStatements::take_part(std::size_t bytes) {
    ObjStatements part = *this;
    // A failure is left for the part's own walk to meet, so that faults are reported in the order of the file.
    static_cast<void>(guarded([&] {
        for (std::size_t taken = 0; taken < bytes && next();) taken += statement_.size() + 1;
    }));
    part.last_line_ = lines_.number();
    if (part.lines_.number() == part.last_line_) return std::nullopt;
    return part;
}

void ObjStatements::refuse(std::string_view cause, ErrorCode code) const {
    fail(code, "{}:{}: {}", source_, line_, cause);
}

std::string_view ObjStatements::joined_lines() {
    joined_ = lines_.text();
    while (is_continued(lines_.text())) {
        joined_.resize(joined_.rfind('\\'));
        Lines ahead = lines_;
        // Line ends that were converted twice, to CR CR LF, put a blank line after each.
        do {
            if (!ahead.next()) refuse_as_cut();
        } while (ahead.text().empty());
        // A name that ends in a backslash must not swallow the next statement.
        if (starts_statement(ahead.text())) break;
        lines_ = ahead;
        if (joined_.size() + lines_.text().size() >= max_line_bytes)
            refuse(long_line_problem(), ErrorCode::limit_exceeded);
        joined_.append(" ").append(lines_.text());
    }
    return joined_;
}

std::size_t count_words(std::string_view text) {
    std::size_t count = 0;
    while (!take_word(text).empty()) ++count;
    return count;
}

}  // namespace nav::detail
