#include "navbench/report.h"

#include <algorithm>
#include <cmath>

#include "common/output/console.h"
#include "common/output/format.h"

namespace nav::tools {
namespace {

std::string figure_heading(std::string key) {
    if (key.ends_with("_us") || key.ends_with("_ms")) key.resize(key.rfind('_'));
    std::ranges::replace(key, '_', ' ');
    return key;
}

std::string figure_text(const std::string& key, const Json& value) {
    if (value.string() != nullptr) return *value.string();
    const double number = value.number().value_or(Bounds::infinity);
    if (!std::isfinite(number)) return "-";
    if (key.ends_with("_us")) return format_seconds(number / 1e6);
    if (key.ends_with("_ms")) return format_seconds(number / 1e3);
    if (key.ends_with("bytes")) return format_bytes(std::llround(number));
    return number >= 1000 ? format_count(std::llround(number)) : fmt::format("{:.5g}", number);
}

}  // namespace

void print_rows(const Json::Array& rows) {
    if (rows.empty()) return;
    std::vector<std::string> headings;
    for (const Json::Member& member : *rows.front().object()) headings.push_back(figure_heading(member.key));
    Table table(std::move(headings));
    for (const Json& row : rows) {
        std::vector<std::string> cells;
        for (const auto& [key, value] : *row.object()) cells.push_back(figure_text(key, value));
        table.add_row(std::move(cells));
    }
    table.print();
}

void print_report(const Json& report, const Arguments& arguments) {
    if (arguments.flag("json")) return print_json(report);
    for (const auto& [key, value] : *report.object()) {
        if (value.array() != nullptr) {
            print_rows(*value.array());
        } else {
            print_line("{:<20} {}", figure_heading(key), figure_text(key, value));
        }
    }
}

}  // namespace nav::tools
