#pragma once

#include <optional>
#include <string>
#include <vector>

#include "nav/file_source.h"
#include "nav/world.h"

namespace nav {

/// A unit of length and a choice of axes. The default is glTF's: metres, y up, right-handed.
struct Frame {
    static constexpr double metre = 1e6;

    /// The unit's length in micrometres. The usual units are whole numbers of those, so their ratios are exact.
    double unit = metre;
    bool z_up = false;
    bool left_handed = false;

    friend bool operator==(const Frame&, const Frame&) = default;
};

/// Everything that a bake offers, whether it is loaded or not. Each list is in the order of the bake.
struct WorldContents {
    struct Sublevel {
        std::string name{};
        /// Empty when the sublevel only obstructs others, or only holds entities.
        std::vector<Bounds> volumes{};
        /// The sublevels that cannot be loaded together with this one, such as other variants of the same place.
        std::vector<std::string> conflicts{};
    };

    struct LoadSet {
        std::string name{};
        std::vector<std::string> sublevels{};
    };

    /// A `[[check]]` of the manifest: two points that must, or must not, be joined by a path.
    struct Check {
        std::string name{};
        Vec3 from{};
        Vec3 to{};
        bool connect = true;
        /// The check ignores paths that are longer than this.
        std::optional<double> max_length{};
        /// The agents that the check applies to. There is at least one.
        std::vector<std::string> agents{};
        /// Empty means all sublevels.
        std::string load_set{};
        /// Empty means the default options.
        std::string filter{};
        /// The pieces that are off for the check.
        std::vector<std::string> pieces_off{};
    };

    /// Each has its voxel size filled in.
    std::vector<AgentProfile> agents{};
    std::vector<Sublevel> sublevels{};
    std::vector<LoadSet> load_sets{};
    /// The names that `Snapshot::filter` takes.
    std::vector<std::string> filters{};
    std::vector<Check> checks{};
    /// The baked entities, as they are when their sublevels load.
    std::vector<Entity> entities{};
    /// For drawing and exporting the world. No query depends on it.
    Frame frame{};
};

/// Reads a bake's index and no chunk, so that a program can choose what to open.
Result<WorldContents> read_contents(const FileSource& source);

/// The contents of the bake that a world was opened from, and the sublevels that `World::load_chunk` has added. It
/// copies them all, so keep the result.
[[nodiscard]] WorldContents contents_of(const Snapshot& world);

/// Returns a warning, for people, about each of a traveller's mediums, areas and abilities that the world does not
/// have. Queries accept such names, so this is how to find a typo.
[[nodiscard]] std::vector<std::string> unknown_name_warnings(const Traveller& traveller, const Snapshot& world);

}  // namespace nav
