#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace nav::tools {

struct Row {
    std::size_t line = 0;  ///< Lines count from 1.
    /// The cells are unquoted and trimmed. The last is never empty.
    std::vector<std::string> cells;
    /// The number of cells, counting empty ones at the end.
    std::size_t width = 0;
    /// The separator is a semicolon, a comma, a tab, or a space for any run of white space.
    char separator = ' ';
};

/// Splits a table as people type it or spreadsheets save it, leaving out `#` comments and empty rows. Throws
/// `Failure`, naming `file`, on a row that is too long.
std::vector<Row> split_rows(std::string_view text, const std::string& file);

}  // namespace nav::tools
