#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

#include "geometry/lattice.h"

namespace nav::detail {

/// A Moving AI `.3dmap`: a grid from the origin up to `size`.
struct VoxelMap {
    Voxel size{};
    /// The blocked voxels or, if the map is reversed, the free ones. All are inside the grid, and some may repeat.
    std::vector<Voxel> listed;
    bool reversed = false;

    /// Returns the box that is blocked wherever no voxel is listed.
    [[nodiscard]] VoxelBox solid() const { return reversed ? VoxelBox{{}, size} : VoxelBox{}; }
};

/// Reads a `.3dmap` file. Throws `Failure`.
VoxelMap import_voxel_map(const std::filesystem::path& file);

/// Reads the bytes of a `.3dmap` file. Throws `Failure`, naming `source` and the line.
VoxelMap parse_voxel_map(std::string_view bytes, std::string_view source);

}  // namespace nav::detail
