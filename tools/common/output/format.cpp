#include "common/output/format.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <initializer_list>

#include "common/output/console.h"
#include "common/output/escape.h"

namespace nav::tools {
namespace {

/// Formats three digits, in the first unit that needs no more. Each unit is 1000 of the one before.
std::string with_unit(double value, std::initializer_list<std::string_view> units) {
    const auto* unit = units.begin();
    for (; value >= 999.5 && unit + 1 != units.end(); ++unit) value /= 1000;
    const int decimals = value >= 99.95 ? 0 : (value >= 9.995 ? 1 : 2);
    return fmt::format("{:.{}f} {}", value, decimals, *unit);
}

/// Returns the columns that a terminal gives to valid UTF-8, by fmt's estimate.
std::size_t display_width(const std::string& text) {
    const std::size_t padding = fmt::formatted_size("{:{}}", text, text.size() + 1) - text.size();
    return text.size() + 1 - padding;
}

}  // namespace

std::string format_bytes(std::uint64_t bytes) {
    if (bytes < 1000) return fmt::format("{} B", bytes);
    return with_unit(static_cast<double>(bytes) / 1000, {"kB", "MB", "GB", "TB"});
}

std::string format_count(std::uint64_t count) {
    return count < 1000 ? std::to_string(count) : fmt::format("{},{:03}", format_count(count / 1000), count % 1000);
}

std::string format_count(std::uint64_t count, std::string_view noun) {
    return fmt::format("{} {}{}", format_count(count), noun, count == 1 ? "" : "s");
}

std::string format_seconds(double seconds) {
    return with_unit(seconds * 1e6, {"us", "ms", "s"});
}

std::string format_point(const Vec3& point) {
    return fmt::format("{},{},{}", point.x, point.y, point.z);
}

std::string format_rounded_point(const Vec3& point) {
    return fmt::format("{:.12g},{:.12g},{:.12g}", point.x, point.y, point.z);
}

std::string join(const std::vector<std::string>& items, std::string_view separator) {
    return fmt::format("{}", fmt::join(items, separator));
}

Table::Table(std::vector<std::string> headings, std::size_t text_columns) : text_columns_(text_columns) {
    add_row(std::move(headings));
}

void Table::add_row(std::vector<std::string> cells) {
    for (std::string& cell : cells) cell = printable(cell);
    rows_.push_back(std::move(cells));
}

void Table::print() const {
    std::vector<std::size_t> widths;
    for (const auto& row : rows_) {
        widths.resize(std::max(widths.size(), row.size()));
        for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], display_width(row[i]));
    }
    for (const auto& row : rows_) {
        std::string line;
        for (std::size_t i = 0; i < row.size(); ++i) {
            const std::string padding(widths[i] - display_width(row[i]), ' ');
            line += i < text_columns_ ? row[i] + padding : padding + row[i];
            line += "  ";
        }
        line.erase(line.find_last_not_of(' ') + 1);
        write_line(line);
    }
}

}  // namespace nav::tools
