#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "bake/cache/cache_file.h"
#include "bake/level_file.h"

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

/// Takes a file's scan from the cache of the baked `folder` when the file and its companions hash as they did, and
/// else imports it. An empty `folder` has no cache. Writes nothing. Throws `Failure`.
CachedScan scan_with_cache(const SourceFile& source, const std::filesystem::path& folder);

}  // namespace nav::detail
