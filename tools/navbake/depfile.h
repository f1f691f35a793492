#pragma once

#include <filesystem>
#include <span>

namespace nav::tools {

/// Writes a rule that Make and Ninja read, in which `target` depends on `inputs`. An input that is deleted later makes
/// it out of date, and is no error. Throws `Failure`.
void write_depfile(const std::filesystem::path& file, const std::filesystem::path& target,
                   std::span<const std::filesystem::path> inputs);

}  // namespace nav::tools
