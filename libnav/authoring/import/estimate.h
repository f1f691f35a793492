#pragma once

#include <filesystem>

namespace nav::detail {

/// Bytes of memory.
struct ImportEstimate {
    /// The most that reading and scanning the file takes at one time.
    double peak = 0;
    /// The part of that which its scan goes on holding.
    double scan = 0;
};

/// From the statements of an OBJ file or voxel map, or from what a glTF's JSON declares. It takes up to three times the
/// size of a glTF's JSON itself, so it goes by size alone when that would be more than `room`. It also goes by size,
/// and errs far on the high side, when that gives no more than `trifle`. What is wrong with a file is left for its
/// reader to say.
ImportEstimate estimate_import(const std::filesystem::path& file, double trifle, double room);

}  // namespace nav::detail
