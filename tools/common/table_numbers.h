#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace nav::tools {

/// A cell's number with either decimal mark, to tell what kind of cell it is.
std::optional<double> loose_number(std::string_view cell);

/// Whether it is a number only as some locale writes them: with a decimal comma, grouped digits or another minus.
bool is_local_number(std::string_view cell);

/// Works out from a table's cells whether its commas are decimal marks. Show it all of them, then read.
class TableNumbers {
public:
    /// Spreadsheets separate cells by semicolons where the comma is the decimal mark.
    void see_separator(char separator) { semicolons_ = semicolons_ || separator == ';'; }
    /// Show it the cells that must be numbers.
    void see(std::string_view cell);

    [[nodiscard]] bool has_seen_decimals() const { return points_ || commas_; }

    /// Throws `Failure`, with the cause alone, unless the cell is a number that can be read in only one way.
    [[nodiscard]] double read(std::string_view cell) const;

private:
    bool semicolons_ = false;
    bool points_ = false;
    /// Some point cannot be grouping thousands.
    bool decimal_points_ = false;
    /// Nor can some comma.
    bool commas_ = false;
};

}  // namespace nav::tools
