#include "common/entity_csv.h"

#include <algorithm>
#include <array>

#include "common/entity_json.h"
#include "core/failure.h"
#include "core/text.h"

namespace nav::tools {
namespace {

using Cells = std::vector<std::string>;

/// Walks the rows of RFC 4180, with any separator and line end. Space around a cell is dropped.
class CsvRows {
public:
    CsvRows(std::string_view text, char separator, std::size_t first_line)
        : rest_(text), separator_(separator), next_line_(first_line) {}

    /// Returns false at the end.
    bool next() {
        if (rest_.empty()) return false;
        line_ = next_line_;
        cells_.clear();
        unclosed_ = false;
        do {
            cells_.push_back(take_cell());
        } while (take(separator_));
        take('\r');
        take('\n');
        ++next_line_;
        return true;
    }

    [[nodiscard]] const Cells& cells() const { return cells_; }
    [[nodiscard]] std::size_t line() const { return line_; }
    /// A quote ran on to the end of the text, or closed in the middle of a cell.
    [[nodiscard]] bool unclosed() const { return unclosed_; }

private:
    bool take(char c) {
        const bool there = rest_.starts_with(c);
        rest_.remove_prefix(there ? 1 : 0);
        return there;
    }

    std::string take_cell() {
        while (take(' ')) {
        }
        const bool quoted = take('"');
        const std::string inside = quoted ? take_quoted() : "";
        const std::string_view bare = rest_.substr(0, rest_.find_first_of(std::string{separator_, '\r', '\n'}));
        rest_.remove_prefix(bare.size());
        unclosed_ = unclosed_ || (quoted && !detail::trimmed(bare).empty());
        return std::string(detail::trimmed(quoted ? inside : bare));
    }

    std::string take_quoted() {
        std::string inside;
        while (!rest_.empty()) {
            const char c = rest_.front();
            rest_.remove_prefix(1);
            if (c == '"' && !take('"')) return inside;
            if (c == '\r') take('\n');
            next_line_ += c == '\r' || c == '\n' ? 1 : 0;
            inside += c == '\r' ? '\n' : c;
        }
        unclosed_ = true;
        return inside;
    }

    std::string_view rest_;
    char separator_;
    std::size_t line_ = 0;
    std::size_t next_line_;
    Cells cells_;
    bool unclosed_ = false;
};

std::size_t column_called(const Cells& names, std::string_view name) {
    return static_cast<std::size_t>(std::ranges::find(names, name, detail::lower_case) - names.begin());
}

/// Turns the rows below a heading into entities. Its members throw `Failure` with the cause alone.
class EntityColumns {
public:
    EntityColumns(Cells names, char separator)
        : names_(std::move(names)),
          separator_(separator),
          axes_{column_called(names_, "x"), column_called(names_, "y"), column_called(names_, "z")},
          sublevel_(column_called(names_, "sublevel")) {}

    [[nodiscard]] bool has_axes() const { return std::ranges::max(axes_) < names_.size(); }

    void check_names() const {
        for (const std::string& name : names_) {
            if (name.empty() || std::ranges::count(names_, name) == 1) continue;
            detail::fail("two columns are named {}", detail::excerpt(name));
        }
    }

    /// Whether it is blank, a comment or the heading again.
    [[nodiscard]] bool is_filler(const Cells& cells) const {
        const bool rest_is_empty = std::all_of(cells.begin() + 1, cells.end(), std::mem_fn(&std::string::empty));
        if (rest_is_empty && (cells[0].empty() || cells[0].starts_with('#'))) return true;
        const bool has_x = axes_[0] < cells.size() && number_in(cells[axes_[0]]);
        return (cells[0].starts_with("# ") && !has_x) || cells == names_;
    }

    Entity read(Cells cells) {
        if (cells.size() > names_.size()) {
            detail::fail("the row has {} cells and the heading {}{}", cells.size(), names_.size(),
                         separator_ == ',' ? "; write decimals with a point, and put text with commas in quotes" : "");
        }
        cells.resize(names_.size());
        Entity entity{.at = {coordinate(cells, 0), coordinate(cells, 1), coordinate(cells, 2)}};
        for (std::size_t column = 0; column < cells.size(); ++column) {
            const std::string& cell = cells[column];
            if (cell.empty() || std::ranges::count(axes_, column) > 0) continue;
            if (column == sublevel_) {
                entity.sublevel = cell;
            } else if (!names_[column].empty()) {
                const auto number = cell.find(',') != std::string::npos ? number_in(cell) : std::nullopt;
                entity.properties.emplace(names_[column], number ? PropertyValue(*number) : property_from_text(cell));
            } else if (column > 0) {
                // A first column without a name is a data frame's row numbers.
                detail::fail("{} is in column {}, which has no name", detail::excerpt(cell), column + 1);
            }
        }
        return entity;
    }

private:
    /// Spreadsheets separate by semicolons where the comma is the decimal mark.
    [[nodiscard]] std::optional<double> number_in(std::string cell) const {
        if (separator_ == ';') std::ranges::replace(cell, ',', '.');
        return detail::parse_number(cell);
    }

    double coordinate(const Cells& cells, std::size_t axis) {
        const std::string& cell = cells[axes_.at(axis)];
        const std::string& name = names_[axes_.at(axis)];
        if (cell.empty()) detail::fail("{} is missing", name);
        const auto number = number_in(cell);
        if (!number) detail::fail("{}: {}", name, detail::number_problem(cell));
        // One of the two would then be grouping thousands.
        if (const std::size_t mark = cell.find_first_of(".,"); mark != std::string::npos) {
            if (decimal_mark_ == 0) decimal_mark_ = cell[mark];
            if (decimal_mark_ != cell[mark]) {
                detail::fail(
                    "{}: {} has another decimal mark than the '{}' before it; use one, and do not group digits", name,
                    detail::excerpt(cell), decimal_mark_);
            }
        }
        return *number;
    }

    Cells names_;
    char separator_;
    std::array<std::size_t, 3> axes_;
    std::size_t sublevel_;
    char decimal_mark_ = 0;
};

/// `rows` stands at the heading.
std::vector<FileEntity> read_entity_rows(CsvRows& rows, EntityColumns& columns, const std::string& file) {
    std::vector<FileEntity> entities;
    const Result<> done = detail::guarded([&] {
        columns.check_names();
        while (rows.next()) {
            if (rows.unclosed()) detail::fail("a quote is not closed at the end of its cell");
            if (columns.is_filler(rows.cells())) continue;
            entities.push_back({columns.read(rows.cells()), fmt::format("{}:{}", file, rows.line())});
        }
    });
    if (!done) detail::fail("{}:{}: {}", file, rows.line(), done.error().message);
    return entities;
}

}  // namespace

std::vector<FileEntity> entities_from_csv(std::string_view text, const std::string& file) {
    for (detail::Lines lines(text); lines.next();) {
        for (const char separator : {',', ';', '\t'}) {
            CsvRows heading(lines.text(), separator, lines.number());
            if (!heading.next()) continue;
            EntityColumns columns(heading.cells(), separator);
            if (!columns.has_axes()) continue;
            CsvRows rows(text.substr(static_cast<std::size_t>(lines.text().data() - text.data())), separator,
                         lines.number());
            rows.next();
            return read_entity_rows(rows, columns, file);
        }
    }
    detail::fail("{}: no row names the columns x, y and z; give a CSV file with such a heading, or a JSON list", file);
}

}  // namespace nav::tools
