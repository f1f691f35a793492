#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace nav::tools {

/// Reads a number with a decimal point or a decimal comma. Use it only to tell what kind of cell this is.
std::optional<double> loose_number(std::string_view cell);

/// Tells whether the cell is a number only in some locale: with a decimal comma, grouped digits or another minus.
bool is_local_number(std::string_view cell);

/// Works out from a table's cells whether its commas are decimal separators. Call `see` on all cells before `read`.
class TableNumbers {
public:
    /// Spreadsheets separate cells by semicolons in locales that have a decimal comma.
    void see_separator(char separator) { semicolons_ = semicolons_ || separator == ';'; }
    /// Pass only the cells that must be numbers.
    void see(std::string_view cell);

    [[nodiscard]] bool has_seen_decimals() const { return points_ || commas_; }

    /// Throws `Failure`, with the cause alone, unless the cell is a number that has only one reading.
    [[nodiscard]] double read(std::string_view cell) const;

private:
    bool semicolons_ = false;
    bool points_ = false;
    /// A cell had a point that cannot be grouping thousands.
    bool decimal_points_ = false;
    /// A cell had a comma that cannot be grouping thousands.
    bool commas_ = false;
};

}  // namespace nav::tools
