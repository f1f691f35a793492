#include "common/entities/entity_cells.h"

#include <array>

#include "common/entities/entity_json.h"
#include "common/failure.h"
#include "common/input/table_numbers.h"
#include "common/input/text.h"
#include "common/output/escape.h"

namespace nav::tools {
namespace {

bool reads_back_as_text(const std::string& text) {
    return !text.empty() && trimmed(text) == text && printable(text) == text && !escaped_value(text) &&
           !parse_number(text) && !is_local_number(text) && !is_total_label(text) &&
           property_from_text(text) == PropertyValue(text);
}

}  // namespace

std::optional<PropertyValue> escaped_value(std::string_view cell) {
    if (!cell.starts_with('\'')) return std::nullopt;
    cell.remove_prefix(1);
    if (cell.find_first_of("=+-@") == 0) return std::string(cell);
    if (cell != "null" && !cell.starts_with('"')) return std::nullopt;
    const Result<Json> json = guarded([&] { return Json::parse(cell); });
    return json ? std::optional(property_from_json(*json)) : std::nullopt;
}

std::string name_in_cell(std::string_view cell) {
    const std::optional<PropertyValue> value = escaped_value(cell);
    const auto* text = value ? std::get_if<std::string>(&*value) : nullptr;
    return text != nullptr ? *text : std::string(cell);
}

bool is_total_label(std::string_view cell) {
    constexpr std::array<std::string_view, 5> labels{"total", "totals", "grand total", "subtotal", "sum"};
    cell.remove_suffix(cell.ends_with(':') ? 1 : 0);
    return std::ranges::count(labels, lower_case(cell)) > 0;
}

std::string property_cell(const PropertyValue& value) {
    if (const auto* text = std::get_if<std::string>(&value)) {
        return reads_back_as_text(*text) ? csv_text(*text) : escaped_cell(*text);
    }
    if (const auto* number = std::get_if<double>(&value)) {
        // Many digits without a point would come back as an exact whole number, which is another type.
        return std::abs(*number) > 0x1p53 ? fmt::format("{:.16e}", *number) : fmt::format("{}", *number);
    }
    const Json json = property_json(value);
    if (json.is_null()) return "'null";
    return json.number() ? json.dump() : csv_text(json.dump());
}

std::string escaped_cell(std::string_view text) {
    return csv_text('\'' + json_string(text));
}

}  // namespace nav::tools
