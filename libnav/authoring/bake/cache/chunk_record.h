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

/// The result of baking a recipe. It is enough to publish the chunk and to report on it without baking it again.
struct ChunkRecord {
    std::string sublevel;
    std::string agent;
    Recipe recipe;
    IndexedFile chunk;
    IndexedFile collision;  ///< The name is empty for a voxel map.
    // These four members are those of `BakedChunk`.
    std::uint64_t triangles = 0;
    std::uint64_t blocked_voxels = 0;
    std::uint64_t dropped_voxels = 0;
    std::vector<std::size_t> blocked_seeds;
    /// The times in `stats` are not stored.
    ChunkStats stats;
};

std::string record_name(const Recipe& recipe);
CacheFile encode_record(const ChunkRecord& record);

/// Returns nothing when the cache of the baked `folder` has no intact record of that name.
std::optional<ChunkRecord> read_record(const std::filesystem::path& folder, const std::string& name);

/// Returns all intact records, in the order of their names.
std::vector<ChunkRecord> read_records(const std::filesystem::path& folder);

/// Hashes the record's files. Returns which one is missing or damaged, or nothing when both are intact.
std::optional<std::string> fault_in_files(const std::filesystem::path& folder, const ChunkRecord& record);

}  // namespace nav::detail
