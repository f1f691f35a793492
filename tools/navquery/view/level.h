#pragma once

#include <string>
#include <vector>

#include "common/entities/entity_file.h"
#include "common/world/world_options.h"

// The level itself in the viewer: its geometry, cells and markers. tools/pages/viewer/level/ reads what this writes.

namespace nav::tools {

/// `--bounds`, `--up` and `--handedness`.
Options level_view_options();

/// How to show a world. The defaults show all of it, in the manifest's axes.
struct LevelChoices {
    /// Whether the world's other agents follow the source's.
    bool every_agent = true;
    std::vector<FileEntity> entities{};
    std::optional<Bounds> bounds{};
    /// "x", "y" or "z".
    std::optional<std::string> up{};
    /// "right" or "left".
    std::optional<std::string> handedness{};
};

/// Reads `level_view_options()`, `--agent` and `--entities`. Throws `Failure`.
LevelChoices read_level_choices(const Arguments& arguments);

/// Chooses the first agent and the first of each set of variants, unless `source` has chosen. Throws `Failure`.
WorldSource with_view_defaults(WorldSource source);

/// The agent of `source` and then, if chosen, the world's others. Throws `Failure`.
std::vector<std::string> viewed_agent_names(const WorldSource& source, const LevelChoices& choices);

struct LevelView {
    /// The page's data of the same names. Each of `variants` is like `level`, with other sublevels loaded.
    Json frame;
    Json level{};
    Json::Array variants{};
    /// Sentences that tell the user what the page lacks.
    std::vector<std::string> notes{};
    /// The `coarsened` field of `--json`: what was made coarser, or null.
    Json coarsened{};
    /// The sublevels that cannot be loaded together with those of `level`, and those of them that `variants` has.
    std::vector<std::string> left_out{};
    std::vector<std::string> switchable{};
};

/// Throws `Failure`.
LevelView view_level(const WorldSource& source, const LevelChoices& choices);

}  // namespace nav::tools
