#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "core/bytes.h"
#include "nav/geometry.h"
#include "nav/profile.h"

namespace nav::detail {

constexpr std::string_view index_file_name = "world.navindex";

struct IndexedFile {
    std::string name;  ///< Relative to the world's folder, and never outside it.
    std::uint64_t bytes = 0;
    std::uint64_t hash = 0;  ///< `hash_bytes` of the whole file.
};

struct IndexedSublevel {
    std::string name;
    std::vector<Bounds> volumes;  ///< Empty when it only obstructs others; it then has no chunks.
};

struct IndexedChunk {
    std::uint32_t sublevel = 0;
    std::uint32_t agent = 0;
    IndexedFile chunk;
    IndexedFile collision;  ///< Its name is empty for a voxel map.
};

/// What a baked folder holds. Agents have their voxel size filled in.
struct Index {
    std::vector<AgentProfile> agents;
    std::vector<IndexedSublevel> sublevels;
    std::vector<IndexedChunk> chunks;
};

Bytes encode_index(const Index& index);

/// Validates the bytes of an index file. Throws `Failure`, starting with `name`.
Index decode_index(ByteView file, std::string_view name);

/// Reads and validates a folder's index. Throws `Failure`.
Index read_index(const std::filesystem::path& folder);

/// The position of the agent called `name`, or of the only agent when it is empty. Throws `Failure` with the choices.
std::uint32_t find_agent(const Index& index, std::string_view name);

}  // namespace nav::detail
