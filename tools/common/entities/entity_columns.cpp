#include "common/entities/entity_columns.h"

#include <algorithm>
#include <functional>
#include <set>

#include "common/entities/entity_cells.h"
#include "common/entities/entity_json.h"
#include "common/failure.h"
#include "common/input/text.h"
#include "common/world/obstacle_json.h"

namespace nav::tools {
namespace {

std::size_t column_called(const Cells& names, std::string_view name) {
    return static_cast<std::size_t>(std::ranges::find(names, name, lower_case) - names.begin());
}

bool is_digits(std::string_view cell) {
    return !cell.empty() && cell.find_first_not_of("0123456789") == std::string_view::npos;
}

}  // namespace

EntityColumns::EntityColumns(Cells names, char separator)
    : names_(std::move(names)),
      separator_(separator),
      axes_{column_called(names_, "x"), column_called(names_, "y"), column_called(names_, "z")},
      sublevel_(column_called(names_, "sublevel")),
      obstacle_(column_called(names_, "obstacle")) {
    numbers_.see_separator(separator);
}

bool EntityColumns::has_axes() const {
    return std::ranges::max(axes_) < names_.size();
}

void EntityColumns::check_names() const {
    std::set<std::string_view> seen;
    for (const std::string& name : names_) {
        if (name.size() > max_name_bytes) {
            fail("the name {} is longer than {} bytes", excerpt(name), max_name_bytes);
        }
        if (!name.empty() && !seen.insert(name).second) fail("two columns are named {}", excerpt(name));
    }
}

void EntityColumns::survey(const Cells& cells) {
    for (const std::size_t column : axes_) {
        if (column < cells.size()) numbers_.see(cells[column]);
    }
}

bool EntityColumns::is_filler(const Cells& cells) const {
    const bool rest_is_empty = std::all_of(cells.begin() + 1, cells.end(), std::mem_fn(&std::string::empty));
    if (rest_is_empty && (cells[0].empty() || cells[0].starts_with('#'))) return true;
    const bool has_x = axes_[0] < cells.size() && loose_number(cells[axes_[0]]);
    return (cells[0].starts_with("# ") && !has_x) || cells == names_;
}

bool EntityColumns::is_total(const Cells& cells) const {
    const auto label =
        std::ranges::find_if(cells, [&](const std::string& cell) { return !cell.empty() && !loose_number(cell); });
    if (label == cells.end() || !is_total_label(*label)) return false;
    const bool leads = std::all_of(cells.begin(), label, std::mem_fn(&std::string::empty));
    const std::optional<Vec3> point = point_in(cells);
    if (!point) return leads;
    // The sum is compared loosely, because the cells show rounded numbers.
    if (rows_read_ > 1 && distance(*point, sum_) <= 0.01 * sum_of_lengths_) return true;
    if (!leads) return false;
    fail("the row {} is not the sum of those above; remove it or, if it is an entity, rename it", excerpt(*label));
}

std::optional<std::string> EntityColumns::split_decimal(const Cells& cells) const {
    const auto has_decimals = [&](const std::string& cell) {
        return cell.find_first_of(".,") != std::string::npos && loose_number(cell);
    };
    if (separator_ != ',' || std::ranges::any_of(cells, has_decimals)) return std::nullopt;
    for (std::size_t i = 1; i < cells.size(); ++i) {
        if (loose_number(cells[i - 1]) && is_digits(cells[i]) && point_in(cells, i))
            return cells[i - 1] + ',' + cells[i];
    }
    return std::nullopt;
}

Entity EntityColumns::read(const Cells& cells) {
    // Between commas, an empty cell too many may be all that shows of a decimal comma.
    const bool only_padded =
        std::all_of(cells.begin() + static_cast<std::ptrdiff_t>(std::min(cells.size(), names_.size())), cells.end(),
                    std::mem_fn(&std::string::empty));
    if (cells.size() > names_.size() && (!only_padded || split_decimal(cells).has_value())) {
        fail("the row has {} cells and the heading {}{}", cells.size(), names_.size(),
             separator_ == ',' ? "; write decimals with a point, and put text with commas in quotes" : "");
    }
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
            entity.properties.emplace(name_in_cell(names_[column]), property_in(cells, column));
        } else if (column > 0) {
            // A first column without a name is a data frame's row numbers.
            fail("{} is in column {}, which has no name", excerpt(cell), column + 1);
        }
    }
    return entity;
}

PropertyValue EntityColumns::property_in(const Cells& cells, std::size_t column) const {
    const std::string& cell = cells[column];
    if (auto escaped = escaped_value(cell)) return *std::move(escaped);
    PropertyValue value = property_from_text(cell);
    if (!std::holds_alternative<double>(value) && !is_local_number(cell)) return value;
    const Result<double> number = guarded([&] { return numbers_.read(cell); });
    if (number) return *number;
    fail("{}: {}; if it is text, write '\"{}\"", excerpt(names_[column]), number.error().message, cell);
}

std::optional<Vec3> EntityColumns::point_in(const Cells& cells, std::size_t skipped) const {
    Vec3 point;
    for (int axis = 0; axis < 3; ++axis) {
        const std::size_t column = axes_.at(axis) + (axes_.at(axis) >= skipped ? 1 : 0);
        const auto number = column < cells.size() ? loose_number(cells[column]) : std::nullopt;
        if (!number) return std::nullopt;
        point[axis] = *number;
    }
    return point;
}

double EntityColumns::coordinate(const Cells& cells, std::size_t axis) const {
    const std::size_t column = axes_.at(axis);
    if (column >= cells.size() || cells[column].empty()) fail("{} is missing", names_[column]);
    const Result<double> number = guarded([&] { return numbers_.read(cells[column]); });
    const auto problem = number ? coordinate_problem(*number) : number.error().message;
    if (problem) fail("{}: {}", names_[column], *problem);
    return *number;
}

}  // namespace nav::tools
