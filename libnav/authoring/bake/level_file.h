#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "authoring/bake/box_tree.h"
#include "authoring/bake/chunk_job.h"
#include "authoring/bake/file_scan.h"
#include "authoring/import/scene.h"
#include "authoring/import/voxel_map.h"

namespace nav::detail {

/// Up to `page_triangles` triangles that follow one another in a mesh, where one instance puts them.
struct PlacedPiece {
    const Mesh* mesh = nullptr;
    std::uint64_t mesh_digest = 0;
    std::size_t first = 0;
    std::size_t count = 0;
    Transform transform;  ///< From the mesh's space to the world's.
    std::uint32_t part = 0;
    /// Whether all of it is sure to be within one of the regions asked for.
    bool inside = false;
};

/// An imported mesh file or voxel map. Threads can share a constant one.
class LevelFile {
public:
    /// `project` is as for `import_scene`. Throws `Failure`.
    explicit LevelFile(const std::filesystem::path& file, const std::filesystem::path& project = {});

    [[nodiscard]] const FileScan& scan() const { return scan_; }
    /// Leaves `scan` empty: it can be larger than the geometry, and nothing else here needs it.
    FileScan take_scan() { return std::exchange(scan_, {}); }
    /// Exact, and with the area, so it may take a look at every placed triangle.
    [[nodiscard]] SceneMeasures measures() const { return voxel_map_ ? scan_.measures : measure(scene_); }
    /// Set for a voxel map.
    [[nodiscard]] const std::optional<VoxelMap>& voxel_map() const { return voxel_map_; }

    /// Visits, part by part, the pieces of the input's parts whose bounding boxes meet one of `regions`. Throws
    /// `Failure` when the parts are no longer those that the input was planned from.
    void for_each_piece(const ChunkInput& input, std::span<const Bounds> regions,
                        const std::function<void(const PlacedPiece&)>& visit) const;
    /// What `navquery explain` calls a part.
    [[nodiscard]] const std::string& source_name(std::uint32_t part) const { return source_names_[part]; }

private:
    struct MeshSummary {
        Bounds bounds;
        /// Of its pieces.
        std::vector<Bounds> pieces;
        /// Of one copy, in its own space.
        PartSize size;
    };

    void scan_scene();
    void scan_parts(std::span<const std::int32_t> owners);
    [[nodiscard]] std::uint64_t resident_bytes() const;

    /// Without its nodes.
    Scene scene_;
    FileScan scan_;
    std::vector<MeshSummary> meshes_;
    BoxTree instances_;
    std::vector<std::uint32_t> part_of_instance_;
    /// These two are by part.
    std::vector<std::uint64_t> digests_;
    std::vector<std::string> source_names_;
    std::optional<VoxelMap> voxel_map_;
};

/// The `digest` of an input that takes these parts.
std::uint64_t digest_of_parts(const FileScan& scan, std::span<const std::uint32_t> parts);

/// The factor by which a transform lengthens the axis that it lengthens most.
double stretch_of(const Transform& transform);

}  // namespace nav::detail
