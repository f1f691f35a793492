#pragma once

#include <unordered_map>

#include "query/nearest/shadow.h"
#include "world/graph/world_state.h"

namespace nav::detail {

/// Says what one point sees past the collision triangles and the obstacles. It remembers the last few shadows that it
/// met, and for each cube of space that it is often asked about, all that fall there. Points are in lattice units.
class Viewpoint {
public:
    /// `world` must outlive this object, and each of its chunks must have collision triangles.
    Viewpoint(const WorldState& world, const Vec3& eye);

    bool sees(const Vec3& point);

    // These two answer true only with a proof, so false means "not known".
    bool sees_all_of(const Bounds& box);
    bool sees_none_of(const Bounds& box);

private:
    static constexpr std::uint32_t unmade = 0;

    /// A node of an octree that is made on demand. Its shadows are a run of `listed_`.
    struct Cube {
        std::size_t first = 0;
        std::size_t count = 0;
        std::array<std::uint32_t, 8> children{};
    };
    struct Root {
        std::uint32_t questions = 0;
        std::uint32_t cube = unmade;
    };
    struct VoxelHash {
        std::size_t operator()(const Voxel& v) const {
            return static_cast<std::uint32_t>(v[0]) * 73856093U ^ static_cast<std::uint32_t>(v[1]) * 19349663U ^
                   static_cast<std::uint32_t>(v[2]) * 83492791U;
        }
    };

    template <class Visit>
    bool find_shadow(const Shaft& lines, const Bounds& box, const Visit& visit) const;
    bool find_blocker(const Vec3& from, const Vec3& to, const Vec3& point);
    bool triangles_hide(const Vec3& point);
    void remember(const Shadow& shadow);
    bool is_often_asked(const Vec3& point);
    std::span<const std::uint32_t> shadows_at(const Voxel& voxel, int shift);
    std::uint32_t gather(const VoxelBox& cube);
    std::uint32_t narrow(std::uint32_t parent, const VoxelBox& cube);

    const WorldState* world_;
    Vec3 eye_;
    std::vector<const PlacedObstacle*> obstacles_;
    std::vector<Shadow> shadows_;
    std::vector<std::uint32_t> listed_;
    std::vector<Cube> cubes_;
    std::unordered_map<Voxel, Root, VoxelHash> roots_;
    std::vector<Shadow> recent_;
    std::vector<Vec3> open_edges_;
};

}  // namespace nav::detail
