#pragma once

#include <memory>

#include "geometry/slab.h"
#include "query/graph/travel.h"

namespace nav::detail {

/// The shapes of free space, or nodes, that a `Flood` visits, and the places in them. A node is a box or a polygon of a
/// floor plan, and a `BoxRef` names either. A part of a node is the share of it that lies in some voxels. Points are in
/// lattice units.
class FloodSpace {
public:
    /// A step into another node. A link has no portal, and leads from `from` to `to` at a `cost`.
    struct Exit {
        BoxRef node;
        Bounds portal;
        Vec3 from;
        Vec3 to;
        double cost = 0;
    };

    FloodSpace() = default;
    FloodSpace(const FloodSpace&) = delete;
    FloodSpace& operator=(const FloodSpace&) = delete;
    virtual ~FloodSpace() = default;

    /// Whether its exits may lead into areas that the traveller cannot enter. The flood's lengths are then too short.
    [[nodiscard]] virtual bool overlooks_areas() const = 0;
    [[nodiscard]] virtual BoxRef start() const = 0;
    [[nodiscard]] virtual std::uint32_t count_in(Slot slot) const = 0;
    [[nodiscard]] virtual std::uint32_t medium_of(const BoxRef& node) const = 0;
    /// Returns a box around the node.
    [[nodiscard]] virtual VoxelBox shape(const BoxRef& node) const = 0;
    /// Returns false if a link leads from the node to a place that is in no node. That never happens among boxes.
    [[nodiscard]] virtual bool list_exits(const BoxRef& node, std::vector<Exit>& exits) const = 0;
    /// Returns the point of a node that is nearest to `point`, among those just inside its portal.
    [[nodiscard]] virtual Vec3 inside(const BoxRef& node, const Bounds& portal, const Vec3& point) const = 0;
    /// Returns where a way bends that came from `from` into a node at `entry` in `portal`, and cannot see on to `to`.
    [[nodiscard]] virtual Vec3 bend_in(const BoxRef& node, const Bounds& portal, const Vec3& from, const Vec3& entry,
                                       const Vec3& to) const = 0;

    /// Shrinks a part to what the node has of it, which may be nothing. Returns a slab around its places.
    virtual Slab trim(const BoxRef& node, VoxelBox& part) const = 0;
    /// Returns where an agent would be in a part that is not empty, about as near to `point` as it can.
    [[nodiscard]] virtual Vec3 place_for(const BoxRef& node, const VoxelBox& part, const Vec3& point) const = 0;
};

/// `travel` must outlive the result of these two. The second returns null unless the agent keeps to the ground.
std::unique_ptr<FloodSpace> space_of_boxes(const Travel& travel, const Place& start);
std::unique_ptr<FloodSpace> space_of_polygons(const Travel& travel, const Place& start);

}  // namespace nav::detail
