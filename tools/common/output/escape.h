#pragma once

#include <string>
#include <string_view>

#include "common/input/text.h"

// Users' names may hold any bytes. These functions keep them text in each kind of output.

namespace nav::tools {

using text::json_string;
using text::printable;

/// Makes text `printable` for an XML attribute or element, with markup escaped and what XML forbids spelled out.
std::string xml_text(std::string_view text);

/// Makes text a code span of Markdown, in which nothing is markup, a link or a mention. It is not for a table's cell.
std::string markdown_code(std::string_view text);

/// Makes text a CSV cell, quoted where needed, and led by `'` where a spreadsheet would take it for a formula.
std::string csv_text(std::string_view text);

}  // namespace nav::tools
