#pragma once

#include <optional>
#include <vector>

#include "nav/edit.h"
#include "nav/profile.h"
#include "voxel/tile_bits.h"

namespace nav::detail {

/// An obstacle's own id, or that of the entity that carries it.
struct ObstacleKey {
    bool carried = false;
    std::uint64_t id = 0;

    friend auto operator<=>(const ObstacleKey&, const ObstacleKey&) = default;
};

/// An obstacle as one agent meets it, in lattice units. The solid is the box `core_` rounded out by `radius_`. It
/// blocks the voxels whose cubes overlap it, or come nearer to it than the agent's radius + clearance.
///
/// A new `Obstacle::Shape` (nav/edit.h) has to be handled in these places:
/// - here: in the constructor if it is a rounded box, else also in `squared_gap` and `first_contact`. `blocks_all`,
///   `rasterise` and `first_contact` rely on the solid being convex;
/// - `validate` in format/annotations.cpp, and `obstacle_extent` in world/entities/entity_table.cpp;
/// - `ObstacleShape` in schemas/index.fbs, and its conversion in format/index_encoding.cpp;
/// - the readers: authoring/manifest/annotation_tables.cpp, authoring/scenario/values.cpp, format/index_decoding.cpp
///   and tools/common/world/obstacle_json.cpp;
/// - agents/simulation/clearance_meter.cpp and agents/needs/utility_agent_items.cpp, which assume a rounded box;
/// - recording.ts and picture.ts in tools/pages/viewer/simulation, which draw it.
class PlacedObstacle {
public:
    /// `obstacle` must be valid.
    PlacedObstacle(ObstacleKey key, const Obstacle& obstacle, const AgentProfile& agent);

    [[nodiscard]] ObstacleKey key() const { return key_; }
    [[nodiscard]] const Obstacle& given() const { return given_; }
    /// The box around the voxels that the obstacle blocks.
    [[nodiscard]] const VoxelBox& voxels() const { return voxels_; }

    [[nodiscard]] bool blocks_any(const VoxelBox& box) const;
    [[nodiscard]] bool blocks_all(const VoxelBox& box) const;
    /// It may answer no for an obstacle so large that the comparison would take long.
    [[nodiscard]] bool blocks_same_voxels(const PlacedObstacle& other) const;
    /// Sets the bits of the voxels that the obstacle blocks in the tile at `origin`.
    void rasterise(const Voxel& origin, TileBits& bits) const;

    /// How far along the segment, from 0 to 1, a sphere of radius `margin` gets before it overlaps the solid.
    [[nodiscard]] std::optional<double> first_contact(const Vec3& a, const Vec3& b, double margin) const;

private:
    /// Returns the part of a row of voxels along x that the obstacle blocks, which may be empty.
    [[nodiscard]] VoxelBox blocked_run(VoxelBox row) const;
    [[nodiscard]] double squared_gap(const VoxelBox& box) const;

    ObstacleKey key_;
    Obstacle given_;
    Bounds core_;
    double radius_ = 0;
    /// The sum of `radius_` and the agent's radius + clearance.
    double reach_ = 0;
    VoxelBox voxels_;
};

/// The obstacles of a snapshot, sorted by key.
using Obstacles = std::vector<PlacedObstacle>;

/// Returns the earliest `first_contact` of any of the obstacles.
std::optional<double> first_contact(const Obstacles& obstacles, const Vec3& a, const Vec3& b, double margin);

}  // namespace nav::detail
