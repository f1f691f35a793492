#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace nav::tools {

using Cells = std::vector<std::string>;

/// No spreadsheet has more columns than this.
constexpr std::size_t max_columns = 16'384;

/// Walks the rows of RFC 4180, with any separator and line end. Space around a cell is dropped.
class CsvRows {
public:
    /// The text must outlive this object.
    CsvRows(std::string_view text, char separator, std::size_t first_line)
        : rest_(text), separator_(separator), next_line_(first_line) {}

    /// Moves to the next row, or returns false at the end.
    bool next();

    /// A row has at least one cell.
    [[nodiscard]] const Cells& cells() const { return cells_; }
    [[nodiscard]] std::size_t line() const { return line_; }
    /// Says what is wrong with the row, or is empty. No rows follow one that has a fault.
    [[nodiscard]] const std::string& fault() const { return fault_; }

private:
    bool take(char c);
    std::string take_cell();
    std::string take_quoted();

    std::string_view rest_;
    char separator_;
    std::size_t line_ = 0;
    std::size_t next_line_;
    Cells cells_;
    std::string fault_;
};

}  // namespace nav::tools
