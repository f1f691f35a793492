#pragma once

#include <filesystem>

#include "authoring/bake/world_baker.h"
#include "common/json.h"

namespace nav::tools {

Json bake_json(const detail::WorldReport& report, const std::vector<std::string>& warnings);
/// For a run that bakes nothing: what is out of date.
Json status_json(const detail::WorldReport& report, const std::vector<std::string>& warnings);

// For people, on standard output.
void print_bake_summary(const detail::WorldReport& report, const std::filesystem::path& folder);
/// For runs that come by the dozen.
void print_brief_summary(const detail::WorldReport& report, const std::filesystem::path& folder, bool published);
void print_status(const detail::WorldReport& report, const std::filesystem::path& folder);

}  // namespace nav::tools
