#pragma once

#include <optional>
#include <vector>

#include "authoring/manifest/file_finder.h"
#include "authoring/manifest/placement.h"
#include "authoring/manifest/world_spec.h"

namespace nav::detail {

/// What `[world]` and `[import]` say.
struct WorldFrames {
    /// Without a `[world]` table, files are not converted.
    std::optional<Frame> world;
    Frame gltf;
    Frame obj;
};

/// Either table may be null.
WorldFrames read_world_frames(const TomlValue* world, const TomlValue* import);

class SublevelReader {
public:
    /// The arguments must outlive this object.
    SublevelReader(FileFinder& finder, const WorldFrames& frames, std::span<const AgentProfile> agents)
        : finder_(&finder), frames_(&frames), agents_(agents) {}

    /// Returns the sublevel of a `[[sublevel]]` table, or one for every file of its `each`, without their occluders.
    /// `folder` is the folder of the table's manifest. Throws `Failure`.
    std::vector<SublevelSpec> read(const TomlValue& table, const std::filesystem::path& folder);

private:
    FileFinder* finder_;
    const WorldFrames* frames_;
    std::span<const AgentProfile> agents_;
    /// About the size that the tables with `each` would have, written out for every file.
    std::uint64_t generated_bytes_ = 0;
};

}  // namespace nav::detail
