#pragma once

#include <filesystem>
#include <span>

#include "authoring/manifest/world_spec.h"
#include "common/options.h"

namespace nav::tools {

/// The flags that describe a world made of bare level files.
Options level_options();

/// The world that those flags describe. Throws `Failure`.
detail::WorldSpec spec_from_flags(std::span<const std::filesystem::path> levels, const Arguments& arguments);

/// Those of the flags that were given, as words for another command line.
std::vector<std::string> level_words(const Arguments& arguments);

}  // namespace nav::tools
