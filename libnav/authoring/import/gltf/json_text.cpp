#include "authoring/import/gltf/json_text.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "authoring/import/file_limits.h"
#include "base/failure.h"
#include "base/message.h"

namespace nav::detail {
namespace {

std::string line_and_column(std::string_view text, std::size_t offset) {
    const std::string_view before = text.substr(0, offset);
    const std::size_t line_start = before.rfind('\n') + 1;
    return fmt::format("line {}, column {}", std::ranges::count(before, '\n') + 1, offset - line_start + 1);
}

/// Writing JSON out is recursive, so nesting is limited before any value can be written.
void refuse_deep_json(std::string_view text) {
    int depth = 0;
    bool in_string = false;
    for (std::size_t i = 0; i < text.size(); ++i) {
        const char c = text[i];
        if (c == '\\') ++i;
        if (c == '"') in_string = !in_string;
        if (in_string) continue;
        if (c == ']' || c == '}') depth = std::max(depth - 1, 0);
        if ((c == '[' || c == '{') && ++depth > max_json_depth) {
            fail(ErrorCode::limit_exceeded, "{}: the JSON is nested deeper than the limit of {}",
                 line_and_column(text, i), max_json_depth);
        }
    }
}

}  // namespace

nlohmann::json parse_gltf_json(std::string_view text) {
    refuse_deep_json(text);
    try {
        return nlohmann::json::parse(text);
    } catch (const nlohmann::json::parse_error& error) {
        if (error.byte > text.size()) {
            fail_input("{}: the JSON ends too early; the file may be cut off", line_and_column(text, text.size()));
        }
        const std::string_view rest = text.substr(error.byte - 1);
        fail_input("{}: the JSON is not valid at {}", line_and_column(text, error.byte - 1),
                   excerpt(rest.substr(0, rest.find_first_of("\r\n"))));
    } catch (const nlohmann::json::out_of_range& error) {
        // This error has no position, but it quotes the number.
        std::string_view number = error.what();
        number.remove_prefix(number.find('\'') + 1);
        number = number.substr(0, number.find('\''));
        fail_input("{}: the number {} is too large", line_and_column(text, std::min(text.find(number), text.size())),
                   excerpt(number));
    }
}

}  // namespace nav::detail
