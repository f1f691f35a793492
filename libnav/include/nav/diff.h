// What changed between two bakes of a world. It reads only baked files. Positions are in world units. Any number of
// threads may call at once. A later release may add members at the end.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "nav/explain.h"
#include "nav/file_source.h"

namespace nav {

/// A connected piece of space that is free in only one of the bakes.
struct SpaceChange {
    std::string agent{};
    Bounds bounds{};
    std::uint64_t voxels = 0;
    /// Why the space is not free in the other bake, judged by a sample of its voxels. Distances are from the middle of
    /// `bounds`. A collidable entity is a blocker with no file, whose node is the entity's name.
    Blockage blockage{};
    /// Disjoint boxes that fill the piece.
    std::vector<Bounds> boxes{};
};

/// Two places that are joined in only one of the bakes. The inside of a new solid object is no such place, and nor is a
/// crevice beside one, unless it holds an entity, a link's end or a check's point.
struct ConnectionChange {
    std::string agent{};
    /// Both points are free in the bake that joins them. They are in the other too, unless it dropped `to` as unseeded.
    Vec3 from{};
    Vec3 to{};
    /// What keeps them apart. The list is empty when a link, a medium or a volume has changed instead.
    std::vector<Blocker> blockers{};
    /// The name of the link that joins them, if one does.
    std::string link{};
    /// For a walker, the limit that the way between them is beyond, where one was found.
    std::optional<Blockage> blockage{};
};

/// One thing in the old bake and in the new. It is unset in the bake that lacks it.
template <class Thing>
struct Changed {
    std::optional<Thing> before{};
    std::optional<Thing> after{};
};

/// A sublevel's files, for all agents that were compared.
struct SublevelFiles {
    std::string name{};
    std::uint64_t chunk_bytes = 0;
    std::uint64_t collision_bytes = 0;
};

struct BakeDiff {
    /// The largest piece comes first.
    std::vector<SpaceChange> closed{};
    std::vector<SpaceChange> opened{};
    std::vector<ConnectionChange> lost{};
    std::vector<ConnectionChange> gained{};
    /// Sublevels and links are matched by name, and entities by their sublevel and their property "name".
    std::vector<Changed<SublevelFiles>> sublevels{};
    std::vector<Changed<Entity>> entities{};
    std::vector<Changed<Link>> links{};
    /// What else differs, for people: "modifiers", "medium rules", "filters", "checks", "load sets", "pieces",
    /// "frame", "walking limits" or "drops and jumps".
    std::vector<std::string> others{};
    /// Space changed where a bake has no collision files. The inside of a new object then counts as lost, and a room
    /// that was dropped as unseeded does not.
    bool lacks_collision = false;

    /// Two places cannot be joined differently unless one of these lists has an entry.
    [[nodiscard]] bool same() const {
        return closed.empty() && opened.empty() && sublevels.empty() && entities.empty() && links.empty() &&
               others.empty();
    }
};

struct DiffOptions {
    /// Empty means all agents, which must then be the same in both bakes.
    std::string agent{};
    /// Compares only this load set's sublevels. Empty means all, with each variant of a place in turn.
    std::string load_set{};
};

/// Reads the chunks that differ and those beside them, and all others only if a connection may have changed. It fails
/// with `ErrorCode::incompatible` when the bakes have different agents or voxel sizes. A walker's limits may differ.
Result<BakeDiff> diff_bakes(const std::shared_ptr<const FileSource>& before,
                            const std::shared_ptr<const FileSource>& after, const DiffOptions& options = {});

}  // namespace nav
