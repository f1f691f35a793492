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
#include "nav/bake_world.h"
#include "nav/contents.h"
#include "nav/edit.h"
#include "nav/geometry.h"
#include "nav/profile.h"
#include "nav/travel.h"

// A description of the world to bake, as plain data. It comes from a manifest or from a list of level files.

namespace nav::detail {

struct PlacedFile {
    /// The path by which the file is opened. No baked byte depends on it.
    std::filesystem::path file;
    /// Maps the file's space to the world's.
    Transform placement;
    /// The name in cache keys, triangle sources and reports. It is relative to the project, so it is the same in every
    /// checkout. Empty means the last component of `file`.
    std::string name;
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
    /// When set, the sublevel is baked against these other sublevels only.
    std::optional<std::vector<std::string>> occluders;
    /// Where the sublevel was written, such as "world.toml:12". It is empty without a manifest.
    std::string origin;
    std::vector<ForcedFilter> forced_filters;
    /// Planning fills in each entity's sublevel and id.
    std::vector<Entity> entities;
};

/// A part passes the rule if it matches `include`, or that is empty, and does not match `exclude`.
struct CollisionRule {
    NamePatterns include;
    NamePatterns exclude;
};

/// Patterns for the nodes that stand for a place. The meshes of those nodes obstruct nothing.
struct Markers {
    NamePatterns volumes;
    NamePatterns seeds;
    NamePatterns points;
    NamePatterns entities;
    /// These nodes become entities whose boxes are obstacles.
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
    /// Planning fills in the link's ends.
    Link link;
    PointSpec from;
    PointSpec to;
    std::string origin;
};

/// The order of the sublevels changes no baked byte. Whoever fills in a spec makes sure that its names refer to
/// something.
struct WorldSpec {
    std::vector<AgentProfile> agents;
    std::vector<SublevelSpec> sublevels;
    /// The manifest's folder, for `import_scene`. It is empty without a manifest.
    std::filesystem::path project;
    /// A part obstructs an agent when it passes both the world's rule and the rule under the agent's name.
    CollisionRule collision;
    std::map<std::string, CollisionRule> agent_collision;
    /// Unset means `meshes`, with a warning for each file whose colliders go unused.
    std::optional<CollisionSource> collision_source;
    CollisionNaming collision_naming = CollisionNaming::none;
    Markers markers;
    std::vector<LoadSetSpec> load_sets;
    std::vector<CheckSpec> checks;
    std::vector<Filter> filters;
    std::vector<ModifierSpec> modifiers;
    std::vector<LinkSpec> links;
    std::vector<MediumRule> rules;
    /// The frame is only recorded in the index, because the placements already convert to it.
    Frame frame;

    [[nodiscard]] bool uses_colliders() const {
        return collision_source.value_or(CollisionSource::meshes) != CollisionSource::meshes;
    }

    [[nodiscard]] CollisionRule collision_of(const AgentProfile& agent) const {
        const auto found = agent_collision.find(agent.name);
        return found == agent_collision.end() ? CollisionRule{} : found->second;
    }
};

/// Returns one sublevel for each file, named after it. Its volume is `bounds`, or else its bounding box, with
/// `padding`.
WorldSpec spec_of_levels(std::span<const std::filesystem::path> levels, const AgentProfile& agent,
                         const std::optional<Bounds>& bounds = {}, const Padding& padding = {});

/// Returns the spec with voxel sizes and file names filled in, and with sublevels sorted by name. Throws `Failure` on
/// any fault that shows without reading a file.
WorldSpec checked(WorldSpec spec);

/// Returns why `volume` is of no use to `agent`, such as "is flat along y", or nothing when it holds a voxel.
std::optional<std::string> volume_problem(const Bounds& volume, const AgentProfile& agent);

}  // namespace nav::detail
