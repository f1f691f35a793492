#include "navbench/sample.h"

#include <algorithm>
#include <numeric>

namespace nav::tools {

double Sample::ranked(std::size_t rank) const {
    std::vector<double> values = values_;
    std::nth_element(values.begin(), values.begin() + static_cast<std::ptrdiff_t>(rank), values.end());
    return values[rank];
}

std::optional<double> Sample::mean() const {
    if (values_.empty()) return std::nullopt;
    return std::accumulate(values_.begin(), values_.end(), 0.0) / static_cast<double>(values_.size());
}

std::optional<double> Sample::median() const {
    if (values_.empty()) return std::nullopt;
    return (ranked((values_.size() - 1) / 2) + ranked(values_.size() / 2)) / 2;
}

std::optional<double> Sample::percentile(unsigned percent) const {
    if (values_.empty()) return std::nullopt;
    return ranked((values_.size() * percent + 99) / 100 - 1);
}

}  // namespace nav::tools
