#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "authoring/bake/cache/cache_file.h"
#include "authoring/bake/cache/recipe.h"
#include "authoring/bake/chunk_baker.h"
#include "format/index.h"

namespace nav::detail {

/// What a recipe baked to: enough to publish the chunk and to report on it without baking it again.
struct ChunkRecord {
    std::string sublevel;
    std::string agent;
    Recipe recipe;
    IndexedFile chunk;
    IndexedFile collision;  ///< Its name is empty for a voxel map.
    // As in `BakedChunk`.
    std::uint64_t triangles = 0;
    std::uint64_t blocked_voxels = 0;
    std::uint64_t dropped_voxels = 0;
    std::vector<std::size_t> blocked_seeds;
    /// Its seconds are not stored.
    ChunkStats stats;
};

std::string record_name(const Recipe& recipe);
CacheFile encode_record(const ChunkRecord& record);

/// Nothing when the cache of the baked `folder` has no sound record of that name.
std::optional<ChunkRecord> read_record(const std::filesystem::path& folder, const std::string& name);

/// All sound records, in the order of their names.
std::vector<ChunkRecord> read_records(const std::filesystem::path& folder);

/// Reads the record's files. Says which is missing or has other bytes, or nothing when both are right.
std::optional<std::string> fault_in_files(const std::filesystem::path& folder, const ChunkRecord& record);

}  // namespace nav::detail
