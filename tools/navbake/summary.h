#pragma once

#include <filesystem>
#include <span>

#include "common/json/json.h"
#include "nav/bake_world.h"

namespace nav::tools {

Json bake_json(const BakeReport& report);
/// Says what is out of date, for a run that bakes nothing.
Json status_json(const BakeReport& report);

// These functions print for people, on standard output.
void print_bake_summary(const BakeReport& report, const std::filesystem::path& folder);
/// Prints a line for each baked chunk and a total, for runs that are repeated often.
void print_brief_summary(const BakeReport& report, const std::filesystem::path& folder, bool published);
void print_status(const BakeReport& report, const std::filesystem::path& folder);

/// Prints what each level file holds, and their sum. `summaries` has one entry for each of `levels`.
void print_level_summaries(std::span<const std::filesystem::path> levels, std::span<const LevelSummary> summaries,
                           bool json);

}  // namespace nav::tools
