#pragma once

#include <filesystem>
#include <span>

#include "common/arguments/options.h"
#include "nav/bake_world.h"

namespace nav::tools {

/// Returns the flags that describe a world of level files without a manifest.
Options level_options();

/// Returns the world that `levels` and those flags describe. Throws `Failure`.
LevelList levels_from_flags(std::span<const std::filesystem::path> levels, const Arguments& arguments);

/// Returns the level flags that were given, as words for another command line.
std::vector<std::string> level_words(const Arguments& arguments);

}  // namespace nav::tools
