#pragma once

#include <filesystem>
#include <span>

#include "authoring/bake/memory/memory_budget.h"

namespace nav::tools {

/// Prints what level files hold, each and together. Throws `Failure`.
void inspect_levels(std::span<const std::filesystem::path> levels, const detail::MemoryBudget& budget, bool json);

}  // namespace nav::tools
