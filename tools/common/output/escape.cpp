#include "common/output/escape.h"

#include <fmt/format.h>

namespace nav::tools {

std::string xml_text(std::string_view text) {
    std::string out;
    for (const char byte : printable(text)) {
        const bool is_markup = std::string_view("<>&\"'").find(byte) != std::string_view::npos;
        out += is_markup ? fmt::format("&#{};", static_cast<int>(byte)) : std::string(1, byte);
    }
    return replaced(replaced(out, "\xEF\xBF\xBE", "\\ufffe"), "\xEF\xBF\xBF", "\\uffff");
}

std::string markdown_code(std::string_view text) {
    const std::string shown = printable(text);
    std::string fence = "`";
    while (shown.find(fence) != std::string::npos) fence += '`';
    const std::string space = fence.size() > 1 || shown.empty() ? " " : "";
    return fence + space + shown + space + fence;
}

std::string csv_text(std::string_view text) {
    std::string cell = printable(text);
    const std::size_t first = cell.find_first_not_of(' ');
    if (first != std::string::npos && cell.find_first_of("=+-@", first) == first) cell.insert(cell.begin(), '\'');
    if (cell.find_first_of("\",;") == std::string::npos) return cell;
    return '"' + replaced(cell, "\"", "\"\"") + '"';
}

}  // namespace nav::tools
