#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "authoring/manifest/world_spec.h"

namespace nav::detail {

struct Manifest {
    WorldSpec spec;
    std::vector<std::string> warnings;
};

/// Reads a manifest and those that it includes, and opens no level file. Adds to `inputs` each manifest, each folder
/// that a glob lists and each file that is missing. Throws `Failure` with the file and the line.
Manifest read_manifest(const std::filesystem::path& file, BakeInputs* inputs = nullptr);

}  // namespace nav::detail
