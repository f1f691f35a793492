#include "common/input/rows.h"

#include <algorithm>
#include <array>

#include "common/failure.h"
#include "common/input/csv_rows.h"
#include "common/input/text.h"

namespace nav::tools {
namespace {

/// A spreadsheet's error value is a damaged cell, which must not pass for a comment.
bool starts_comment(std::string_view text) {
    constexpr std::array<std::string_view, 6> errors{"#N/A", "#REF!", "#VALUE!", "#DIV/0!", "#NUM!", "#NAME?"};
    return text.starts_with('#') &&
           std::none_of(errors.begin(), errors.end(), [&](std::string_view error) { return text.starts_with(error); });
}

/// Returns whether the `#` at `at` belongs to a label such as "route #2".
bool numbers_label(std::string_view line, std::size_t at) {
    const std::size_t before = at == 0 ? line.npos : line.find_last_not_of(" \t\v\f", at - 1);
    const char last = before == line.npos ? ' ' : line[before];
    const bool after_letter = (last >= 'a' && last <= 'z') || (last >= 'A' && last <= 'Z');
    return after_letter && at + 1 < line.size() && !is_blank(line[at + 1]);
}

/// Returns the line up to its comment. Quoted text is replaced by letters, so that no separator is found in it.
std::string mask_quoted(std::string_view line) {
    std::string masked;
    bool quoted = false;
    for (std::size_t i = 0; i < line.size(); ++i) {
        if (!quoted && starts_comment(line.substr(i)) && !numbers_label(line, i)) break;
        if (line[i] == '"') quoted = !quoted;
        masked += quoted ? 'q' : line[i];
    }
    return masked;
}

char find_separator(std::string_view masked) {
    if (masked.find(';') != std::string_view::npos) return ';';
    const std::string_view inner = trimmed(masked);
    const bool has_tab = inner.find('\t') != std::string_view::npos;
    std::size_t words = 0;
    bool has_decimal_comma = false;
    bool has_comma_between = false;
    bool has_words = false;
    for (std::string_view rest = inner, word; !(word = take_word(rest)).empty(); ++words) {
        const auto commas = std::count(word.begin(), word.end(), ',');
        const std::size_t comma = word.find(',');
        const auto is_digit = [&](std::size_t i) { return i < word.size() && word[i] >= '0' && word[i] <= '9'; };
        has_comma_between |= commas > 1 || (commas == 1 && !(is_digit(comma - 1) && is_digit(comma + 1)));
        has_decimal_comma |= commas == 1;
        has_words |= word.find_first_of("0123456789") == std::string_view::npos;
    }
    if (has_comma_between || (has_decimal_comma && words == 1)) return ',';
    // Splitting at tabs keeps empty cells and labels of several words. In a row of numbers that also has spaces, the
    // tabs only align the columns.
    return has_tab && (has_words || inner.find(' ') == std::string_view::npos) ? '\t' : ' ';
}

Row split_row(std::string_view line, std::size_t number, const std::string& file) {
    const std::string masked = mask_quoted(line);
    Row row{.line = number, .separator = find_separator(masked)};
    const std::string separators = row.separator == ' ' ? " \t\v\f" : std::string(1, row.separator);
    for (std::size_t start = 0; start < masked.size();) {
        const std::size_t end = std::min(masked.find_first_of(separators, start), masked.size());
        std::string_view cell = trimmed(line.substr(start, end - start));
        start = end + 1;
        if (cell.empty() && row.separator == ' ') continue;
        if (cell.size() > 1 && cell.front() == '"' && cell.back() == '"') {
            cell = trimmed(cell.substr(1, cell.size() - 2));
        }
        if (starts_comment(cell)) break;
        if (row.cells.size() == max_columns) fail("{}:{}: the row has more than {} cells", file, number, max_columns);
        row.cells.emplace_back(cell);
    }
    row.width = row.cells.size() + (trimmed(masked).ends_with(row.separator) ? 1 : 0);
    while (!row.cells.empty() && row.cells.back().empty()) row.cells.pop_back();
    return row;
}

}  // namespace

std::vector<Row> split_rows(std::string_view text, const std::string& file) {
    std::vector<Row> rows;
    for (Lines lines(text, file); lines.next();) {
        // Excel may name the separator on the first line.
        if (lines.number() == 1 && lines.text().starts_with("sep=")) continue;
        Row row = split_row(lines.text(), lines.number(), file);
        if (!row.cells.empty()) rows.push_back(std::move(row));
    }
    return rows;
}

}  // namespace nav::tools
