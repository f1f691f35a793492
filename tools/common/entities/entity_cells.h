#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "nav/edit.h"

// How names and properties stand in the cells of a table, so that a spreadsheet shows text as text and reading gives
// back what was written.

namespace nav::tools {

/// The value of a cell that is marked with a leading apostrophe: `'=A1` is the text after it, and `'"42"` and `'null`
/// are JSON. Nothing for any other cell, `'tis` included.
std::optional<PropertyValue> marked_value(std::string_view cell);

/// A name from a cell, without any such mark.
std::string name_in_cell(std::string_view cell);

/// Whether a spreadsheet's row of sums may be labelled so.
bool is_total_label(std::string_view cell);

// These give CSV, quoted where needed.
std::string property_cell(const PropertyValue& value);
/// The text as marked JSON, which no reader takes for anything else.
std::string marked_cell(std::string_view text);

}  // namespace nav::tools
