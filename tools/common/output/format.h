#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "nav/geometry.h"

// Formats values and tables for people. Output for programs does not go through these, since most of them round.

namespace nav::tools {

/// Gives "512 B", "1.50 kB", "12.3 MB".
std::string format_bytes(std::uint64_t bytes);
/// Gives "1,234,567".
std::string format_count(std::uint64_t count);
/// Gives "1 chunk", "1,200 chunks".
std::string format_count(std::uint64_t count, std::string_view noun);
/// Gives "85.0 us", "1.20 ms", "3.40 s".
std::string format_seconds(double seconds);
/// Gives "x,y,z" without rounding, so that it can be pasted into a command line.
std::string format_point(const Vec3& point);
/// The same with twelve digits, for a point such as a voxel's centre, whose last digits say nothing.
std::string format_rounded_point(const Vec3& point);

/// Gives "a, b, c".
std::string join(const std::vector<std::string>& items, std::string_view separator = ", ");

/// Aligned columns under a heading. Cells are made `printable`.
class Table {
public:
    /// The first `text_columns` are aligned to the left, and the rest to the right.
    explicit Table(std::vector<std::string> headings, std::size_t text_columns = 1);

    void add_row(std::vector<std::string> cells);
    /// Writes the table to standard output.
    void print() const;

private:
    std::vector<std::vector<std::string>> rows_;
    std::size_t text_columns_;
};

}  // namespace nav::tools
