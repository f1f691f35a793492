#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "authoring/manifest/world_spec.h"

namespace nav::detail {

/// What a manifest's meaning rests on, apart from the level files in its spec. Paths are as they are opened.
struct ManifestSources {
    /// The manifest and those that it includes.
    std::vector<std::filesystem::path> files;
    /// The folders that globs listed: a file that appears in one may change the spec.
    std::vector<std::filesystem::path> folders;
};

struct Manifest {
    WorldSpec spec;
    std::vector<std::string> warnings;
    ManifestSources sources;
};

/// Whether the file is a manifest, by its extension.
bool is_manifest(const std::filesystem::path& file);

/// Reads a manifest, as docs/manifest.md describes it. It opens no level file. Throws `Failure` with file and line,
/// and then leaves in `tried`, if that is given, what it had looked at or for: a change there may mend the fault.
Manifest read_manifest(const std::filesystem::path& file, ManifestSources* tried = nullptr);

}  // namespace nav::detail
