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

/// An obstacle as one agent meets it. All is in lattice units. The solid is `core` rounded out by `radius`. It blocks
/// the voxels whose cubes come nearer to it than the agent's radius + clearance, or overlap it.
class PlacedObstacle {
public:
    /// `obstacle` must be valid.
    PlacedObstacle(ObstacleKey key, const Obstacle& obstacle, const AgentProfile& agent);

    [[nodiscard]] ObstacleKey key() const { return key_; }
    [[nodiscard]] const Obstacle& given() const { return given_; }
    /// Encloses the voxels that it blocks.
    [[nodiscard]] const VoxelBox& voxels() const { return voxels_; }

    [[nodiscard]] bool blocks_any(const VoxelBox& box) const;
    [[nodiscard]] bool blocks_all(const VoxelBox& box) const;
    /// Sets the bits of those that it blocks in the tile at `origin`.
    void rasterise(const Voxel& origin, TileBits& bits) const;

    /// How far along the segment, from 0 to 1, a sphere of radius `margin` gets before it overlaps the solid.
    [[nodiscard]] std::optional<double> first_contact(const Vec3& a, const Vec3& b, double margin) const;

private:
    [[nodiscard]] double squared_gap(const VoxelBox& box) const;

    ObstacleKey key_;
    Obstacle given_;
    Bounds core_;
    double radius_ = 0;
    /// `radius_` and what the agent keeps free.
    double reach_ = 0;
    VoxelBox voxels_;
};

/// Sorted by key.
using Obstacles = std::vector<PlacedObstacle>;

/// The earliest `first_contact` of any.
std::optional<double> first_contact(const Obstacles& obstacles, const Vec3& a, const Vec3& b, double margin);

}  // namespace nav::detail
