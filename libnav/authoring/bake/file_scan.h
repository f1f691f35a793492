#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "authoring/import/scene.h"
#include "base/bytes.h"

namespace nav::detail {

/// One of the places where `EXT_mesh_gpu_instancing` puts a node's mesh, in the file's space.
struct ScannedCopy {
    Vec3 origin;
    Bounds bounds;

    friend bool operator==(const ScannedCopy&, const ScannedCopy&) = default;
};

/// A glTF node that has a name. What hangs from a node without one belongs to the nearest named node above it.
struct ScannedNode {
    std::string name;
    std::int32_t parent = -1;  ///< An earlier node, or -1.
    Transform transform;       ///< From the node's space to the file's.
    std::string extras;        ///< As JSON, or empty.
    bool instanced = false;
    /// Only with `extras`, so that a forest does not swell the scan.
    std::vector<ScannedCopy> copies;

    friend bool operator==(const ScannedNode&, const ScannedNode&) = default;
};

/// How much there is of a part, for estimates.
struct PartSize {
    std::uint64_t mesh = 0;       ///< A hash of its mesh.
    std::uint64_t triangles = 0;  ///< Of one copy.
    std::uint64_t copies = 0;
    std::uint64_t voxels = 0;  ///< Of a voxel map.
    /// Roughly, over all its triangles in the file's space: their shadows along the axes, and their boxes' sides.
    double area = 0;
    double edges = 0;

    friend bool operator==(const PartSize&, const PartSize&) = default;
};

/// Triangles that share all their names, so that a filter takes or leaves them together.
struct ScannedPart {
    std::int32_t node = -1;
    std::string object;
    std::vector<std::string> groups;
    std::string material;
    Bounds bounds;  ///< In the file's space.
    /// A hash of all that the part can give to a chunk: its triangles, and their source's name.
    std::uint64_t digest = 0;
    PartSize size;

    friend bool operator==(const ScannedPart&, const ScannedPart&) = default;
};

/// All that planning knows of a file. It follows from the contents of the file and its companions alone, except that
/// warnings start with the file's path.
struct FileScan {
    /// In the file's space, and without the area. A voxel map has no triangles, its grid as its bounds, and one part.
    SceneMeasures measures;
    std::vector<std::filesystem::path> companions;
    std::vector<std::string> warnings;
    std::vector<ScannedNode> nodes;
    std::vector<ScannedPart> parts;
    /// About how much memory the imported file holds, without this.
    std::uint64_t resident_bytes = 0;
};

/// For a cache: the bytes have a checksum, and are no lasting format.
Bytes encode_scan(const FileScan& scan);

/// Nothing when the bytes are damaged or of another layout.
std::optional<FileScan> decode_scan(ByteView bytes);

}  // namespace nav::detail
