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
    bool is_body = false;
    /// Copies are listed only for a node with `extras`, so that a forest does not swell the scan.
    std::vector<ScannedCopy> copies;

    static auto stored_fields(auto& self) {
        return std::tie(self.name, self.parent, self.transform, self.extras, self.instanced, self.is_body, self.copies);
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
    MeshRole role = MeshRole::drawn;
    bool inherits_material = false;

    static auto stored_fields(auto& self) {
        return std::tie(self.node, self.object, self.groups, self.material, self.bounds, self.digest, self.size,
                        self.role, self.inherits_material);
    }
};

/// All that planning knows of a file. It depends only on the contents of the file and of its companions, such as a
/// glTF's buffers, except that warnings start with the file's path.
struct FileScan {
    /// The measures are in the file's space and lack the area. The triangles are the drawn ones, and the bounds hold
    /// every part. A voxel map has no triangles, and its grid as its bounds.
    SceneMeasures measures;
    std::vector<std::filesystem::path> companions;
    std::vector<std::string> warnings;
    std::string collider_fault;
    std::vector<ScannedNode> nodes;
    std::vector<ScannedPart> parts;
    /// About how much memory the imported file holds, not counting this scan.
    std::uint64_t resident_bytes = 0;

    static auto stored_fields(auto& self) {
        return std::tie(self.measures, self.companions, self.warnings, self.collider_fault, self.nodes, self.parts,
                        self.resident_bytes);
    }
};

/// Returns the nodes that a part belongs to, the nearest first. A drawn mesh has only its own. A collision shape also
/// belongs to the nodes up to its body, and to those above for as long as the editor has chosen the name.
std::vector<std::int32_t> holders_of(const FileScan& scan, const ScannedPart& part);

/// Returns the name by which messages refer to a part. It may be empty.
std::string source_name_of(const FileScan& scan, const ScannedPart& part);

/// Encodes a scan, with a checksum, for the cache. The layout may change in any release.
Bytes encode_scan(const FileScan& scan);

/// Returns nothing when the bytes are damaged or have another layout.
std::optional<FileScan> decode_scan(ByteView bytes);

}  // namespace nav::detail
