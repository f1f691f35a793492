#pragma once

#include <span>
#include <vector>

#include "bake/file_scan.h"
#include "bake/world_spec.h"
#include "chunk/index.h"

// Volumes, seeds and check points that come from named nodes.

namespace nav::detail {

/// One placement of a file, with what is known of the file.
struct ScannedPlacement {
    std::uint32_t sublevel = 0;  ///< Its position in the spec.
    std::size_t file = 0;        ///< Its number in the `LevelStore`.
    const PlacedFile* placed = nullptr;
    const FileScan* scan = nullptr;
};

/// Appends what the file's markers give to its sublevel. Throws `Failure` on a volume that holds no voxel.
void add_marked(const WorldSpec& spec, const ScannedPlacement& placement, std::vector<Bounds>& volumes,
                std::vector<Vec3>& seeds);

/// The spec's checks with their nodes looked up, one for each pair of matches. `index` has the agents. Throws
/// `Failure`.
std::vector<LevelCheck> resolve_checks(const WorldSpec& spec, std::span<const ScannedPlacement> placements,
                                       const Index& index);

}  // namespace nav::detail
