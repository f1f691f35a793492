#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "authoring/bake/plan/chunk_job.h"
#include "authoring/bake/scan/file_scan.h"
#include "authoring/import/scene.h"
#include "authoring/import/voxel_map.h"
#include "geometry/box_tree.h"

namespace nav::detail {

/// Up to `page_triangles` consecutive triangles of a mesh, as one instance places them.
struct PlacedPage {
    const Mesh* mesh = nullptr;
    std::uint64_t mesh_digest = 0;
    std::size_t first = 0;
    std::size_t count = 0;
    Transform transform;  ///< Maps the mesh's space to the world's.
    std::uint32_t part = 0;
    /// Whether the whole page is sure to be inside one of the reach boxes.
    bool inside = false;
};

/// An imported mesh file or voxel map. Threads can share a constant one.
class LevelFile {
public:
    /// `project` and `workers` are as for `import_scene`. Throws `Failure`.
    explicit LevelFile(const std::filesystem::path& file, const std::filesystem::path& project = {},
                       Workers* workers = nullptr);

    [[nodiscard]] const FileScan& scan() const { return scan_; }
    /// Moves the scan out. It can be larger than the geometry, and `for_each_page` does not need it.
    FileScan take_scan() { return std::exchange(scan_, {}); }
    /// Returns exact measures, with the area, which may take a pass over every placed triangle.
    [[nodiscard]] SceneMeasures measures() const { return voxel_map_ ? scan_.measures : measure(scene_); }
    /// Returns nothing unless the file is a voxel map.
    [[nodiscard]] const std::optional<VoxelMap>& voxel_map() const { return voxel_map_; }

    /// Visits, part by part, the pages of the input's parts whose bounding boxes meet one of `reach_boxes`. Throws
    /// `Failure` when the parts differ from those that the input was planned from.
    void for_each_page(const ChunkInput& input, std::span<const Bounds> reach_boxes,
                       const std::function<void(const PlacedPage&)>& visit) const;
    /// Returns the name by which explanations refer to a part.
    [[nodiscard]] const std::string& source_name(std::uint32_t part) const { return source_names_[part]; }

private:
    struct MeshSummary {
        Bounds bounds;
        /// The bounds of each page.
        std::vector<Bounds> pages;
        /// The size of one copy, in the mesh's own space.
        PartSize size;
    };

    void scan_scene();
    void scan_parts(std::span<const std::int32_t> owners);
    [[nodiscard]] std::uint64_t resident_bytes() const;

    /// The scene's nodes are dropped once they have been scanned.
    Scene scene_;
    FileScan scan_;
    std::vector<MeshSummary> meshes_;
    BoxTree instances_;
    std::vector<std::uint32_t> part_of_instance_;
    /// These two vectors have one entry for each part.
    std::vector<std::uint64_t> digests_;
    std::vector<std::string> source_names_;
    std::optional<VoxelMap> voxel_map_;
};

/// Returns the `ChunkInput::digest` of an input that takes these parts.
std::uint64_t digest_of_parts(const FileScan& scan, std::span<const std::uint32_t> parts);

/// Returns the largest factor by which a transform lengthens an axis.
double stretch_of(const Transform& transform);

}  // namespace nav::detail
