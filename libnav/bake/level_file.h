#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "bake/file_scan.h"
#include "chunk/triangle_sources.h"
#include "import/scene.h"
#include "import/voxel_map.h"

namespace nav::detail {

/// What one placed file gives to one chunk.
struct ChunkInput {
    std::size_t file = 0;  ///< Its number in the `LevelStore`.
    std::string name;      ///< As in `PlacedFile`.
    Transform placement;
    /// The parts that pass the collision filters and are within reach, as ascending positions in the file's scan.
    std::vector<std::uint32_t> parts;
    /// Of those parts' digests. An edit to the rest of the file leaves it as it is.
    std::uint64_t digest = 0;
};

/// An imported mesh file or voxel map. It never changes, so threads can share it.
class LevelFile {
public:
    /// `project` is as for `import_scene`. Throws `Failure`.
    explicit LevelFile(const std::filesystem::path& file, const std::filesystem::path& project = {});

    [[nodiscard]] const FileScan& scan() const { return scan_; }
    /// Set for a voxel map.
    [[nodiscard]] const std::optional<VoxelMap>& voxel_map() const { return voxel_map_; }
    /// About how much memory it holds.
    [[nodiscard]] std::size_t resident_bytes() const;

    /// Appends the placed triangles of the input's parts whose bounding boxes meet one of `regions`, and their sources.
    /// Throws `Failure` when the parts are no longer those that the input was planned from.
    void gather(const ChunkInput& input, std::span<const Bounds> regions, std::vector<Triangle>& triangles,
                TriangleSources& sources) const;

private:
    void scan_scene();

    Scene scene_;
    FileScan scan_;
    std::vector<Bounds> mesh_bounds_;
    std::vector<std::vector<std::uint32_t>> instances_of_parts_;
    std::optional<VoxelMap> voxel_map_;
};

/// The `digest` of an input that takes these parts.
std::uint64_t digest_of_parts(const FileScan& scan, std::span<const std::uint32_t> parts);

bool overlaps_any(const Bounds& box, std::span<const Bounds> regions);

}  // namespace nav::detail
