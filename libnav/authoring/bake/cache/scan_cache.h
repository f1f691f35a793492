#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "authoring/bake/cache/cache_file.h"
#include "authoring/bake/level_file.h"

namespace nav::detail {

struct SourceFile {
    std::filesystem::path path;
    std::string name;  ///< As in `PlacedFile`.
    std::filesystem::path project;
};

struct CachedScan {
    FileScan scan;
    /// What the cache should hold for the file.
    CacheFile entry;
    /// Null when the cache spared the import.
    std::shared_ptr<const LevelFile> level;
};

/// A file's scan from the cache of the baked `folder`, when the file and its companions hash as they did. Else it
/// leaves in `companions` those that the file had, if that is known. An empty `folder` has no cache. Throws `Failure`.
std::optional<CachedScan> find_scan(const SourceFile& source, const std::filesystem::path& folder,
                                    std::vector<std::filesystem::path>& companions);

/// Imports a file, which is quicker when `companions` are its own. Writes nothing. Throws `Failure`.
CachedScan scan_afresh(const SourceFile& source, std::vector<std::filesystem::path> companions);

}  // namespace nav::detail
