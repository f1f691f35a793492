#pragma once

#include <filesystem>
#include <span>

#include "nav/bake_world.h"

namespace nav::tools {

/// Prints what each level file holds, and their sum. `summaries` has one entry for each of `levels`.
void print_level_summaries(std::span<const std::filesystem::path> levels, std::span<const LevelSummary> summaries,
                           bool json);

}  // namespace nav::tools
