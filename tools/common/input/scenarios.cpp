#include "common/input/scenarios.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <span>

#include "common/failure.h"
#include "common/input/rows.h"
#include "common/input/table_numbers.h"
#include "common/input/text.h"
#include "common/platform/files.h"

namespace nav::tools {
namespace {

constexpr std::array<std::string_view, 7> field_names{"sx", "sy", "sz", "gx", "gy", "gz", "reference_length"};
constexpr std::size_t coordinate_count = 6;
constexpr std::size_t no_column = std::string::npos;

using Columns = std::array<std::size_t, field_names.size()>;

/// How a file's rows are to be read.
struct RowLayout {
    Columns columns{0, 1, 2, 3, 4, 5, 6};
    std::size_t least_cells = coordinate_count;
    std::size_t most_cells = field_names.size();
    std::string_view shape = "sx sy sz gx gy gz [reference_length]";
    bool voxel_indices = false;
    TableNumbers numbers;
};

/// Returns the field that a heading names, in any case and with any punctuation, or `no_column`.
std::size_t field_of_heading(std::string_view heading) {
    std::string name = lower_case(heading);
    std::erase_if(name, [](char c) { return (c < 'a' || c > 'z') && (c < '0' || c > '9'); });
    if (name == "referencelength" || name == "reference") return coordinate_count;
    if (name.size() == 2 && (name[1] == '1' || name[1] == '2')) name = {name[1] == '1' ? 's' : 'g', name[0]};
    if (name.empty() || name.back() < 'x') return no_column;
    const std::size_t axis = name.back() - 'x';
    name.pop_back();
    if (name == "s" || name == "start" || name == "from") return axis;
    if (name == "g" || name == "goal" || name == "end" || name == "to") return 3 + axis;
    return no_column;
}

/// Returns the columns, if the row is a header that names all six coordinates.
std::optional<Columns> header_columns(const Row& row, const std::string& file) {
    Columns columns;
    columns.fill(no_column);
    for (std::size_t column = 0; column < row.cells.size(); ++column) {
        const std::size_t field = field_of_heading(row.cells[column]);
        if (field == no_column) continue;
        if (columns[field] != no_column) fail("{}:{}: two columns are named {}", file, row.line, field_names[field]);
        columns[field] = column;
    }
    if (std::count(columns.begin(), columns.begin() + coordinate_count, no_column) > 0) return std::nullopt;
    return columns;
}

std::size_t count_numbers(const Row& row) {
    return std::count_if(row.cells.begin(), row.cells.end(), [](const auto& cell) { return loose_number(cell); });
}

TableNumbers survey_numbers(std::span<const Row> rows, const Columns& columns) {
    TableNumbers numbers;
    for (const Row& row : rows) {
        numbers.see_separator(row.separator);
        for (const std::size_t column : columns) {
            if (column < row.cells.size()) numbers.see(row.cells[column]);
        }
    }
    return numbers;
}

/// Recognises a scenario in the wrong syntax, such as `(1,3,6) (7,3,6)`, by its many numbers and its lack of words.
bool is_misspelt_row(const Row& row) {
    std::size_t numbers = 0;
    for (const std::string& cell : row.cells) {
        std::size_t letters = 0;
        bool in_number = false;
        for (const char c : lower_case(cell)) {
            letters = (c >= 'a' && c <= 'z') || static_cast<unsigned char>(c) >= 0x80 ? letters + 1 : 0;
            if (letters > 2) return false;
            const bool is_digit = c >= '0' && c <= '9';
            numbers += is_digit && !in_number ? 1 : 0;
            in_number = is_digit;
        }
    }
    return numbers >= coordinate_count - 1;
}

/// A title is a row of words that can be neither the columns' headings nor a damaged scenario.
bool is_title(const Row& row) {
    const std::size_t cells = row.cells.size();
    const bool fits_columns = cells >= coordinate_count && (cells <= field_names.size() || row.separator != ' ');
    return !fits_columns && 2 * count_numbers(row) <= cells && !loose_number(row.cells.front()) &&
           !is_misspelt_row(row);
}

/// Removes what stands before the first scenario from `rows`.
RowLayout take_preamble(std::span<const Row>& rows, const std::string& file) {
    RowLayout layout;
    if (!rows.empty() && lower_case(rows.front().cells.front()).starts_with("version")) {
        const Row& first = rows.front();
        const char version = first.cells.back().back();
        if (first.cells.size() > 2 || (version != '1' && version != '2')) {
            fail("{}:{}: expected 'version 1' or 'version 2'", file, first.line);
        }
        const bool names_map = rows.size() > 1 && count_numbers(rows[1]) < coordinate_count;
        rows = rows.subspan(names_map ? 2 : 1);
        layout = {.least_cells = 7, .most_cells = 9, .shape = "sx sy sz gx gy gz length ratio", .voxel_indices = true};
    } else if (!rows.empty() && lower_case(file).ends_with(".3dscen")) {
        fail("{}:{}: a .3dscen file starts with 'version 1'", file, rows.front().line);
    }
    // Titles may stand above a header.
    for (std::size_t i = 0; i < rows.size() && count_numbers(rows[i]) < coordinate_count; ++i) {
        if (const auto columns = header_columns(rows[i], file)) {
            layout.columns = *columns;
            layout.least_cells = 0;
            layout.most_cells = rows[i].cells.size();
            layout.shape = "no more cells than the header has";
            rows = rows.subspan(i + 1);
            break;
        }
    }
    while (layout.least_cells != 0 && rows.size() > 1 && is_title(rows.front())) rows = rows.subspan(1);
    layout.numbers = survey_numbers(rows, layout.columns);
    return layout;
}

Scenario read_scenario(const Row& row, const RowLayout& layout, const std::string& file) {
    if (count_numbers(row) == 0) {
        fail("{}:{}: expected numbers, a header that names sx, sy, sz, gx, gy and gz, or a # comment, not {}", file,
             row.line, excerpt(row.cells.front()));
    }
    if (row.cells.size() < layout.least_cells || row.cells.size() > layout.most_cells) {
        fail("{}:{}: expected {}, but the row has {} values", file, row.line, layout.shape, row.cells.size());
    }
    Scenario scenario{.line = row.line};
    for (std::size_t field = 0; field < field_names.size(); ++field) {
        const std::string cell = layout.columns[field] < row.cells.size() ? row.cells[layout.columns[field]] : "";
        const auto refuse = [&](std::string_view cause) {
            fail("{}:{}: {}: {}", file, row.line, field_names[field], cause);
        };
        if (field == coordinate_count && cell.empty()) break;
        const Result<double> read = guarded([&] { return layout.numbers.read(cell); });
        if (!read) refuse(read.error().message);
        const double number = *read;
        if (field == coordinate_count) {
            if (number < 0) refuse("a length cannot be negative");
            scenario.reference_length = number;
            break;
        }
        if (const auto problem = coordinate_problem(number)) refuse(*problem);
        if (layout.voxel_indices && number != std::floor(number)) refuse(excerpt(cell) + " is no voxel index");
        (field < 3 ? scenario.start : scenario.goal)[static_cast<int>(field % 3)] =
            layout.voxel_indices ? number + 0.5 : number;
    }
    return scenario;
}

/// When commas separate the cells, the only sign of an unquoted decimal comma is that its row is longer than another.
void refuse_split_decimals(std::span<const Row> rows, const RowLayout& layout, const std::string& file) {
    if (layout.numbers.has_seen_decimals() || layout.voxel_indices) return;
    const Row& shortest = *std::ranges::min_element(rows, {}, &Row::width);
    for (const Row& row : rows) {
        if (row.separator != ',' || row.cells.size() <= shortest.width || count_numbers(row) <= coordinate_count)
            continue;
        fail(
            "{}:{}: the row has more values than line {}, so a comma may be a decimal one; write decimals with a "
            "point, and give every row as many cells",
            file, row.line, shortest.line);
    }
}

}  // namespace

std::vector<Scenario> read_scenarios(const std::filesystem::path& file) {
    const std::string name = utf8_of(file);
    const std::vector<Row> all_rows = split_rows(read_text(file), name);
    std::span<const Row> rows = all_rows;
    const RowLayout layout = take_preamble(rows, name);
    if (rows.empty()) fail("{}: there are no scenarios; write rows of {}", name, RowLayout{}.shape);
    std::vector<Scenario> scenarios;
    scenarios.reserve(rows.size());
    for (const Row& row : rows) scenarios.push_back(read_scenario(row, layout, name));
    refuse_split_decimals(rows, layout, name);
    return scenarios;
}

std::string hash_scenarios(const std::vector<Scenario>& scenarios) {
    std::string text;
    for (const auto& [line, from, to, reference] : scenarios) {
        text += fmt::format("{} {} {} {} {} {} {}\n", from.x, from.y, from.z, to.x, to.y, to.z, reference.value_or(0));
    }
    return fmt::format("{:016x}", hash_bytes(as_bytes(text)));
}

}  // namespace nav::tools
