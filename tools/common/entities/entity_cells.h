#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "nav/edit.h"

// How names and properties stand in the cells of a table, so that a spreadsheet shows text as text and reading gives
// back what was written.

namespace nav::tools {

/// Reads a cell that is escaped with a leading apostrophe: `'=A1` is the text after it, and `'"42"` and `'null` are
/// JSON. Returns nothing for any other cell, `'tis` included.
std::optional<PropertyValue> escaped_value(std::string_view cell);

/// Reads a name from a cell, which may be escaped.
std::string name_in_cell(std::string_view cell);

/// Tells whether the cell is a usual label of a spreadsheet's row of sums.
bool is_total_label(std::string_view cell);

/// Writes a value as a CSV cell, quoted where needed.
std::string property_cell(const PropertyValue& value);
/// Writes text as a CSV cell of escaped JSON, which no reader takes for anything else.
std::string escaped_cell(std::string_view text);

}  // namespace nav::tools
