#include "common/entity_csv.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include "common/entity_cells.h"
#include "common/entity_json.h"
#include "common/escape.h"
#include "common/format.h"
#include "common/obstacle_json.h"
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

bool is_digits(std::string_view cell) {
    return !cell.empty() && cell.find_first_not_of("0123456789") == std::string_view::npos;
}

/// Turns the rows below a heading into entities. Its members throw `Failure` with the cause alone.
class EntityColumns {
public:
    EntityColumns(Cells names, char separator)
        : names_(std::move(names)),
          separator_(separator),
          axes_{column_called(names_, "x"), column_called(names_, "y"), column_called(names_, "z")},
          sublevel_(column_called(names_, "sublevel")),
          obstacle_(column_called(names_, "obstacle")) {}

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

    /// Whether it is a spreadsheet's sum of the rows that were read.
    [[nodiscard]] bool is_total(const Cells& cells) const {
        const auto label =
            std::ranges::find_if(cells, [&](const std::string& cell) { return !cell.empty() && !number_in(cell); });
        if (label == cells.end() || !is_total_label(*label)) return false;
        const bool leads = std::all_of(cells.begin(), label, std::mem_fn(&std::string::empty));
        const std::optional<Vec3> point = point_in(cells);
        if (!point) return leads;
        // The cells show rounded numbers.
        if (rows_read_ > 1 && distance(*point, sum_) <= 0.01 * sum_of_lengths_) return true;
        if (!leads) return false;
        detail::fail("the row {} is not the sum of those above; remove it or, if it is an entity, rename it",
                     detail::excerpt(*label));
    }

    [[nodiscard]] bool is_short(const Cells& cells) const { return cells.size() < names_.size(); }
    [[nodiscard]] bool has_seen_decimals() const { return decimal_mark_ != 0; }

    /// Two cells that would make a valid row too as one number with a decimal comma.
    [[nodiscard]] std::optional<std::string> split_decimal(const Cells& cells) const {
        const auto has_point = [&](const std::string& cell) {
            return cell.find('.') != std::string::npos && number_in(cell);
        };
        if (separator_ != ',' || std::ranges::any_of(cells, has_point)) return std::nullopt;
        for (std::size_t i = 1; i < cells.size(); ++i) {
            if (!number_in(cells[i - 1]) || !is_digits(cells[i])) continue;
            Cells joined = cells;
            joined.erase(joined.begin() + static_cast<std::ptrdiff_t>(i));
            if (point_in(joined)) return cells[i - 1] + ',' + cells[i];
        }
        return std::nullopt;
    }

    Entity read(Cells cells) {
        if (cells.size() > names_.size()) {
            detail::fail("the row has {} cells and the heading {}{}", cells.size(), names_.size(),
                         separator_ == ',' ? "; write decimals with a point, and put text with commas in quotes" : "");
        }
        cells.resize(names_.size());
        Entity entity{.at = {coordinate(cells, 0), coordinate(cells, 1), coordinate(cells, 2)}};
        ++rows_read_;
        sum_ = sum_ + entity.at;
        sum_of_lengths_ += distance({}, entity.at);
        for (std::size_t column = 0; column < cells.size(); ++column) {
            const std::string& cell = cells[column];
            if (cell.empty() || std::ranges::count(axes_, column) > 0) continue;
            if (column == sublevel_) {
                entity.sublevel = name_in_cell(cell);
            } else if (column == obstacle_ && cell.starts_with('{')) {
                entity.obstacle = obstacle_from_json(Json::parse(cell));
            } else if (!names_[column].empty()) {
                entity.properties.emplace(name_in_cell(names_[column]), property_in(cell));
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

    [[nodiscard]] PropertyValue property_in(const std::string& cell) const {
        if (auto marked = marked_value(cell)) return *std::move(marked);
        const auto number = cell.find(',') != std::string::npos ? number_in(cell) : std::nullopt;
        return number ? PropertyValue(*number) : property_from_text(cell);
    }

    [[nodiscard]] std::optional<Vec3> point_in(const Cells& cells) const {
        if (std::ranges::max(axes_) >= cells.size()) return std::nullopt;
        const auto x = number_in(cells[axes_[0]]);
        const auto y = number_in(cells[axes_[1]]);
        const auto z = number_in(cells[axes_[2]]);
        if (!x || !y || !z) return std::nullopt;
        return Vec3{*x, *y, *z};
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
    std::size_t obstacle_;
    char decimal_mark_ = 0;
    std::size_t rows_read_ = 0;
    Vec3 sum_;
    double sum_of_lengths_ = 0;
};

/// An unquoted decimal comma shows by making its row too long, unless rows may leave out their last cells.
class DecimalCommaWatch {
public:
    void see(const EntityColumns& columns, const Cells& cells, const std::string& place) {
        const bool is_short = columns.is_short(cells);
        ragged_ = ragged_ || is_short;
        std::string& first = is_short ? in_short_row_ : in_full_row_;
        if (!first.empty()) return;
        if (const auto pair = columns.split_decimal(cells))
            first = fmt::format("{}: {}", place, detail::excerpt(*pair));
    }

    void conclude(const EntityColumns& columns) const {
        const bool trust_full_rows = !ragged_ || columns.has_seen_decimals();
        const std::string& doubt = trust_full_rows || !in_short_row_.empty() ? in_short_row_ : in_full_row_;
        if (doubt.empty()) return;
        detail::fail(
            "{} may be one number or two; write decimals with a point, and give every row as many cells as the heading",
            doubt);
    }

private:
    bool ragged_ = false;
    /// The place and the cells of the first doubt.
    std::string in_short_row_;
    std::string in_full_row_;
};

/// `rows` stands at the heading.
std::vector<FileEntity> read_entity_rows(CsvRows& rows, EntityColumns& columns, const std::string& file) {
    std::vector<FileEntity> entities;
    DecimalCommaWatch watch;
    const Result<> done = detail::guarded([&] {
        columns.check_names();
        while (rows.next()) {
            if (rows.unclosed()) detail::fail("a quote is not closed at the end of its cell");
            if (columns.is_filler(rows.cells()) || columns.is_total(rows.cells())) continue;
            entities.push_back({columns.read(rows.cells()), fmt::format("{}:{}", file, rows.line())});
            watch.see(columns, rows.cells(), entities.back().place);
        }
    });
    if (!done) detail::fail("{}:{}: {}", file, rows.line(), done.error().message);
    watch.conclude(columns);
    return entities;
}

std::string property_heading(const std::string& name) {
    constexpr std::array<std::string_view, 5> fields{"x", "y", "z", "sublevel", "obstacle"};
    return std::ranges::count(fields, detail::lower_case(name)) > 0 ? marked_cell(name) : property_cell(name);
}

}  // namespace

std::string entities_csv(std::span<const Entity* const> entities) {
    std::set<std::string> names;
    for (const Entity* entity : entities) {
        for (const auto& [name, value] : entity->properties) names.insert(name);
    }
    std::string text = "x,y,z,sublevel,obstacle";
    for (const std::string& name : names) text += ',' + property_heading(name);
    text += '\n';
    for (const Entity* entity : entities) {
        text += fmt::format("{},{},{}", format_point(entity->at),
                            entity->sublevel.empty() ? "" : property_cell(entity->sublevel),
                            entity->obstacle ? csv_text(obstacle_json(*entity->obstacle).dump()) : "");
        for (const std::string& name : names) {
            const auto found = entity->properties.find(name);
            text += ',' + (found != entity->properties.end() ? property_cell(found->second) : "");
        }
        text += '\n';
    }
    // Without the byte-order mark, Excel reads UTF-8 in the local code page.
    const bool ascii = std::ranges::all_of(text, [](char c) { return static_cast<unsigned char>(c) < 128; });
    return ascii ? text : "\xEF\xBB\xBF" + text;
}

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
