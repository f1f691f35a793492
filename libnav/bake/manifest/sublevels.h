#pragma once

#include <optional>
#include <vector>

#include "bake/manifest/file_finder.h"
#include "bake/manifest/placement.h"
#include "bake/world_spec.h"

namespace nav::detail {

/// What `[world]` and `[import]` say.
struct WorldFrames {
    /// Nothing is converted without it.
    std::optional<Frame> world;
    Frame gltf;
    Frame obj;
};

/// Either table may be null.
WorldFrames read_world_frames(const TomlValue* world, const TomlValue* import);

/// The sublevel of a `[[sublevel]]` table, or one for every file of its `each`, without their occluders. `folder` is
/// that of the table's manifest.
std::vector<SublevelSpec> read_sublevels(const TomlValue& table, const std::filesystem::path& folder,
                                         const FileFinder& finder, const WorldFrames& frames,
                                         std::span<const AgentProfile> agents);

}  // namespace nav::detail
