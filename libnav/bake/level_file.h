#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "import/scene.h"
#include "import/voxel_map.h"

namespace nav::detail {

/// All that planning knows of a file. It is small, and follows from the contents of the file and its companions alone.
struct FileScan {
    /// In the file's space. A voxel map has no triangles, and its grid as its bounds.
    SceneMeasures measures;
    std::vector<std::filesystem::path> companions;
    std::vector<std::string> warnings;
};

/// An imported mesh file or voxel map. It never changes, so threads can share it.
class LevelFile {
public:
    /// Throws `Failure`.
    explicit LevelFile(const std::filesystem::path& file);

    [[nodiscard]] FileScan scan() const;
    /// Set for a voxel map.
    [[nodiscard]] const std::optional<VoxelMap>& voxel_map() const { return voxel_map_; }
    /// About how much memory it holds.
    [[nodiscard]] std::size_t resident_bytes() const;

    /// Appends, in the file's order, the placed triangles whose bounding boxes meet one of `regions`.
    void gather(const Transform& placement, std::span<const Bounds> regions, std::vector<Triangle>& triangles) const;

private:
    Scene scene_;
    std::vector<Bounds> mesh_bounds_;
    std::optional<VoxelMap> voxel_map_;
};

/// The box around `box` once it is moved. An empty one stays empty.
Bounds placed_bounds(const Bounds& box, const Transform& placement);

bool overlaps_any(const Bounds& box, std::span<const Bounds> regions);

}  // namespace nav::detail
