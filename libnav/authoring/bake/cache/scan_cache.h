#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "authoring/bake/cache/cache_file.h"
#include "authoring/bake/listener.h"
#include "authoring/bake/scan/level_file.h"

namespace nav::detail {

struct SourceFile {
    std::filesystem::path path;
    std::string name;  ///< The `PlacedFile::name` of the file.
    std::filesystem::path project;
};

struct CachedScan {
    FileScan scan;
    /// The entry that the cache should hold for the file.
    CacheFile entry;
    /// The imported file. It is null when the scan came from the cache.
    std::shared_ptr<const LevelFile> level;
};

/// Returns a file's scan from the cache of the baked `folder`, if the file and its companions are unchanged. Otherwise
/// it leaves in `companions` those that the file last had, if known. An empty `folder` has no cache. Throws `Failure`.
std::optional<CachedScan> find_scan(const SourceFile& source, const std::filesystem::path& folder,
                                    std::vector<std::filesystem::path>& companions, const BakeListener& listener);

/// Scans a file by importing it, which is quicker when `companions` lists its companions already. Throws `Failure`.
CachedScan scan_by_importing(const SourceFile& source, std::vector<std::filesystem::path> companions, Workers& workers,
                             const BakeListener& listener);

}  // namespace nav::detail
