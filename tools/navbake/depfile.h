#pragma once

#include <cstdint>
#include <filesystem>
#include <span>

namespace nav::tools {

enum class DepfileReaders : std::uint8_t { make_and_ninja, ninja };

/// Writes a rule in which `target` depends on `inputs`. An input that is deleted later makes
/// it out of date, and is no error. Throws `Failure`.
void write_depfile(const std::filesystem::path& file, const std::filesystem::path& target,
                   std::span<const std::filesystem::path> inputs, DepfileReaders readers);

}  // namespace nav::tools
