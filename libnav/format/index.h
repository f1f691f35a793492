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
    std::string name;  ///< The name is relative to the world's folder, and never leads outside it.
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
    std::vector<std::uint32_t> agents;  ///< There is at least one.
    std::string load_set;               ///< Empty means all sublevels.
    std::string filter;                 ///< Empty means the default options.
    std::vector<std::uint32_t> pieces_off;
};

/// Forces a filter on the queries that start in it, while its sublevel is loaded.
struct FilterVolume {
    Bounds bounds;
    std::uint32_t sublevel = 0;
    std::uint32_t filter = 0;
};

struct IndexedPiece {
    std::string name;
    Bounds bounds;

    friend bool operator==(const IndexedPiece&, const IndexedPiece&) = default;
};

struct IndexedChunk {
    std::uint32_t sublevel = 0;
    std::uint32_t agent = 0;
    IndexedFile chunk;
    IndexedFile collision;  ///< This file's name is empty for a voxel map.
};

/// What a baked folder holds. Its parts refer to one another by position. Agents have their voxel size filled in.
struct Index {
    std::vector<AgentProfile> agents;
    std::vector<IndexedSublevel> sublevels;
    std::vector<IndexedChunk> chunks;
    std::vector<LoadSet> load_sets;
    std::vector<LevelCheck> checks;
    std::vector<Filter> filters;
    /// The first volume that holds a query's start applies.
    std::vector<FilterVolume> filter_volumes;
    Annotations annotations;
    /// Each entity has a sublevel, and its id is its position here plus 1.
    std::vector<Entity> entities;
    /// The unit and axes are only for showing the world. No query depends on them.
    Frame frame;
    /// The pieces are sorted by name.
    std::vector<IndexedPiece> pieces;
};

Bytes encode_index(const Index& index);

/// Validates the bytes of an index file. Throws `Failure`, starting with `name`.
Index decode_index(ByteView file, std::string_view name);

/// Reads and validates a bake's index. Throws `Failure`.
Index read_index(const FileSource& source);
inline Index read_index(const std::filesystem::path& folder) {
    return read_index(*folder_source(folder));
}

/// Returns the position of the agent called `name`, or of the only agent when the name is empty. Throws `Failure`,
/// listing the agents, when there is no such agent.
std::uint32_t find_agent(const Index& index, std::string_view name);

// For an unknown name, each of the functions below throws `Failure` and suggests a similar name.

/// Returns a position in `sublevels`.
std::uint32_t find_sublevel(const Index& index, std::string_view name);

const Filter& find_filter(const Index& index, std::string_view name);

/// Returns a position in `pieces`.
std::uint32_t find_piece(const Index& index, std::string_view name);

/// Returns a position in `links`.
std::size_t find_link(const Annotations& annotations, std::string_view name);

/// Returns the names of a load set's sublevels.
std::vector<std::string> load_set_members(const Index& index, std::string_view name);

}  // namespace nav::detail
