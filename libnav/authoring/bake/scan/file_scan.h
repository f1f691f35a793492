#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "authoring/import/scene.h"
#include "base/bytes.h"

namespace nav::detail {

/// One of the places where `EXT_mesh_gpu_instancing` puts a node's mesh, in the file's space.
struct ScannedCopy {
    Vec3 origin;
    Bounds bounds;
};

/// A glTF node that has a name. The meshes and children of an unnamed node belong to its nearest named ancestor.
struct ScannedNode {
    std::string name;
    std::int32_t parent = -1;  ///< An earlier node, or -1.
    Transform transform;       ///< Maps the node's space to the file's.
    std::string extras;        ///< The node's `extras` as JSON, or empty.
    bool instanced = false;
    /// Copies are listed only for a node with `extras`, so that a forest does not swell the scan.
    std::vector<ScannedCopy> copies;

    static auto stored_fields(auto& self) {
        return std::tie(self.name, self.parent, self.transform, self.extras, self.instanced, self.copies);
    }
};

/// The size of a part, for memory estimates.
struct PartSize {
    std::uint64_t mesh = 0;       ///< A hash of the part's mesh.
    std::uint64_t triangles = 0;  ///< The triangles of one copy.
    std::uint64_t copies = 0;
    std::uint64_t voxels = 0;  ///< The voxels that a voxel map lists.
    /// These are rough sums over all placed triangles, in the file's space. `area` sums their projections along the
    /// axes, and `edges` sums the sides of their bounding boxes.
    double area = 0;
    double edges = 0;
};

/// Triangles that share all their names, so that a collision rule takes or leaves them together.
struct ScannedPart {
    std::int32_t node = -1;
    std::string object;
    std::vector<std::string> groups;
    std::string material;
    Bounds bounds;  ///< The bounds are in the file's space.
    /// A hash of all that the part can give to a chunk: its triangles, and their source's name.
    std::uint64_t digest = 0;
    PartSize size;

    static auto stored_fields(auto& self) {
        return std::tie(self.node, self.object, self.groups, self.material, self.bounds, self.digest, self.size);
    }
};

/// All that planning knows of a file. It depends only on the contents of the file and of its companions, such as a
/// glTF's buffers, except that warnings start with the file's path.
struct FileScan {
    /// The measures are in the file's space and lack the area. A voxel map has no triangles, and its grid as its
    /// bounds.
    SceneMeasures measures;
    std::vector<std::filesystem::path> companions;
    std::vector<std::string> warnings;
    std::vector<ScannedNode> nodes;
    std::vector<ScannedPart> parts;
    /// About how much memory the imported file holds, not counting this scan.
    std::uint64_t resident_bytes = 0;

    static auto stored_fields(auto& self) {
        return std::tie(self.measures, self.companions, self.warnings, self.nodes, self.parts, self.resident_bytes);
    }
};

/// Encodes a scan, with a checksum, for the cache. The layout may change in any release.
Bytes encode_scan(const FileScan& scan);

/// Returns nothing when the bytes are damaged or have another layout.
std::optional<FileScan> decode_scan(ByteView bytes);

}  // namespace nav::detail
