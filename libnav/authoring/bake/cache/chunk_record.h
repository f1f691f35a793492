#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "authoring/bake/cache/cache_file.h"
#include "authoring/bake/cache/recipe.h"
#include "nav/bake_world.h"

namespace nav::detail {

/// The result of baking a recipe. It is enough to publish the chunk and to report on it without baking it again. Until
/// the chunk is baked, its record has only its names, its key, its recipe and the reason to bake it.
struct ChunkRecord : BakeReport::Chunk {
    Recipe recipe;
    /// The hashes of the chunk file and of the collision file.
    std::uint64_t hash = 0;
    std::uint64_t collision_hash = 0;
    /// This member is that of `BakedChunk`.
    std::vector<std::uint64_t> blocked_seeds;

    static auto stored_fields(auto& self) {
        return std::tie(self.sublevel, self.agent, self.recipe, self.file, self.bytes, self.hash, self.collision_file,
                        self.collision_bytes, self.collision_hash, self.triangles, self.blocked_voxels,
                        self.dropped_voxels, self.tiles, self.leaves, self.boxes, self.regions, self.layers,
                        self.blocked_seeds);
    }
};

inline std::string record_name(const ChunkRecord& record) {
    return cache_file_name(record.key, record_extension);
}

/// Returns nothing when the cache of the baked `folder` has no intact record of that name.
std::optional<ChunkRecord> read_record(const std::filesystem::path& folder, const std::string& name);

/// Returns all intact records, in the order of their names.
std::vector<ChunkRecord> read_records(const std::filesystem::path& folder);

/// Hashes the record's files. Returns which one is missing or damaged, or nothing when both are intact.
std::optional<std::string> fault_in_files(const std::filesystem::path& folder, const ChunkRecord& record);

}  // namespace nav::detail
