#pragma once

#include <filesystem>

namespace nav::detail {

/// The memory that importing a level file is expected to take, in bytes.
struct ImportEstimate {
    /// The most that reading and scanning the file takes at one time.
    double peak = 0;
    /// The part of the peak that the file's scan goes on holding.
    double scan = 0;
};

/// Estimates from the statements of an OBJ file or voxel map, or from what a glTF's JSON declares, without taking more
/// than `room` bytes itself. An estimate below `negligible` may be far too high, and one above `room` too low. A fault
/// in the file is left for its reader to report.
ImportEstimate estimate_import(const std::filesystem::path& file, double negligible, double room);

/// The arguments of `estimate_import`, with the file's size in bytes, for the estimate of each format.
struct EstimateRequest {
    std::filesystem::path file;
    double size = 0;
    double negligible = 0;
    double room = 0;
};

constexpr std::size_t estimate_block_bytes = std::size_t{64} << 10;
constexpr double scan_bytes_per_name = 400;

ImportEstimate estimate_obj(const EstimateRequest& request);
ImportEstimate estimate_gltf(const EstimateRequest& request);
ImportEstimate estimate_voxel_map(const EstimateRequest& request);

}  // namespace nav::detail
