#pragma once

#include <array>
#include <optional>

#include "common/input/csv_rows.h"
#include "common/input/table_numbers.h"
#include "nav/edit.h"

namespace nav::tools {

/// Turns the rows below a heading into entities. Its members throw `Failure` with the cause alone.
class EntityColumns {
public:
    EntityColumns(Cells names, char separator);

    [[nodiscard]] bool has_axes() const;
    void check_names() const;

    /// Call this on every row before reading any, so that the decimal separator is known.
    void survey(const Cells& cells);
    [[nodiscard]] bool has_seen_decimals() const { return numbers_.has_seen_decimals(); }

    /// Tells whether the row is blank, a comment or the heading again.
    [[nodiscard]] bool is_filler(const Cells& cells) const;
    /// Tells whether the row is a spreadsheet's sum of the rows that were read.
    [[nodiscard]] bool is_total(const Cells& cells) const;
    [[nodiscard]] bool is_short(const Cells& cells) const { return cells.size() < names_.size(); }
    /// Finds two cells that could also be one number with a decimal comma, and returns them joined.
    [[nodiscard]] std::optional<std::string> split_decimal(const Cells& cells) const;

    Entity read(const Cells& cells);

private:
    [[nodiscard]] PropertyValue property_in(const Cells& cells, std::size_t column) const;
    /// Reads the row's point as if the cell `skipped` were not there.
    [[nodiscard]] std::optional<Vec3> point_in(const Cells& cells, std::size_t skipped = max_columns) const;
    [[nodiscard]] double coordinate(const Cells& cells, std::size_t axis) const;

    Cells names_;
    char separator_;
    std::array<std::size_t, 3> axes_;
    std::size_t sublevel_;
    std::size_t obstacle_;
    TableNumbers numbers_;
    std::size_t rows_read_ = 0;
    Vec3 sum_;
    double sum_of_lengths_ = 0;
};

}  // namespace nav::tools
