#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "authoring/manifest/name_pattern.h"
#include "format/path_settings.h"
#include "geometry/transform.h"
#include "nav/contents.h"
#include "nav/edit.h"
#include "nav/geometry.h"
#include "nav/profile.h"
#include "nav/travel.h"

// What to bake, as plain data that says nothing of where it was written down.

namespace nav::detail {

struct PlacedFile {
    /// As it is opened. It reaches no baked byte.
    std::filesystem::path file;
    /// From the file's space to the world's.
    Transform placement;
    /// For keys, triangle sources and reports: relative to the project, and the same wherever that is checked out.
    /// Empty means the file's name alone.
    std::string name;
};

/// World units added to a volume at the low and at the high end of each axis.
struct Padding {
    Vec3 low;
    Vec3 high;

    [[nodiscard]] Bounds around(const Bounds& box) const { return {box.min - low, box.max + high}; }
};

/// A filter for the queries that start in a volume.
struct ForcedFilter {
    std::string filter;
    /// Unset means the sublevel's fitted volume.
    std::optional<Bounds> volume;
};

struct SublevelSpec {
    std::string name;
    std::vector<PlacedFile> geometry;
    /// A sublevel with no volume only obstructs others.
    std::vector<Bounds> volumes;
    /// When set, the padded bounding box of `geometry`, less markers and what the world excludes, is one more volume.
    std::optional<Padding> fitted_volume;
    std::vector<Vec3> seeds;
    /// When set, the only other sublevels that it is baked against.
    std::optional<std::vector<std::string>> occluders;
    /// Where it was written, such as "world.toml:12", to start a message with. May be empty.
    std::string origin;
    std::vector<ForcedFilter> forced_filters;
    /// Without their sublevel and id.
    std::vector<Entity> entities;
};

/// Passes a part that matches `include`, unless that is empty, and does not match `exclude`.
struct CollisionFilter {
    NamePatterns include;
    NamePatterns exclude;
};

/// Nodes that mark a place. Their own meshes obstruct nothing.
struct Markers {
    NamePatterns volumes;
    NamePatterns seeds;
    NamePatterns points;
    NamePatterns entities;
    /// Entities whose boxes are obstacles.
    NamePatterns collidables;

    [[nodiscard]] std::vector<const NamePatterns*> all() const {
        return {&volumes, &seeds, &points, &entities, &collidables};
    }
};

struct LoadSetSpec {
    std::string name;
    std::vector<std::string> sublevels;
    std::string origin;
};

/// The point `at` or, when `node` is not empty, the nodes that it matches.
struct PointSpec {
    Vec3 at;
    std::string node;
    std::string sublevel;  ///< Where to look for the node. Empty means everywhere.
    std::string origin;
};

/// Becomes one `LevelCheck` for each pair of ends.
struct CheckSpec {
    std::string name;
    PointSpec from;
    PointSpec to;
    bool connect = true;
    std::optional<double> max_length;
    std::vector<std::string> agents;  ///< Empty means all.
    std::string load_set;
    std::string filter;
};

/// One modifier or, when `nodes` has a pattern, one for the box of each node that it matches.
struct ModifierSpec {
    Modifier modifier;
    PointSpec nodes;
    Padding padding;
    std::string origin;
};

struct LinkSpec {
    /// Without its ends.
    Link link;
    PointSpec from;
    PointSpec to;
    std::string origin;
};

/// The order of the sublevels changes no baked byte. Whoever fills it in makes sure that names refer to something.
struct WorldSpec {
    std::vector<AgentProfile> agents;
    std::vector<SublevelSpec> sublevels;
    /// The manifest's folder, for `import_scene`. Empty without a manifest.
    std::filesystem::path project;
    /// A part obstructs an agent when it passes both the world's filter and the agent's, which is found by name.
    CollisionFilter collision;
    std::map<std::string, CollisionFilter> agent_collision;
    Markers markers;
    std::vector<LoadSetSpec> load_sets;
    std::vector<CheckSpec> checks;
    std::vector<Filter> filters;
    std::vector<ModifierSpec> modifiers;
    std::vector<LinkSpec> links;
    std::vector<MediumRule> rules;
    /// Only recorded: placements already convert to it.
    Frame frame;
};

/// Whether the file is a Moving AI `.3dmap`, by its extension.
bool is_voxel_map(const std::filesystem::path& file);

/// The only profile that a voxel map is baked for: voxel size 1 and nothing inflated.
AgentProfile voxel_map_agent();

/// One sublevel for each file, named after it. Its volume is `bounds`, or else its bounding box, with `padding`.
WorldSpec spec_of_levels(std::span<const std::filesystem::path> levels, const AgentProfile& agent,
                         const std::optional<Bounds>& bounds = {}, const Padding& padding = {});

/// The spec with voxel sizes and files' names filled in and sublevels sorted by name. Throws `Failure` on all that is
/// wrong with it and shows without reading a file.
WorldSpec checked(WorldSpec spec);

/// Why `volume` is of no use to `agent`, such as "is flat along y", or nothing when it holds a voxel.
std::optional<std::string> volume_problem(const Bounds& volume, const AgentProfile& agent);

}  // namespace nav::detail
