#pragma once

#include <cstddef>
#include <optional>
#include <vector>

namespace nav::tools {

/// Measurements of one quantity. An empty sample has no statistics.
class Sample {
public:
    void add(double value) { values_.push_back(value); }

    [[nodiscard]] std::optional<double> mean() const;
    /// The median of an even number of values is the mean of the middle two.
    [[nodiscard]] std::optional<double> median() const;
    /// Uses the nearest rank, which is the least value that `percent` in 100 do not exceed. `percent` is from 1 to 100.
    [[nodiscard]] std::optional<double> percentile(unsigned percent) const;

private:
    /// Returns the value that has `rank` others before it in ascending order.
    [[nodiscard]] double ranked(std::size_t rank) const;

    std::vector<double> values_;
};

}  // namespace nav::tools
