#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "nav/geometry.h"

namespace nav::tools {

struct Scenario {
    std::size_t line = 0;  ///< The scenario's line in its file counts from 1.
    Vec3 start;
    Vec3 goal;
    std::optional<double> reference_length;
};

/// Reads a Moving AI `.3dscen`, known by its first line, or rows of `sx sy sz gx gy gz [reference_length]`. Throws
/// `Failure` with the line and the cause, also when there are no scenarios.
std::vector<Scenario> read_scenarios(const std::filesystem::path& file);

/// The hash depends on the numbers and their order, and not on how they were written.
std::string hash_scenarios(const std::vector<Scenario>& scenarios);

}  // namespace nav::tools
