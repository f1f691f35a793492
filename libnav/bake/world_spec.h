#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/transform.h"
#include "nav/geometry.h"
#include "nav/profile.h"

// What to bake, as plain data that says nothing of where it was written down.

namespace nav::detail {

struct PlacedFile {
    /// As it is opened and as messages name it. It reaches no baked byte.
    std::filesystem::path file;
    /// From the file's space to the world's.
    Transform placement;
};

/// World units added to a volume at the low and at the high end of each axis.
struct Padding {
    Vec3 low;
    Vec3 high;

    [[nodiscard]] Bounds around(const Bounds& box) const { return {box.min - low, box.max + high}; }
};

struct SublevelSpec {
    std::string name;
    std::vector<PlacedFile> geometry;
    /// A sublevel with no volume only obstructs others.
    std::vector<Bounds> volumes;
    /// When set, the padded bounding box of `geometry` is one more volume.
    std::optional<Padding> fitted_volume;
};

/// The order of the sublevels changes no baked byte.
struct WorldSpec {
    std::vector<AgentProfile> agents;
    std::vector<SublevelSpec> sublevels;
};

/// Whether the file is a Moving AI `.3dmap`, by its extension.
bool is_voxel_map(const std::filesystem::path& file);

/// The only profile that a voxel map is baked for: voxel size 1 and nothing inflated.
AgentProfile voxel_map_agent();

/// One sublevel for each file, named after it. Its volume is `bounds`, or else its bounding box, with `padding`.
WorldSpec spec_of_levels(std::span<const std::filesystem::path> levels, const AgentProfile& agent,
                         const std::optional<Bounds>& bounds = {}, const Padding& padding = {});

/// The spec with voxel sizes filled in and sublevels sorted by name. Throws `Failure` on all that is wrong with it and
/// shows without reading a file.
WorldSpec checked(WorldSpec spec);

/// Why `volume` is of no use to `agent`, such as "is flat along y", or nothing when it holds a voxel.
std::optional<std::string> volume_problem(const Bounds& volume, const AgentProfile& agent);

}  // namespace nav::detail
