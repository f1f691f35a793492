#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "nav/world.h"

// What a debug view draws: blocked and free space, collision triangles and obstacles. All positions are in world units.
// Any number of threads may call at once. Visitors run on the calling thread and must not throw; what they are given is
// valid only during the call. A later release may divide the same space into other boxes and regions.

namespace nav {

enum class SpaceKind : std::uint8_t {
    blocked,       ///< The octree nodes of the chosen layer that hold a blocked voxel.
    free,          ///< The rest of the volumes.
    search_boxes,  ///< Free space, as the boxes that the default finder searches. The layer does not apply.
    ground,        ///< The part of free space in which a walker's feet may be: a band around each floor.
};

/// Chooses a part of a world's space.
struct SpaceOptions {
    static constexpr int max_layer = 16;

    SpaceKind kind = SpaceKind::blocked;
    /// A node of this layer has 2^layer voxels a side. A coarser layer makes blocked space thicker, never thinner.
    int layer = 0;
    /// Keeps to the voxels whose centres lie in this box. Search boxes that reach into it are given whole.
    std::optional<Bounds> within{};
    /// Keeps to the volumes of this loaded sublevel; empty means all. Shared space belongs to the first by name.
    std::string sublevel{};
};

/// A box of voxels. The numbers are those that `locate` gives, and only `layer` applies to blocked space.
struct SpaceBox {
    Bounds bounds{};
    /// The layer of the octree nodes that the box is made of: in free space, the largest free ones. 0 for a search box.
    int layer = 0;
    std::uint32_t region = 0;
    std::uint32_t component = 0;
    /// An index into `CellView::areas`.
    std::uint32_t area = 0;
};

/// A rectangle of a surface. Seen from outside, its corners run anticlockwise.
struct SpaceFace {
    std::array<Vec3, 4> corners{};
    std::uint32_t material = 0;
};

/// The combined effect of the modifiers over a part of free space.
struct SpaceArea {
    std::string medium{};
    std::vector<std::string> names{};
    double cost_multiplier = 1;
    /// All of the above for a legend, such as "water, pool, cost 2".
    std::string label{};
    /// Whether a walker is on its feet here.
    bool afoot = false;
};

/// A leaf of the world's octree: a tile with geometry, or an open node of any size with none.
struct OctreeCell {
    Bounds bounds{};
    bool open = false;
};

/// The space of one snapshot, which the view keeps alive. Making a view takes time in proportion to the world, so keep
/// it until the snapshot's revision changes or the world is opened again. Copies are cheap.
class CellView {
public:
    explicit CellView(const Snapshot& world);

    /// The first area is plain air or, for a walker that neither flies nor swims, plain ground.
    [[nodiscard]] const std::vector<SpaceArea>& areas() const;
    /// The box of the voxels whose centres lie in `bounds`. It is empty when there are none.
    [[nodiscard]] Bounds voxels_in(const Bounds& bounds) const;

    /// Visits the cells that hold a voxel of `within`. Wholly blocked space is in no cell.
    void for_each_cell(const Bounds& within, const std::function<void(const OctreeCell&)>& visit) const;
    /// Visits disjoint boxes that fill the chosen space. An error means a layer out of range, or a sublevel that is not
    /// loaded.
    Result<> for_each_box(const SpaceOptions& options, const std::function<void(const SpaceBox&)>& visit) const;
    /// Visits the closed outer surface of those boxes, and fails likewise. `material_of` gives each box a number of the
    /// caller's choice, and neighbouring faces of one material are merged. Without it, every material is 0.
    Result<> for_each_face(const SpaceOptions& options, const std::function<void(const SpaceFace&)>& visit,
                           const std::function<std::uint32_t(const SpaceBox&)>& material_of = {}) const;

private:
    struct Impl;
    std::shared_ptr<const Impl> impl_;
};

struct CollisionTriangle {
    Triangle triangle{};
    /// An index into `Snapshot::sublevels`.
    std::uint32_t sublevel = 0;
    /// The level file, and the glTF node or the OBJ object or group in it. Each is empty when it is not known.
    std::string_view file{};
    std::string_view part{};
    /// The piece that the triangle belongs to, or empty.
    std::string_view piece{};
};

/// Visits the triangles whose bounds overlap `within`, once for each loaded sublevel that was baked against them. A
/// world without collision files has none, and nor has a piece that is off. An error means that such a file is damaged
/// or cannot be read.
Result<> for_each_triangle(const Snapshot& world, const Bounds& within,
                           const std::function<void(const CollisionTriangle&)>& visit);

struct ListedObstacle {
    /// The shape at its place in the world, even when an entity carries it.
    Obstacle obstacle{};
    /// Exactly one of these is not 0: the id that `Edit::block` returned, or the entity that carries the obstacle.
    ObstacleId id = 0;
    EntityId entity = 0;
};

/// Lists the obstacles of `Edit::block` and then those of entities, each in order of id.
[[nodiscard]] std::vector<ListedObstacle> list_obstacles(const Snapshot& world);

struct ListedModifier {
    Modifier modifier{};
    ModifierId id = 0;
};

/// Lists the baked modifiers that remain, and then the added ones. Baked ones start with ids from 1, in their order.
[[nodiscard]] std::vector<ListedModifier> list_modifiers(const Snapshot& world);

/// Lists the drops and jumps that a walker can take now, each with its `arc`, in order of sublevel.
[[nodiscard]] std::vector<Transition> list_leaps(const Snapshot& world);

struct ListedPiece {
    std::string name{};
    /// The box around its triangles.
    Bounds bounds{};
    bool present = true;
};

/// Lists the pieces of the bake, loaded or not, in order of name.
[[nodiscard]] std::vector<ListedPiece> list_pieces(const Snapshot& world);

}  // namespace nav
