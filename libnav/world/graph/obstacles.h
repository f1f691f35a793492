#pragma once

#include <optional>
#include <vector>

#include "geometry/solid.h"
#include "nav/edit.h"
#include "nav/profile.h"
#include "voxel/profile.h"
#include "voxel/tile_bits.h"

namespace nav::detail {

/// An obstacle's own id, or that of the entity that carries it.
struct ObstacleKey {
    bool carried = false;
    std::uint64_t id = 0;

    friend auto operator<=>(const ObstacleKey&, const ObstacleKey&) = default;
};

/// An obstacle as one agent meets it, in lattice units. It blocks the voxels whose cubes overlap its solid, or come
/// nearer to it than the agent's radius + clearance. Like a bake, it blocks a few more around a turned box or a mesh.
///
/// A walker's feet may be a step above the ground. So its body counts from its feet, or it would clear twice its step.
class PlacedObstacle {
public:
    /// `obstacle` must be valid.
    PlacedObstacle(ObstacleKey key, const Obstacle& obstacle, const AgentProfile& agent);

    [[nodiscard]] ObstacleKey key() const { return key_; }
    [[nodiscard]] const Obstacle& given() const { return body_->given; }
    [[nodiscard]] const Solid& solid() const { return body_->solid; }
    /// The box around the voxels that the obstacle blocks.
    [[nodiscard]] const VoxelBox& voxels() const { return voxels_; }

    /// For a box of several voxels, a turned box or a mesh may answer yes when it only comes near.
    [[nodiscard]] bool blocks_any(const VoxelBox& box) const {
        return voxels_.overlaps(box) && reaches(box.clipped(voxels_));
    }
    /// A mesh always answers no.
    [[nodiscard]] bool blocks_all(const VoxelBox& box) const;
    /// It may answer no where the comparison would take long.
    [[nodiscard]] bool blocks_same_voxels(const PlacedObstacle& other) const;
    /// Sets the bits of the voxels that the obstacle blocks in the tile at `origin`.
    void rasterise(const Voxel& origin, TileBits& bits) const;

    [[nodiscard]] std::size_t heap_bytes() const;

private:
    /// A turned box blocks the voxels whose centres are in all its bands.
    struct Band {
        Vec3 axis;
        double low = 0;
        double high = 0;
    };
    /// Every edit copies the list of obstacles, so the bulk of each is shared.
    struct Body {
        Obstacle given;
        Solid solid;
        /// The agent has no name here.
        AgentProfile agent;
        /// The sum of the solid's radius and the agent's radius + clearance.
        double reach = 0;
        BodyAxis axis;
        std::vector<Band> bands;
    };

    static std::vector<Band> bands_of(const Body& body);
    [[nodiscard]] bool reaches(const VoxelBox& box) const;
    /// Returns the part of a row of voxels along x that a convex obstacle blocks, which may be empty.
    [[nodiscard]] VoxelBox blocked_run(VoxelBox row) const;

    ObstacleKey key_;
    VoxelBox voxels_;
    std::shared_ptr<const Body> body_;
};

/// The obstacles of a snapshot, sorted by key.
using Obstacles = std::vector<PlacedObstacle>;

/// Returns the earliest `Solid::first_contact` of any of the obstacles.
std::optional<double> first_contact(const Obstacles& obstacles, const Vec3& a, const Vec3& b, double margin);

}  // namespace nav::detail
