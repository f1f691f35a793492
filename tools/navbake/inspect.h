#pragma once

#include <filesystem>
#include <span>

namespace nav::tools {

/// Prints what level files hold, each and together. Throws `Failure`.
void inspect_levels(std::span<const std::filesystem::path> levels, unsigned threads, bool json);

}  // namespace nav::tools
