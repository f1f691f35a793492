#include "common/input/table_numbers.h"

#include <algorithm>

#include "common/failure.h"
#include "common/input/text.h"

namespace nav::tools {
namespace {

/// Tells whether the separator could be grouping thousands, as in `-1,200`, but not `0,125` or `1234,500`.
bool may_group_thousands(std::string_view number, char separator) {
    if (number.starts_with('-') || number.starts_with('+')) number.remove_prefix(1);
    const std::size_t at = number.find(separator);
    return at >= 1 && at <= 3 && number[0] != '0' && number.size() == at + 4 &&
           number.find_first_of("eE") == std::string_view::npos;
}

/// Replaces the typographic minus, which spreadsheets write in some locales, with ASCII's.
std::string with_plain_minus(std::string_view cell) {
    constexpr std::string_view minus = "\xE2\x88\x92";
    return cell.starts_with(minus) ? '-' + std::string(cell.substr(minus.size())) : std::string(cell);
}

/// Tells whether the cell has both grouped digits and decimals, like `1.200,5` or `1,200.5`.
bool is_grouped_decimal(std::string_view cell) {
    const std::size_t last = cell.find_last_of(".,");
    if (last == std::string_view::npos || last < 5) return false;
    const char group = cell[last] == '.' ? ',' : '.';
    std::string ungrouped(cell);
    std::erase(ungrouped, group);
    return cell[last - 4] == group && loose_number(ungrouped);
}

}  // namespace

std::optional<double> loose_number(std::string_view cell) {
    std::string plain = with_plain_minus(cell);
    if (has_decimal_comma(plain)) std::ranges::replace(plain, ',', '.');
    return parse_number(plain);
}

bool is_local_number(std::string_view cell) {
    return !parse_number(cell) && (loose_number(cell) || is_grouped_decimal(cell));
}

void TableNumbers::see(std::string_view cell) {
    if (!loose_number(cell)) return;
    if (cell.find('.') != std::string_view::npos) {
        points_ = true;
        decimal_points_ = decimal_points_ || !may_group_thousands(with_plain_minus(cell), '.');
    }
    commas_ =
        commas_ || (cell.find(',') != std::string_view::npos && !may_group_thousands(with_plain_minus(cell), ','));
}

double TableNumbers::read(std::string_view cell) const {
    const std::optional<double> number = loose_number(cell);
    if (!number) {
        fail("{}{}", number_problem(cell), is_grouped_decimal(cell) ? "; do not group digits" : "");
    }
    const bool has_comma = cell.find(',') != std::string_view::npos;
    if (has_comma && points_) {
        fail("{} has a decimal comma, and other numbers a point; use one mark, and do not group digits", excerpt(cell));
    }
    const bool points_may_group = commas_ || (semicolons_ && points_ && !decimal_points_);
    if (has_comma ? !commas_ && !semicolons_ : points_may_group && may_group_thousands(with_plain_minus(cell), '.')) {
        fail("{} is ambiguous; {}, and do not group digits", excerpt(cell),
             has_comma || commas_ ? "write points for decimal commas throughout"
                                  : "separate the cells by commas if its point is a decimal one");
    }
    return *number;
}

}  // namespace nav::tools
