#pragma once

#include <span>
#include <vector>

#include "authoring/bake/scan/file_scan.h"
#include "authoring/manifest/world_spec.h"
#include "format/index.h"

// Volumes, seeds and check points that come from named nodes.

namespace nav::detail {

/// One placement of a file, with what is known of the file.
struct ScannedPlacement {
    std::uint32_t sublevel = 0;  ///< The sublevel's position in the spec.
    std::size_t file = 0;        ///< The file's number in the `LevelStore`.
    const PlacedFile* placed = nullptr;
    const FileScan* scan = nullptr;
};

/// Returns the nodes that match, ascending. It omits a node that only groups other matches, as "Seeds" groups "Seed.1".
std::vector<std::int32_t> marker_nodes(const FileScan& scan, const NamePatterns& patterns);

/// Returns a box for each node, in the file's space. It encloses the node's collision shapes if the world uses
/// colliders, or else its mesh, or else the cube that editors draw for an empty node.
std::vector<Bounds> marker_boxes(const FileScan& scan, const WorldSpec& spec);

struct FoundNode {
    const ScannedPlacement* placement = nullptr;
    std::int32_t node = 0;
};

/// Returns the nodes that `wanted.node` matches. Throws `Failure` when there is none.
std::vector<FoundNode> find_nodes(const WorldSpec& spec, const PointSpec& wanted,
                                  std::span<const ScannedPlacement> placements);

/// Returns the given point, or the origin of the only node that matches. Throws `Failure`.
Vec3 single_point(const WorldSpec& spec, const PointSpec& wanted, std::span<const ScannedPlacement> placements);

/// Appends the volumes and seeds that the file's markers give. Throws `Failure` on a volume that holds no voxel.
void add_marker_volumes_and_seeds(const WorldSpec& spec, const ScannedPlacement& placement,
                                  std::vector<Bounds>& volumes, std::vector<Vec3>& seeds);

/// Looks up the nodes of the spec's checks, and returns one check for each pair of matches. `index` must have its
/// agents. Throws `Failure`.
std::vector<LevelCheck> resolve_checks(const WorldSpec& spec, std::span<const ScannedPlacement> placements,
                                       const Index& index);

}  // namespace nav::detail
