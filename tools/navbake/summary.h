#pragma once

#include <filesystem>

#include "bake/world_baker.h"
#include "common/json.h"

namespace nav::tools {

Json bake_json(const detail::WorldReport& report, const std::vector<std::string>& warnings);

/// For people, on standard output.
void print_bake_summary(const detail::WorldReport& report, const std::filesystem::path& folder);

}  // namespace nav::tools
