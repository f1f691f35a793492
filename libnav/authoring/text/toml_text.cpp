#include "authoring/text/toml_text.h"

#include <algorithm>
#include <vector>

#include "authoring/text/text.h"
#include "authoring/text/value_limits.h"
#include "base/failure.h"

namespace nav::detail {
namespace {

constexpr std::size_t max_toml_values = 10'000'000;

/// Tells whether `rest`, the text after a backslash, completes an escape of TOML.
bool is_toml_escape(std::string_view rest) {
    if (rest.starts_with('u') || rest.starts_with('U')) {
        const std::size_t digits = rest[0] == 'u' ? 4 : 8;
        return rest.find_first_not_of("0123456789abcdefABCDEF", 1) > digits;
    }
    return std::string_view("btnfr\"\\\n").find(rest.substr(0, 1)) != std::string_view::npos;
}

/// Measures nesting and counts values from the characters outside strings and comments. Each dot of a key opens a
/// table, as a bracket does.
class TomlSizeCheck {
public:
    void see(char c) {
        if (c == '.' || c == '[' || c == '{') ++depth_;
        if (c == '[' || c == '{') open_.push_back(depth_);
        if ((c == ']' || c == '}') && open_.size() > 1) open_.pop_back();
        if (c == ']' || c == '}' || c == ',' || c == '\n') depth_ = open_.back();
        if (c == ',' || c == '[' || c == '{' || (c == '=' && open_.size() == 1)) ++values_;
    }

    [[nodiscard]] bool too_deep() const { return depth_ > max_nesting; }
    [[nodiscard]] bool too_many_values() const { return values_ > max_toml_values; }

private:
    std::vector<std::size_t> open_{0};
    std::size_t depth_ = 0;
    std::size_t values_ = 0;
};

std::string with_line_feeds(std::string_view saved) {
    std::string text;
    text.reserve(saved.size() + 1);
    for (Lines lines(saved); lines.next();) text.append(lines.text()) += '\n';
    return text;
}

}  // namespace

std::string strict_toml(std::string_view saved, std::string_view file) {
    const std::string all = with_line_feeds(valid_utf8(saved));
    std::string result;
    result.reserve(all.size());
    const auto line = [&] { return std::ranges::count(result, '\n') + 1; };
    TomlSizeCheck size_check;
    std::string_view closer;
    for (std::string_view text = all; !text.empty();) {
        std::size_t taken = 1;
        if (closer.empty()) {
            size_check.see(text[0]);
            if (size_check.too_deep())
                fail(ErrorCode::limit_exceeded, "{}:{}: the TOML is nested more than {} deep", file, line(),
                     max_nesting);
            if (size_check.too_many_values())
                fail(ErrorCode::limit_exceeded, "{}:{}: the file has more than {} values", file, line(),
                     max_toml_values);
            for (const std::string_view opener : {R"(""")", "'''", "\"", "'", "#"}) {
                if (!text.starts_with(opener)) continue;
                closer = opener == "#" ? "\n" : opener;
                taken = opener.size();
                break;
            }
        } else if (text[0] == '\\' && closer[0] == '"') {
            if (closer.size() == 1 && !is_toml_escape(text.substr(1))) result += '\\';
            taken = 2;
        } else if (text.starts_with(closer)) {
            // The text of a multi-line string may itself end in quotes.
            if (closer.size() == 3) taken = text.find_first_not_of(closer[0]);
            if (closer == "\n") size_check.see('\n');
            closer = {};
        }
        result += text.substr(0, taken);
        text.remove_prefix(std::min(taken, text.size()));
    }
    return result;
}

}  // namespace nav::detail
