#pragma once

#include "common/arguments/options.h"

// A benchmark gives its figures once, as JSON, and the output for people is derived from that. A key is the figure's
// heading, and a key that ends in `_us`, `_ms` or `bytes` also gives its unit.

namespace nav::tools {

/// Prints a table with a row for each object. All must have the same keys, and a first member that names the row.
void print_rows(const Json::Array& rows);

/// Prints the object `report` as it is with `--json`. Otherwise its arrays become tables, and its other members a list.
void print_report(const Json& report, const Arguments& arguments);

}  // namespace nav::tools
