#pragma once

#include <filesystem>
#include <span>
#include <string>

#include "nav/bake_world.h"

namespace nav::tools {

/// Writes a Ninja file that bakes `report`'s world into `folder`, and that writes itself anew when one of `sources`
/// changes. `words` are the arguments that describe the world, with absolute paths. Throws `Failure`.
void write_ninja_file(const std::filesystem::path& file, const std::filesystem::path& folder,
                      std::span<const std::string> words, std::span<const std::filesystem::path> sources,
                      const BakeReport& report);

}  // namespace nav::tools
