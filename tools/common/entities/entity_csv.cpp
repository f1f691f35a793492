#include "common/entities/entity_csv.h"

#include <algorithm>
#include <array>
#include <set>

#include "common/entities/entity_cells.h"
#include "common/entities/entity_columns.h"
#include "common/failure.h"
#include "common/input/text.h"
#include "common/output/escape.h"
#include "common/output/format.h"
#include "common/world/obstacle_json.h"

namespace nav::tools {
namespace {

/// An unquoted decimal comma shows by making its row too long, unless rows may leave out their last cells.
class DecimalCommaWatch {
public:
    void see(const EntityColumns& columns, const Cells& cells, const std::string& place) {
        const bool is_short = columns.is_short(cells);
        ragged_ = ragged_ || is_short;
        std::string& first = is_short ? in_short_row_ : in_full_row_;
        if (!first.empty()) return;
        if (const auto pair = columns.split_decimal(cells)) first = fmt::format("{}: {}", place, excerpt(*pair));
    }

    void conclude(const EntityColumns& columns) const {
        const bool trust_full_rows = !ragged_ || columns.has_seen_decimals();
        const std::string& doubt = trust_full_rows || !in_short_row_.empty() ? in_short_row_ : in_full_row_;
        if (doubt.empty()) return;
        fail(
            "{} may be one number or two; write decimals with a point, and give every row as many cells as the heading",
            doubt);
    }

private:
    bool ragged_ = false;
    /// Each holds the place and the cells of the first ambiguous number in such a row.
    std::string in_short_row_;
    std::string in_full_row_;
};

/// The current row of `rows` must be the heading.
std::vector<FileEntity> read_entity_rows(CsvRows& rows, EntityColumns& columns, const std::string& file) {
    std::vector<FileEntity> entities;
    DecimalCommaWatch watch;
    const Result<> done = guarded([&] {
        if (!rows.fault().empty()) fail("{}", rows.fault());
        columns.check_names();
        for (CsvRows ahead = rows; ahead.next();) columns.survey(ahead.cells());
        while (rows.next()) {
            if (!rows.fault().empty()) fail("{}", rows.fault());
            if (columns.is_filler(rows.cells()) || columns.is_total(rows.cells())) continue;
            entities.push_back({columns.read(rows.cells()), fmt::format("{}:{}", file, rows.line())});
            watch.see(columns, rows.cells(), entities.back().place);
        }
    });
    if (!done) fail("{}:{}: {}", file, rows.line(), done.error().message);
    watch.conclude(columns);
    return entities;
}

std::string property_heading(const std::string& name) {
    constexpr std::array<std::string_view, 5> fields{"x", "y", "z", "sublevel", "obstacle"};
    return std::ranges::count(fields, lower_case(name)) > 0 ? escaped_cell(name) : property_cell(name);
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
    for (Lines lines(text, file); lines.next();) {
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
    fail("{}: no row names the columns x, y and z; give a CSV file with such a heading, or a JSON list", file);
}

}  // namespace nav::tools
