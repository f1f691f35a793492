#pragma once

#include <span>
#include <vector>

#include "authoring/bake/file_scan.h"
#include "authoring/manifest/world_spec.h"
#include "format/index.h"

// Volumes, seeds and check points that come from named nodes.

namespace nav::detail {

/// One placement of a file, with what is known of the file.
struct ScannedPlacement {
    std::uint32_t sublevel = 0;  ///< Its position in the spec.
    std::size_t file = 0;        ///< Its number in the `LevelStore`.
    const PlacedFile* placed = nullptr;
    const FileScan* scan = nullptr;
};

/// The nodes that match, ascending, less those that only group others that do, as "Seeds" does "Seed.1".
std::vector<std::int32_t> marking_nodes(const FileScan& scan, const NamePatterns& patterns);

/// For each node, in the file's space: the box around its mesh or, when it has none, around the cube that editors
/// draw for an empty node.
std::vector<Bounds> marked_boxes(const FileScan& scan);

struct FoundNode {
    const ScannedPlacement* placement = nullptr;
    std::int32_t node = 0;
};

/// Those that `wanted.node` matches. Throws `Failure` when there is none.
std::vector<FoundNode> find_nodes(const WorldSpec& spec, const PointSpec& wanted,
                                  std::span<const ScannedPlacement> placements);

/// The point, or the origin of the only node that matches. Throws `Failure`.
Vec3 single_point(const WorldSpec& spec, const PointSpec& wanted, std::span<const ScannedPlacement> placements);

/// Appends what the file's markers give to its sublevel. Throws `Failure` on a volume that holds no voxel.
void add_marked(const WorldSpec& spec, const ScannedPlacement& placement, std::vector<Bounds>& volumes,
                std::vector<Vec3>& seeds);

/// The spec's checks with their nodes looked up, one for each pair of matches. `index` has the agents. Throws
/// `Failure`.
std::vector<LevelCheck> resolve_checks(const WorldSpec& spec, std::span<const ScannedPlacement> placements,
                                       const Index& index);

}  // namespace nav::detail
