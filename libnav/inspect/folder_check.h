#pragma once

#include <cstdint>
#include <filesystem>

namespace nav::detail {

/// What was read.
struct FolderCheck {
    std::uint64_t chunk_files = 0;
    std::uint64_t chunk_bytes = 0;
    std::uint64_t collision_files = 0;
    std::uint64_t collision_bytes = 0;
};

/// Reads all of a baked folder, one chunk at a time: every agent's, and every page of their collision files. Throws
/// `Failure` at the first file that is missing, damaged or not the one that the index names.
FolderCheck check_folder(const std::filesystem::path& folder, bool with_collision);

}  // namespace nav::detail
