#pragma once

#include <string>
#include <string_view>

#include "common/text.h"

// Users' names may hold any bytes. These keep them text in each kind of output.

namespace nav::tools {

/// For a terminal: control characters, line breaks, direction overrides and bytes that are not UTF-8 are spelled out
/// as `\x1b` or `\u202e`. Applying it twice changes nothing more.
std::string printable(std::string_view text);

using detail::json_string;

/// For an XML attribute or element: `printable`, with markup escaped and what XML forbids spelled out.
std::string xml_text(std::string_view text);

/// A CSV cell for text, quoted where needed, and led by `'` where a spreadsheet would take it for a formula.
std::string csv_text(std::string_view text);

}  // namespace nav::tools
