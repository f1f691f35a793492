#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "base/bytes.h"
#include "format/path_settings.h"
#include "nav/contents.h"
#include "nav/edit.h"
#include "nav/geometry.h"
#include "nav/profile.h"
#include "platform/paths.h"

namespace nav::detail {

constexpr std::string_view index_file_name = "world.navindex";

inline std::filesystem::path index_file(const std::filesystem::path& folder) {
    return file_in(folder, index_file_name);
}

struct IndexedFile {
    std::string name;  ///< Relative to the world's folder, and never outside it.
    std::uint64_t bytes = 0;
    std::uint64_t hash = 0;  ///< `hash_bytes` of the whole file.
};

struct IndexedSublevel {
    std::string name;
    std::vector<Bounds> volumes;  ///< Empty when it only obstructs others; it then has no chunks.
    /// The sublevels that it was baked without, although their geometry is near it. None may be loaded with it.
    std::vector<std::uint32_t> incompatible;
};

/// Sublevels that a game has loaded at the same time.
struct LoadSet {
    std::string name;
    std::vector<std::uint32_t> sublevels;
};

/// Two points that must, or must not, be joined.
struct LevelCheck {
    std::string name;
    Vec3 from;
    Vec3 to;
    bool connect = true;
    /// Only paths up to this length count.
    std::optional<double> max_length;
    std::vector<std::uint32_t> agents;  ///< At least one.
    std::string load_set;               ///< Empty means all sublevels.
    std::string filter;                 ///< Empty means the default options.
};

/// Forces a filter on the queries that start in it, while its sublevel is loaded.
struct FilterVolume {
    Bounds bounds;
    std::uint32_t sublevel = 0;
    std::uint32_t filter = 0;
};

struct IndexedChunk {
    std::uint32_t sublevel = 0;
    std::uint32_t agent = 0;
    IndexedFile chunk;
    IndexedFile collision;  ///< Its name is empty for a voxel map.
};

/// What a baked folder holds. Its parts refer to one another by position. Agents have their voxel size filled in.
struct Index {
    std::vector<AgentProfile> agents;
    std::vector<IndexedSublevel> sublevels;
    std::vector<IndexedChunk> chunks;
    std::vector<LoadSet> load_sets;
    std::vector<LevelCheck> checks;
    std::vector<Filter> filters;
    /// The first that holds a start counts.
    std::vector<FilterVolume> filter_volumes;
    Annotations annotations;
    /// Each has a sublevel, and its position plus 1 as its id.
    std::vector<Entity> entities;
    /// For showing the world. No query depends on it.
    Frame frame;
};

Bytes encode_index(const Index& index);

/// Validates the bytes of an index file. Throws `Failure`, starting with `name`.
Index decode_index(ByteView file, std::string_view name);

/// Reads and validates a bake's index. Throws `Failure`.
Index read_index(const FileSource& source);
inline Index read_index(const std::filesystem::path& folder) {
    return read_index(*folder_source(folder));
}

/// The position of the agent called `name`, or of the only agent when it is empty. Throws `Failure` with the choices.
std::uint32_t find_agent(const Index& index, std::string_view name);

/// The position of the sublevel called `name`. Throws `Failure` with a suggestion.
std::uint32_t find_sublevel(const Index& index, std::string_view name);

/// Throws `Failure` with a suggestion.
const Filter& find_filter(const Index& index, std::string_view name);

/// The position of the link called `name`. Throws `Failure` with a suggestion.
std::size_t find_link(const Index& index, std::string_view name);

/// The names of a load set's sublevels. Throws `Failure` with a suggestion.
std::vector<std::string> load_set_members(const Index& index, std::string_view name);

}  // namespace nav::detail
